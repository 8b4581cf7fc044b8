//! Attaches the user's own timings to the loops and functions that book.toml names.

use crate::book::Project;
use crate::measure::import::{self, Results};
use crate::measure::settings::{LoopName, Measurement};
use crate::measure::timings::VariantTiming;
use crate::profile::privacy::without_homes;
use crate::profile::{Lookup, Report, Subject};
use crate::support::error::{Error, InFile, Result};
use crate::support::files;

/// More alternatives than this make no readable comparison.
const MOST_VARIANTS: usize = 24;

/// A `[[measurement]]`, read.
#[derive(Clone, Debug)]
pub(crate) struct Attached {
    /// A position in the book.
    pub report: usize,
    pub subject: Subject,
    pub title: Option<String>,
    pub results: Results,
}

pub(crate) fn attach(project: &Project, reports: &[Report], measurement: &Measurement) -> Result<Attached> {
    let blame = |error| project.blame(error, measurement.path.span());
    let report = find_report(reports, measurement.report.as_deref()).map_err(blame)?;
    let subject = find_subject(&Lookup::new(&reports[report]), measurement).map_err(blame)?;

    let path = project.root.join(measurement.path.get_ref());
    let mut results = import::results(&files::read_text(&path)?).in_file(&path)?;
    results.variants = select(results.variants, &measurement.variants).map_err(blame)?;
    // hyperfine names a result by its command, which must not publish a user's name.
    results.variants.iter_mut().for_each(|variant| variant.name = without_homes(&variant.name));
    results.leave_out_zeros();
    results.machine.cpu = measurement.machine.clone().or(results.machine.cpu);
    Ok(Attached { report, subject, title: measurement.title.clone(), results })
}

fn find_report(reports: &[Report], name: Option<&str>) -> Result<usize> {
    let names = || reports.iter().map(|report| report.name.as_str());
    match name {
        Some(name) => names()
            .position(|known| known == name)
            .ok_or_else(|| Error::new(format!("the book has no report `{name}`")).suggest(name, names())),
        None if reports.len() == 1 => Ok(0),
        None => Err(Error::new("this measurement does not say which report it is about")
            .help(format!("add `report`, with one of: {}", names().collect::<Vec<_>>().join(", ")))),
    }
}

fn find_subject(lookup: &Lookup, measurement: &Measurement) -> Result<Subject> {
    match (&measurement.r#loop, &measurement.function) {
        (Some(LoopName::Number(id)), None) => lookup.find_loop(&id.to_string()).map(Subject::from),
        (Some(LoopName::Text(name)), None) => lookup.find_loop(name).map(Subject::from),
        (None, Some(name)) => lookup.find_function(name).map(Subject::from),
        _ => Err(Error::new("a measurement needs either `loop` or `function`")
            .help("write one of them, such as `loop = \"ams.c:3672\"`")),
    }
}

fn select(all: Vec<VariantTiming>, names: &[String]) -> Result<Vec<VariantTiming>> {
    let find = |name: &String| {
        let found = all.iter().find(|variant| variant.name == *name).ok_or_else(|| {
            let known = all.iter().map(|variant| variant.name.as_str());
            Error::new(format!("the measurement has no result `{name}`")).suggest(name, known)
        });
        // A stored speed-up is over the file's first result, which may no longer be the baseline.
        found.map(|variant| VariantTiming {
            speedup: variant.speedup.filter(|_| names[0] == all[0].name),
            ..variant.clone()
        })
    };
    let selected = if names.is_empty() { all } else { names.iter().map(find).collect::<Result<_>>()? };
    if selected.len() > MOST_VARIANTS {
        let cause = format!("the measurement has {} results; a page compares up to {MOST_VARIANTS}", selected.len());
        return Err(Error::new(cause).help("choose some with `variants = [\"before\", \"after\"]`"));
    }
    Ok(selected)
}
