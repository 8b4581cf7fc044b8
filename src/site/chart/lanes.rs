//! Rows that share one axis of time. Each is a small chart of stacked areas.

use super::axis::Axis;
use super::markup::{Escaped, Markup, Percent};
use super::{Chart, Hint, Ink};

#[derive(Debug)]
pub(crate) struct Lanes {
    /// What the chart shows, for readers who cannot see it.
    pub description: String,
    pub axis_title: String,
    /// Where the axis and the last column end.
    pub end: f64,
    /// Named parts of the time, in a row above the lanes.
    pub stretches: Vec<Stretch>,
    pub lanes: Vec<Lane>,
}

#[derive(Debug)]
pub(crate) struct Stretch {
    pub from: f64,
    pub to: f64,
    pub label: String,
    pub ink: Ink,
    pub hint: Hint,
}

#[derive(Debug)]
pub(crate) struct Lane {
    pub label: String,
    pub hint: Hint,
    /// It sums up the others, and is drawn higher and finer.
    pub is_total: bool,
    /// From the bottom up, each with its share of the lane's height in every column.
    pub layers: Vec<(Ink, Vec<f64>)>,
}

impl Lanes {
    pub(crate) fn draw(self) -> Option<Chart> {
        let axis = Axis::spanning([self.end], false)?;
        let mut html = Markup::group("lanes", &self.description);
        if !self.stretches.is_empty() {
            write!(html, "<div><span>Chiefly in</span><div class=\"blocks\">");
            for Stretch { from, to, label, ink, hint } in &self.stretches {
                let place = Percent::between(axis.share(*from), axis.share(*to));
                let attributes = format_args!(" class=\"{}\" style=\"{place}\"", ink.class());
                html.mark(hint, attributes, |html| write!(html, "<span>{}</span>", Escaped(label)));
            }
            write!(html, "</div></div>");
        }
        for lane in &self.lanes {
            let class = if lane.is_total { " class=\"total\"" } else { "" };
            html.mark(&lane.hint, format_args!("{class}"), |html| lane.draw(html));
        }
        html.axis(axis, &self.axis_title);
        Some(html.end("</div>"))
    }
}

impl Lane {
    fn draw(&self, html: &mut Markup) {
        // Few levels keep the paths short, and hide the jitter of sampling.
        let levels: u32 = if self.is_total { 32 } else { 6 };
        let columns = self.layers.first().map_or(0, |(_, shares)| shares.len());
        write!(html, "<span>{}</span><svg viewBox=\"0 0 {columns} {levels}\" ", Escaped(&self.label));
        write!(html, "preserveAspectRatio=\"none\" role=\"img\" aria-label=\"{}\">", Escaped(&self.hint.text));
        let (mut sums, mut outlines) = (vec![0.0; columns], Vec::new());
        for (ink, shares) in self.layers.iter().filter(|(_, shares)| shares.iter().any(|&share| share > 0.0)) {
            sums.iter_mut().zip(shares).for_each(|(sum, share)| *sum += share);
            // One thread among hundreds must still show.
            let height = |&sum: &f64| ((sum * f64::from(levels)).round() as u32).clamp((sum > 0.0).into(), levels);
            outlines.push((ink, sums.iter().map(height).collect::<Vec<_>>()));
        }
        // Each area reaches down to the floor, so the highest is drawn first.
        for (ink, heights) in outlines.iter().rev() {
            write!(html, "<path class=\"{}\" d=\"M0 {levels}", ink.class());
            for level in heights.chunk_by(|a, b| a == b) {
                write!(html, "V{}h{}", levels - level[0], level.len());
            }
            write!(html, "V{levels}\"/>");
        }
        write!(html, "</svg>");
    }
}
