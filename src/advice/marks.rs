//! The instructions and the lines that a finding is about, for a page to point at.

use std::collections::BTreeSet;

use super::context::RunContext;
use super::input::RuleInput;
use super::machine::{ReadLoop, likely_line, own_line};
use super::{Advice, Finding, Rule, rules};
use crate::profile::facts::{Dependence, Stream, StreamKind};
use crate::profile::{InstructionClass, Report};

/// Parsing the lines of every loop with less of the run would take most of a large site's build.
const PARSED_FROM_PERCENT: f64 = 0.1;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Mark {
    /// Empty where it is about the loop or the function as a whole.
    pub instructions: Vec<u64>,
    /// In the subject's own file: those of the instructions, or else the line that the subject starts on.
    pub lines: BTreeSet<u32>,
}

type Culprits = fn(ReadLoop) -> Vec<u64>;

static CULPRITS: &[(&[&Rule], Culprits)] = &[
    (&[&rules::loop_order::RULE, &rules::fixed_stride::RULE, &rules::runtime_stride::RULE], strided),
    (&[&rules::array_of_structs::RULE], |it| streams(it, |stream| stream.kind == StreamKind::Strided)),
    (
        &[
            &rules::sparse_gather::RULE,
            &rules::struct_gather::RULE,
            &rules::irregular_access::RULE,
            &rules::hidden_regular_access::RULE,
        ],
        |it| streams(it, |stream| matches!(stream.kind, StreamKind::Indirect | StreamKind::Irregular)),
    ),
    (&[&rules::possible_overlap::RULE, &rules::scalar_fill::RULE], |it| streams(it, |stream| stream.stores)),
    (&[&rules::serial_sum::RULE, &rules::dependency_bound::RULE], |it| {
        it.facts.reductions.iter().filter(|sum| sum.float).map(|sum| sum.instruction).collect()
    }),
    (&[&rules::division_bound::RULE], |it| {
        let dividing = it.code.listing.assembly.iter().filter(|it| it.class == Some(InstructionClass::Divide));
        dividing.map(|it| it.address).collect()
    }),
    (&[&rules::repeated_divisor::RULE], |it| {
        it.facts.divisions.iter().filter(|it| !it.unchanged_in.is_empty()).map(|it| it.instruction).collect()
    }),
    (&[&rules::needless_doubles::RULE], |it| it.facts.conversions.clone()),
    (
        &[
            &rules::errno_check::RULE,
            &rules::call_in_loop::RULE,
            &rules::small_callee::RULE,
            &rules::math_library::RULE,
            &rules::allocator_time::RULE,
        ],
        |it| it.facts.calls.iter().map(|call| call.instruction).collect(),
    ),
    (&[&rules::unpredictable_branch::RULE], |it| {
        let on_data = it.facts.branches.iter().filter(|it| it.depends_on == Dependence::Data && !it.exits);
        on_data.map(|it| it.instruction).collect()
    }),
    (&[&rules::branchy_loop::RULE], |it| it.facts.branches.iter().map(|it| it.instruction).collect()),
    (&[&rules::locked_update::RULE], |it| it.facts.atomics.clone()),
    (&[&rules::false_sharing::RULE], |it| {
        it.observed().and_then(|it| it.shared_lines.as_ref()).map(|it| it.instructions.clone()).unwrap_or_default()
    }),
];

fn streams(it: ReadLoop, is_wanted: fn(&Stream) -> bool) -> Vec<u64> {
    it.facts.streams.iter().filter(|stream| is_wanted(stream)).map(|stream| stream.instruction).collect()
}

fn strided(it: ReadLoop) -> Vec<u64> {
    let walks = it.walks().into_iter().filter(|walk| match walk.step {
        Some(step) => step > walk.used_bytes(),
        None => walk.stream.kind == StreamKind::RunTime,
    });
    walks.map(|walk| walk.stream.instruction).collect()
}

impl Advice {
    pub(crate) fn mark(&self, report: &Report, finding: &Finding) -> Mark {
        let Some(subject) = finding.subject else { return Mark::default() };
        let input = RuleInput::new(RunContext::new(report, &self.facts), subject);
        let culprits = CULPRITS.iter().find(|(rules, _)| rules.contains(&finding.rule));
        let mut mark = ReadLoop::of(&input).zip(culprits).map_or_else(Mark::default, |(it, (_, culprits))| {
            let instructions = culprits(it);
            Mark { lines: it.lines(instructions.iter().copied()), instructions }
        });
        if mark.lines.is_empty() {
            let percent = input.row.inclusive().coverage.or(input.row.coverage());
            mark.lines.extend(match input.code() {
                Some(code) if percent.is_some_and(|it| it < PARSED_FROM_PERCENT) => likely_line(code),
                Some(code) => own_line(report, code),
                None => report.place(subject).map(|place| place.first),
            });
        }
        mark
    }
}
