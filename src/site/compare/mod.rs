//! Pages that set runs side by side: comparisons, scaling, stability and series.

mod elsewhere;
mod lineup;
mod overview;
mod pair;
mod scaling;
mod series;
mod stability;

use rayon::prelude::*;
use serde::Serialize;
use tera::Value;

pub(super) use self::elsewhere::elsewhere;
use super::chart::Chart;
use super::navigation::Entry;
use super::table::{Column, Table, TableRow};
use super::{Frame, Link, Site};
use crate::book::address;
use crate::book::results::BookResults;
use crate::compare::Side;
use crate::profile::Subject;
use crate::support::error::Result;
use crate::text::{Text, number};

const MOST_LINKS: usize = 6;

pub(super) fn write(site: &Site<'_>) -> Result<()> {
    site.comparisons.lineups.par_iter().try_for_each(|compared| lineup::write(site, compared))?;
    site.results.book.relations.series.par_iter().try_for_each(|series| series::write(site, series))
}

pub(super) fn entries(results: &BookResults<'_>) -> Vec<Entry> {
    let relations = &results.book.relations;
    let comparisons = relations.comparisons.iter().map(|it| Entry::new(&it.title, address::comparison(&it.name)));
    let series = relations.series.iter().map(|it| Entry::new(series::title(it), address::series(&it.name)));
    comparisons.chain(series).collect()
}

/// The comparisons that the frame's report is part of.
pub(super) fn links(frame: &Frame<'_>) -> Vec<Link> {
    let relations = &frame.site.results.book.relations;
    let series = relations.series_of(frame.position).into_iter();
    let series = series.map(|series| frame.link("Trends", &address::series(&series.name)));
    let comparisons = relations.comparisons.iter().filter(|it| it.runs.iter().any(|run| run.0 == frame.position));
    let comparisons = comparisons.map(|it| {
        let label = if it.is_declared { format!("Comparison: {}", it.title) } else { "Compare its runs".to_owned() };
        frame.link(label, &address::comparison(&it.name))
    });
    series.chain(comparisons).take(MOST_LINKS).collect()
}

/// What compare.html takes.
#[derive(Default, Serialize)]
struct Page {
    tabs: Vec<Tab>,
    sections: Vec<Section>,
}

#[derive(Serialize)]
struct Tab {
    link: Link,
    current: bool,
}

/// A part of a page. It shows what it has, in this order.
#[derive(Default, Serialize)]
struct Section {
    id: String,
    title: String,
    is_minor: bool,
    verdict: Vec<Value>,
    notices: Vec<Value>,
    text: Option<Value>,
    items: Vec<Value>,
    charts: Vec<Figure>,
    table: Option<Table>,
    footnote: Option<Value>,
}

#[derive(Serialize)]
struct Figure {
    chart: Chart,
    caption: &'static str,
}

impl Section {
    fn new(id: impl Into<String>, title: impl Into<String>) -> Self {
        Self { id: id.into(), title: title.into(), ..Self::default() }
    }

    fn with_chart(mut self, chart: Option<Chart>, caption: &'static str) -> Self {
        self.charts.extend(chart.map(|chart| Figure { chart, caption }));
        self
    }
}

fn html(frame: &Frame<'_>, sentences: impl IntoIterator<Item = Text>) -> Vec<Value> {
    sentences.into_iter().filter(|it| !it.is_empty()).map(|sentence| frame.html(&sentence)).collect()
}

/// `None` without rows.
fn table(
    label: &str,
    columns: impl IntoIterator<Item = Column>,
    rows: impl IntoIterator<Item = TableRow>,
) -> Option<Table> {
    let rows: Vec<TableRow> = rows.into_iter().collect();
    let columns = columns.into_iter().collect();
    (!rows.is_empty()).then(|| Table { label: label.into(), columns, groups: vec![rows], ..Table::default() })
}

fn href(frame: &Frame<'_>, side: &Side<'_>, subject: Subject) -> Option<String> {
    Some(frame.href(&frame.site.results.addresses[side.position?].in_run(side.run_position(), subject)))
}

/// A row that starts with a loop's or a function's name, linked to its page if it has one.
fn named_row(frame: &Frame<'_>, side: &Side<'_>, subject: Subject) -> TableRow {
    let (mut row, label) = (TableRow::default(), side.name(subject));
    match href(frame, side, subject) {
        Some(href) => row.link(&Link { label, href }),
        None => row.text(&label),
    };
    row
}

/// A row that starts with a link to a run's plan.
fn run_row(frame: &Frame<'_>, side: &Side<'_>, label: &str) -> TableRow {
    let mut row = TableRow::default();
    match side.position {
        Some(position) => {
            row.link(&frame.link(label, &frame.site.results.addresses[position].run(side.run_position())))
        }
        None => row.text(label),
    };
    row
}

fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or_else(|| number::MISSING.to_owned(), |value| number::fixed(value, decimals))
}
