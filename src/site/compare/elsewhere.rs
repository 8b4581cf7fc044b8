//! The sections of a loop's or a function's page that show the same code in other reports, and over time.

use tera::Value;

use super::{Page, Section, figure, series, table};
use crate::compare::Side;
use crate::profile::matching::{Certainty, Sighting};
use crate::profile::{Subject, metric};
use crate::site::Frame;
use crate::site::table::{Column, TableRow};
use crate::support::error::Result;
use crate::text;

const MOST_REPORTS: usize = 12;
/// Colder code gets no chart: its trend is sampling error.
const TREND_SHARE: f64 = 0.005;

pub(in crate::site) fn elsewhere(frame: &Frame<'_>, subject: Subject) -> Result<Option<Value>> {
    let sections: Vec<Section> = [other_reports(frame, subject), trend(frame, subject)].into_iter().flatten().collect();
    (!sections.is_empty())
        .then(|| frame.fragment("parts/compare.html", &Page { sections, ..Page::default() }))
        .transpose()
}

fn other_reports(frame: &Frame<'_>, subject: Subject) -> Option<Section> {
    let track = frame.site.results.book.relations.tracks.of(frame.position, subject);
    let here =
        track.binary_search_by_key(&frame.position, |sighting| sighting.report).ok().filter(|_| track.len() > 1)?;
    let count = track.len().min(MOST_REPORTS);
    let first = here.saturating_sub(count / 2).min(track.len() - count);
    let rows = (first..first + count)
        .map(|at| row(frame, &track[at], (at != here).then(|| certainty(frame, track, here, at))));

    let mut columns = vec![Column::text("report", "Report"), Column::text("name", "There")];
    columns.extend([&metric::ELAPSED, &metric::THREADS].map(|metric| Column::metric(frame, metric)));
    columns.extend(subject.as_loop().map(|_| Column::metric(frame, &metric::VECTORIZATION)));
    columns.extend([Column::text("verdict", "Verdict"), Column::text("match", "Match")]);
    let more = (count < track.len()).then(|| text!(" These are the nearest {} of {} reports.", count, track.len()));
    let footnote = text!("Binary versions are added up. Machines and problem sizes may differ.{}", more);
    Some(Section {
        table: table("The same code in other reports", columns, rows),
        footnote: Some(frame.html(&footnote)),
        ..Section::new("elsewhere", "In other reports")
    })
}

/// That of the least sure match on the way from one sighting to the other, unless their lines agree.
fn certainty(frame: &Frame<'_>, track: &[Sighting], here: usize, there: usize) -> Certainty {
    let reports = &frame.site.results.book.reports;
    let lines =
        |at: usize| reports[track[at].report].place(track[at].members[0]).map(|place| (place.first, place.last));
    let weakest = track[here.min(there) + 1..=here.max(there)].iter().filter_map(|sighting| sighting.certainty).min();
    match weakest.unwrap_or(Certainty::Probable) {
        Certainty::Overlapping | Certainty::Moved if lines(here) == lines(there) => Certainty::Same,
        weakest => weakest,
    }
}

fn row(frame: &Frame<'_>, sighting: &Sighting, certainty: Option<Certainty>) -> TableRow {
    let there = frame.site.results;
    let (report, addresses) = (&there.book.reports[sighting.report], &there.addresses[sighting.report]);
    let is_here = sighting.report == frame.position;
    let run = if is_here { frame.run } else { report.first_row(sighting.members[0]).run_position() };
    let members: Vec<Subject> = sighting.members.iter().copied().filter(|&it| addresses.is_in_run(run, it)).collect();
    let hottest = *members.first().unwrap_or(&sighting.members[0]);
    let row = report.row(&report.runs[run], hottest);
    let side = Side { report, run: row.run, position: Some(sighting.report) };
    let versions = if members.len() > 1 { format!(", +{}", members.len() - 1) } else { String::new() };
    let verdict = there.advice[sighting.report][run].verdict_and_gain(report, hottest);
    let verdict = verdict.map_or("", |(it, _)| it.finding.rule.title);

    let mut cells = TableRow::default();
    cells.text(&report.title).link(&frame.link(report.title_of(hottest) + &versions, &addresses.in_run(run, hottest)));
    cells.number("", &figure(side.seconds(&members), 2)).metric(&metric::THREADS, &row);
    if hottest.as_loop().is_some() {
        cells.metric(&metric::VECTORIZATION, &row);
    }
    cells.text(verdict).text(certainty.map_or("this report", Certainty::words));
    cells
}

fn trend(frame: &Frame<'_>, subject: Subject) -> Option<Section> {
    let history = frame.site.comparisons.history_of(frame.position)?;
    // A series follows the first run of each report.
    let row = (frame.run == 0).then(|| frame.row(subject))?;
    if row.elapsed_s()? < TREND_SHARE * row.run.wall_s? {
        return None;
    }
    let chart = series::chart(history, "Elapsed, s", vec![(String::new(), history.seconds(subject))])?;
    Some(Section::new("trend", "Over time").with_chart(Some(chart), ""))
}
