//! Our own reading of a loop, as the columns that rules and tables use.

use super::facts::{Gather, LoopFacts, Stream, StreamKind, Version};
use super::{Analyser, Analysis, Instruction, Loop, Role, Strides};

impl Loop {
    /// Keeps the columns that the report has, and else takes ours for them.
    pub(crate) fn read_as(&mut self, facts: LoopFacts) {
        let own = Analysis::from(&facts);
        if self.analysis.analyser == Analyser::Loopbook || self.analysis == Analysis::default() {
            self.analysis = own;
        } else {
            self.own_analysis = Some(Box::new(completed(own, &self.analysis, facts.cpu_is_guessed)));
        }
        self.facts = Some(Box::new(facts));
    }

    /// What advice rests on: ours wherever we could read the code.
    pub(crate) fn trusted_analysis(&self) -> &Analysis {
        self.own_analysis.as_deref().unwrap_or(&self.analysis)
    }

    /// The instruction of its listing that starts the next iteration.
    pub(crate) fn closing_branch(&self) -> Option<&Instruction> {
        let address = self.facts.as_ref()?.closing_branch;
        self.listing.assembly.iter().find(|it| it.address == address)
    }
}

/// A listing does not show the other versions of its loop, and the profiler knew the processor even where we do not.
fn completed(own: Analysis, reported: &Analysis, cpu_is_guessed: bool) -> Analysis {
    let with_role = if own.role_label.is_some() { &own } else { reported };
    let own = Analysis { role: with_role.role, role_label: with_role.role_label.clone(), ..own.clone() };
    if !cpu_is_guessed {
        return own;
    }
    let with_cycles = if reported.cycles.is_some() { reported } else { &own };
    Analysis {
        vector_length_use: reported.vector_length_use.or(own.vector_length_use),
        no_scalar_integer_speedup: reported.no_scalar_integer_speedup.or(own.no_scalar_integer_speedup),
        fp_vectorized_speedup: reported.fp_vectorized_speedup.or(own.fp_vectorized_speedup),
        fully_vectorized_speedup: reported.fully_vectorized_speedup.or(own.fully_vectorized_speedup),
        fp_only_speedup: reported.fp_only_speedup.or(own.fp_only_speedup),
        cycles: with_cycles.cycles,
        divider_cycles: with_cycles.divider_cycles,
        recurrence_cycles: with_cycles.recurrence_cycles,
        bottlenecks: with_cycles.bottlenecks.clone(),
        ..own.clone()
    }
}

impl From<&LoopFacts> for Analysis {
    fn from(facts: &LoopFacts) -> Self {
        let (figures, strides) = (&facts.figures, strides(&facts.streams));
        let (role, role_label) = match facts.version {
            Some(Version::Main) => (Some(Role::Main), Some("main")),
            Some(Version::Peel) => (Some(Role::Peel), Some("peel")),
            Some(Version::Remainder) => (Some(Role::Remainder), Some("remainder")),
            Some(Version::Fallback) => (None, Some("fallback")),
            None => (None, None),
        };
        let efficient = strides.constant + strides.unit + 0.75 * strides.fixed + 0.5 * strides.unknown;
        Self {
            analyser: Analyser::Loopbook,
            vectorization_ratio: figures.vectorization_ratio,
            vector_length_use: figures.vector_length_use,
            no_scalar_integer_speedup: figures.no_scalar_integer_speedup,
            fp_vectorized_speedup: figures.fp_vectorized_speedup,
            fully_vectorized_speedup: figures.fully_vectorized_speedup,
            fp_only_speedup: figures.fp_only_speedup,
            strides: Some(strides),
            array_access_efficiency: (!facts.streams.is_empty())
                .then(|| 100.0 * efficient / facts.streams.len() as f64),
            paths: figures.paths,
            cycles: Some(figures.cycles),
            divider_cycles: Some(figures.divider_cycles),
            recurrence_cycles: Some(figures.recurrence_cycles),
            instructions: Some(figures.instructions),
            calls: Some(figures.calls),
            flop: Some(figures.flop),
            bytes_loaded: Some(figures.bytes_loaded),
            bytes_stored: Some(figures.bytes_stored),
            bottlenecks: Some(figures.bottleneck.name().to_owned()),
            role,
            role_label: role_label.map(str::to_owned),
        }
    }
}

/// A struct whose fields are all used wastes no byte, so it counts as contiguous.
/// A gather costs the same whatever its addresses, so it counts as indirect.
fn strides(streams: &[Stream]) -> Strides {
    let mut strides = Strides::default();
    for stream in streams {
        *match stream.kind {
            StreamKind::Invariant => &mut strides.constant,
            StreamKind::Contiguous => &mut strides.unit,
            _ if stream.gather == Some(Gather::Hardware) => &mut strides.indirect,
            StreamKind::Strided if stream.is_dense() => &mut strides.unit,
            StreamKind::Strided => &mut strides.fixed,
            StreamKind::RunTime => &mut strides.unknown,
            StreamKind::Indirect | StreamKind::Irregular => &mut strides.indirect,
        } += 1.0;
    }
    strides
}
