//! Numbers as MAQAO and spreadsheets write them. What comes out is finite and plausible.

use crate::read::limits;
use crate::support::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Range {
    Percent,
    Seconds,
    /// A whole number.
    Count,
    /// A speedup, a rate or a mean: MAQAO's `inf` here comes from dividing by zero.
    Ratio,
}

impl Range {
    pub(crate) fn largest(self) -> f64 {
        match self {
            // Sums of rounded shares pass 100 by a little.
            Self::Percent => 110.0,
            Self::Seconds | Self::Count => 1e9,
            Self::Ratio => *limits::FIGURES.end(),
        }
    }
}

/// Differences of rounded figures dip this far below zero.
const ROUNDING: f64 = 0.011;

pub(crate) fn is_missing(text: &str) -> bool {
    const WORDS: [&str; 11] =
        ["", "NA", "N/A", "#N/A", "-", "–", "—", "nil", "null", "Not Available", "Not Implemented Yet"];
    WORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
}

pub(crate) fn parse(text: &str, range: Range) -> Result<Option<f64>> {
    parse_in(text, range, '.')
}

/// `decimal_mark` settles whether `1,078` is one or a thousand.
pub(crate) fn parse_in(text: &str, range: Range, decimal_mark: char) -> Result<Option<f64>> {
    let text = text.trim();
    let plain = text.parse::<f64>().ok().filter(|_| decimal_mark == '.');
    let value = match plain {
        Some(value) => value,
        None if is_missing(text) => return Ok(None),
        None => {
            tidy(text, decimal_mark).parse().map_err(|_| Error::new(format!("`{}` is not a number", excerpt(text))))?
        }
    };
    if value.is_nan() || (value.is_infinite() && range == Range::Ratio) {
        return Ok(None);
    }
    if !(-ROUNDING..=range.largest()).contains(&value) {
        return Err(Error::new(format!("`{}` is not between 0 and {}", excerpt(text), range.largest())));
    }
    if range == Range::Count && value.fract() != 0.0 {
        return Err(Error::new(format!("`{}` is not a whole number", excerpt(text))));
    }
    Ok(Some(if value < *limits::FIGURES.start() { 0.0 } else { value }))
}

/// Takes off a unit, a thread's id (`0.85 [1348]`) and the marks between thousands.
fn tidy(text: &str, decimal_mark: char) -> String {
    // A cost that depends on the divider's operands is a range, `4.00 - 5.00`. MAQAO's other tables keep its end.
    let text = text.rsplit_once(" - ").map_or(text, |(_, end)| end);
    let number = text.split('[').next().unwrap_or(text).trim_end().trim_end_matches(['%', 's']);
    let number: String = number.chars().filter(|&c| !c.is_whitespace() && !matches!(c, '\'' | '’')).collect();
    let group_mark = if decimal_mark == '.' { ',' } else { '.' };
    let mut groups = number.split(decimal_mark).next().unwrap_or_default().split(group_mark);
    let leads = groups.next().is_some_and(|lead| (1..=3).contains(&lead.len()) && lead != "0");
    let is_grouped = leads && groups.all(|group| group.len() == 3);
    if is_grouped { number.replace(group_mark, "") } else { number }.replace(',', ".")
}

/// Enough of a cell to find it by.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let start = text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c });
    start.chain(text.chars().nth(LONGEST).map(|_| '…')).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_spreadsheets_write() {
        for (text, mark, value) in [
            ("1,078.5", '.', 1078.5),
            ("1,078", '.', 1078.0),
            ("1,078", ',', 1.078),
            ("1.078,5", ',', 1078.5),
            ("1\u{202f}078,5", ',', 1078.5),
            ("0,125", '.', 0.125),
            ("2.5", ',', 2.5),
            ("12.5 %", '.', 12.5),
            ("0.85 [1348]", '.', 0.85),
            ("6.00 - 4.80", '.', 4.8),
            ("-0.00", '.', 0.0),
            ("1e-300", '.', 0.0),
        ] {
            assert_eq!(parse_in(text, Range::Ratio, mark), Ok(Some(value)), "{text}");
        }
    }

    #[test]
    fn keeps_only_plausible_numbers() {
        for text in ["NA", "nan", "-nan", "inf", ""] {
            assert_eq!(parse(text, Range::Ratio), Ok(None), "{text}");
        }
        for text in ["inf", "1e308", "-3", "fast", "1.2.3"] {
            assert!(parse(text, Range::Seconds).is_err(), "{text}");
        }
        assert!(parse("250", Range::Percent).is_err());
        assert!(parse("2.5", Range::Count).is_err());
    }
}
