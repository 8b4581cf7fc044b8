//! Spells each source file one way: relative to the root that the program's own sources share.

use std::collections::{BTreeMap, HashMap};

use super::homes::Home;
use super::paths::{has_home, tail};
use super::syntax::{components, is_absolute};
use crate::profile::is_header;
use crate::profile::{Listing, Report};

/// Paths that share fewer folders than this, such as `/lustre/scratch`, may belong to different people.
const LEAST_ROOT: usize = 3;

pub(crate) struct Sources {
    /// Empty if no file has an absolute path.
    pub root: String,
    /// What each absolute path becomes, and each bare name that stands for just one of them.
    short: HashMap<String, String>,
}

impl Sources {
    pub(crate) fn of(report: &mut Report) -> Self {
        let mut uses: BTreeMap<String, usize> = BTreeMap::new();
        each_file(report, &mut |file| {
            if is_absolute(file) || has_home(file) {
                *uses.entry(file.clone()).or_default() += 1;
            }
        });
        let Some((main, _)) = uses.iter().max_by_key(|&(path, count)| (!is_header(path), count)) else {
            return Self { root: String::new(), short: HashMap::new() };
        };
        let lead = if main.starts_with('/') { "/" } else { "" };
        let (home, main) = (Home::of(main), components(main));
        let folders = main.len().saturating_sub(1);
        let least = home.length.max(LEAST_ROOT).min(folders);
        let shared = |path: &str| components(path).iter().zip(&main[..folders]).take_while(|(a, b)| a == b).count();
        let length = uses.keys().map(|path| shared(path)).filter(|&length| length >= least).min().unwrap_or(least);

        let mut short = HashMap::new();
        let mut by_name: HashMap<&str, Option<String>> = HashMap::new();
        for path in uses.keys() {
            let parts = components(path);
            let is_inside = length > 0 && shared(path) >= length && Home::of(path).length <= length;
            let relative = if is_inside { parts[length..].join("/") } else { tail(path, 1) };
            let only = by_name.entry(parts.last().unwrap_or(&"")).or_insert(Some(relative.clone()));
            only.take_if(|other| *other != relative);
            short.insert(path.clone(), relative);
        }
        short.extend(by_name.into_iter().filter_map(|(name, only)| Some((name.to_owned(), only?))));
        Self { root: if length > 0 { format!("{lead}{}", main[..length].join("/")) } else { String::new() }, short }
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &String> {
        self.short.keys()
    }

    pub(crate) fn shorten_in(&self, report: &mut Report) {
        if self.short.is_empty() {
            return;
        }
        // Where two files share a name, a loop's own regions and source tell which of them it lies in.
        for code in &mut report.loops {
            let Some(place) = &mut code.place else { continue };
            let regions = code.regions.iter().map(|region| &region.file);
            let mut files = regions.chain(code.listing.source.iter().map(|excerpt| &excerpt.file));
            if let Some(path) = files.find(|file| file.rsplit('/').next() == Some(&place.file)) {
                place.file.clone_from(path);
            }
        }
        each_file(report, &mut |file| {
            if let Some(short) = self.short.get(file) {
                file.clone_from(short);
            }
        });
        // An instruction's file is a bare name.
        let of_functions = report.functions.iter_mut().flat_map(|function| &mut function.listing.assembly);
        let instructions = of_functions.chain(report.loops.iter_mut().flat_map(|code| &mut code.listing.assembly));
        for file in instructions.filter_map(|instruction| instruction.file.as_mut()) {
            file.drain(..file.rfind('/').map_or(0, |slash| slash + 1));
        }
    }
}

pub(crate) fn each_file(report: &mut Report, visit: &mut dyn FnMut(&mut String)) {
    for function in &mut report.functions {
        function.place.iter_mut().for_each(|place| visit(&mut place.file));
        each_file_in(&mut function.listing, visit);
    }
    for code in &mut report.loops {
        code.place.iter_mut().chain(&mut code.regions).for_each(|place| visit(&mut place.file));
        each_file_in(&mut code.listing, visit);
    }
}

fn each_file_in(listing: &mut Listing, visit: &mut dyn FnMut(&mut String)) {
    listing.source.iter_mut().for_each(|excerpt| visit(&mut excerpt.file));
    listing.assembly.iter_mut().filter_map(|instruction| instruction.file.as_mut()).for_each(&mut *visit);
    let callers = listing.call_chains.iter_mut().flat_map(|chain| &mut chain.callers);
    callers.filter_map(|caller| caller.place.as_mut()).for_each(|place| visit(&mut place.file));
}
