//! A book with all that is worked out from it. Commands and pages read this and compute nothing more.

use rayon::prelude::*;

use super::address::Addresses;
use super::notes::{self, Review};
use crate::advice::{self, Advice};
use crate::book::Book;

pub struct BookResults<'a> {
    pub book: &'a Book,
    /// For each report, the advice on each of its runs, without the work that the review has closed.
    pub advice: Vec<Vec<Advice>>,
    /// For each report.
    pub addresses: Vec<Addresses>,
    pub review: Review<'a>,
}

impl<'a> BookResults<'a> {
    pub fn new(book: &'a Book) -> Self {
        let advise =
            |(position, report)| advice::advise_within(report, &book.config.advice, &notes::bounds(book, position));
        let (mut advice, addresses): (Vec<_>, _) = rayon::join(
            || book.reports.par_iter().enumerate().map(advise).collect(),
            || book.reports.par_iter().map(Addresses::new).collect(),
        );
        let review = Review::new(book, &mut advice);
        Self { book, advice, addresses, review }
    }
}
