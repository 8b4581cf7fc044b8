//! How a timing's figures read, in the terminal and on pages.

use super::catalog::{Kind, Regime, Role};
use crate::text::counted;

/// Three significant digits.
pub(crate) fn figure(value: f64) -> String {
    format!("{value:.*}", decimals(value))
}

fn decimals(value: f64) -> usize {
    [99.95, 9.995, 0.9995].iter().take_while(|&&bound| value < bound).count()
}

/// The unit that suits a time, and how many of it make a second.
pub(crate) fn time_unit(seconds: f64) -> (&'static str, f64) {
    let units = [("s", 1.0), ("ms", 1e3), ("µs", 1e6)];
    units.into_iter().find(|(_, scale)| seconds * scale >= 0.9995).unwrap_or(("ns", 1e9))
}

/// `4.27 ms`
pub(crate) fn time(seconds: f64) -> String {
    let (unit, scale) = time_unit(seconds);
    format!("{} {unit}", figure(seconds * scale))
}

/// `384 KiB`
pub(crate) fn bytes(count: f64) -> String {
    let units = [("GiB", 30), ("MiB", 20), ("KiB", 10)];
    let (unit, shift) = units.into_iter().find(|(_, shift)| count >= 2f64.powi(*shift)).unwrap_or(("B", 0));
    let value = count / 2f64.powi(shift);
    if value.fract() == 0.0 { format!("{value} {unit}") } else { format!("{} {unit}", figure(value)) }
}

pub(crate) fn regime(regime: Regime) -> &'static str {
    match regime {
        Regime::Cache => "in cache",
        Regime::PartlyCached => "partly cached",
        Regime::Memory => "in memory",
    }
}

pub(crate) fn kind(kind: &Kind) -> &'static str {
    match kind {
        Kind::Port(_) => "port",
        Kind::Program(_) => "program",
        Kind::Pattern { .. } => "pattern",
    }
}

pub(crate) fn role(role: Role) -> &'static str {
    match role {
        Role::Profiled => "as profiled",
        Role::Advised => "one change",
        Role::Tuned => "tuned",
    }
}

/// What a change of format costs, and when the time that each call saves has repaid it.
pub(crate) fn conversion(seconds: f64, saved_per_call: Option<f64>) -> String {
    let repaid = match saved_per_call {
        Some(saved) => format!("repaid after {}", counted((seconds / saved).ceil() as usize, "call")),
        None => "never repaid".to_owned(),
    };
    format!("Converting the data takes {}, {repaid}.", time(seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits_in_a_fitting_unit() {
        let times = [12.345, 0.99996, 0.004271, 0.000_099_99, 3e-10].map(time);
        assert_eq!(times, ["12.3 s", "1.00 s", "4.27 ms", "100 µs", "0.300 ns"]);
        assert_eq!([512.0, 1_048_576.0, 1.5e8].map(bytes), ["512 B", "1 MiB", "143 MiB"]);
    }

    #[test]
    fn a_conversion_is_repaid_by_whole_calls() {
        assert_eq!(conversion(0.07, Some(0.02)), "Converting the data takes 70.0 ms, repaid after 4 calls.");
        assert!(conversion(0.07, None).ends_with("never repaid."));
    }
}
