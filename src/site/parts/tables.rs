//! The tables of loops, of functions and of runs.

use crate::advice::{Gain, Verdict};
use crate::profile::metric::{COVERAGE, ELAPSED, Metric, PROFILED, THREADS, VECTORIZATION};
use crate::profile::{Kind, Row, Subject};
use crate::site::Frame;
use crate::site::table::{self, Column, Table, TableRow};
use crate::text::number;

/// Every run has a page with the table of the runs, so a whole table would grow the site with their square.
const MOST_RUNS: usize = 32;

/// Rows with the most seconds first; those that tie stay in the report's order.
pub(crate) fn hottest_first<'a>(rows: impl IntoIterator<Item = Row<'a>>) -> Vec<Row<'a>> {
    let heat = |row: &Row<'_>| row.elapsed_s().or(row.coverage()).unwrap_or(-1.0);
    let mut rows: Vec<(f64, Row<'a>)> = rows.into_iter().map(|row| (heat(&row), row)).collect();
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    rows.into_iter().map(|(_, row)| row).collect()
}

/// The columns of a table of loops or functions, and the way to fill its rows.
pub(crate) struct Layout<'a> {
    frame: &'a Frame<'a>,
    metrics: Vec<&'static Metric>,
    names_function: bool,
    /// It also names each row's module and work item.
    is_full: bool,
}

impl<'a> Layout<'a> {
    /// Every column for which one of `rows` has a value.
    pub(crate) fn full(frame: &'a Frame<'a>, rows: &[Row<'_>]) -> Self {
        Self { frame, metrics: table::metrics_of(rows), names_function: false, is_full: true }
    }

    /// Few enough columns to stand among prose.
    pub(crate) fn brief(frame: &'a Frame<'a>, rows: &[Row<'_>]) -> Self {
        let metrics = [&ELAPSED, &COVERAGE, &THREADS, &VECTORIZATION].into_iter();
        let metrics = metrics.filter(|metric| rows.iter().any(|row| (metric.read)(row).is_some()));
        Self { frame, metrics: metrics.collect(), names_function: false, is_full: false }
    }

    /// Adds the columns that say where a loop is.
    pub(crate) fn with_function(self) -> Self {
        Self { names_function: true, ..self }
    }

    pub(crate) fn table(&self, label: &str, groups: Vec<Vec<TableRow>>) -> Table {
        let frame = self.frame;
        let mut columns = vec![Column::text("name", "Name").hinted("a function, or a loop with its id and lines")];
        columns.extend(self.metrics.iter().take(1).map(|metric| Column::metric(frame, metric)));
        columns.push(
            Column::number("gain", "To gain", "s")
                .explained(frame, "gain")
                .hinted("the wall time that a change would save"),
        );
        columns.push(Column::text("verdict", "Verdict").explained(frame, "verdict").hinted("what holds it back"));
        columns.extend(self.metrics.iter().skip(1).map(|metric| Column::metric(frame, metric)));
        if self.names_function {
            columns.push(Column::text("function", "Function").hinted("the function that holds the loop"));
            columns.push(
                Column::text("level", "Level").explained(frame, "level").hinted("its place in its nest").optional(),
            );
        }
        if self.is_full {
            let module = Column::text("module", "Module").hinted("the executable or library");
            columns.push(if self.names_function { module.optional() } else { module });
            columns.push(Column::text("item", "Work item").hinted("its piece of the plan").optional());
        }
        Table { label: label.into(), columns, groups, ..Table::default() }
    }

    /// A table of `rows` as they come.
    pub(crate) fn flat(&self, label: &str, rows: &[Row<'_>]) -> Table {
        self.table(label, vec![rows.iter().map(|row| self.row(row)).collect()])
    }

    pub(crate) fn row(&self, row: &Row<'_>) -> TableRow {
        let (frame, report) = (self.frame, row.report);
        let advice = frame.advice();
        let verdict = advice.verdict_and_gain(report, row.subject);
        let function = report.function_of(row.subject);
        let mut cells = TableRow::with_room_for(self.metrics.len() + 16);
        self.name(&mut cells, row.subject);
        for metric in self.metrics.iter().take(1) {
            cells.metric(metric, row);
        }
        cells.number(
            verdict.and_then(|(_, gain)| gain).unwrap_or_default().class(),
            &verdict.and_then(gain).unwrap_or_default(),
        );
        cells.text(verdict.map_or("", |(verdict, _)| verdict.finding.rule.title));
        for metric in self.metrics.iter().skip(1) {
            cells.metric(metric, row);
        }
        if self.names_function {
            let level = row.subject.as_loop().and_then(|id| report[id].level);
            self.name(&mut cells, function.into()).text(level.map_or("", |level| level.name()));
        }
        if self.is_full {
            cells.text(report[function].module.as_deref().unwrap_or(""));
            match advice.item_of(row.subject) {
                Some(item) => cells.link(&frame.link_to_item(item)),
                None => cells.text(""),
            };
        }
        cells
    }

    fn name<'c>(&self, cells: &'c mut TableRow, subject: Subject) -> &'c mut TableRow {
        let link = self.frame.link_to(subject);
        if self.frame.has_page(subject) { cells.link(&link) } else { cells.text(&link.label) }
    }
}

/// Nothing for a gain that is too small to matter, unless the plan lists it.
fn gain((verdict, gain): (Verdict<'_>, Option<Gain>)) -> Option<String> {
    let gain = gain.filter(|gain| gain.high_s >= 0.005 || verdict.item.is_some())?;
    if gain.is_tried {
        return Some(number::seconds(gain.high_s).trim_end_matches(" s").to_owned());
    }
    Some(number::range(gain.low_s, gain.high_s, "").trim_end().to_owned())
}

/// One loop or function in each run of its report; nothing if there is only one.
pub(crate) fn across_runs(frame: &Frame<'_>, subject: Subject) -> Option<Table> {
    let report = frame.report();
    let is_shared = subject.as_loop().is_none() || report.kind != Kind::Comparison;
    if report.runs.len() < 2 || !is_shared {
        return None;
    }
    let count = report.runs.len().min(MOST_RUNS);
    let first = frame.run.saturating_sub(count / 2).min(report.runs.len() - count);
    let rows: Vec<Row<'_>> = report.runs[first..first + count].iter().map(|run| report.row(run, subject)).collect();
    let mut metrics = PROFILED[..6].to_vec();
    metrics.retain(|metric| rows.iter().any(|row| (metric.read)(row).is_some()));
    let cells = rows.iter().zip(first..).map(|(row, run)| {
        let (mut cells, addresses) = (TableRow::default(), frame.addresses());
        match run != frame.run && addresses.has_page(run, subject) {
            true => cells.link(&frame.link(&row.run.name, &addresses.in_run(run, subject))),
            false => cells.text(&row.run.name),
        };
        for metric in &metrics {
            cells.metric(metric, row);
        }
        cells
    });
    let columns =
        [Column::text("run", "Run")].into_iter().chain(metrics.iter().map(|metric| Column::metric(frame, metric)));
    Some(Table {
        label: if count < report.runs.len() { "In the nearest runs" } else { "In each run" }.into(),
        columns: columns.collect(),
        groups: vec![cells.collect()],
        ..Table::default()
    })
}
