//! The search index: a classic script that sets a global, since pages opened from a folder cannot fetch.

use std::collections::HashSet;

use serde::Serialize;

use super::navigation::{Document, plan_title};
use super::{Site, chapters, compare, kernels};
use crate::advice::{Advice, RULES};
use crate::book::address::{self, Addresses};
use crate::profile::{FunctionId, LoopId, Report, Row, Subject, metric};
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
    /// Its plans, listings and work items.
    documents: Vec<Document>,
    files: Vec<(&'a str, &'a str)>,
    functions: Vec<(String, &'a str, &'a str, f32)>,
    loops: Vec<LoopEntry<'a>>,
    /// One for each run after the first.
    later_runs: Vec<RunIndex<'a>>,
}

/// What a run has in place of a first page. Its lists follow those of the report.
#[derive(Serialize)]
struct RunIndex<'a> {
    files: Vec<bool>,
    /// The seconds of each that has a page for this run.
    functions: Vec<Option<f32>>,
    loops: Vec<Option<f32>>,
    /// The ids of its work items.
    items: Vec<&'a str>,
}

#[derive(Serialize)]
struct LoopEntry<'a>(u32, &'a str, f32, usize, Option<(usize, u32, u32)>);

/// Those that have a page in some run. A loop has one only if its function does.
struct Paged {
    functions: Vec<FunctionId>,
    loops: Vec<LoopId>,
}

impl Paged {
    fn new(report: &Report, addresses: &Addresses) -> Self {
        let has_page = |subject: Subject| addresses.has_page(report.first_row(subject).run_position(), subject);
        Self {
            functions: report.function_ids().filter(|&id| has_page(id.into())).collect(),
            loops: report.loop_ids().filter(|&id| has_page(id.into())).collect(),
        }
    }
}

pub(super) fn write(site: &Site<'_>) -> Result<()> {
    let rules = RULES.iter().map(|rule| (rule.title.into(), "rule", address::rule(rule.id), rule.id.into()));
    let columns = metric::all()
        .map(|metric| (metric.label.into(), "column", address::glossary_entry(metric.id), metric.gist.into()));
    let comparisons =
        compare::entries(site.results).into_iter().map(|it| (it.label, "comparison", it.address, String::new()));
    let mut documents: Vec<Document> = comparisons
        .chain(rules)
        .chain(columns)
        .chain(kernels::documents(site))
        .chain(chapters::documents(site))
        .collect();
    let known: HashSet<String> = documents.iter().map(|(_, _, address, _)| address.clone()).collect();
    let others = site.navigation.entries().filter(|entry| entry.report.is_none() && !known.contains(&entry.address));
    documents.extend(others.map(|entry| {
        let words = if entry.address == address::HOME { &site.results.book.project.config.book.title } else { "" };
        (entry.label.clone(), "page", entry.address.clone(), words.into())
    }));
    let reports = (0..site.results.book.reports.len()).map(|position| index(site, position)).collect();
    let index = Index { documents, reports };
    let json = serde_json::to_string(&index).map_err(Error::new)?.replace('<', "\\u003c");
    (site.sink)("assets/search-index.js", format!("window.loopbookIndex = {json};\n").as_bytes())
}

fn index<'a>(site: &Site<'a>, position: usize) -> ReportIndex<'a> {
    let (report, addresses) = (&site.results.book.reports[position], &site.results.addresses[position]);
    let within = |address: &'a str| &address[addresses.folder.len()..];
    let seconds = |subject: Subject| rounded_s(report.first_row(subject));
    let files: Vec<_> = addresses.files().map(|(file, page)| (file, within(page))).collect();
    let paged = Paged::new(report, addresses);
    let functions = (paged.functions.iter())
        .map(|&id| (report[id].title(), report[id].name.as_str(), within(addresses.of(id)), seconds(id.into())));
    let loops = paged.loops.iter().map(|&id| {
        let code = &report[id];
        let lines = code.place.as_ref().and_then(|place| {
            let file = files.binary_search_by_key(&place.file.as_str(), |&(file, _)| file).ok()?;
            Some((file, place.first, place.last))
        });
        let function = paged.functions.partition_point(|&other| other < code.function);
        LoopEntry(code.id, within(addresses.of(id)), seconds(id.into()), function, lines)
    });
    let (functions, loops) = (functions.collect(), loops.collect());
    let runs = site.results.advice[position].iter().enumerate().skip(1);
    let later_runs = runs.map(|(run, advice)| later_run(report, addresses, &paged, run, advice)).collect();
    let documents = documents_of(site, position);
    ReportIndex { title: &report.title, folder: &addresses.folder, documents, files, functions, loops, later_runs }
}

/// A work item that several runs have is listed once, with the first of them.
fn documents_of(site: &Site<'_>, position: usize) -> Vec<Document> {
    let (report, addresses) = (&site.results.book.reports[position], &site.results.addresses[position]);
    let within = |address: &str| address[addresses.folder.len()..].to_owned();
    let listings = site.navigation.entries().filter(|entry| entry.report == Some(position) && entry.depth > 0);
    let mut documents: Vec<Document> =
        listings.map(|entry| (entry.label.clone(), "listing", within(&entry.address), String::new())).collect();
    let mut ids = HashSet::new();
    for (run, advice) in site.results.advice[position].iter().enumerate() {
        let plan = within(&addresses.run(run));
        for item in advice.plan.all_items().filter(|item| ids.insert(&item.id)) {
            documents.push((item.title.to_string(), "work item", format!("{plan}#{}", item.id), item.id.clone()));
        }
        documents.push((plan_title(report, run), "report", plan, report.name.clone()));
    }
    documents
}

fn later_run<'a>(
    report: &Report,
    addresses: &Addresses,
    paged: &Paged,
    run: usize,
    advice: &'a Advice,
) -> RunIndex<'a> {
    let seconds = |subject: Subject| {
        (addresses.has_page(run, subject) && addresses.in_run(run, subject) != addresses.of(subject))
            .then(|| rounded_s(report.row(&report.runs[run], subject)))
    };
    RunIndex {
        files: addresses
            .files()
            .map(|(file, first)| addresses.file(run, file).is_some_and(|page| page != first))
            .collect(),
        functions: paged.functions.iter().map(|&id| seconds(id.into())).collect(),
        loops: paged.loops.iter().map(|&id| seconds(id.into())).collect(),
        items: advice.plan.all_items().map(|item| item.id.as_str()).collect(),
    }
}

fn rounded_s(row: Row<'_>) -> f32 {
    (row.elapsed_s().unwrap_or(0.0) * 1e4).round() as f32 / 1e4
}
