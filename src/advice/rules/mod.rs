//! One file for each rule. To add one, write its file and name it in the list below.

pub(super) mod address_arithmetic;
pub(super) mod allocator_time;
pub(super) mod array_of_structs;
pub(super) mod at_limit;
pub(super) mod atomic_updates;
pub(super) mod branchy_loop;
pub(super) mod build_flags;
pub(super) mod call_in_loop;
pub(super) mod costly_outer_loop;
pub(super) mod data_movement;
pub(super) mod dependency_bound;
pub(super) mod division_bound;
pub(super) mod errno_check;
pub(super) mod false_sharing;
pub(super) mod few_threads;
pub(super) mod fixed_stride;
pub(super) mod flat_profile;
pub(super) mod heavy_remainder;
pub(super) mod hidden_regular_access;
pub(super) mod idle_cores;
pub(super) mod interpreter_time;
pub(super) mod irregular_access;
pub(super) mod library_loop;
pub(super) mod load_imbalance;
pub(super) mod locked_update;
pub(super) mod loop_order;
pub(super) mod math_library;
pub(super) mod measured_change;
pub(super) mod mpi_time;
pub(super) mod narrow_vectors;
pub(super) mod needless_doubles;
pub(super) mod no_static_data;
pub(super) mod overlapping_arguments;
pub(super) mod page_faults;
pub(super) mod partly_vectorized;
pub(super) mod poor_scaling;
pub(super) mod possible_overlap;
pub(super) mod repeated_divisor;
pub(super) mod run_difference;
pub(super) mod runtime_stride;
pub(super) mod scalar_cause_unknown;
pub(super) mod scalar_fill;
pub(super) mod scalar_loop;
pub(super) mod serial_code;
pub(super) mod serial_sum;
pub(super) mod short_run;
pub(super) mod small_callee;
pub(super) mod sparse_gather;
pub(super) mod streaming;
pub(super) mod struct_gather;
pub(super) mod suspect_values;
pub(super) mod table_only;
pub(super) mod threads_in_turn;
pub(super) mod uneven_function;
pub(super) mod unexplained_time;
pub(super) mod unpredictable_branch;
pub(super) mod unsampled_time;
pub(super) mod unused_threads;
pub(super) mod vectorization_refused;
pub(super) mod waiting_threads;

use super::Rule;
use crate::support::error::{Error, Result};

/// Order matters among the verdicts on a loop: the first that fits bars the rest. A cause bars none, and stands
/// before those that it unlocks.
pub static RULES: &[&Rule] = &[
    &serial_code::RULE,
    &few_threads::RULE,
    &load_imbalance::RULE,
    &uneven_function::RULE,
    &idle_cores::RULE,
    &atomic_updates::RULE,
    &mpi_time::RULE,
    &waiting_threads::RULE,
    &allocator_time::RULE,
    &page_faults::RULE,
    &math_library::RULE,
    &overlapping_arguments::RULE,
    &build_flags::RULE,
    &measured_change::RULE,
    &library_loop::RULE,
    &locked_update::RULE,
    &false_sharing::RULE,
    &small_callee::RULE,
    &loop_order::RULE,
    &array_of_structs::RULE,
    &errno_check::RULE,
    &serial_sum::RULE,
    &possible_overlap::RULE,
    &repeated_divisor::RULE,
    &needless_doubles::RULE,
    &unpredictable_branch::RULE,
    &costly_outer_loop::RULE,
    &division_bound::RULE,
    &dependency_bound::RULE,
    &heavy_remainder::RULE,
    &call_in_loop::RULE,
    &hidden_regular_access::RULE,
    &struct_gather::RULE,
    &sparse_gather::RULE,
    &irregular_access::RULE,
    &fixed_stride::RULE,
    &runtime_stride::RULE,
    &vectorization_refused::RULE,
    &branchy_loop::RULE,
    &scalar_fill::RULE,
    &streaming::RULE,
    &scalar_loop::RULE,
    &scalar_cause_unknown::RULE,
    &narrow_vectors::RULE,
    &partly_vectorized::RULE,
    &no_static_data::RULE,
    &at_limit::RULE,
    &address_arithmetic::RULE,
    &unsampled_time::RULE,
    &unexplained_time::RULE,
    &interpreter_time::RULE,
    &data_movement::RULE,
    &flat_profile::RULE,
    &short_run::RULE,
    &threads_in_turn::RULE,
    &suspect_values::RULE,
    &unused_threads::RULE,
    &poor_scaling::RULE,
    &run_difference::RULE,
    &table_only::RULE,
];

impl Rule {
    pub(crate) fn named(id: &str) -> Result<&'static Self> {
        let ids = RULES.iter().map(|rule| rule.id);
        let found = RULES.iter().copied().find(|rule| rule.id == id);
        found.ok_or_else(|| Error::new(format!("unknown rule `{id}`")).suggest(id, ids))
    }
}

/// What most rules need.
mod prelude {
    pub(super) use crate::advice::context::{RunContext, ranked, total_coverage};
    pub(super) use crate::advice::estimate::Estimate;
    pub(super) use crate::advice::fix::FixKind::*;
    pub(super) use crate::advice::flags::Action;
    pub(super) use crate::advice::input::*;
    pub(super) use crate::advice::machine::{GAIN_FROM_CYCLES, ReadLoop};
    pub(super) use crate::advice::pace::Cost;
    pub(super) use crate::advice::proposal::{Proposal, in_order, propose};
    pub(super) use crate::advice::rule::{Diagnosis, Guide, Logic, RowLogic, Stage};
    pub(super) use crate::advice::wording::{Wording, sentences};
    pub(super) use crate::advice::{Confidence, Example, FutileIdea, Group, Rule};
    pub(super) use crate::profile::library::Library;
    pub(super) use crate::profile::metric::*;
    pub(super) use crate::profile::{Analysis, FunctionId, Row};
    pub(super) use crate::text;
    pub(super) use crate::text::{Target, Text, amount, code, counted, factor, mention, percent, seconds};
}
