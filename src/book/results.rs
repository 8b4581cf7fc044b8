//! A book with all that is worked out from it. Commands and pages read this and compute nothing more.

use rayon::prelude::*;

use super::Book;
use super::address::{self, Addresses};
use super::measurements;
use super::notes::{self, Review};
use crate::advice::{self, Advice};
use crate::measure::timings::Timings;
use crate::text::Target;

pub(crate) struct BookResults<'a> {
    pub book: &'a Book,
    /// For each report, the advice on each of its runs, without the work that the review has closed.
    pub advice: Vec<Vec<Advice>>,
    /// For each report.
    pub addresses: Vec<Addresses>,
    pub review: Review<'a>,
}

impl<'a> BookResults<'a> {
    pub(crate) fn new(book: &'a Book) -> Self {
        Self::with_timings(book, None)
    }

    /// `local` are the timings of the kernels on this machine, which inform the estimates as those in files do.
    pub(crate) fn with_timings(book: &'a Book, local: Option<&Timings>) -> Self {
        let Book { project, reports, notes, relations, .. } = book;
        let stored = measurements::stored_timings(project);
        let sessions: Vec<&Timings> = local.into_iter().chain(&stored).collect();
        let advise = |(position, report)| {
            advice::advise_within(
                report,
                &project.config.advice,
                &notes::bounds(&notes.all, reports, position),
                &measurements::timed(report, &sessions),
            )
        };
        let address = |(position, report)| match relations.series_of(position) {
            Some(series) => Addresses::with_names(report, &series.page_names),
            None => Addresses::new(report),
        };
        let (mut advice, addresses): (Vec<Vec<Advice>>, _) = rayon::join(
            || reports.par_iter().enumerate().map(advise).collect(),
            || reports.par_iter().enumerate().map(address).collect(),
        );
        for (&(position, run), trials) in &book.trials {
            advice[position][run].add_trials(&reports[position], &trials.changes);
            if let Some(best) = trials.best_report.filter(|&best| !book.trials.contains_key(&(best, 0))) {
                advice[best][0].add_trials(&reports[best], &trials.refuted_in(&reports[best]));
            }
        }
        let review = Review::new(notes, reports, &mut advice);
        Self { book, advice, addresses, review }
    }

    /// The page that a link leads to, from a sentence about the run and the report at these positions.
    pub(crate) fn address_of(&self, report: usize, run: usize, target: Target) -> String {
        let page = |report: usize, run, subject| self.addresses[report].in_run(run, subject).into_owned();
        match target {
            Target::Subject(subject) => page(report, run, subject),
            Target::LenderOf(subject) => {
                let (report, lender) = self.book.relations.lenders[&(report, subject)];
                page(report, 0, lender)
            }
            Target::Elsewhere { report, run, subject } => page(report, run, subject),
            Target::Rule(id) => address::rule(id),
            Target::Metric(id) => address::glossary_entry(id),
        }
    }
}
