//! The CSV export: one row for each loop in each run.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::advice::{Advice, Verdict};
use crate::book::notes::Note;
use crate::book::results::BookResults;
use crate::profile::{Loop, Row, metric};

/// One loop in one run.
struct Line<'a> {
    row: Row<'a>,
    code: &'a Loop,
    advice: &'a Advice,
    verdict: Option<Verdict<'a>>,
    note: Option<&'a Note>,
    page: &'a str,
}

type Column = (&'static str, for<'a> fn(&Line<'a>) -> Option<Cow<'a, str>>);

/// The columns before the report's own figures.
const COLUMNS: &[Column] = &[
    ("report", |line| words(&line.row.report.name)),
    ("run", |line| words(&line.row.run.name)),
    ("id", |line| Some(line.code.id.to_string().into())),
    ("module", |line| words(line.code.module.as_deref()?)),
    ("function", |line| words(&line.row.report[line.code.function].name)),
    ("file", |line| words(&line.code.place.as_ref()?.file)),
    ("first_line", |line| Some(line.code.place.as_ref()?.first.to_string().into())),
    ("last_line", |line| Some(line.code.place.as_ref()?.last.to_string().into())),
    ("level", |line| words(line.code.level?.name())),
    ("verdict", |line| words(line.verdict?.finding.rule.id)),
    ("confidence", |line| words(line.verdict?.finding.confidence.name())),
    ("saved_s", |line| number(line.verdict?.gain()?.middle_s())),
    ("saved_low_s", |line| number(line.verdict?.gain()?.low_s)),
    ("saved_high_s", |line| number(line.verdict?.gain()?.high_s)),
    ("other_findings", |line| {
        let rules = line.advice.findings(line.row.subject).iter().map(|finding| finding.rule);
        let others = rules.filter(|&rule| line.verdict.is_none_or(|verdict| verdict.finding.rule != rule));
        Some(others.map(|rule| rule.id).collect::<Vec<_>>().join(" ").into())
    }),
    ("work_item", |line| words(&line.advice.item_of(line.row.subject)?.id)),
    ("status", |line| words(line.note?.status.name())),
    ("owner", |line| words(line.note?.owner.as_deref()?)),
    ("page", |line| words(line.page)),
];

/// A missing value is an empty cell.
pub(crate) fn write(results: &BookResults, out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    let figures = metric::all().map(|metric| metric.id.replace('-', "_"));
    table.write_record(COLUMNS.iter().map(|&(name, _)| name.to_owned()).chain(figures)).map_err(io_error)?;
    for (position, (report, addresses)) in results.book.reports.iter().zip(&results.addresses).enumerate() {
        for (index, (run, advice)) in report.runs.iter().zip(&results.advice[position]).enumerate() {
            for id in report.loop_ids().filter(|&id| run.timing(id).is_some()) {
                let note = results.review.covering(position, advice, id.into());
                let (verdict, page) = (advice.verdict(id), &*addresses.in_run(index, id));
                let line = Line { row: report.row(run, id), code: &report[id], advice, verdict, note, page };
                let figures = metric::all().map(|metric| number((metric.read)(&line.row)?));
                for cell in COLUMNS.iter().map(|(_, read)| read(&line)).chain(figures) {
                    table.write_field(cell.unwrap_or_default().as_bytes()).map_err(io_error)?;
                }
                table.write_record(None::<&[u8]>).map_err(io_error)?;
            }
        }
    }
    table.flush()
}

/// Keeps the kind of an I/O error, so that a closed pipe is still seen as one.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}

/// A spreadsheet would run a cell that starts like a formula, so such a cell gets an apostrophe.
fn words(text: &str) -> Option<Cow<'_, str>> {
    let is_formula = text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    Some(if is_formula { format!("'{text}").into() } else { text.into() })
}

fn number<'a>(value: f64) -> Option<Cow<'a, str>> {
    value.is_finite().then(|| super::rounded(value).to_string().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_that_starts_like_a_formula_stays_text() {
        for formula in ["=1+1", "+x", "-x", "@SUM(A1)", " =1", "\t=1"] {
            assert_eq!(words(formula).unwrap(), format!("'{formula}"));
        }
        assert_eq!(words("operator=").unwrap(), "operator=");
    }
}
