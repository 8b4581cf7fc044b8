//! The text that a report holds about a loop or a function beside its code: remarks and callers.

use std::collections::HashMap;

use serde::Serialize;

use crate::profile::{CallChain, Caller, Function, FunctionId, Listing, Place, Remark, Report};
use crate::site::Frame;
use crate::text::number;

const MOST_CHAINS: usize = 20;
const MOST_CALLERS: usize = 40;
/// Every chain ends in some of these, which only start the program or a thread.
const STARTERS: [&str; 6] = ["start", "libc_start_main", "libc_start_call_main", "start_thread", "clone", "clone3"];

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
/// Code without symbols has the same name in every module, so it is filed with that.
pub(crate) struct Names<'a>(HashMap<(&'a str, Option<&'a str>), Option<FunctionId>>);

impl<'a> Names<'a> {
    pub(crate) fn new(report: &'a Report) -> Self {
        let mut names = HashMap::new();
        for id in report.function_ids() {
            let module = report[id].module.as_deref().filter(|_| report[id].is_unresolved());
            names.entry((report[id].name.as_str(), module)).and_modify(|shared| *shared = None).or_insert(Some(id));
        }
        Self(names)
    }

    fn find(&self, Caller { name, module, .. }: &Caller) -> Option<FunctionId> {
        [None, module.as_deref()].into_iter().find_map(|module| *self.0.get(&(name.as_str(), module))?)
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
    let is_starter = |caller: &Caller| STARTERS.contains(&caller.name.trim_start_matches('_'));
    let count =
        chain.callers.iter().rposition(|it| !is_starter(it)).map_or(chain.callers.len().min(1), |last| last + 1);
    let callers = chain.callers[..count].iter().take(MOST_CALLERS).map(|caller| {
        let known = names.find(caller);
        let (function, place) = (known.map(|id| &frame.report()[id]), caller.place.clone());
        let module = caller.module.clone().filter(|_| !function.is_some_and(Function::is_unresolved));
        CallerView {
            place: place.as_ref().map(Place::to_string).or(module),
            label: match function {
                Some(function) => function.title(),
                None => Function { name: caller.name.clone(), place, ..Function::default() }.title(),
            },
            href: known.filter(|&id| frame.has_page(id)).map(|id| frame.link_to(id).href),
        }
    });
    Chain {
        share: chain.share.map(number::percent),
        callers: callers.collect(),
        more: count.saturating_sub(MOST_CALLERS),
    }
}
