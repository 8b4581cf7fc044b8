//! A plotters backend that writes classes in place of colours, and lets marks be links.
//!
//! The stock SVG backend fixes sizes and colours, which suits neither a phone nor a dark theme.

use std::cell::RefCell;
use std::convert::Infallible;
use std::fmt::{self, Write};

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters_backend::{BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingErrorKind};
use tera::Value;

use super::{Chart, Hint, Ink};
use crate::text::escape_html;

pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<Infallible>>;
type Written = Result<(), DrawingErrorKind<Infallible>>;

pub(super) struct Canvas {
    size: (u32, u32),
    svg: RefCell<String>,
}

impl Canvas {
    pub(crate) fn paint(
        size: (u32, u32),
        description: &str,
        draw: impl FnOnce(&Canvas, DrawingArea<&Canvas, Shift>) -> Drawn,
    ) -> Option<Chart> {
        let canvas = Self { size, svg: RefCell::new(String::with_capacity(1024)) };
        canvas.write(format_args!("<svg viewBox=\"0 0 {} {}\" role=\"group\" aria-label=\"", size.0, size.1));
        canvas.escape(description, "\">");
        draw(&canvas, (&canvas).into_drawing_area()).ok()?;
        Some(Chart { svg: Value::safe_string(&(canvas.svg.into_inner() + "</svg>")), legend: Vec::new() })
    }

    /// Groups what `draw` draws under one tooltip and link.
    pub(crate) fn mark(&self, hint: &Hint, draw: impl FnOnce() -> Drawn) -> Drawn {
        if hint.text.is_empty() {
            return draw();
        }
        match &hint.href {
            Some(href) => {
                self.write(format_args!("<a href=\""));
                self.escape(href, "\"><title>");
            }
            None => self.write(format_args!("<g><title>")),
        }
        self.escape(&hint.text, "</title>");
        draw()?;
        self.write(format_args!("</{}>", if hint.href.is_some() { "a" } else { "g" }));
        Ok(())
    }

    fn write(&self, markup: fmt::Arguments<'_>) {
        self.svg.borrow_mut().write_fmt(markup).expect("a string takes any text");
    }

    fn escape(&self, text: &str, then: &str) {
        let mut svg = self.svg.borrow_mut();
        escape_html(&mut svg, text);
        svg.push_str(then);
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

fn points(path: impl IntoIterator<Item = BackendCoord>) -> String {
    path.into_iter().map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
}

impl DrawingBackend for &Canvas {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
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
        self.draw_path([from, to], style)
    }

    fn draw_rect<S: BackendStyle>(&mut self, (x, y): BackendCoord, end: BackendCoord, style: &S, _: bool) -> Written {
        let (width, height) = ((end.0 - x).max(1), (end.1 - y).max(1));
        self.shape(format_args!("rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\""), style.color())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Written {
        let (points, width) = (points(path), style.stroke_width());
        self.shape(format_args!("polyline points=\"{points}\" stroke-width=\"{width}\""), style.color())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Written {
        self.shape(format_args!("polygon points=\"{}\"", points(path)), style.color())
    }

    fn draw_circle<S: BackendStyle>(&mut self, (x, y): BackendCoord, radius: u32, style: &S, _: bool) -> Written {
        self.shape(format_args!("circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\""), style.color())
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
        self.write(format_args!("<text x=\"{x}\" y=\"{baseline}\"{anchor}>"));
        self.escape(text, "</text>");
        Ok(())
    }
}
