//! Numbers as readers see them: with a unit, and with no more digits than the data supports.

use crate::profile::metric::Unit;

/// Stands for a missing value.
pub(crate) const MISSING: &str = "–";

/// Rounds a half up, whichever side of it the arithmetic has left it on.
const TIE: f64 = 1e-7;

/// `decimals` places, save for values that would print as zero or as a wall of digits.
pub(crate) fn fixed(value: f64, decimals: usize) -> String {
    match value.abs() {
        size if !size.is_finite() => MISSING.to_owned(),
        0.0 => "0".to_owned(),
        size if size >= 1e9 => format!("{value:.1e}"),
        size if size < 0.005 && decimals == 2 => "<0.01".to_owned(),
        size => {
            // Through an integer, which is several times faster than printing a float; a site has millions.
            let mut units = (size * 10_f64.powi(decimals as i32) + TIE).round() as u64;
            let (mut digits, mut start) = ([b'0'; 32], 32);
            while units > 0 || digits.len() - start <= decimals {
                start -= 1;
                digits[start] += (units % 10) as u8;
                units /= 10;
            }
            let digits = str::from_utf8(&digits[start..]).unwrap_or_default();
            let (whole, fraction) = digits.split_at(digits.len() - decimals);
            let mut text = String::with_capacity(16);
            text.extend([if value < 0.0 { "−" } else { "" }, whole, if decimals > 0 { "." } else { "" }, fraction]);
            text
        }
    }
}

/// Three significant digits from 1 up, two decimals below: profilers' tables hold no more.
fn profiled(value: f64) -> String {
    fixed(value, usize::from(value.abs() < 99.95) + usize::from(value.abs() < 9.995))
}

/// About two significant digits, as befits an estimate.
pub(crate) fn rough(value: f64) -> String {
    fixed(value, usize::from(value.abs() < 99.95) + usize::from(value.abs() < 0.995))
}

/// Without the zeros that end a fraction: `8`, `12.5`, `0.33`.
pub(crate) fn plain(value: f64) -> String {
    let mut digits = profiled(value);
    if digits.contains('.') && !digits.contains('e') {
        digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
    }
    digits
}

pub(crate) fn seconds(seconds: f64) -> String {
    profiled(seconds) + " s"
}

pub(crate) fn percent(percent: f64) -> String {
    plain(percent) + " %"
}

pub(crate) fn factor(factor: f64) -> String {
    plain(factor) + "×"
}

pub(crate) fn with_unit(value: f64, unit: Unit) -> String {
    match unit {
        Unit::Seconds => seconds(value),
        Unit::Percent => percent(value),
        Unit::Factor => factor(value),
        Unit::Count => plain(value),
    }
}

/// A smaller end of a range would be rounded to 0.
pub(crate) const LEAST_SHOWN: f64 = 0.005;

/// An estimate: `3.1 to 6.2 s`, or `up to 3.0 s` when the low end is nothing.
pub(crate) fn range(low: f64, high: f64, unit: &str) -> String {
    match (rough(low), rough(high)) {
        _ if high > 0.0 && high < LEAST_SHOWN => format!("under 0.01 {unit}"),
        (low, high) if low == high => format!("{high} {unit}"),
        (_, high) if low < LEAST_SHOWN => format!("up to {high} {unit}"),
        (low, high) => format!("{low} to {high} {unit}"),
    }
}

/// `12,000`.
pub fn grouped(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_follow_the_size_of_the_number() {
        let shown = [0.0, 0.001, 0.04, 6.274, 9.999, 37.91, 256.15, 1e308].map(seconds);
        assert_eq!(shown, ["0 s", "<0.01 s", "0.04 s", "6.27 s", "10.0 s", "37.9 s", "256 s", "1.0e308 s"]);
        assert_eq!([100.0, 12.5, 0.31].map(percent), ["100 %", "12.5 %", "0.31 %"]);
        assert_eq!([fixed(-0.05, 2), fixed(0.3, 0), fixed(1200.0, 1)], ["−0.05", "0", "1200.0"]);
        assert_eq!([fixed(1.005, 2), fixed(2.01 / 2.0, 2), fixed(1.0 + 0.005_000_000_000_1, 2)], ["1.01"; 3]);
        assert_eq!(factor(8.0), "8×");
        assert_eq!(grouped(1_203_004), "1,203,004");
    }

    #[test]
    fn ranges_say_up_to_when_they_start_at_nothing() {
        assert_eq!(range(3.09, 6.17, "s"), "3.1 to 6.2 s");
        assert_eq!(range(0.0, 3.0, "s"), "up to 3.0 s");
        assert_eq!(range(0.0, 0.001, "s"), "under 0.01 s");
        assert_eq!(range(0.0, 0.0, "s"), "0 s");
    }
}
