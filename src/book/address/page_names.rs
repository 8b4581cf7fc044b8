//! Names for the pages of loops and functions that outlast a rebuild and, in a series, a move of their lines.

use std::collections::HashMap;

use super::hashed;
use crate::profile::matching::Tracks;
use crate::profile::{Report, Subject};

pub(super) fn page_name(report: &Report, subject: Subject) -> String {
    match subject {
        Subject::Function(id) => hashed(&report[id].symbol_title(), &identity(report, subject)),
        Subject::Loop(id) => {
            let code = &report[id];
            let start = code.place.as_ref().map(|place| format!("{} {}", place.file_name(), place.first));
            let identity = identity(report, subject) + &identity(report, code.function.into());
            hashed(&start.unwrap_or_else(|| code.id.to_string()), &identity)
        }
    }
}

/// For the last report of a history: the name that each page had when its code first appeared.
pub(crate) fn lasting_names(history: &[Report], tracks: &Tracks) -> HashMap<Subject, String> {
    let Some((latest, past)) = history.split_last() else { return HashMap::new() };
    // New code can come to lie where older code began. The older keeps the name, even once it is gone.
    let mut first_owners: HashMap<String, usize> = HashMap::new();
    let mut origin_of = |report: usize, subject: Subject| {
        let name = page_name(&history[report], subject);
        let owner = first_owners.entry(name.clone()).or_insert(report);
        *owner = report.min(*owner);
        (name, report)
    };
    let origins =
        tracks.all().filter_map(|track| Some((origin_of(track.first()?.report, track[0].members[0]), track.last()?)));
    let mut origins: HashMap<Subject, (String, usize)> = origins
        .filter(|(_, last)| last.report == past.len())
        .flat_map(|(origin, last)| last.members.iter().map(move |&member| (member, origin.clone())))
        .collect();
    for subject in latest.function_ids().map(Subject::from).chain(latest.loop_ids().map(Subject::from)) {
        origins.entry(subject).or_insert_with(|| origin_of(past.len(), subject));
    }
    let lasting = |(name, born): (String, usize)| match first_owners[&name] == born {
        true => name,
        false => format!("{name}-{born}x"),
    };
    origins.into_iter().map(|(subject, origin)| (subject, lasting(origin))).collect()
}

/// What tells a subject from its neighbours, leaving out what a rebuild changes.
fn identity(report: &Report, subject: Subject) -> String {
    let file = report.place(subject).map_or("", |place| place.file_name());
    match subject {
        Subject::Function(id) => {
            let function = &report[id];
            let name = function.name.split("#0x").next().unwrap_or(&function.name);
            format!("{}\n{name}\n{file}", function.module.as_deref().unwrap_or(""))
        }
        Subject::Loop(id) => match &report[id].place {
            Some(place) => format!("{file}\n{}\n{}\n", place.first, report[id].has_inner_loops()),
            None => report[id].key.clone(),
        },
    }
}
