//! Our own reading of a loop: the arrays that it walks, what holds it back, and where the report says otherwise.

use serde::Serialize;

use super::{Fact, facts};
use crate::profile::facts::{
    Dependence, Division, Gather, LoopFacts, Reduction, ReductionKind, Step, Stream, StreamKind,
};
use crate::profile::{Analysis, Loop, Report, Strides};
use crate::text::{counted, number};

const MOST_STREAMS: usize = 24;
const MOST_NAMES: usize = 8;

#[derive(Serialize)]
pub(crate) struct MachineCodeView<'a> {
    address: String,
    cpu: &'a str,
    cpu_is_guessed: bool,
    streams: Vec<StreamView>,
    more_streams: usize,
    facts: Vec<Fact>,
    /// Who made the figures above, if we did not.
    producer: Option<&'a str>,
    differences: Vec<Difference>,
}

#[derive(Serialize)]
struct StreamView {
    instruction: String,
    access: String,
    step: String,
    outer_steps: String,
}

#[derive(Serialize)]
struct Difference {
    label: &'static str,
    reported: String,
    own: String,
    why: &'static str,
}

impl<'a> MachineCodeView<'a> {
    pub(crate) fn new(report: &'a Report, code: &'a Loop) -> Option<Self> {
        let read = code.facts.as_deref()?;
        let moving = read.streams.iter().filter(|stream| stream.kind != StreamKind::Invariant);
        Some(Self {
            address: format!("{:x}", read.address),
            cpu: &read.cpu,
            cpu_is_guessed: read.cpu_is_guessed,
            more_streams: moving.clone().count().saturating_sub(MOST_STREAMS),
            streams: moving.take(MOST_STREAMS).map(stream).collect(),
            facts: findings(read),
            producer: code.own_analysis.is_some().then(|| report.analyser_of(&code.analysis)),
            differences: code.own_analysis.as_deref().map(|own| differences(&code.analysis, own)).unwrap_or_default(),
        })
    }
}

fn stream(stream: &Stream) -> StreamView {
    let verb = [["", "Stores"], ["Loads", "Loads and stores"]][usize::from(stream.loads)][usize::from(stream.stores)];
    let fields = if stream.fields.len() > 1 { format!("{} fields of ", stream.fields.len()) } else { String::new() };
    let how = match stream.gather {
        Some(Gather::Hardware) => ", by gather or scatter",
        Some(Gather::Emulated) => ", one lane at a time",
        None => "",
    };
    let own_step = step(&stream.stride.map_or(stream.step, Step::Bytes));
    let (access, own_step) = match (stream.is_only_moved, stream.is_dense()) {
        (true, true) => ("whole vectors".into(), "contiguous".into()),
        (true, false) => (counted(stream.used_bytes() as usize, "byte"), own_step),
        (false, is_dense) => {
            (fields + &counted(stream.element as usize, "byte"), own_step + if is_dense { ", contiguous" } else { "" })
        }
    };
    StreamView {
        instruction: format!("{:x}", stream.instruction),
        access: format!("{verb} {access}{how}"),
        step: own_step,
        outer_steps: stream.outer_steps.iter().map(step).collect::<Vec<_>>().join("; "),
    }
}

fn step(step: &Step) -> String {
    match *step {
        Step::Bytes(bytes) => {
            format!("{}{}", if bytes < 0 { "−" } else { "" }, counted(bytes.unsigned_abs() as usize, "byte"))
        }
        Step::RunTime(_) => "known at run time".into(),
        Step::Indirect => "depends on loaded data".into(),
        Step::Irregular => "computed".into(),
    }
}

fn findings(read: &LoopFacts) -> Vec<Fact> {
    let count = |count: usize, noun| (count > 0).then(|| counted(count, noun));
    let branches =
        |dependence| count(read.branches.iter().filter(|it| it.depends_on == dependence).count(), "instruction");
    let calls = read.calls.iter().map(|call| call.name.clone().unwrap_or_else(|| "a function without a name".into()));
    let stack = format!("{} and {}", counted(read.spills as usize, "store"), counted(read.reloads as usize, "load"));
    facts([
        ("Source iterations in each of its own", read.unroll.filter(|&it| it > 1).map(|it| it.to_string())),
        ("Reductions", distinct(read.reductions.iter().map(reduction))),
        ("Divisions", distinct(read.divisions.iter().map(division))),
        ("Conversions between float and double", count(read.conversions.len(), "instruction")),
        ("Calls", distinct(calls)),
        ("Square root", read.errno_path.then(|| "keeps a call that sets errno".into())),
        ("Atomic updates", count(read.atomics.len(), "instruction")),
        ("Branches that depend on data", branches(Dependence::Data)),
        ("Branches that always go the same way", branches(Dependence::Nothing)),
        ("Values kept on the stack", (read.spills > 0 || read.reloads > 0).then_some(stack)),
        ("Overlap of its arrays", read.overlap_check.then(|| "tested at run time".into())),
        ("Entries", read.irreducible.then(|| "more than one".into())),
    ])
}

fn distinct(phrases: impl Iterator<Item = String>) -> Option<String> {
    let phrases: std::collections::BTreeSet<_> = phrases.collect();
    let more = (phrases.len() > MOST_NAMES).then(|| format!("and {} more", phrases.len() - MOST_NAMES));
    Some(phrases.into_iter().take(MOST_NAMES).chain(more).collect::<Vec<_>>().join("; ")).filter(|it| !it.is_empty())
}

fn reduction(reduction: &Reduction) -> String {
    let kind = match reduction.kind {
        ReductionKind::Sum => "sum",
        ReductionKind::Product => "product",
        ReductionKind::MinMax => "minimum or maximum",
    };
    let place = if reduction.in_memory { ", kept in memory" } else { "" };
    format!("a {} {kind}{place}", if reduction.packed { "vector" } else { "scalar" })
}

fn division(division: &Division) -> String {
    match division.unchanged_in.first() {
        None => "by a value that changes".into(),
        Some(0) => "by a value that this loop does not change".into(),
        Some(_) => "by the same values in each iteration of an outer loop".into(),
    }
}

/// Those that are large enough to change the advice.
fn differences(reported: &Analysis, own: &Analysis) -> Vec<Difference> {
    const STRIDES: &str = "We follow each address through the loop's arithmetic and join the accesses of one array, \
        so a pointer that is reloaded or a loop that is unrolled does not look scattered.";
    const COUNTS: &str = "We count the instructions in the listing on this page, so the figure fits the arrays above.";
    const CYCLES: &str =
        "Both are estimates. Ours also follows dependencies through memory, and every gain rests on it.";
    let figure = |label, read: fn(&Analysis) -> Option<f64>, slack: f64, why| {
        let (reported, own) = (read(reported)?, read(own)?);
        let differs = (reported - own).abs() > slack.max(0.25 * reported);
        differs.then(|| Difference { label, reported: number::plain(reported), own: number::plain(own), why })
    };
    let strides = reported.strides.zip(own.strides).filter(|(reported, own)| scattered(reported) != scattered(own));
    let strides = strides.map(|(reported, own)| Difference {
        label: "Strides",
        reported: moving_streams(&reported),
        own: moving_streams(&own),
        why: STRIDES,
    });
    let figures = [
        figure("Vectorization ratio, in percent", |it| it.vectorization_ratio, 10.0, COUNTS),
        figure("Paths", |it| it.paths, 0.5, COUNTS),
        figure("Floating-point operations", |it| it.flop, 0.5, COUNTS),
        figure("Cycles", |it| it.cycles, 0.5, CYCLES),
    ];
    strides.into_iter().chain(figures.into_iter().flatten()).collect()
}

fn scattered(strides: &Strides) -> [bool; 3] {
    [strides.fixed, strides.unknown, strides.indirect].map(|count| count > 0.0)
}

fn moving_streams(strides: &Strides) -> String {
    let kinds = [
        (strides.unit, "contiguous"),
        (strides.fixed, "fixed"),
        (strides.unknown, "unknown"),
        (strides.indirect, "indirect"),
    ];
    let present: Vec<_> =
        kinds.iter().filter(|it| it.0 > 0.0).map(|(count, kind)| format!("{} {kind}", number::plain(*count))).collect();
    if present.is_empty() { "none that moves".into() } else { present.join(", ") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_differences_that_matter_are_listed() {
        let analysis = |unit, fixed, cycles| Analysis {
            strides: Some(Strides { unit, fixed, ..Strides::default() }),
            cycles: Some(cycles),
            ..Analysis::default()
        };
        assert!(differences(&analysis(3.0, 0.0, 4.0), &analysis(2.0, 0.0, 4.5)).is_empty());
        let found = differences(&analysis(1.0, 2.0, 4.0), &analysis(2.0, 0.0, 9.0));
        let found: Vec<_> = found.iter().map(|it| [it.label, &it.reported, &it.own]).collect();
        assert_eq!(found, [["Strides", "1 contiguous, 2 fixed", "2 contiguous"], ["Cycles", "4", "9"]]);
    }
}
