//! Tables of figures, which scripts can sort and filter.
//!
//! A large site has millions of cells, so each row reaches its template as one string.

use std::fmt::Write;

use serde::Serialize;
use tera::Value;

use super::{Frame, Link};
use crate::book::address;
use crate::profile::Row;
use crate::profile::metric::{self, Metric};
use crate::text::{escape_html, number};

/// The columns that show until the reader chooses others.
const FIRST_CHOICE: [&Metric; 10] = [
    &metric::ELAPSED,
    &metric::COVERAGE,
    &metric::THREADS,
    &metric::BALANCE,
    &metric::VECTORIZATION,
    &metric::VECTOR_WIDTH,
    &metric::FULLY_VECTORIZED,
    &metric::STRIDE_UNIT,
    &metric::STRIDE_FIXED,
    &metric::STRIDE_INDIRECT,
];

/// A row under this share of the run is folded away, unless it is among the first.
const COLD_SHARE: f64 = 0.001;
pub(super) const ALWAYS_SHOWN: usize = 15;

/// What the `table` component of the templates takes.
#[derive(Debug, Default, Serialize)]
pub(super) struct Table {
    /// Says what it holds, for screen readers.
    pub label: String,
    /// `flat` or `tree` to give it filters and a column chooser; empty to leave it at sorting.
    pub controls: &'static str,
    pub columns: Vec<Column>,
    /// In a tree, a group is a function with its loops.
    pub groups: Vec<Vec<TableRow>>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub(super) struct Column {
    id: &'static str,
    label: String,
    unit: &'static str,
    /// What shows while the pointer rests on its heading.
    hint: &'static str,
    /// Its entry in the glossary.
    href: Option<String>,
    numeric: bool,
    optional: bool,
}

impl Column {
    pub(crate) fn text(id: &'static str, label: impl Into<String>) -> Self {
        Self { id, label: label.into(), ..Self::default() }
    }

    pub(crate) fn number(id: &'static str, label: impl Into<String>, unit: &'static str) -> Self {
        Self { unit, numeric: true, ..Self::text(id, label) }
    }

    /// Links the heading to an entry of the glossary.
    pub(crate) fn explained(self, frame: &Frame<'_>, anchor: &'static str) -> Self {
        Self { href: Some(frame.href(&address::glossary_entry(anchor))), ..self }
    }

    pub(crate) fn hinted(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }

    pub(crate) fn optional(self) -> Self {
        Self { optional: true, ..self }
    }

    pub(crate) fn metric(frame: &Frame<'_>, metric: &'static Metric) -> Self {
        let column = Self::number(metric.id, metric.label, metric.unit.symbol()).explained(frame, metric.id);
        Self { hint: metric.gist, optional: !FIRST_CHOICE.contains(&metric), ..column }
    }
}

#[derive(Debug, Default, Serialize)]
pub(super) struct TableRow {
    #[serde(serialize_with = "as_html")]
    cells: String,
    pub cold: bool,
    depth: usize,
    pub module: Option<String>,
    /// The ids of the rules that fire on it, with spaces between.
    pub rules: String,
    /// The same for the work items that list it.
    pub items: String,
}

fn as_html<S: serde::Serializer>(html: &str, serializer: S) -> Result<S::Ok, S::Error> {
    Value::safe_string(html).serialize(serializer)
}

impl TableRow {
    pub(crate) fn with_room_for(cells: usize) -> Self {
        Self { cells: String::with_capacity(28 * cells), ..Self::default() }
    }

    pub(crate) fn at_depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    /// Gives its first cell an id, which must need no escaping.
    pub(crate) fn with_anchor(mut self, id: &str) -> Self {
        self.cells.insert_str("<td".len(), &format!(" id=\"{id}\""));
        self
    }

    pub(crate) fn text(&mut self, text: &str) -> &mut Self {
        self.cell("<td>", text)
    }

    /// A remark, which may take several lines.
    pub(crate) fn note(&mut self, note: &str) -> &mut Self {
        self.cell("<td class=\"note\">", note)
    }

    /// A number that is already worded; `class` may add `estimated` or `measured`.
    pub(crate) fn number(&mut self, class: &str, number: &str) -> &mut Self {
        self.cells.extend(["<td class=\"n", if class.is_empty() { "" } else { " " }, class]);
        self.cell("\">", number)
    }

    pub(crate) fn link(&mut self, link: &Link) -> &mut Self {
        self.cells.push_str("<td><a href=\"");
        escape_html(&mut self.cells, &link.href);
        self.cells.push_str("\">");
        escape_html(&mut self.cells, &link.label);
        self.cells.push_str("</a></td>");
        self
    }

    /// A column's value, shaded where it is a reason to look closer.
    pub(crate) fn metric(&mut self, metric: &Metric, row: &Row<'_>) -> &mut Self {
        let Some(value) = (metric.read)(row) else { return self.number("", number::MISSING) };
        let shown = number::fixed(value, metric.decimals);
        match row.run.wall_s.filter(|_| metric == &metric::ELAPSED).map(|wall_s| 100.0 * value / wall_s) {
            Some(share) if (0.5..=105.0).contains(&share) => {
                write!(self.cells, "<td class=\"n bar\" style=\"--share:{share:.0}%").expect("a string takes any text");
                self.cell("\">", &shown)
            }
            _ => self.number(shade(metric, value, row), &shown),
        }
    }

    fn cell(&mut self, opening: &str, text: &str) -> &mut Self {
        self.cells.push_str(opening);
        escape_html(&mut self.cells, text);
        self.cells.push_str("</td>");
        self
    }
}

fn shade(metric: &Metric, value: f64, row: &Row<'_>) -> &'static str {
    let is = |other: &Metric| metric == other;
    let is_poor = (is(&metric::THREADS) && row.is_under_threaded())
        || (is(&metric::VECTORIZATION) && value < metric::SCALAR_BELOW)
        || ((is(&metric::STRIDE_FIXED) || is(&metric::STRIDE_INDIRECT)) && value > 0.0);
    let is_good = (is(&metric::VECTORIZATION) || is(&metric::VECTOR_WIDTH)) && value >= 90.0;
    match (is_poor, is_good) {
        (true, _) => "poor",
        (_, true) => "good",
        _ => "",
    }
}

/// The metrics for which at least one of the rows has a value.
pub(super) fn metrics_of(rows: &[Row<'_>]) -> Vec<&'static Metric> {
    metric::all().filter(|metric| rows.iter().any(|row| (metric.read)(row).is_some())).collect()
}

/// Whether a row that lasts `seconds` is too short to matter in its run.
pub(super) fn is_cold(row: &Row<'_>, seconds: Option<f64>) -> bool {
    row.run.wall_s.is_some_and(|wall_s| seconds.unwrap_or(0.0) < COLD_SHARE * wall_s)
}
