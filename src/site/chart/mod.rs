//! Charts that take their colours from the stylesheet. Widths are percentages, so text keeps its size on a phone.
//!
//! Each kind draws to `None` when it has nothing to show, and the page says so in words.

mod axis;
mod bars;
mod blocks;
mod canvas;
mod flame;
mod lanes;
mod markup;
mod plot;

pub(crate) use bars::{Bar, Bars};
pub(crate) use blocks::{Block, Blocks};
pub(crate) use flame::{Flame, FlameFrame};
pub(crate) use lanes::{Lane, Lanes, Stretch};
pub(crate) use plot::{Plot, Point, Series, Shape};
use serde::Serialize;
use tera::Value;

/// A palette that colour-blind readers can tell apart. The first three mean profiled, estimated and measured.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Ink {
    #[default]
    Blue,
    Orange,
    Green,
    Pink,
    Sky,
    Red,
    Grey,
    Text,
    Grid,
}

impl Ink {
    const ALL: [Self; 9] =
        [Self::Blue, Self::Orange, Self::Green, Self::Pink, Self::Sky, Self::Red, Self::Grey, Self::Text, Self::Grid];

    /// The colours for series that only need to differ.
    pub(crate) fn nth(index: usize) -> Self {
        Self::ALL[index % Self::Text as usize]
    }

    pub(crate) fn class(self) -> &'static str {
        ["blue", "orange", "green", "pink", "sky", "red", "grey", "text", "grid"][self as usize]
    }
}

/// What the `chart` component of the templates takes.
#[derive(Debug, Serialize)]
pub(crate) struct Chart {
    markup: Value,
    legend: Vec<Key>,
}

#[derive(Debug, Serialize)]
struct Key {
    ink: &'static str,
    label: String,
}

impl Chart {
    pub(crate) fn with_legend(mut self, keys: impl IntoIterator<Item = (Ink, String)>) -> Self {
        self.legend.extend(keys.into_iter().map(|(ink, label)| Key { ink: ink.class(), label }));
        self
    }
}

/// What a mark says when pointed at, and where it leads.
#[derive(Debug, Clone, Default)]
pub(crate) struct Hint {
    pub text: String,
    /// Relative to the page that shows the chart.
    pub href: Option<String>,
}

#[cfg(test)]
mod tests {
    use super::*;

    pub(super) fn markup(chart: Option<Chart>) -> String {
        chart.map(|chart| chart.markup.to_string()).unwrap_or_default()
    }

    #[test]
    fn no_value_hangs_a_chart_or_shows_as_nan() {
        let values = [0.0, -1.0, 1e-300, 1.0, 1e308, -1e308, f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
        for (a, b) in values.iter().flat_map(|&a| values.map(|b| (a, b))) {
            let bars = vec![Bar { low: a, value: b, high: b, ..Bar::default() }];
            let blocks = vec![Block { size: a, ..Block::default() }, Block { size: b, ..Block::default() }];
            let mut drawn = markup(Bars { bars, ..Bars::default() }.draw())
                + &markup(Blocks::stacked(String::new(), blocks).draw());
            for log in [false, true] {
                let series = vec![Series { points: vec![Point::at(a, b), Point::at(b, a)], ..Series::default() }];
                drawn += &markup(Plot { series, log_x: log, log_y: log, ..Plot::default() }.draw());
            }
            assert!(!drawn.contains("NaN") && !drawn.contains("inf"), "{a} {b}: {drawn}");
        }
    }

    #[test]
    fn labels_stay_text_and_marks_are_links() {
        let hint = Hint { text: "</svg>".into(), href: Some("a.html".into()) };
        let bars = vec![Bar { label: "v<T>".into(), value: 1.0, high: 1.0, hint, ..Bar::default() }];
        let drawn = markup(Bars { description: "\"x\"".into(), bars, ..Bars::default() }.draw());
        assert!(drawn.contains("v&lt;T&gt;") && drawn.contains("<a href=\"a.html\" title=\"&lt;/svg&gt;"), "{drawn}");
        assert!(drawn.contains("aria-label=\"&quot;x&quot;\""));
    }

    #[test]
    fn the_first_and_last_dates_stay_inside_the_plot() {
        let points = (0..23).map(|day| Point::at(day.into(), 1.0)).collect();
        let x_labels = (0..23).map(|day| format!("day {day}")).collect();
        let drawn =
            markup(Plot { x_labels, series: vec![Series { points, ..Series::default() }], ..Plot::default() }.draw());
        assert!(
            drawn.contains("text-anchor=\"start\">day 0<") && drawn.contains("text-anchor=\"end\">day 22<"),
            "{drawn}"
        );
    }

    #[test]
    fn an_empty_chart_is_not_drawn() {
        assert!(Bars::default().draw().is_none() && Plot::default().draw().is_none());
        assert!(Blocks::stacked(String::new(), [Block::default()]).draw().is_none());
    }
}
