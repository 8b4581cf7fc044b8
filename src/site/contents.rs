//! Which pages the sidebar lists, and under which headings.

use super::navigation::{Entry, Navigation};
use super::{chapters, compare, kernels, review};
use crate::book::address;
use crate::book::measurements::Measurements;
use crate::book::results::BookResults;

pub(super) fn navigation(results: &BookResults<'_>, measurements: &Measurements) -> Navigation {
    let mut reference = kernels::entries(measurements);
    reference.extend([Entry::new("Rules", address::RULES), Entry::new("Glossary", address::GLOSSARY)]);
    let groups = vec![
        (
            "",
            [vec![Entry::new("Overview", address::HOME)], chapters::entries(results), review::entries(results)]
                .concat(),
        ),
        ("Reports", (0..results.book.reports.len()).flat_map(|position| report_entries(results, position)).collect()),
        ("Comparisons", compare::entries(results)),
        ("Reference", reference),
    ];
    Navigation::new(groups, &results.book.reports)
}

fn report_entries(results: &BookResults<'_>, position: usize) -> Vec<Entry> {
    let (report, addresses) = (&results.book.reports[position], &results.addresses[position]);
    let listings = [
        ("Loops", "loops", !report.loops.is_empty()),
        ("Functions", "functions", !report.functions.is_empty()),
        ("Source files", "files", addresses.files().next().is_some()),
    ];
    let listings = listings.into_iter().filter(|&(_, _, exists)| exists);
    let listings = listings.map(|(label, kind, _)| Entry { depth: 1, ..Entry::new(label, addresses.listing(kind, 0)) });
    let entries = [Entry::new(&report.title, addresses.run(0))].into_iter().chain(listings);
    entries.map(|entry| Entry { report: Some(position), ..entry }).collect()
}
