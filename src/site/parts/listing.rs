//! The text that a report holds about a loop or a function beside its code: remarks and callers.

use std::collections::HashMap;

use serde::Serialize;

use crate::profile::{CallChain, FunctionId, Listing, Place, Remark, Report};
use crate::site::Frame;
use crate::text::number;

const MOST_CHAINS: usize = 20;
const MOST_CALLERS: usize = 40;

#[derive(Serialize)]
pub(crate) struct ListingView<'a> {
    /// Who made the remarks.
    producer: String,
    remarks: Vec<RemarkView<'a>>,
    chains: Vec<Chain>,
    more_chains: usize,
}

#[derive(Serialize)]
pub(crate) struct RemarkView<'a> {
    title: &'a str,
    text: &'a str,
    details: Option<&'a str>,
    workaround: Option<&'a str>,
}

#[derive(Serialize)]
struct Chain {
    share: Option<String>,
    callers: Vec<CallerView>,
    more: usize,
}

#[derive(Serialize)]
struct CallerView {
    label: String,
    href: Option<String>,
    place: Option<String>,
}

/// A report's functions by name, for linking callers. A name that several share leads nowhere.
pub(crate) struct Names<'a>(HashMap<&'a str, Option<FunctionId>>);

impl<'a> Names<'a> {
    pub(crate) fn new(report: &'a Report) -> Self {
        let mut names = HashMap::new();
        for id in report.function_ids() {
            names.entry(report[id].name.as_str()).and_modify(|shared| *shared = None).or_insert(Some(id));
        }
        Self(names)
    }
}

impl<'a> ListingView<'a> {
    pub(crate) fn new(frame: &Frame<'_>, names: &Names<'_>, listing: &'a Listing) -> Option<Self> {
        (!listing.remarks.is_empty() || !listing.call_chains.is_empty()).then(|| Self {
            producer: frame.report().producer.name.clone(),
            remarks: remarks(&listing.remarks),
            chains: listing.call_chains.iter().take(MOST_CHAINS).map(|found| chain(frame, names, found)).collect(),
            more_chains: listing.call_chains.len().saturating_sub(MOST_CHAINS),
        })
    }
}

pub(crate) fn remarks(remarks: &[Remark]) -> Vec<RemarkView<'_>> {
    let views = remarks.iter().map(|remark| RemarkView {
        title: &remark.title,
        text: &remark.text,
        details: remark.details.as_deref(),
        workaround: remark.workaround.as_deref(),
    });
    views.collect()
}

fn chain(frame: &Frame<'_>, names: &Names<'_>, chain: &CallChain) -> Chain {
    let callers = chain.callers.iter().take(MOST_CALLERS).map(|caller| CallerView {
        label: crate::profile::shorten(&caller.name),
        href: names
            .0
            .get(caller.name.as_str())
            .copied()
            .flatten()
            .filter(|&id| frame.has_page(id))
            .map(|id| frame.link_to(id).href),
        place: caller.place.as_ref().map(Place::to_string).or_else(|| caller.module.clone()),
    });
    let more = chain.callers.len().saturating_sub(MOST_CALLERS);
    Chain { share: chain.share.map(number::percent), callers: callers.collect(), more }
}
