//! Parts of a whole, side by side: one stacked bar or, with several depths, an icicle.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::canvas::{Canvas, lettering};
use super::{Chart, Hint, Ink, WIDTH, fit};

const ROW: i32 = 28;

#[derive(Debug, Default)]
pub(crate) struct Blocks {
    /// What the chart shows, for readers who cannot see it.
    pub description: String,
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Block {
    pub depth: usize,
    pub start: f64,
    pub size: f64,
    /// Written inside, as far as it fits.
    pub label: String,
    pub ink: Ink,
    pub hint: Hint,
}

impl Blocks {
    /// One bar: sets each block's `start` to the end of the one before.
    pub(crate) fn stacked(description: String, blocks: impl IntoIterator<Item = Block>) -> Self {
        let blocks = blocks.into_iter().scan(0.0, |end, block| {
            let start = std::mem::replace(end, *end + block.size);
            Some(Block { start, ..block })
        });
        Self { description, blocks: blocks.collect() }
    }

    pub(crate) fn draw(mut self) -> Option<Chart> {
        self.blocks.retain(|block| block.size > 0.0 && Axis::can_show(block.start + block.size, false));
        let axis = Axis::spanning(self.blocks.iter().map(|block| block.start + block.size), false)?;
        let rows = self.blocks.iter().map(|block| block.depth).max()? as u32 + 1;

        Canvas::paint((WIDTH, rows * ROW as u32), &self.description, |canvas, area| {
            self.blocks.iter().try_for_each(|block| {
                let [left, right] = [block.start, block.start + block.size].map(|x| axis.map(&x, (0, WIDTH as i32)));
                let top = block.depth as i32 * ROW;
                canvas.mark(&block.hint, || {
                    // Pale enough to write on in either theme, above a strip of the full colour.
                    let corners = |from: i32| [(left, top + from), ((right - 1).max(left), top + ROW - 2)];
                    area.draw(&Rectangle::new(corners(0), block.ink.color().mix(0.35).filled()))?;
                    area.draw(&Rectangle::new(corners(ROW - 6), block.ink.color().filled()))?;
                    area.draw_text(&fit(&block.label, right - left - 8), &lettering(HPos::Left), (left + 5, top + 11))
                })
            })
        })
    }
}
