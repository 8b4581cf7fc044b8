//! One loop or function as the rules see it. A test on a missing value is false.

use std::sync::LazyLock;

use super::context::{RunContext, source_of};
use super::estimate::{Limit, MANY_THREADS};
use super::remarks;
use super::wording::FutileIdea;
use crate::profile::metric::SCALAR_BELOW;
use crate::profile::toolchain::Toolchain;
use crate::profile::{Analysis, BorrowedAnalysis, Language, Loop, LoopId, Row, Strides, Subject};
use crate::text;
use crate::text::{Target, Text, mention, number};

pub(super) const VECTORIZED_FROM: f64 = 70.0;
/// A loop that uses no more of the vector width has room to double.
pub(super) const NARROW_UP_TO: f64 = 55.0;
/// A static speedup up to this is no speedup.
pub(super) const NO_SPEEDUP: f64 = 1.05;
/// The id of the rule whose verdict says that memory limits a loop.
pub(super) const STREAMING: &str = "streaming";
/// What a guide says of [`RuleInput::if_vectorized`].
pub(super) const GAIN_IF_VECTORIZED: &str = "Worked out from the cycles and the bytes of an iteration, where loopbook has \
    read the loop. Otherwise the static speedup for full vectorization, discounted by what is taken to limit the loop.";

static NOT_ANALYSED: LazyLock<Analysis> = LazyLock::new(Analysis::default);

pub(super) struct RuleInput<'a> {
    pub context: RunContext<'a>,
    pub row: Row<'a>,
    /// Empty for a function.
    pub analysis: &'a Analysis,
    /// The id of the first rule on its code that fired.
    pub verdict: Option<&'static str>,
    /// The words stand away from the subject's page, and must name it.
    pub is_named: bool,
    pub toolchain: Toolchain,
}

impl<'a> RuleInput<'a> {
    pub(crate) fn new(context: RunContext<'a>, subject: Subject) -> Self {
        let row = context.row(subject);
        let analysis = subject.as_loop().map_or(&*NOT_ANALYSED, |id| context.report[id].trusted_analysis());
        let toolchain = context.facts.toolchains.of(subject);
        Self { context, row, analysis, verdict: None, is_named: false, toolchain }
    }

    pub(crate) fn loop_id(&self) -> Option<LoopId> {
        self.row.subject.as_loop()
    }

    pub(crate) fn code(&self) -> Option<&'a Loop> {
        self.loop_id().map(|id| &self.context.report[id])
    }

    /// The same source lines in another report, where this one has no strides.
    pub(crate) fn borrowed(&self) -> Option<&'a BorrowedAnalysis> {
        let borrowed = self.code()?.borrowed.as_deref()?;
        (self.analysis.strides.is_none() && borrowed.analysis.strides.is_some()).then_some(borrowed)
    }

    pub(crate) fn strides(&self) -> Option<Strides> {
        self.analysis.strides.or_else(|| self.borrowed()?.analysis.strides)
    }

    pub(crate) fn compiler_verdict(&self) -> Option<remarks::CompilerVerdict> {
        remarks::verdict(&self.code()?.compiler_remarks, self.toolchain)
    }

    /// The compiler's remark on a loop whose verdict does not rest on it.
    pub(crate) fn compiler_said(&self) -> Text {
        let Some(verdict) = self.compiler_verdict() else { return Text::default() };
        let doubt = "Either a scalar version of it ran, or the remarks are from another build.";
        Text::join([verdict.said, (verdict.vectorized && self.is_scalar()).then(|| doubt.into()).into()], " ")
    }

    /// Warns against a large speedup for vectorization that the loop will not reach.
    pub(crate) fn out_of_reach(&self, reason: &'static str) -> Option<FutileIdea> {
        let bound = self.analysis.fully_vectorized_speedup.filter(|&bound| bound >= 2.0)?;
        let idea =
            text!("Vectorizing {} for the {} that {} shows", self.mention(), text::factor(bound), self.analyser());
        Some(FutileIdea { idea, reason: reason.into() })
    }

    pub(crate) fn is_scalar(&self) -> bool {
        self.analysis.vectorization_ratio.is_some_and(|ratio| ratio < SCALAR_BELOW)
    }

    pub(crate) fn is_vectorized(&self) -> bool {
        self.analysis.vectorization_ratio.is_some_and(|ratio| ratio >= VECTORIZED_FROM)
    }

    /// Every address that moves, moves to the next element.
    pub(crate) fn is_contiguous(&self) -> bool {
        self.strides().is_some_and(|strides| strides.unit > 0.0 && moving(strides) == strides.unit)
    }

    /// Strides are means over the paths, so a fraction proves a branch.
    pub(crate) fn is_branchy(&self) -> bool {
        let has_fraction =
            |s: Strides| [s.constant, s.unit, s.fixed, s.unknown, s.indirect].map(f64::fract) != [0.0; 5];
        self.analysis.paths.is_some_and(|paths| paths >= 2.0) || self.strides().is_some_and(has_fraction)
    }

    pub(crate) fn is_fortran(&self) -> bool {
        self.toolchain.language == Some(Language::Fortran)
    }

    pub(crate) fn gflops(&self) -> Option<f64> {
        self.row.timing()?.gflops
    }

    /// There is a sign of floating-point work.
    pub(crate) fn computes(&self) -> bool {
        let shows_it = |analysis: &Analysis| match analysis.flop {
            Some(flop) => flop > 0.0,
            None => analysis.fp_vectorized_speedup.is_some_and(|speedup| speedup > NO_SPEEDUP),
        };
        let is_packed = self.analysis.vectorization_ratio.is_some_and(|ratio| ratio >= SCALAR_BELOW);
        shows_it(self.analysis)
            || self.borrowed().is_some_and(|borrowed| shows_it(&borrowed.analysis))
            || (self.analysis.flop.is_none() && is_packed && self.gflops().is_some_and(|rate| rate > 0.0))
    }

    /// Its source is known to span no more lines than this.
    pub(crate) fn fits_in_lines(&self, lines: u32) -> bool {
        self.context.report.place(self.row.subject).is_some_and(|place| place.last.saturating_sub(place.first) < lines)
    }

    pub(crate) fn has_verdict(&self, rule_ids: &[&str]) -> bool {
        self.verdict.is_some_and(|verdict| rule_ids.contains(&verdict))
    }

    pub(crate) fn limit(&self) -> Limit {
        let (report, subject) = (self.context.report, self.row.subject);
        let noted = [source_of(report, subject), report.function_of(subject).into()];
        if let Some(&bound) = noted.iter().find_map(|subject| self.context.facts.bounds.get(subject)) {
            return Limit::Noted(bound);
        }
        match (self.analysis.intensity(), self.context.run.threads) {
            (Some(intensity), _) if intensity >= 0.5 => Limit::Core { intensity },
            (_, Some(threads)) if threads >= MANY_THREADS => Limit::ManyThreads(threads),
            _ if self.strides().is_some_and(|strides| strides.indirect > 0.0) => Limit::IndirectAccess,
            _ if self.verdict == Some(STREAMING) => Limit::Streaming,
            _ => Limit::Undecided,
        }
    }

    /// The subject of a sentence: `This loop`, or `Loop 220` with a link.
    pub(crate) fn it(&self) -> Text {
        match (self.code(), self.is_named) {
            (Some(code), true) => text!("Loop {}", code.id).linked(Target::Subject(self.row.subject)),
            (None, true) => self.mention(),
            (Some(_), false) => "This loop".into(),
            (None, false) => "This function".into(),
        }
    }

    /// The name of whoever analysed its machine code.
    pub(crate) fn analyser(&self) -> Text {
        self.loop_id().map(|id| self.context.analyser(id)).into()
    }

    pub(crate) fn mention(&self) -> Text {
        mention(self.context.report, self.row.subject)
    }

    /// `2 contiguous streams and 1 indirect stream`.
    pub(crate) fn streams(&self) -> Text {
        self.strides().map(streams).into()
    }
}

/// `amg-aocc, loop 220`, with a link.
pub(super) fn link_to_source(borrower: Subject, borrowed: &BorrowedAnalysis) -> Text {
    let label = text!("{}, loop {}", borrowed.report_name.clone(), borrowed.source_id);
    label.linked(Target::LenderOf(borrower))
}

pub(super) fn only_moves_data(analysis: &Analysis) -> bool {
    let calls_nothing = analysis.calls.is_none_or(|calls| calls == 0.0);
    analysis.flop == Some(0.0)
        && analysis.bytes_loaded > Some(0.0)
        && analysis.bytes_stored > Some(0.0)
        && calls_nothing
}

/// The streams whose address changes.
pub(super) fn moving(strides: Strides) -> f64 {
    strides.unit + strides.fixed + strides.unknown + strides.indirect
}

fn streams(strides: Strides) -> Text {
    let kinds = [
        (strides.unit, "contiguous"),
        (strides.fixed, "strided"),
        (strides.unknown, "variable-stride"),
        (strides.indirect, "indirect"),
    ];
    let present = kinds.into_iter().filter(|&(count, _)| count > 0.0);
    let counted =
        |(count, kind)| format!("{} {kind} stream{}", number::plain(count), if count == 1.0 { "" } else { "s" });
    let counts = Text::list(present.map(counted).map(Text::from));
    if counts.is_empty() { "no stream that moves".into() } else { counts }
}
