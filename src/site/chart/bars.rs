//! Horizontal bars, each with a range around its end.

use super::axis::Axis;
use super::markup::{Escaped, Markup, Percent};
use super::{Chart, Hint, Ink};

#[derive(Debug, Default)]
pub(crate) struct Bars {
    /// What the chart shows, for readers who cannot see it.
    pub description: String,
    pub axis_title: String,
    pub bars: Vec<Bar>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Bar {
    pub label: String,
    /// Where the bar starts: 0, except in a waterfall.
    pub start: f64,
    pub value: f64,
    /// A whisker runs from `low` to `high`, if they differ.
    pub low: f64,
    pub high: f64,
    /// Written at the right.
    pub figure: String,
    pub ink: Ink,
    pub hint: Hint,
}

impl Bar {
    fn values(&self) -> [f64; 4] {
        [self.start, self.value, self.low, self.high]
    }
}

impl Bars {
    pub(crate) fn draw(mut self) -> Option<Chart> {
        self.bars.retain(|bar| bar.values().iter().all(|&value| Axis::can_show(value, false)));
        let x = Axis::spanning(self.bars.iter().flat_map(Bar::values), false)?;
        let ticks = x.ticks();
        let grid = ticks.get(1).map_or(1.0, |&second| x.share(second) - x.share(ticks[0]));
        let mut html = Markup::group("bars", &self.description);
        write!(html, "<div style=\"--zero:{};--grid:{}\">", Percent(x.share(0.0)), Percent(grid));
        for bar in &self.bars {
            let [start, value, low, high] = bar.values().map(|value| x.share(value));
            html.mark(&bar.hint, format_args!(""), |html| {
                write!(html, "<span>{}</span><span class=\"track\">", Escaped(&bar.label));
                write!(html, "<i class=\"{}\" style=\"{}\"></i>", bar.ink.class(), Percent::between(start, value));
                if high > low {
                    write!(html, "<i class=\"whisker\" style=\"{}\"></i>", Percent::between(low, high));
                }
                write!(html, "</span><span>{}</span>", Escaped(&bar.figure));
            });
        }
        html.axis(x, &self.axis_title);
        Some(html.end("</div></div>"))
    }
}
