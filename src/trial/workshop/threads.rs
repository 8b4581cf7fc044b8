//! The number of threads of a run, which its command may set in place of the environment.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};

use super::Variables;

const VARIABLE: &str = "OMP_NUM_THREADS";
const ASSIGNMENT: &str = "OMP_NUM_THREADS=";

pub(super) fn asked(run: &OsStr, environment: &BTreeMap<OsString, OsString>) -> Option<usize> {
    let in_command = run.to_str().and_then(|run| Some(run.split_once(ASSIGNMENT)?.1));
    let value = in_command.or_else(|| environment.get(OsStr::new(VARIABLE))?.to_str())?;
    value.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

/// The command, with the number that `settings` ask for in place of any that it sets itself.
pub(super) fn with_count_of(settings: &Variables, run: &OsStr) -> OsString {
    let Some((count, text)) = settings.get(VARIABLE).zip(run.to_str()) else { return run.into() };
    let mut parts = text.split(ASSIGNMENT);
    let start = parts.next().unwrap_or_default().to_owned();
    let replaced = |part: &str| {
        let (quote, value) = part.split_at(part.len() - part.trim_start_matches(['"', '\'']).len());
        let rest = value.trim_start_matches(|c: char| c.is_ascii_digit());
        format!("{ASSIGNMENT}{quote}{}{rest}", if rest.len() < value.len() { count } else { "" })
    };
    parts.map(replaced).fold(start, |all, part| all + &part).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_in_the_command_outranks_the_environment_and_gives_way_to_a_check() {
        let environment = BTreeMap::from([(VARIABLE.into(), "4,2".into())]);
        let run = OsStr::new("env OMP_NUM_THREADS='1' ./app 12");
        assert_eq!([asked(run, &environment), asked("./app 12".as_ref(), &environment)], [Some(1), Some(4)]);
        assert_eq!(with_count_of(&[(VARIABLE.into(), "3".into())].into(), run), "env OMP_NUM_THREADS='3' ./app 12");
    }
}
