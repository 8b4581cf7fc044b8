//! The plans, tables and charts that a chapter can show.

use serde::Serialize;
use tera::Value;

use super::scope::Scope;
use crate::book::chapters::Reference;
use crate::profile::Row;
use crate::site::Frame;
use crate::site::chart::Chart;
use crate::site::parts::charts;
use crate::site::parts::flame;
use crate::site::parts::plan::{self, PlanView};
use crate::site::parts::tables::{Layout, hottest_first};
use crate::site::parts::tree::forest;
use crate::site::table::Table;
use crate::support::error::{Error, Result};

pub(super) const NAMES: [&str; 4] = ["plan", "loops", "functions", "chart"];
const CHARTS: [&str; 5] = ["plan", "what-if", "wall-time", "functions", "vectorization"];

const USUAL_ROWS: usize = 10;
/// The report's own pages hold the rest.
const MOST_ROWS: usize = 500;

/// What `parts/embed.html` takes.
#[derive(Serialize)]
#[serde(tag = "kind", content = "of", rename_all = "lowercase")]
enum Embed<'a> {
    Plan(PlanView<'a>),
    Table(Table),
    Chart(Chart),
    Cells { header: &'a [String], rows: &'a [Vec<String>], more: usize },
}

impl Embed<'_> {
    fn render(&self, frame: &Frame<'_>) -> Result<Value> {
        frame.fragment("parts/embed.html", self)
    }
}

pub(super) fn embed(scope: &Scope<'_, '_>, reference: &Reference) -> Result<Value> {
    let (frame, word) = (&scope.frame, reference.word.as_str());
    let embed = match (word, reference.of.as_ref().map(|(kind, name)| (kind.as_str(), name))) {
        ("plan", None) => {
            let plan = PlanView::new(frame, &scope.page());
            Embed::Plan(plan.first(count(reference, MOST_ROWS)?))
        }
        ("chart", None) => Embed::Chart(chart(scope, &reference.argument)?),
        ("functions", None) => table(scope, reference, all_functions(scope))?,
        ("loops", None) => table(scope, reference, scope.rows(frame.report().loop_ids()))?,
        ("loops", Some((kind @ "function", name))) => {
            let (report, copies) = (frame.report(), scope.copies(kind, name)?);
            let loops = copies.iter().flat_map(|&copy| &report[report.function_of(copy)].loops);
            table(scope, reference, scope.rows(loops.copied()))?
        }
        ("loops", Some(("rule", id))) => {
            let subjects = super::figures::fired(scope, id)?.subjects.iter();
            table(scope, reference, scope.rows(subjects.filter_map(|subject| subject.as_loop())))?
        }
        _ => {
            let help = "only `loops` takes `of function NAME` or `of rule ID`";
            return Err(Error::new(format!("`{word}` cannot be narrowed in this way")).help(help));
        }
    };
    embed.render(frame)
}

/// The table of a Markdown report, as it was written.
pub(super) fn report_table(frame: &Frame<'_>, table: &[Vec<String>]) -> Result<Value> {
    let shown = table.len().min(MOST_ROWS + 1);
    Embed::Cells { header: &table[0], rows: &table[1..shown], more: table.len() - shown }.render(frame)
}

fn count(reference: &Reference, usual: usize) -> Result<usize> {
    match (reference.argument.as_str(), reference.argument.parse()) {
        ("", _) => Ok(usual),
        (_, Ok(count @ 1..=MOST_ROWS)) => Ok(count),
        (wrong, _) => Err(Error::new(format!("`{wrong}` is not a number from 1 to {MOST_ROWS}"))
            .help(format!("write, for example, `{{{{#{} 5 in REPORT}}}}`", reference.word))),
    }
}

fn all_functions<'r>(scope: &Scope<'r, '_>) -> Vec<Row<'r>> {
    let rows = scope.frame.report().function_ids().map(|id| scope.frame.row(id));
    rows.filter(|row| row.timing().is_some() || row.elapsed_s().is_some()).collect()
}

fn table(scope: &Scope<'_, '_>, reference: &Reference, rows: Vec<Row<'_>>) -> Result<Embed<'static>> {
    let mut rows = hottest_first(rows);
    rows.truncate(count(reference, USUAL_ROWS)?);
    if rows.is_empty() {
        return Err(scope.lacks(format!("such {}", reference.word)));
    }
    let label = format!("The hottest {} of {}", reference.word, scope.frame.report().title);
    Ok(Embed::Table(Layout::brief(&scope.frame, &rows).flat(&label, &rows)))
}

fn chart(scope: &Scope<'_, '_>, name: &str) -> Result<Chart> {
    let (frame, advice) = (&scope.frame, scope.frame.advice());
    let chart = match name {
        "plan" => plan::chart(&advice.plan, &scope.page()),
        "what-if" => plan::what_if(&advice.plan, &scope.page()),
        "wall-time" => charts::breakdown_chart(&advice.breakdown),
        "functions" => flame::of_functions(frame, &forest(frame, &all_functions(scope))),
        "vectorization" => {
            charts::time_against_vectorization(frame, &hottest_first(scope.rows(frame.report().loop_ids())))
        }
        _ => return Err(Error::new(format!("there is no chart `{name}`")).suggest(name, CHARTS)),
    };
    chart.ok_or_else(|| scope.lacks(format!("figures for the chart `{name}`")))
}
