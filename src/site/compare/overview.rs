//! The opening of a comparison: its runs, and their hottest code side by side.

use super::{Section, figure, html, named_row, run_row, table};
use crate::book::comparisons::{Across, RunPair};
use crate::compare::Side;
use crate::compare::wording::relative;
use crate::profile::toolchain::Toolchains;
use crate::site::Frame;
use crate::site::table::{Column, Table};
use crate::text;
use crate::text::{Text, number, seconds};

pub(super) const MOST_COLUMNS: usize = 10;
const MOST_FUNCTIONS: usize = 10;
const MOST_LOOPS: usize = 12;

/// Every run with its label, the first one first.
fn labelled<'a>(pairs: &[RunPair<'a>]) -> Vec<(Side<'a>, String)> {
    let comparisons = || pairs.iter().map(|pair| &pair.comparison);
    let base = comparisons().next().map(|first| (first.old, first.labels()[0].clone()));
    base.into_iter().chain(comparisons().map(|it| (it.new, it.labels()[1].clone()))).collect()
}

pub(super) fn sections(
    frame: &Frame<'_>,
    pairs: &[RunPair<'_>],
    functions: &[Across<'_>],
    loops: &[Across<'_>],
) -> Vec<Section> {
    let runs = labelled(pairs);
    let mut conditions = pairs.iter().map(|pair| &pair.comparison.conditions);
    let unnamed = conditions.any(|it| !it.machines_are_known && it.machine.is_none());
    let notice = text!(
        "Not every run names its machine. If the machines differ, a gap may come from the hardware, and is then \
         no gain that a change to the code could win."
    );
    let top = Section {
        verdict: html(frame, [extremes(&runs), first_target(&runs, functions)].into_iter().filter(|_| runs.len() > 2)),
        notices: html(frame, unnamed.then_some(notice)),
        table: runs_table(frame, &runs),
        ..Section::default()
    };
    let side_by_side = |id: &str, title: &str, noun: &str, rows: &[Across<'_>], most: usize| {
        let labels = runs.iter().take(MOST_COLUMNS).map(|(_, label)| Column::number("run", label, "s"));
        let has_gaps = rows.iter().take(most).any(|across| across.seconds.contains(&None));
        let rows = rows.iter().take(most).map(|across| {
            let mut row = named_row(frame, &across.side, across.subject);
            for &seconds in across.seconds.iter().take(MOST_COLUMNS) {
                row.number("", &figure(seconds, 2));
            }
            row
        });
        let table = table(title, [Column::text("name", noun)].into_iter().chain(labels), rows)?;
        let footnote = text!("A dash means that the run does not list it, which is not 0 s.");
        Some(Section {
            table: Some(table),
            footnote: has_gaps.then(|| frame.html(&footnote)),
            ..Section::new(id, title)
        })
    };
    let tables = [
        side_by_side("functions", "The hottest functions in each run", "Function", functions, MOST_FUNCTIONS),
        side_by_side("loops", "The hottest loops in each run", "Loop", loops, MOST_LOOPS),
    ];
    [top].into_iter().chain(tables.into_iter().flatten()).collect()
}

fn extremes(runs: &[(Side<'_>, String)]) -> Text {
    let mut timed: Vec<(f64, &String)> =
        runs.iter().filter_map(|(side, label)| Some((side.run.wall_s?, label))).collect();
    timed.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [(least_s, fastest), .., (most_s, slowest)] = timed[..] else { return Text::default() };
    text!(
        "The fastest run is {}, at {}; the slowest is {}, at {}.",
        fastest.clone(),
        seconds(least_s),
        slowest.clone(),
        seconds(most_s)
    )
}

fn first_target(runs: &[(Side<'_>, String)], functions: &[Across<'_>]) -> Text {
    let leads = |first: &&Across<'_>| {
        (0..runs.len())
            .all(|run| functions.iter().all(|other| other.is_waiting || other.seconds[run] <= first.seconds[run]))
    };
    let first = functions.iter().find(|function| !function.is_waiting).filter(leads);
    let sentence = |it: &Across<'_>| {
        text!("{} is the hottest function in every run, and so the first target in each.", it.side.mention(it.subject))
    };
    first.map(sentence).into()
}

fn runs_table(frame: &Frame<'_>, runs: &[(Side<'_>, String)]) -> Option<Table> {
    let base_s = runs.first()?.0.run.wall_s;
    let facts = |(side, _): &(Side<'_>, String)| {
        let compiler = Toolchains::new(side.report, side.run).program().compiler.map(|it| it.name().to_owned());
        [side.report.stated.cpu.clone().or_else(|| side.run.machine.cpu.clone()), compiler]
    };
    let facts: Vec<[Option<String>; 2]> = runs.iter().map(facts).collect();
    let known: Vec<usize> = (0..2).filter(|&fact| facts.iter().any(|run| run[fact].is_some())).collect();
    let rows = runs.iter().zip(&facts).enumerate().map(|(at, ((side, label), facts))| {
        let ratio = side.run.wall_s.zip(base_s).filter(|_| at > 0).map(|(own_s, base_s)| relative(own_s / base_s));
        let mut row = run_row(frame, side, label);
        row.number("", &figure(side.run.wall_s, 2)).number("", &ratio.unwrap_or_default());
        row.number("", &figure(side.run.threads.map(f64::from), 0));
        for &fact in &known {
            row.text(facts[fact].as_deref().unwrap_or(number::MISSING));
        }
        row
    });
    let columns = [
        Column::text("run", "Run"),
        Column::number("wall", "Wall time", "s"),
        Column::number("ratio", "Against the first", ""),
        Column::number("threads", "Threads", ""),
    ];
    let more = known.iter().map(|&fact| Column::text(["cpu", "compiler"][fact], ["CPU", "Compiler"][fact]));
    table("The runs", columns.into_iter().chain(more), rows)
}
