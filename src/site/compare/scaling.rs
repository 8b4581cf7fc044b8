//! The opening of a scaling study: speed-up, efficiency, and the code that stops scaling.

use super::overview::MOST_COLUMNS;
use super::{Section, figure, html, named_row, run_row, table};
use crate::book::comparisons::Across;
use crate::compare::scaling::{Size, stalls};
use crate::site::Frame;
use crate::site::chart::{Chart, Hint, Ink, Plot, Point, Series, Shape};
use crate::site::table::{Column, Table};
use crate::text;
use crate::text::{Text, counted, factor, number, percent, seconds};

const MOST_CURVES: usize = 4;
const SUPERLINEAR_PERCENT: f64 = 130.0;

pub(super) fn sections(frame: &Frame<'_>, sizes: &[Size<'_>], lagging: &[(Across<'_>, f64)]) -> Vec<Section> {
    let (base, largest) = (&sizes[0], &sizes[sizes.len() - 1]);
    let notice = match sizes.iter().find(|size| size.efficiency_over(base) > SUPERLINEAR_PERCENT) {
        Some(size) => text!(
            "On {} the efficiency is {}. Either the data then fits in cache or, more likely, the runs do not do the \
             same work, and the curves mean little.",
            threads(size),
            percent(size.efficiency_over(base).round())
        ),
        None => {
            text!(
                "These figures take every run to solve the same problem. If it grows with the {}, ignore them.",
                workers(sizes)
            )
        }
    };
    let top = Section {
        verdict: html(frame, verdict(sizes, lagging)),
        notices: html(frame, [notice]),
        table: sizes_table(frame, sizes),
        ..Section::default()
    };
    let text = text!("Lost is the time on {} beyond what perfect scaling would leave.", threads(largest));
    let lag = Section {
        text: Some(frame.html(&if lagging.is_empty() {
            text!("No loop or function falls short of perfect scaling.")
        } else {
            text
        })),
        table: lag_table(frame, sizes, lagging),
        ..Section::new("lagging", "What stops scaling")
    };
    vec![top.with_chart(speedup(sizes), ""), lag.with_chart(efficiency(sizes, lagging), "")]
}

fn threads(size: &Size<'_>) -> String {
    let run = size.side.run;
    run.workers().filter(|_| run.is_pure_mpi()).unwrap_or_else(|| counted(size.threads as usize, "thread"))
}

/// What the study adds from size to size.
fn workers(sizes: &[Size<'_>]) -> &'static str {
    if sizes[1..].iter().all(|size| size.side.run.is_pure_mpi()) { "processes" } else { "threads" }
}

fn x_title(sizes: &[Size<'_>]) -> String {
    let has_both = sizes.iter().any(|size| size.side.run.processes > Some(1));
    match workers(sizes) {
        "processes" => "Processes",
        _ if has_both => "Threads, over all processes",
        _ => "Threads",
    }
    .into()
}

fn verdict(sizes: &[Size<'_>], lagging: &[(Across<'_>, f64)]) -> [Text; 4] {
    let (base, largest) = (&sizes[0], &sizes[sizes.len() - 1]);
    let fastest = sizes.iter().min_by(|a, b| a.wall_s.total_cmp(&b.wall_s)).filter(|it| it.threads < largest.threads);
    let whole = text!(
        "From {} to {} the run goes from {} to {}: a speed-up of {} and an efficiency of {}.{}",
        base.threads,
        threads(largest),
        seconds(base.wall_s),
        seconds(largest.wall_s),
        factor(largest.speedup_over(base)),
        percent(largest.efficiency_over(base).round()),
        fastest.map(|it| text!(" It is fastest on {}, at {}.", threads(it), seconds(it.wall_s)))
    );
    let stalled = stalls(sizes.iter().map(|size| (size.threads, size.wall_s))).into_iter();
    let stalled = Text::list(stalled.map(|[(from, from_s), (to, to_s)]| {
        text!("from {} to {} {} ({}, then {})", from, to, workers(sizes), seconds(from_s), seconds(to_s))
    }));
    let named = lagging.iter().filter(|(row, _)| !row.is_waiting).take(3);
    let named =
        Text::list(named.map(|(row, lost_s)| text!("{} ({})", row.side.mention(row.subject), seconds(*lost_s))));
    let idle_s = largest.side.run.profiled_s.map(|profiled_s| largest.wall_s - profiled_s);
    let idle = idle_s.filter(|&idle_s| idle_s > 0.2 * largest.wall_s).map(|idle_s| {
        text!(
            "For {} of the largest run nothing ran, and more {} cannot shorten that.",
            seconds(idle_s),
            workers(sizes)
        )
    });
    [
        whole,
        (!stalled.is_empty()).then(|| text!("The run stalls {}.", stalled)).into(),
        idle.into(),
        (!named.is_empty()).then(|| text!("Against perfect scaling, the code loses most in {}.", named)).into(),
    ]
}

fn curve(name: String, ink: Ink, points: impl Iterator<Item = Point>) -> Series {
    Series { name, ink, shape: Shape::Line, points: points.collect() }
}

fn point(size: &Size<'_>, value: f64, words: String) -> Point {
    let hint = Hint { text: format!("{}, {}: {words}", size.side.run.name, threads(size)), href: None };
    Point { hint, ..Point::at(size.threads.into(), value) }
}

fn speedup(sizes: &[Size<'_>]) -> Option<Chart> {
    let base = &sizes[0];
    let ideal = sizes.iter().map(|size| Point::at(size.threads.into(), size.ideal_over(base)));
    let profiled =
        sizes.iter().map(|size| point(size, size.speedup_over(base), number::factor(size.speedup_over(base))));
    Plot {
        description: "Speed-up against the number of threads".into(),
        x_title: x_title(sizes),
        y_title: format!("Speed-up over {}", threads(base)),
        log_x: true,
        log_y: true,
        series: vec![curve("Perfect".into(), Ink::Grey, ideal), curve("The whole run".into(), Ink::Blue, profiled)],
        ..Plot::default()
    }
    .draw()
}

fn efficiency(sizes: &[Size<'_>], lagging: &[(Across<'_>, f64)]) -> Option<Chart> {
    let base = &sizes[0];
    let at = |size: &Size<'_>, efficiency: f64| point(size, efficiency, number::percent(efficiency.round()));
    let whole = curve("The whole run".into(), Ink::Blue, sizes.iter().map(|size| at(size, size.efficiency_over(base))));
    // A ratio to a few samples says nothing.
    let rows = lagging
        .iter()
        .filter(|(row, _)| !row.is_waiting && row.seconds[0] >= base.side.run.profiled_s.map(|s| 0.01 * s));
    let rows = rows.take(MOST_CURVES).enumerate().map(|(rank, (row, _))| {
        let points = (0..sizes.len()).filter_map(|run| Some(at(&sizes[run], row_efficiency(sizes, row, run)?)));
        curve(row.side.name(row.subject), Ink::nth(rank + 1), points)
    });
    Plot {
        description: "Efficiency against the number of threads".into(),
        x_title: x_title(sizes),
        y_title: "Efficiency, %".into(),
        log_x: true,
        series: [whole].into_iter().chain(rows).collect(),
        ..Plot::default()
    }
    .draw()
}

fn sizes_table(frame: &Frame<'_>, sizes: &[Size<'_>]) -> Option<Table> {
    let rows = sizes.iter().map(|size| {
        let mut row = run_row(frame, &size.side, &size.side.run.name);
        row.number("", &size.threads.to_string()).number("", &figure(size.side.run.processes.map(f64::from), 0));
        row.number("", &number::fixed(size.wall_s, 2)).number("", &number::fixed(size.speedup_over(&sizes[0]), 2));
        row.number("", &number::fixed(size.efficiency_over(&sizes[0]), 0));
        row
    });
    let columns = [
        Column::text("run", "Run"),
        Column::number("threads", "Threads", ""),
        Column::number("processes", "Processes", ""),
        Column::number("wall", "Wall time", "s"),
        Column::number("speedup", "Speed-up", "×"),
        Column::number("efficiency", "Efficiency", "%"),
    ];
    table("The runs", columns, rows)
}

fn lag_table(frame: &Frame<'_>, sizes: &[Size<'_>], lagging: &[(Across<'_>, f64)]) -> Option<Table> {
    // Evenly spaced, with the first and the last among them.
    let count = sizes.len().min(MOST_COLUMNS);
    let shown: Vec<usize> = (0..count).map(|column| column * (sizes.len() - 1) / (count - 1)).collect();
    let rows = lagging.iter().map(|(across, lost_s)| {
        let mut row = named_row(frame, &across.side, across.subject);
        row.number("", &number::fixed(*lost_s, 2));
        for &run in &shown {
            row.number("", &figure(across.seconds[run], 2));
        }
        row.note(&course(sizes, across));
        row
    });
    let runs = shown.iter().map(|&run| Column::number("run", threads(&sizes[run]), "s"));
    let columns =
        [Column::text("name", "Loop or function"), Column::number("lost", "Lost", "s")].into_iter().chain(runs);
    table("What stops scaling", columns.chain([Column::text("stall", "How")]), rows)
}

/// Where a row stops getting faster or, if it never does, how well it scales.
fn course(sizes: &[Size<'_>], row: &Across<'_>) -> String {
    let (base, largest) = (&sizes[0], &sizes[sizes.len() - 1]);
    let timed = sizes.iter().zip(&row.seconds).filter_map(|(size, own_s)| Some((size.threads, (*own_s)?)));
    let stalled =
        stalls(timed).into_iter().map(|[(from, _), (to, _)]| match (from == base.threads, to == largest.threads) {
            (true, true) => "never faster".to_owned(),
            (false, true) => format!("no faster past {from} {}", workers(sizes)),
            (_, false) => format!("stalls from {from} to {to} {}", workers(sizes)),
        });
    let stalled = stalled.collect::<Vec<_>>().join("; ");
    match row_efficiency(sizes, row, sizes.len() - 1) {
        _ if row.is_waiting => "waiting for other threads".to_owned(),
        _ if row.seconds[0].is_none_or(|base_s| base_s == 0.0) => "not in the smallest run".to_owned(),
        Some(efficiency) if stalled.is_empty() => format!("scales at {}", number::percent(efficiency.round())),
        _ => stalled,
    }
}

/// In percent, for the size at position `at`.
fn row_efficiency(sizes: &[Size<'_>], row: &Across<'_>, at: usize) -> Option<f64> {
    Some(100.0 * row.seconds[0]? / row.seconds[at].filter(|&s| s > 0.0)? / sizes[at].ideal_over(&sizes[0]))
}
