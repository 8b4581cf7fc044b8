//! The figures of one loop or function: each column in plain words, and its threads.

use serde::Serialize;
use tera::Value;

use super::{Fact, facts};
use crate::book::address;
use crate::profile::metric::{self, Metric};
use crate::profile::{Category, Row};
use crate::site::Frame;
use crate::site::chart::{Chart, Plot, Point, Series, Shape};
use crate::support::error::Result;
use crate::text::{counted, escape_html, number};

/// Beyond this, neighbouring threads share a column.
const MOST_COLUMNS: usize = 256;

/// Stands for the value while a row's template is rendered.
const SLOT: &str = "\u{e000}";

/// The rows of the two tables of figures, rendered once for all the pages of a frame, with a gap for the value.
pub(crate) struct Labels([Vec<Label>; 2]);

struct Label {
    metric: &'static Metric,
    before: String,
    after: String,
}

#[derive(Serialize)]
struct RowView {
    label: &'static str,
    gist: &'static str,
    href: String,
    value: &'static str,
}

#[derive(Serialize)]
pub(crate) struct Figures {
    /// The rows behind the verdict, which the two other tables leave out.
    telling: Value,
    profiled: Value,
    analysed: Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    facts: Vec<Fact>,
    #[serde(skip_serializing_if = "Option::is_none")]
    threads: Option<Chart>,
    /// The verdict rests on how the threads share the work.
    are_threads_telling: bool,
}

impl Labels {
    pub(crate) fn new(frame: &Frame<'_>) -> Result<Self> {
        let label = |&metric: &&'static Metric| {
            let href = frame.href(&address::glossary_entry(metric.id));
            let view = RowView { label: metric.label, gist: metric.gist, href, value: SLOT };
            let html = frame.fragment("parts/figure.html", &view)?.to_string();
            let (before, after) = html.split_once(SLOT).unwrap_or((&html, ""));
            Ok(Label { metric, before: before.to_owned(), after: after.to_owned() })
        };
        let labels = |metrics: &[&'static Metric]| metrics.iter().map(label).collect::<Result<_>>();
        Ok(Self([labels(&metric::PROFILED)?, labels(&metric::ANALYSED)?]))
    }

    /// `columns` are those behind its verdict, if it has one.
    pub(crate) fn figures(&self, row: &Row<'_>, columns: &[&Metric]) -> Figures {
        let usual = [&metric::COVERAGE, &metric::THREADS, &metric::VECTORIZATION];
        let columns = if columns.is_empty() { &usual } else { columns };
        let mut telling = String::with_capacity(1024);
        let [profiled, analysed] = self.0.each_ref().map(|labels| {
            let mut rest = String::with_capacity(4096);
            for Label { metric, before, after } in labels {
                if let Some(value) = (metric.read)(row) {
                    let is_telling = *metric == &metric::ELAPSED || columns.contains(metric);
                    let html = if is_telling { &mut telling } else { &mut rest };
                    html.push_str(before);
                    escape_html(html, &number::with_unit(value, metric.unit));
                    html.push_str(after);
                }
            }
            Value::safe_string(&rest)
        });
        let (analysis, timing) = (row.analysis(), row.timing());
        let spread = timing.and_then(|timing| timing.spread.as_deref()).map(|spread| {
            let [least, median, most] = [spread.min_s, spread.median_s, spread.max_s].map(number::seconds);
            format!("{least} to {most}, median {median}")
        });
        let facts = facts([
            ("Bottleneck, with data in L1", analysis.and_then(|analysis| analysis.bottlenecks.clone())),
            ("Version of the source loop", analysis.and_then(|analysis| analysis.role_label.clone())),
            ("Time by category", timing.and_then(|timing| categories(&timing.categories))),
            ("Over the repetitions", spread),
        ]);
        Figures {
            telling: Value::safe_string(&telling),
            are_threads_telling: columns.contains(&&metric::LONGEST),
            profiled,
            analysed,
            facts,
            threads: timing.and_then(|timing| per_thread(&timing.per_thread_s)),
        }
    }
}

/// `Binary 62 %, MPI 38 %`.
pub(crate) fn categories(categories: &[Category]) -> Option<String> {
    let mut used: Vec<&Category> = categories.iter().filter(|category| category.percent >= 0.005).collect();
    used.sort_by(|a, b| b.percent.total_cmp(&a.percent));
    let parts: Vec<String> =
        used.iter().map(|part| format!("{} {}", part.name, number::percent(part.percent))).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

fn per_thread(seconds: &[f64]) -> Option<Chart> {
    if seconds.len() < 2 || seconds.iter().all(|&seconds| seconds <= 0.0) {
        return None;
    }
    let per_column = seconds.len().div_ceil(MOST_COLUMNS);
    let slowest = seconds.chunks(per_column).map(|threads| threads.iter().copied().fold(0.0, f64::max));
    let points = slowest.zip(1_u32..).map(|(seconds, column)| Point::at(column.into(), seconds));
    let plot = Plot {
        description: format!("The seconds spent here by each of {}", counted(seconds.len(), "thread")),
        x_title: if per_column == 1 { "Thread".into() } else { format!("Slowest of each {per_column} threads") },
        y_title: "Seconds".into(),
        series: vec![Series { shape: Shape::Columns, points: points.collect(), ..Series::default() }],
        ..Plot::default()
    };
    plot.draw()
}
