//! The page of a stability report: how far identical runs lie apart, as a whole and loop by loop.

use super::{Section, href, html, table};

use crate::compare::Side;
use crate::profile::{Run, Spread, Subject};
use crate::site::Frame;
use crate::site::chart::{Bar, Bars, Chart, Hint, Plot, Point, Series};
use crate::site::table::{Column, TableRow};
use crate::text;
use crate::text::{Text, number, percent, seconds};

const MOST_ROWS: usize = 100;
const MOST_BARS: usize = 15;
const MOST_POINTS: usize = 1000;

pub(super) fn sections(frame: &Frame<'_>, side: &Side<'_>) -> Vec<Section> {
    let frame = &frame.about(side.position.unwrap_or_default());
    let (report, times) = (side.report, &side.run.repetitions_s);
    let use_it = text!("Give this report to `loopbook diff` as OLD, and a gate will allow for this spread.");
    let top = Section { verdict: html(frame, [whole(side.run).into(), use_it]), ..Section::default() };
    let loops =
        spreads(frame, side, report.loop_ids().map(Subject::from), Section::new("loops", "The spread of each loop"));
    let functions = report.function_ids().map(Subject::from);
    let functions = spreads(frame, side, functions, Section::new("functions", "The spread of each function"));
    let caption = side.run.repetitions_range_s.map_or("", |_| "The repetitions whose files the report still holds.");
    [Some(top.with_chart(repetitions(times).filter(|_| times.len() > 2), caption)), loops, functions]
        .into_iter()
        .flatten()
        .collect()
}

fn whole(run: &Run) -> Option<Text> {
    let ([least_s, most_s], median_s) = run.wall_range_s().zip(run.wall_s)?;
    Some(text!(
        "The identical runs take from {} to {}, with a median of {}. Between two single runs, a gap of {} can be chance.",
        seconds(least_s),
        seconds(most_s),
        seconds(median_s),
        percent((1000.0 * (most_s - least_s) / median_s).round() / 10.0)
    ))
}

fn repetitions(times: &[f64]) -> Option<Chart> {
    let points = times.iter().zip(1_u32..).map(|(&wall_s, number)| Point {
        hint: Hint { text: format!("Run {number}: {}", number::seconds(wall_s)), href: None },
        ..Point::at(number.into(), wall_s)
    });
    Plot {
        description: "The wall time of each repetition".into(),
        x_title: "Repetition".into(),
        y_title: "Wall time, s".into(),
        x_count: Some(times.len().min(MOST_POINTS)),
        zoom_y: true,
        series: vec![Series { points: points.take(MOST_POINTS).collect(), ..Series::default() }],
        ..Plot::default()
    }
    .draw()
}

fn spreads(
    frame: &Frame<'_>,
    side: &Side<'_>,
    subjects: impl Iterator<Item = Subject>,
    section: Section,
) -> Option<Section> {
    let mut rows: Vec<(Subject, &Spread)> =
        subjects.filter_map(|it| Some((it, side.run.timing(it)?.spread.as_deref()?))).collect();
    rows.retain(|(_, spread)| spread.max_s >= number::LEAST_SHOWN);
    rows.sort_by(|a, b| b.1.median_s.total_cmp(&a.1.median_s));
    let bars = rows.iter().take(MOST_BARS).map(|&(subject, spread)| Bar {
        label: side.report.title_of(subject),
        value: spread.median_s,
        low: spread.min_s,
        high: spread.max_s,
        figure: number::seconds(spread.median_s),
        hint: Hint { text: side.report.title_of(subject), href: href(frame, side, subject) },
        ..Bar::default()
    });
    let chart = Bars {
        description: section.title.clone(),
        axis_title: "Seconds on the slowest thread".into(),
        bars: bars.collect(),
    };
    let cells = rows.iter().take(MOST_ROWS).map(|&(subject, spread)| {
        let mut row = TableRow::default();
        row.link(&frame.link_to(subject));
        for value in [spread.min_s, spread.median_s, spread.max_s, spread.max_s - spread.min_s] {
            row.number("", &number::fixed(value, 2));
        }
        row.number("", &number::fixed(100.0 * (spread.max_s - spread.min_s) / spread.median_s, 0));
        row
    });
    let columns = [("least", "Least"), ("median", "Median"), ("most", "Most"), ("spread", "Spread")];
    let columns = columns.map(|(id, label)| Column::number(id, label, "s"));
    let columns = [Column::text("name", "Name")].into_iter().chain(columns).chain([Column::number(
        "share",
        "Of the median",
        "%",
    )]);
    let table = Some(table(&section.title, columns, cells)?);
    Some(
        Section { table, ..section }
            .with_chart(chart.draw(), "A bar is the median; its whisker runs from the least to the most."),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repetitions_count_from_one() {
        let chart = serde_json::to_string(&repetitions(&[7.1, 7.3, 7.2]).unwrap()).unwrap();
        assert!([">1</text>", ">3</text>"].iter().all(|tick| chart.contains(tick)), "{chart}");
        assert!(!chart.contains(">0</text>") && !chart.contains(">1.5</text>"), "{chart}");
    }
}
