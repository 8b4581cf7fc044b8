//! A plotters backend that writes classes in place of colours and percentages in place of widths, and lets marks be links.
//!
//! The stock SVG backend fixes sizes and colours, which suits neither a phone nor a dark theme.

use std::cell::RefCell;
use std::convert::Infallible;
use std::fmt;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters_backend::{BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingErrorKind};

use super::markup::{Escaped, Markup, Percent};
use super::{Chart, Hint, Ink};

pub(super) const HEIGHT: u32 = 270;
/// The pixels for the labels of the vertical axis. They lie in the picture's margin, and do not stretch.
pub(super) const GUTTER: i32 = 48;
/// The steps in which the rest of the width is counted.
const WIDTH: i32 = 1000;

pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<Infallible>>;
type Written = Result<(), DrawingErrorKind<Infallible>>;

pub(super) struct Canvas(RefCell<Markup>);

impl Canvas {
    pub(crate) fn paint(
        description: &str,
        draw: impl FnOnce(&Canvas, DrawingArea<&Canvas, Shift>) -> Drawn,
    ) -> Option<Chart> {
        let canvas = Self(RefCell::default());
        let description = Escaped(description);
        canvas.write(format_args!(
            "<svg class=\"plot\" height=\"{HEIGHT}\" role=\"group\" aria-label=\"{description}\">"
        ));
        draw(&canvas, (&canvas).into_drawing_area()).ok()?;
        Some(canvas.0.into_inner().end("</svg>"))
    }

    /// Groups what `draw` draws under one tooltip and link.
    pub(crate) fn mark(&self, hint: &Hint, draw: impl FnOnce() -> Drawn) -> Drawn {
        if hint.text.is_empty() {
            return draw();
        }
        match &hint.href {
            Some(href) => self.write(format_args!("<a href=\"{}\">", Escaped(href))),
            None => self.write(format_args!("<g>")),
        }
        self.write(format_args!("<title>{}</title>", Escaped(&hint.text)));
        draw()?;
        self.write(format_args!("</{}>", if hint.href.is_some() { "a" } else { "g" }));
        Ok(())
    }

    pub(crate) fn write(&self, markup: fmt::Arguments<'_>) {
        self.0.borrow_mut().write_fmt(markup);
    }

    /// A list of points cannot hold percentages, so it gets a picture of its own, which stretches.
    fn stretched(&self, element: fmt::Arguments<'_>, color: BackendColor) -> Written {
        if color.alpha > 0.0 {
            self.write(format_args!("<svg viewBox=\"{GUTTER} 0 {WIDTH} {HEIGHT}\" preserveAspectRatio=\"none\">"));
            self.shape(element, color)?;
            self.write(format_args!("</svg>"));
        }
        Ok(())
    }

    fn shape(&self, element: fmt::Arguments<'_>, color: BackendColor) -> Written {
        let ink = Ink::of(color).class();
        match color.alpha {
            0.0 => {}
            1.0 => self.write(format_args!("<{element} class=\"{ink}\"/>")),
            alpha => self.write(format_args!("<{element} class=\"{ink}\" opacity=\"{alpha}\"/>")),
        }
        Ok(())
    }
}

/// An ink travels through plotters as the red channel of a colour.
impl Ink {
    pub(super) fn color(self) -> RGBColor {
        RGBColor(self as u8, 0, 0)
    }

    fn of(color: BackendColor) -> Self {
        Self::ALL.get(usize::from(color.rgb.0)).copied().unwrap_or(Self::Text)
    }
}

/// Text that is centred on its height and held at its start, middle or end.
pub(super) fn lettering(anchor: HPos) -> TextStyle<'static> {
    ("sans-serif", 14).into_font().color(&Ink::Text.color()).pos(Pos::new(anchor, VPos::Center))
}

fn across(x: i32) -> String {
    if x < GUTTER { (x - GUTTER).to_string() } else { Percent(f64::from(x - GUTTER) / f64::from(WIDTH)).to_string() }
}

fn points(path: impl IntoIterator<Item = BackendCoord>) -> String {
    path.into_iter().map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
}

impl DrawingBackend for &Canvas {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        ((GUTTER + WIDTH + 1) as u32, HEIGHT)
    }

    fn ensure_prepared(&mut self) -> Written {
        Ok(())
    }

    fn present(&mut self) -> Written {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, color: BackendColor) -> Written {
        self.draw_rect((x, y), (x + 1, y + 1), &color, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Written {
        let (x1, y1, x2, y2) = (across(from.0), from.1, across(to.0), to.1);
        self.shape(format_args!("line x1=\"{x1}\" y1=\"{y1}\" x2=\"{x2}\" y2=\"{y2}\""), style.color())
    }

    fn draw_rect<S: BackendStyle>(&mut self, (x, y): BackendCoord, end: BackendCoord, style: &S, _: bool) -> Written {
        let (x, width, height) = (across(x), across(GUTTER + (end.0 - x).max(1)), (end.1 - y).max(1));
        self.shape(format_args!("rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\""), style.color())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Written {
        let (points, width) = (points(path), style.stroke_width());
        self.stretched(format_args!("polyline points=\"{points}\" stroke-width=\"{width}\""), style.color())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Written {
        self.stretched(format_args!("polygon points=\"{}\"", points(path)), style.color())
    }

    fn draw_circle<S: BackendStyle>(&mut self, (x, y): BackendCoord, radius: u32, style: &S, _: bool) -> Written {
        self.shape(format_args!("circle cx=\"{}\" cy=\"{y}\" r=\"{radius}\"", across(x)), style.color())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, (x, y): BackendCoord) -> Written {
        if text.is_empty() {
            return Ok(());
        }
        let anchor = match style.anchor().h_pos {
            HPos::Left => "",
            HPos::Center => " text-anchor=\"middle\"",
            HPos::Right => " text-anchor=\"end\"",
        };
        let baseline = y + match style.anchor().v_pos {
            VPos::Top => 11,
            VPos::Center => 4,
            VPos::Bottom => -2,
        };
        self.write(format_args!("<text x=\"{}\" y=\"{baseline}\"{anchor}>{}</text>", across(x), Escaped(text)));
        Ok(())
    }
}
