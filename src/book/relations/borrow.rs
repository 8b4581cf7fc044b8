//! Lends a loop the strides that another report measured for the same source lines.

use std::collections::HashMap;

use crate::profile::matching::Tracks;
use crate::profile::{BorrowedAnalysis, LoopId, Report, Subject};

/// Returns each loop that borrowed, with its lender.
pub(super) fn lend(reports: &mut [Report], tracks: &Tracks) -> HashMap<(usize, Subject), (usize, Subject)> {
    let mut lenders = HashMap::new();
    for track in tracks.all() {
        let copies =
            track.iter().flat_map(|it| it.members.iter().filter_map(|member| Some((it.report, member.as_loop()?))));
        let copies: Vec<(usize, LoopId)> = copies.collect();
        // Other lines may mean an edit, and an edit may be what changed the strides.
        let lines = |reports: &[Report], (report, id): (usize, LoopId)| {
            let code = &reports[report][id];
            code.place.as_ref().map(|place| (place.first, place.last, code.has_inner_loops()))
        };
        let mut sources = HashMap::new();
        for &copy in copies.iter().filter(|&&(report, id)| reports[report][id].analysis.strides.is_some()) {
            sources
                .extend(lines(reports, copy).filter(|lines| !sources.contains_key(lines)).map(|lines| (lines, copy)));
        }
        for (report, id) in copies {
            let found = lines(reports, (report, id)).and_then(|lines| sources.get(&lines));
            if let Some(&(other, source)) =
                found.filter(|it| it.0 != report && reports[report][id].analysis.strides.is_none())
            {
                let (report_name, code) = (reports[other].name.clone(), &reports[other][source]);
                let borrowed = BorrowedAnalysis { report_name, source_id: code.id, analysis: code.analysis.clone() };
                reports[report][id].borrowed = Some(Box::new(borrowed));
                lenders.insert((report, id.into()), (other, source.into()));
            }
        }
    }
    lenders
}
