//! The page of a series: trends in wall time, in hot code and in kernel timings, and the latest run against those before.

use super::{Page, Section, figure, html, named_row, pair, run_row, table};
use crate::book::comparisons::History;
use crate::book::{address, relations};
use crate::compare::wording::relative;
use crate::compare::{Comparison, Side};
use crate::measure::timings::{KernelTiming, Timings};
use crate::measure::words;
use crate::profile::{Report, Subject};
use crate::site::chart::{Chart, Hint, Ink, Plot, Point, Series, Shape};
use crate::site::table::Column;
use crate::site::{Frame, Heading, Site};
use crate::support::error::Result;
use crate::support::median;
use crate::text;
use crate::text::{Target, Text, code, counted, number, seconds};

/// With more runs than this, a chart shows the latest.
const MOST_POINTS: usize = 500;
/// With more, dots would hide the line.
const MOST_DOTS: usize = 60;
const MOST_CURVES: usize = 5;
const MOST_RUNS: usize = 30;
const MOST_KERNELS: usize = 50;

pub(super) fn title(series: &relations::Series) -> String {
    format!("{}: trends", series.title)
}

pub(super) fn write(site: &Site<'_>, series: &relations::Series) -> Result<()> {
    let address = address::series(&series.name);
    let frame = &site.frame(&address)?;
    let history = series.latest.and_then(|position| site.comparisons.history_of(position));
    let mut sections = history.map(|history| trends(history, frame)).unwrap_or_default();
    sections.extend(kernels(frame, &series.timings));
    frame.write(&address, "compare.html", Heading::new(title(series)), &Page { sections, ..Page::default() })
}

fn trends(history: &History<'_>, frame: &Frame<'_>) -> Vec<Section> {
    let walls: Vec<Option<f64>> = history.runs.iter().map(|side| side.run.wall_s).collect();
    let top = Section {
        verdict: html(frame, [verdict(history)]),
        notices: html(frame, [breaks(history)]),
        ..Section::default()
    };
    let top = top.with_chart(chart(history, "Wall time, s", vec![(String::new(), walls)]), "");
    let last_step = history.last_step.iter().flat_map(|it| pair::sections(frame, it, "latest"));
    [top]
        .into_iter()
        .chain(steps(history, frame))
        .chain(hot_code(history, frame))
        .chain(last_step)
        .chain([list(history, frame)])
        .collect()
}

fn verdict(history: &History<'_>) -> Text {
    let (first, count) = (&history.runs[0], counted(history.runs.len(), "run"));
    match first.run.wall_s.zip(history.latest.run.wall_s) {
        Some((first_s, last_s)) if history.runs.len() > 1 => text!(
            "Over {}, wall time goes from {} ({}) to {} ({}): {}.",
            count,
            seconds(first_s),
            stamp(first.report, 0),
            seconds(last_s),
            stamp(history.latest.report, history.runs.len() - 1),
            relative(last_s / first_s)
        ),
        _ => text!("The series has {} so far.", count),
    }
}

fn steps(history: &History<'_>, frame: &Frame<'_>) -> Option<Section> {
    let items =
        html(frame, history.shifts().iter().rev().filter_map(|(at, comparison)| step(history, *at, comparison)));
    let text = match items.is_empty() {
        true => text!("Neither wall time nor hot code takes a step beyond noise."),
        false => text!("The latest step comes first. Each time before a step is the median of up to five runs."),
    };
    (history.runs.len() > 1).then(|| Section { text: Some(frame.html(&text)), items, ..Section::new("steps", "Steps") })
}

fn step(history: &History<'_>, at: usize, comparison: &Comparison<'_>) -> Option<Text> {
    let mention = |side: &Side<'_>, subject| {
        let run = history.runs.iter().position(|it| std::ptr::eq(it.run, side.run));
        let latest = history.latest.position.zip(run.and_then(|run| history.in_latest(run, subject)));
        let target = latest.map(|(report, subject)| Target::Elsewhere { report, run: 0, subject });
        target.into_iter().fold(code(side.name(subject)), Text::linked)
    };
    let report = comparison.new.report;
    Some(text!(
        "{} {}{}{}, {}",
        if report.date.is_some() { "On" } else { "In" },
        day(report.date.as_deref(), at),
        report.short_commit().map(|commit| text!(", at commit {}", code(commit))),
        report.label.clone().map(|label| text!(" ({})", label)),
        comparison.shift(&mention)?
    ))
}

/// Says where the machine, the thread count or the arguments change.
fn breaks<'a>(history: &History<'a>) -> Text {
    let setting = |side: &Side<'a>| (&side.run.machine.cpu, &side.report.stated.cpu, side.run.threads);
    let differ = |a: &Side<'a>, b: &Side<'a>| {
        let hashes = a.run.arguments_hash.as_ref().zip(b.run.arguments_hash.as_ref());
        setting(a) != setting(b) || hashes.is_some_and(|(a, b)| a != b)
    };
    let breaks = (1..history.runs.len()).rev().filter(|&at| differ(&history.runs[at], &history.runs[at - 1]));
    let breaks = Text::list(breaks.take(5).map(|at| stamp(history.runs[at].report, at).into()));
    (!breaks.is_empty()).then(|| text!("The machine, the thread count or the arguments change, most recently at {}. A step there is not the code's doing.", breaks)).into()
}

/// One line for each list of values, which has an entry for each run.
pub(super) fn chart(history: &History<'_>, title: &str, lines: Vec<(String, Vec<Option<f64>>)>) -> Option<Chart> {
    let first = history.runs.len().saturating_sub(MOST_POINTS);
    let (zoom_y, runs) = (lines.len() == 1, &history.runs[first..]);
    let series = lines.into_iter().enumerate().map(|(rank, (name, values))| {
        let points = values[first..].iter().enumerate().filter_map(|(at, &value)| {
            let words = format!("{}: {}", stamp(runs[at].report, first + at), number::seconds(value?));
            let hint = Hint { text: if runs.len() <= MOST_DOTS { words } else { String::new() }, href: None };
            Some(Point { hint, ..Point::at(at as f64, value?) })
        });
        Series { name, shape: Shape::Line, ink: Ink::nth(rank), points: points.collect() }
    });
    let x_labels = runs.iter().zip(first..).map(|(side, at)| day(side.report.date.as_deref(), at)).collect();
    let (description, y_title) = (format!("{title}, run by run"), title.to_owned());
    Plot { description, y_title, x_labels, zoom_y, series: series.collect(), ..Plot::default() }
        .draw()
        .filter(|_| runs.len() > 1)
}

fn hot_code(history: &History<'_>, frame: &Frame<'_>) -> Option<Section> {
    let (side, subjects) = (&history.latest, history.hottest());
    let title = match subjects.iter().filter(|subject| subject.as_loop().is_some()).count() {
        0 => "The hottest functions",
        loops if loops == subjects.len() => "The hottest loops",
        _ => "The hottest loops and functions",
    };
    let hottest: Vec<(Subject, Vec<Option<f64>>)> = subjects.into_iter().map(|it| (it, history.seconds(it))).collect();
    let rows = hottest.iter().map(|(subject, all)| {
        let known: Vec<f64> = all.iter().flatten().copied().collect();
        let (first, median, last) = (known.first().copied(), median(known.iter().copied()), all[all.len() - 1]);
        let ratio = last
            .zip(first)
            .filter(|&(_, first)| first > 0.0 && known.len() > 1)
            .map(|(last, first)| relative(last / first));
        let mut row = named_row(frame, side, *subject);
        row.number("", &figure(first, 2)).number("", &figure(median, 2)).number("", &figure(last, 2));
        row.number("", ratio.as_deref().unwrap_or(number::MISSING)).number("", &known.len().to_string());
        row
    });
    let times = [("first", "At first"), ("median", "Median"), ("latest", "Latest")]
        .map(|(id, label)| Column::number(id, label, "s"));
    let others = [Column::number("ratio", "Since then", ""), Column::number("runs", "Runs that list it", "")];
    let table = Some(table(title, [Column::text("name", "Name")].into_iter().chain(times).chain(others), rows)?);
    let lines = hottest.into_iter().take(MOST_CURVES).map(|(subject, all)| (side.name(subject), all));
    Some(
        Section { table, ..Section::new("hottest", title) }
            .with_chart(chart(history, "Elapsed, s", lines.collect()), ""),
    )
}

fn list(history: &History<'_>, frame: &Frame<'_>) -> Section {
    let has_commits = history.runs.iter().any(|side| side.report.commit.is_some());
    let has_labels = history.runs.iter().any(|side| side.report.label.is_some());
    let rows = history.runs.iter().enumerate().rev().take(MOST_RUNS).map(|(at, side)| {
        let (report, before_s) = (side.report, at.checked_sub(1).and_then(|before| history.runs[before].run.wall_s));
        let mut row = run_row(frame, side, &report.date.clone().unwrap_or_else(|| day(None, at)));
        for (is_shown, text) in [(has_commits, report.short_commit()), (has_labels, report.label.as_deref())] {
            if is_shown {
                row.text(text.unwrap_or(""));
            }
        }
        row.number("", &figure(side.run.wall_s, 2));
        row.number(
            "",
            &side.run.wall_s.zip(before_s).map(|(own_s, before_s)| relative(own_s / before_s)).unwrap_or_default(),
        );
        row
    });
    let texts = [(true, "date", "Date"), (has_commits, "commit", "Commit"), (has_labels, "label", "Label")];
    let texts = texts.into_iter().filter(|(is_shown, ..)| *is_shown).map(|(_, id, label)| Column::text(id, label));
    let numbers = [Column::number("wall", "Wall time", "s"), Column::number("ratio", "Against the run before", "")];
    Section { table: table("The latest runs", texts.chain(numbers), rows), ..Section::new("runs", "The latest runs") }
}

/// `2027-01-02`, or `run 7` without a date.
fn day(date: Option<&str>, position: usize) -> String {
    date.map_or_else(|| format!("run {}", position + 1), |date| date.chars().take(10).collect())
}

fn stamp(report: &Report, position: usize) -> String {
    let name = report.label.as_deref().or(report.short_commit());
    day(report.date.as_deref(), position) + &name.map(|name| format!(", {name}")).unwrap_or_default()
}

fn kernels(frame: &Frame<'_>, files: &[Timings]) -> Vec<Section> {
    let files = &files[files.len().saturating_sub(MOST_POINTS)..];
    let Some(latest) = files.last() else { return Vec::new() };
    let text = text!(
        "Measured on {}. Timings from another CPU, size or thread count are left out; a band is the interval.",
        latest.machine.describe()
    );
    let each = latest.kernels.iter().take(MOST_KERNELS).zip(1..).map(|(kernel, number)| {
        let section = Section::new(format!("kernel-{number}"), format!("{}: {}", kernel.name, kernel.conditions()));
        Section { is_minor: true, ..section }.with_chart(kernel_trend(files, latest, kernel), "")
    });
    [Section { text: Some(frame.html(&text)), ..Section::new("kernels", "Kernel timings") }]
        .into_iter()
        .chain(each)
        .collect()
}

/// The variant as profiled and the most tuned one.
fn kernel_trend(files: &[Timings], latest: &Timings, kernel: &KernelTiming) -> Option<Chart> {
    let (unit, scale) = words::time_unit(kernel.variants.first()?.median_s);
    let ends = kernel.variants.iter().enumerate().filter(|&(at, _)| at == 0 || at + 1 == kernel.variants.len());
    let series = ends.map(|(rank, variant)| {
        let points = files.iter().enumerate().filter(|(_, file)| file.machine.cpu == latest.machine.cpu).filter_map(
            |(at, file)| {
                let own = file
                    .kernels
                    .iter()
                    .find(|it| it.is_like(kernel))?
                    .variants
                    .iter()
                    .find(|it| it.name == variant.name)?;
                let hint = Hint {
                    text: if files.len() <= MOST_DOTS { words::time(own.median_s) } else { String::new() },
                    href: None,
                };
                let range = own.interval().map(|it| (it.low * scale, it.high * scale));
                Some(Point { x: at as f64, y: own.median_s * scale, range, hint })
            },
        );
        Series {
            name: variant.name.clone(),
            shape: Shape::Line,
            ink: if rank == 0 { Ink::Grey } else { Ink::Green },
            points: points.collect(),
        }
    });
    Plot {
        description: format!("The time of {}, run by run", kernel.name),
        y_title: format!("One call, {unit}"),
        x_labels: files.iter().enumerate().map(|(at, file)| day(file.machine.date.as_deref(), at)).collect(),
        series: series.collect(),
        ..Plot::default()
    }
    .draw()
}
