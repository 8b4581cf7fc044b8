//! Parts of a whole, side by side in one bar.

use super::axis::Axis;
use super::markup::{Escaped, Markup, Percent};
use super::{Chart, Hint, Ink};

#[derive(Debug)]
pub(crate) struct Blocks {
    description: String,
    blocks: Vec<Block>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Block {
    pub size: f64,
    /// Written inside, if there is room.
    pub label: String,
    pub ink: Ink,
    pub hint: Hint,
}

impl Blocks {
    /// `description` says what the chart shows, for readers who cannot see it.
    pub(crate) fn stacked(description: String, blocks: impl IntoIterator<Item = Block>) -> Self {
        let blocks = blocks.into_iter().filter(|block| block.size > 0.0 && Axis::can_show(block.size, false));
        Self { description, blocks: blocks.collect() }
    }

    pub(crate) fn draw(self) -> Option<Chart> {
        let whole = self.blocks.iter().map(|block| block.size).reduce(|sum, size| sum + size)?;
        let mut html = Markup::group("blocks", &self.description);
        for Block { size, label, ink, hint } in &self.blocks {
            let attributes = format_args!(" class=\"{}\" style=\"width:{}\"", ink.class(), Percent(size / whole));
            html.mark(hint, attributes, |html| write!(html, "<span>{}</span>", Escaped(label)));
        }
        Some(html.end("</div>"))
    }
}
