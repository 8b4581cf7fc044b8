//! When a profile was taken, and so in which order a history stands.

use std::path::Path;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::Report;

/// An ISO 8601 date, with or without a time of day and an offset.
pub(crate) fn moment(date: &str) -> Option<Timestamp> {
    date.parse().ok().or_else(|| Offset::UTC.to_timestamp(date.parse::<DateTime>().ok()?).ok())
}

impl Report {
    pub(crate) fn moment(&self) -> Option<Timestamp> {
        moment(self.date.as_deref()?)
    }

    pub(crate) fn dated_file(&self) -> DatedFile<'_> {
        (self.moment(), &self.origin)
    }
}

pub(crate) type DatedFile<'a> = (Option<Timestamp>, &'a Path);

/// The oldest first. Names decide within a date, and throughout if one date is missing; `run-2` precedes `run-10`.
pub(crate) fn sort_by_date<T>(history: &mut [T], dated_file: impl Fn(&T) -> DatedFile<'_>) {
    // Without its extension, `night` comes before `night-2`.
    let name = |item: &T| {
        let path = dated_file(item).1;
        let is_kind = path.extension().is_some_and(|end| end.to_string_lossy().starts_with(char::is_alphabetic));
        if is_kind { path.with_extension("") } else { path.to_owned() }
    };
    history.sort_by(|a, b| alphanumeric_sort::compare_path(name(a), name(b)));
    if history.iter().all(|item| dated_file(item).0.is_some()) {
        history.sort_by_cached_key(|item| dated_file(item).0);
    }
}

/// Where names stood in for dates in a sorted history, as words that follow "the runs are".
pub(crate) fn doubt_of_order<'a>(history: impl Iterator<Item = DatedFile<'a>>) -> Option<String> {
    let mut files: Vec<DatedFile<'a>> = history.collect();
    files.dedup_by_key(|file| file.1);
    let name = |file: &DatedFile<'_>| file.1.file_name().unwrap_or_default().display().to_string();
    if let Some(undated) = files.iter().find(|file| file.0.is_none() && files.len() > 1) {
        let name = name(undated);
        return Some(format!("in the order of their file names, since {name} has no date; export with --date"));
    }
    let [first, second] = files.array_windows().rfind(|[a, b]| a.0 == b.0)?.each_ref().map(name);
    Some(format!(
        "in the order of their file names where they have the same date, as {first} and {second} do; \
         give the time of day too, as in 2027-01-02T03:00:00Z"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_order_by_the_instant_that_they_name() {
        let dates = ["2027-01-02", "2027-01-02T03:00:00+02:00", "2027-01-02 02:00:00", "2027-01-02T02:30:00Z"];
        assert!(dates.map(|date| moment(date).unwrap()).is_sorted_by(|a, b| a < b));
        assert_eq!(moment("01/02/2027"), None);
    }
}
