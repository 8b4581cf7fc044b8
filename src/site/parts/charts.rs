//! The charts of a whole run, which its pages and chapters both show.

use crate::advice::{Slice, Spent};
use crate::profile::Row;
use crate::site::Frame;
use crate::site::chart::{Block, Blocks, Chart, Hint, Ink, Plot, Point, Series};
use crate::text::number;

const MOST_DOTS: usize = 80;

pub(in crate::site) fn ink(spent: Spent) -> Ink {
    match spent {
        Spent::Loops | Spent::ParallelLoops => Ink::Blue,
        Spent::SerialCode => Ink::Red,
        Spent::OutsideLoops => Ink::Sky,
        Spent::Libraries => Ink::Green,
        Spent::Waiting => Ink::Pink,
        Spent::NotRunning => Ink::Orange,
        Spent::Unexplained => Ink::Grey,
    }
}

pub(in crate::site) fn breakdown_chart(slices: &[Slice]) -> Option<Chart> {
    let blocks = slices.iter().map(|slice| Block {
        size: slice.seconds,
        label: slice.spent.label().into(),
        ink: ink(slice.spent),
        hint: Hint { text: format!("{}: {}", slice.spent.label(), number::seconds(slice.seconds)), href: None },
    });
    Blocks::stacked("The run's wall time, by what it is spent on".into(), blocks).draw()
}

/// The hottest of `rows`, which come hottest first.
pub(in crate::site) fn time_against_vectorization(frame: &Frame<'_>, rows: &[Row<'_>]) -> Option<Chart> {
    let dot = |row: &Row<'_>| {
        let (ratio, seconds) =
            (row.analysis()?.vectorization_ratio?, row.elapsed_s().filter(|&seconds| seconds > 0.0)?);
        let link = frame.link_to(row.subject);
        let text = format!("{}: {}, {} vectorized", link.label, number::seconds(seconds), number::percent(ratio));
        Some(Point { hint: Hint { text, href: Some(link.href) }, ..Point::at(ratio, seconds) })
    };
    let mut series =
        [("On all threads", false, Ink::Blue), ("On few threads", true, Ink::Red)].map(|(name, few, ink)| {
            let rows = rows.iter().take(MOST_DOTS).filter(|row| row.is_under_threaded() == few);
            Series { name: name.into(), ink, points: rows.filter_map(dot).collect(), ..Series::default() }
        });
    if series[1].points.is_empty() {
        series[0].name.clear();
    }
    let plot = Plot {
        description: "The hottest loops by elapsed seconds and by the share of their instructions that is vectorized"
            .into(),
        x_title: "Vectorized, %".into(),
        y_title: "Elapsed, s".into(),
        x_reach: Some(100.0),
        series: series.into(),
        ..Plot::default()
    };
    plot.draw()
}
