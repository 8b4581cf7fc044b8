//! The search index: a classic script that sets a global, since pages opened from a folder cannot fetch.

use serde::Serialize;

use super::navigation::Document;
use super::{Site, chapters, compare, kernels};
use crate::advice::RULES;
use crate::book::address::{self, Addresses};
use crate::profile::{Report, Row, Subject, metric};
use crate::support::error::{Error, Result};

/// `templates/assets/search.js` names the fields of the tuples.
#[derive(Serialize)]
struct Index<'a> {
    documents: Vec<Document>,
    reports: Vec<ReportIndex<'a>>,
}

#[derive(Serialize)]
struct ReportIndex<'a> {
    title: &'a str,
    /// The other addresses start here.
    folder: &'a str,
    files: Vec<(&'a str, &'a str)>,
    functions: Vec<(String, &'a str, &'a str, f32)>,
    loops: Vec<LoopEntry<'a>>,
    /// One for each run after the first.
    later_runs: Vec<RunIndex>,
}

/// What a run has in place of a first page. Its lists follow those of the report.
#[derive(Serialize)]
struct RunIndex {
    files: Vec<bool>,
    /// The seconds of each that has a page for this run.
    functions: Vec<Option<f32>>,
    loops: Vec<Option<f32>>,
}

#[derive(Serialize)]
struct LoopEntry<'a>(u32, &'a str, f32, usize, Option<(usize, u32, u32)>);

pub(super) fn write(site: &Site<'_>) -> Result<()> {
    let reports = site.results.book.reports.iter().zip(&site.results.addresses);
    let plans =
        reports.clone().map(|(report, pages)| (report.title.clone(), "report", pages.run(0), report.name.clone()));
    let rules = RULES.iter().map(|rule| (rule.title.into(), "rule", address::rule(rule.id), rule.id.into()));
    let columns = metric::all()
        .map(|metric| (metric.label.into(), "column", address::glossary_entry(metric.id), metric.gist.into()));
    let comparisons =
        compare::entries(site.results).into_iter().map(|it| (it.label, "comparison", it.address, String::new()));
    let documents = plans
        .chain(comparisons)
        .chain(rules)
        .chain(columns)
        .chain(kernels::documents(site))
        .chain(chapters::documents(site));
    let index = Index {
        documents: documents.collect(),
        reports: reports.map(|(report, pages)| index(report, pages)).collect(),
    };
    let json = serde_json::to_string(&index).map_err(Error::new)?.replace('<', "\\u003c");
    (site.sink)("assets/search-index.js", format!("window.loopbookIndex = {json};\n").as_bytes())
}

fn index<'a>(report: &'a Report, addresses: &'a Addresses) -> ReportIndex<'a> {
    let within = |address: &'a str| &address[addresses.folder.len()..];
    let seconds = |subject: Subject| rounded_s(report.first_row(subject));
    let files: Vec<_> = addresses.files().map(|(file, page)| (file, within(page))).collect();
    let functions = report
        .function_ids()
        .map(|id| (report[id].title(), report[id].name.as_str(), within(addresses.of(id)), seconds(id.into())));
    let loops = report.loop_ids().map(|id| {
        let code = &report[id];
        let lines = code.place.as_ref().and_then(|place| {
            let file = files.binary_search_by_key(&place.file.as_str(), |&(file, _)| file).ok()?;
            Some((file, place.first, place.last))
        });
        LoopEntry(code.id, within(addresses.of(id)), seconds(id.into()), code.function.0, lines)
    });
    let (functions, loops) = (functions.collect(), loops.collect());
    let later_runs = (1..report.runs.len()).map(|run| later_run(report, addresses, run)).collect();
    ReportIndex { title: &report.title, folder: &addresses.folder, files, functions, loops, later_runs }
}

fn later_run(report: &Report, addresses: &Addresses, run: usize) -> RunIndex {
    let seconds = |subject: Subject| {
        (addresses.has_page(run, subject) && addresses.in_run(run, subject) != addresses.of(subject))
            .then(|| rounded_s(report.row(&report.runs[run], subject)))
    };
    RunIndex {
        files: addresses
            .files()
            .map(|(file, first)| addresses.file(run, file).is_some_and(|page| page != first))
            .collect(),
        functions: report.function_ids().map(|id| seconds(id.into())).collect(),
        loops: report.loop_ids().map(|id| seconds(id.into())).collect(),
    }
}

fn rounded_s(row: Row<'_>) -> f32 {
    (row.elapsed_s().unwrap_or(0.0) * 1e4).round() as f32 / 1e4
}
