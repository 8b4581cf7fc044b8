//! A history of snapshots. The latest joins the book's reports; the others only feed its trends.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::book::config::SeriesEntry;
use crate::book::{Project, address, pattern};
use crate::measure;
use crate::measure::timings::Timings;
use crate::profile::matching::Tracks;
use crate::profile::{DatedFile, Report, Subject, doubt_of_order, moment, sort_by_date};
use crate::read::{self, Found};
use crate::support::error::{Error, InFile, Result};
use crate::support::files;

/// A timing file shows what it is within these.
const START_BYTES: u64 = 16 << 10;

#[derive(Debug)]
pub(crate) struct Series {
    pub name: String,
    pub title: String,
    /// The position of its latest report in the book; `None` if it has only timing files.
    pub latest: Option<usize>,
    /// The reports before the latest, the oldest first.
    pub past: Vec<Report>,
    /// Through `past` and then the latest.
    pub tracks: Tracks,
    /// For the code of the latest report, the name that its page had when it first appeared.
    pub page_names: HashMap<Subject, String>,
    /// The oldest first.
    pub timings: Vec<Timings>,
}

/// What a file from `loopbook bench` holds; `None` for any other path.
pub(crate) fn read_timings(path: &Path) -> Result<Option<Timings>> {
    #[derive(Deserialize)]
    struct Keys {
        #[serde(rename = "kernels")]
        _kernels: IgnoredAny,
    }
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start)).in_file(path)?;
    }
    if !files::decode(&start).contains("\"kernels\"") {
        return Ok(None);
    }
    let text = files::read_text(path)?;
    serde_json::from_str::<Keys>(&text).ok().map(|_| measure::parse_timings(&text).in_file(path)).transpose()
}

pub(super) fn read_all(project: &Project, found: &mut Found) -> Result<Vec<Series>> {
    let entries = &project.config.series;
    // All leave the book's reports before any takes a position among them.
    let histories: Vec<_> =
        entries.iter().map(|entry| read_files(project, entry, &mut found.warnings)).collect::<Result<_>>()?;
    let taken: HashSet<PathBuf> = histories.iter().flat_map(|history| history.paths.iter().cloned()).collect();
    found.reports.retain(|report| !lies_in(&report.origin, &taken));
    found.others.retain(|path| !lies_in(path, &taken));

    let mut all: Vec<Series> = Vec::new();
    for (entry, history) in entries.iter().zip(histories) {
        let name = entry.name.get_ref();
        if found.reports.iter().any(|report| &report.name == name) || all.iter().any(|series| &series.name == name) {
            let error = Error::new(format!("a report or another series is already named `{name}`"));
            return Err(project.blame(error.help("give this series another `name`"), entry.name.span()));
        }
        all.extend((!history.paths.is_empty()).then(|| adopt(entry, history, &mut found.reports)));
    }
    Ok(all)
}

fn read_files(project: &Project, entry: &SeriesEntry, warnings: &mut Vec<String>) -> Result<SeriesFiles> {
    let (pattern, span) = (entry.path.get_ref(), entry.path.span());
    let mut paths = pattern::expand(&project.root, pattern).map_err(|error| project.blame(error, span.clone()))?;
    paths.retain(|path| !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")));
    if paths.is_empty() {
        // The first night's build has no history yet.
        warnings.push(project.blame(Error::new(format!("no file matches `{pattern}`")), span.clone()).to_string());
    }
    let found: Vec<Result<_>> = paths.par_iter().map(|path| read_one(path, entry)).collect();
    let (mut history, mut timed) = (SeriesFiles::default(), Vec::new());
    for (path, found) in paths.iter().zip(found) {
        let (found, timings) = found?;
        for warning in found.warnings {
            // A history that lies in `src` has been read once already, perhaps with `./` before its path.
            if !warnings.iter().any(|known| known.ends_with(&warning)) {
                warnings.push(warning);
            }
        }
        history.reports.extend(found.reports);
        timed.extend(timings.map(|timings| (timings, path.clone())));
        history.paths.push(path.canonicalize().in_file(path)?);
    }
    sort_by_date(&mut history.reports, Report::dated_file);
    sort_by_date(&mut timed, dated_file);
    let doubts = [
        doubt_of_order(history.reports.iter().map(Report::dated_file)).map(|doubt| ("runs", doubt)),
        doubt_of_order(timed.iter().map(dated_file)).map(|doubt| ("timings", doubt)),
    ];
    for (what, doubt) in doubts.into_iter().flatten() {
        warnings.push(format!("the {what} of the series `{}` are {doubt}", entry.name.get_ref()));
    }
    history.timings = timed.into_iter().map(|(timings, _)| timings).collect();
    Ok(history)
}

/// Adds a history's latest report to the book's `reports`.
fn adopt(entry: &SeriesEntry, history: SeriesFiles, reports: &mut Vec<Report>) -> Series {
    let SeriesFiles { reports: mut past, timings, .. } = history;
    let (name, title) = (entry.name.get_ref().clone(), entry.title.as_ref().unwrap_or(entry.name.get_ref()).clone());
    past.iter_mut().for_each(|report| (report.name, report.title) = (name.clone(), title.clone()));
    let tracks = Tracks::new(&past.iter().collect::<Vec<_>>(), &[], |_, _| ());
    let page_names = address::lasting_names(&past, &tracks);
    let latest = past.pop().map(|report| {
        reports.push(report);
        reports.len() - 1
    });
    Series { name, title, latest, past, tracks, page_names, timings }
}

/// What the files of one series hold.
#[derive(Default)]
struct SeriesFiles {
    /// Canonical.
    paths: Vec<PathBuf>,
    reports: Vec<Report>,
    timings: Vec<Timings>,
}

fn dated_file((timings, path): &(Timings, PathBuf)) -> DatedFile<'_> {
    (timings.machine.date.as_deref().and_then(moment), path)
}

fn lies_in(path: &Path, taken: &HashSet<PathBuf>) -> bool {
    !taken.is_empty() && path.ancestors().any(|part| part.canonicalize().is_ok_and(|part| taken.contains(&part)))
}

/// A folder gives all its reports; a file gives one, or its timings.
fn read_one(path: &Path, entry: &SeriesEntry) -> Result<(Found, Option<Timings>)> {
    if let Some(timings) = read_timings(path)? {
        return Ok((Found::default(), Some(timings)));
    }
    let mut found = read::find(path, read::Options::default())?;
    let reports = &mut found.reports;
    if reports.is_empty() {
        return Err(read::nothing_found(path));
    }
    let names: Vec<String> = reports.iter().map(|report| report.name.clone()).collect();
    match &entry.report {
        Some(wanted) => reports.retain(|report| &report.name == wanted),
        None if reports.len() > 1 && path.is_file() => {
            let error = Error::new(format!("this file holds {} reports, and a series follows one", reports.len()));
            return Err(error.in_file(path).help(format!("add `report = \"{}\"` to the [[series]]", names[0])));
        }
        None => {}
    }
    match &entry.report {
        Some(wanted) if reports.is_empty() => Err(Error::new(format!("found no report `{wanted}`"))
            .in_file(path)
            .suggest(wanted, names.iter().map(String::as_str))),
        _ => Ok((found, None)),
    }
}
