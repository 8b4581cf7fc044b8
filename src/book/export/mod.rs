//! A book's figures and findings, for other programs and for readers without a browser.

pub(crate) mod csv;
pub(crate) mod json;
pub(crate) mod plan;

/// Drops the digits that only arithmetic added.
fn rounded(value: f64) -> f64 {
    let rounded = (value * 1e4).round() / 1e4;
    if rounded.is_finite() { rounded } else { value }
}
