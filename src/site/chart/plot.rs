//! Lines, bands, dots and columns on two axes.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::{Axis, MOST_TICKS, tick};
use super::canvas::{Canvas, Drawn, GUTTER, HEIGHT, lettering};
use super::markup::{Escaped, Percent};
use super::{Chart, Hint, Ink};

/// The room above the plot, and that for the horizontal axis.
const TOP: u32 = 30;
const FOOT: u32 = 42;
/// On a phone, more of them would hide their line.
const MOST_LARGE_DOTS: usize = 20;

type Frame<'a> = ChartContext<'a, &'a Canvas, Cartesian2d<Axis, Axis>>;

#[derive(Debug, Default)]
pub(crate) struct Plot {
    /// What the chart shows, for readers who cannot see it.
    pub description: String,
    pub x_title: String,
    pub y_title: String,
    /// The horizontal axis goes at least this far.
    pub x_reach: Option<f64>,
    /// The horizontal axis numbers this many things, from 1.
    pub x_count: Option<usize>,
    /// What the ticks at 0, 1, 2... say, in place of those numbers.
    pub x_labels: Vec<String>,
    /// The vertical axis spans the values alone, and need not reach 0.
    pub zoom_y: bool,
    pub log_x: bool,
    pub log_y: bool,
    pub series: Vec<Series>,
}

#[derive(Debug, Default)]
pub(crate) struct Series {
    /// Its entry in the legend; none if empty.
    pub name: String,
    pub shape: Shape,
    pub ink: Ink,
    pub points: Vec<Point>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Shape {
    #[default]
    Dots,
    /// With a dot on each point that has a hint, and a band where the points have ranges.
    Line,
    /// One unit wide, around each point's `x`.
    Columns,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
    /// The least and the most that `y` may be.
    pub range: Option<(f64, f64)>,
    pub hint: Hint,
}

impl Point {
    pub(crate) fn at(x: f64, y: f64) -> Self {
        Self { x, y, ..Self::default() }
    }

    fn bounds(&self) -> (f64, f64) {
        self.range.unwrap_or((self.y, self.y))
    }
}

impl Plot {
    pub(crate) fn draw(mut self) -> Option<Chart> {
        for series in &mut self.series {
            series.points.retain(|point| Axis::can_show(point.x, self.log_x) && Axis::can_show(point.y, self.log_y));
        }
        let points = || self.series.iter().flat_map(|series| series.points.iter().map(|point| (series.shape, point)));
        let right_edges = points().map(|(shape, point)| point.x + f64::from(u8::from(shape == Shape::Columns)));
        let last_label = self.x_labels.len().checked_sub(1).map(|last| last as f64);
        let x = Axis::spanning(right_edges.chain(self.x_reach).chain(last_label), self.log_x)?;
        let x = self.x_count.map_or(x, Axis::counting);
        let heights = points().flat_map(|(_, point)| [point.y, point.bounds().0, point.bounds().1]);
        let y = if self.zoom_y { Axis::around(heights) } else { Axis::spanning(heights, self.log_y) }?;

        let chart = Canvas::paint(&self.description, |canvas, area| {
            area.draw_text(&self.y_title, &lettering(HPos::Left), (0, 8))?;
            let mut builder = ChartBuilder::on(&area);
            builder.margin_top(TOP).x_label_area_size(FOOT).y_label_area_size(GUTTER);
            let mut frame = builder.build_cartesian_2d(x, y)?;
            draw_grid(&mut frame, &self.x_title, self.x_labels.is_empty())?;
            self.label_positions(canvas, x);
            self.series.iter().try_for_each(|series| series.draw(canvas, &frame))
        })?;
        let named = self.series.into_iter().filter(|series| !series.name.is_empty() && !series.points.is_empty());
        Some(chart.with_legend(named.map(|series| (series.ink, series.name))))
    }

    /// Five of the `x_labels`, with the first and the last. A phone has room for three.
    fn label_positions(&self, canvas: &Canvas, axis: Axis) {
        let Some(last) = self.x_labels.len().checked_sub(1) else { return };
        let mut shown = Vec::new();
        for (quarter, anchor) in [(0, "start"), (4, "end"), (2, "middle"), (1, "middle"), (3, "middle")] {
            let at = (last * quarter + 2) / 4;
            if !shown.contains(&at) {
                shown.push(at);
                // Of a few labels, the one nearest to the middle may lie well off it.
                let class =
                    if quarter % 2 == 1 || (quarter == 2 && 5 * at > 3 * last) { " class=\"spare\"" } else { "" };
                let (x, y) = (Percent(axis.share(at as f64)), HEIGHT - FOOT + 18);
                let (label, bottom) = (Escaped(&self.x_labels[at]), HEIGHT - FOOT + 5);
                canvas.write(format_args!(
                    "<g{class}><line x1=\"{x}\" y1=\"{TOP}\" x2=\"{x}\" y2=\"{bottom}\" class=\"grid\"/>"
                ));
                canvas.write(format_args!("<text x=\"{x}\" y=\"{y}\" text-anchor=\"{anchor}\">{label}</text></g>"));
            }
        }
    }
}

impl Series {
    fn draw(&self, canvas: &Canvas, frame: &Frame<'_>) -> Drawn {
        let (area, color) = (frame.plotting_area(), self.ink.color());
        if self.shape == Shape::Line {
            if self.points.iter().any(|point| point.range.is_some()) {
                let lows = self.points.iter().map(|point| (point.x, point.bounds().0));
                let highs = self.points.iter().rev().map(|point| (point.x, point.bounds().1));
                area.draw(&Polygon::new(lows.chain(highs).collect::<Vec<_>>(), color.mix(0.25)))?;
            }
            let path: Vec<_> = self.points.iter().map(|point| (point.x, point.y)).collect();
            area.draw(&PathElement::new(path, color.stroke_width(2)))?;
        }
        let radius = if self.shape == Shape::Line && self.points.len() > MOST_LARGE_DOTS { 3 } else { 5 };
        self.points.iter().try_for_each(|Point { x, y, hint, .. }| {
            canvas.mark(hint, || match self.shape {
                Shape::Line if hint.text.is_empty() => Ok(()),
                Shape::Line | Shape::Dots => area.draw(&Circle::new((*x, *y), radius, color.mix(0.85).filled())),
                Shape::Columns => area.draw(&Rectangle::new([(x - 0.4, *y), (x + 0.4, 0.0)], color.filled())),
            })
        })
    }
}

/// Draws the grid, the ticks and the title of the horizontal axis.
fn draw_grid(frame: &mut Frame<'_>, x_title: &str, has_x_ticks: bool) -> Drawn {
    frame
        .configure_mesh()
        .x_labels(if has_x_ticks { MOST_TICKS } else { 0 })
        .y_labels(MOST_TICKS)
        .max_light_lines(0)
        .light_line_style(TRANSPARENT)
        .bold_line_style(Ink::Grid.color())
        .axis_style(TRANSPARENT)
        .set_all_tick_mark_size(3)
        .label_style(lettering(HPos::Center))
        .x_label_formatter(&tick)
        .y_label_formatter(&tick)
        .x_desc(x_title)
        .draw()
}
