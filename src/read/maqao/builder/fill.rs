//! Merges a lesser source into a better one.

use crate::profile::{Analyser, Analysis, Listing, Machine, Share, Timing};

pub(crate) trait Fill {
    /// Takes from `other` what is missing here.
    fn fill(&mut self, other: Self);
}

impl<T> Fill for Option<T> {
    fn fill(&mut self, other: Self) {
        *self = self.take().or(other);
    }
}

impl<T> Fill for Vec<T> {
    fn fill(&mut self, other: Self) {
        if self.is_empty() {
            *self = other;
        }
    }
}

/// All sources of a report have the same one.
impl Fill for Analyser {
    fn fill(&mut self, _: Self) {}
}

/// The pattern names every field, so a field that the model gains cannot be forgotten here.
macro_rules! fill_by_field {
    ($type:ident { $($field:ident),* }) => {
        impl Fill for $type {
            fn fill(&mut self, other: Self) {
                let $type { $($field),* } = other;
                $(self.$field.fill($field);)*
            }
        }
    };
}

fill_by_field! { Share { coverage, wall_s, max_s } }
fill_by_field! { Machine { cpu, architecture, microarchitecture, target, cores } }
fill_by_field! { Listing { source, assembly, remarks, call_chains } }
fill_by_field! { Timing {
    exclusive, inclusive, threads, load_balance_speedup, gflops, coverage_deviation, time_deviation_s, efficiency,
    categories, per_thread_s, spread, detail
} }
fill_by_field! { Analysis {
    analyser, vectorization_ratio, vector_length_use, no_scalar_integer_speedup, fp_vectorized_speedup,
    fully_vectorized_speedup, fp_only_speedup, strides, array_access_efficiency, paths, cycles, divider_cycles,
    recurrence_cycles, instructions, calls, flop, bytes_loaded, bytes_stored, bottlenecks, role, role_label
} }
