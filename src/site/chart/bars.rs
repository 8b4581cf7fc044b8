//! Horizontal bars, each with a range around its end.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::{Axis, draw_grid};
use super::canvas::{Canvas, lettering};
use super::{Chart, Hint, Ink, WIDTH, fit};

const ROW: i32 = 28;
const AXIS: i32 = 42;
/// Wider labels go above their bars.
const WIDEST_LABEL: i32 = 260;
const LABEL_LINE: i32 = 14;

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
        let room = |text: &str| text.chars().count() as i32 * 7 + 14;
        let widest = self.bars.iter().map(|bar| room(&bar.label)).max()?;
        // A floating bar would be far from a label above it.
        let goes_above = widest > WIDEST_LABEL && self.bars.iter().all(|bar| bar.start == 0.0);
        let (left, above) = if goes_above { (10, LABEL_LINE) } else { (widest.min(WIDTH as i32 / 2), 0) };
        let right = self.bars.iter().map(|bar| room(&bar.figure)).max()?.min(WIDEST_LABEL);
        let (y, height) = (Axis::spanning([1.0], false)?, self.bars.len() as i32 * (ROW + above) + AXIS);

        Canvas::paint((WIDTH, height as u32), &self.description, |canvas, area| {
            let mut builder = ChartBuilder::on(&area);
            let mut frame =
                builder.margin_left(left).margin_right(right).x_label_area_size(AXIS).build_cartesian_2d(x, y)?;
            draw_grid(&mut frame, &self.axis_title, &[], 0)?;
            for (bar, middle) in self.bars.iter().zip((ROW / 2 + above..).step_by((ROW + above) as usize)) {
                let [start, value, low, high] = bar.values().map(|value| frame.backend_coord(&(value, 0.0)).0);
                canvas.mark(&bar.hint, || {
                    match above {
                        0 => {
                            area.draw_text(&fit(&bar.label, left - 10), &lettering(HPos::Right), (left - 10, middle))?
                        }
                        _ => {
                            area.draw_text(&fit(&bar.label, WIDTH as i32), &lettering(HPos::Left), (left, middle - 18))?
                        }
                    }
                    area.draw(&Rectangle::new([(start, middle - 8), (value, middle + 8)], bar.ink.color().filled()))?;
                    if high > low {
                        let whisker = [(low, -4), (low, 4), (low, 0), (high, 0), (high, -4), (high, 4)];
                        area.draw(&PathElement::new(whisker.map(|(x, dy)| (x, middle + dy)), Ink::Text.color()))?;
                    }
                    area.draw_text(&bar.figure, &lettering(HPos::Right), (WIDTH as i32 - 2, middle))
                })?;
            }
            Ok(())
        })
    }
}
