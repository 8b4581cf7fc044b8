//! The reports that a chapter or a note means.

use std::sync::OnceLock;

use crate::profile::{Lookup, Report};
use crate::support::error::{Error, Result};

/// The names in each report of a book, indexed when they are first asked for.
pub(crate) struct Lookups<'a>(Vec<(&'a Report, OnceLock<Lookup<'a>>)>);

impl<'a> Lookups<'a> {
    pub(crate) fn new(reports: &'a [Report]) -> Self {
        Self(reports.iter().map(|report| (report, OnceLock::new())).collect())
    }

    pub(crate) fn of(&self, position: usize) -> &Lookup<'a> {
        let (report, lookup) = &self.0[position];
        lookup.get_or_init(|| Lookup::new(report))
    }
}

/// The positions of the reports that a report's name, a series' name or a pattern stands for. The latest is last.
pub(crate) fn select(reports: &[Report], name: &str) -> Result<Vec<usize>> {
    let names = || reports.iter().map(|report| report.name.as_str());
    if let Some(position) = names().position(|known| known == name) {
        return Ok(vec![position]);
    }
    let pattern = glob::Pattern::new(name).unwrap_or_default();
    let mut found: Vec<usize> = (0..reports.len()).filter(|&at| pattern.matches(&reports[at].name)).collect();
    if found.is_empty() {
        return Err(Error::new(format!("the book has no report `{name}`")).suggest(name, names()));
    }
    found.sort_by_key(|&at| (&reports[at].date, &reports[at].name));
    Ok(found)
}

/// The position of the newest report, where there is no doubt which that is.
pub(crate) fn latest(reports: &[Report]) -> Result<usize> {
    let all = select(reports, "*").map_err(|_| Error::new("the book has no report"))?;
    let date = |position: usize| reports[position].date.as_ref();
    match all[..] {
        [only] => Ok(only),
        [first, ..]
            if let [.., earlier, last] = all[..]
                && date(first).is_some()
                && date(earlier) < date(last) =>
        {
            Ok(last)
        }
        _ => {
            let example = &reports[0].name;
            Err(Error::new("the dates of the book's reports do not tell which is the latest")
                .help(format!("end the reference with `in {example}`, or write `{{{{#use {example}}}}}` above it")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dated(dates: &[Option<&str>]) -> Vec<Report> {
        let report = |(date, number): (&Option<&str>, usize)| Report {
            name: format!("run-{number}"),
            date: date.map(str::to_owned),
            ..Report::default()
        };
        dates.iter().zip(0..).map(report).collect()
    }

    #[test]
    fn the_latest_report_is_never_guessed() {
        let (old, new) = (Some("2025-12-31 23:00:00"), Some("2026-01-01 09:00:00"));
        assert_eq!(latest(&dated(&[new, old, old])), Ok(0));
        assert_eq!(select(&dated(&[new, old, old]), "run-*"), Ok(vec![1, 2, 0]));
        for dates in [&[][..], &[None, None], &[None, new], &[new, old, new]] {
            assert!(latest(&dated(dates)).is_err(), "{dates:?}");
        }
    }
}
