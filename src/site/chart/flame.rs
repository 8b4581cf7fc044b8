//! A flame graph that hangs from its top, as nested lists. `assets/flame.js` makes it zoom.

use super::markup::{Escaped, Markup, Percent};
use super::{Chart, Hint, Ink};

#[derive(Debug)]
pub(crate) struct Flame {
    /// What the chart shows, for readers who cannot see it.
    pub description: String,
    pub root: FlameFrame,
    /// The address of the script, from the page that shows the chart.
    pub script: String,
}

#[derive(Debug)]
pub(crate) struct FlameFrame {
    /// Stands before the label where there is room: the file of a loop's line.
    pub prefix: String,
    pub label: String,
    /// Above 0, and with all that lies below it.
    pub size: f64,
    pub ink: Ink,
    pub hint: Hint,
    pub below: Vec<FlameFrame>,
}

impl Flame {
    pub(crate) fn draw(self) -> Chart {
        let mut html = Markup::group("flame", &self.description);
        list(&mut html, std::slice::from_ref(&self.root), self.root.size);
        html.end(&format!("</div><script src=\"{}\" defer></script>", Escaped(&self.script)))
    }
}

fn list(html: &mut Markup, frames: &[FlameFrame], whole: f64) {
    write!(html, "<ul>");
    for FlameFrame { prefix, label, size, ink, hint, below } in frames {
        write!(html, "<li style=\"--part:{}\">", Percent(size / whole));
        html.mark(hint, format_args!(" class=\"{}\"", ink.class()), |html| {
            if !prefix.is_empty() {
                write!(html, "<i>{}</i>", Escaped(prefix));
            }
            write!(html, "<span>{}</span>", Escaped(label));
        });
        if !below.is_empty() {
            list(html, below, *size);
        }
    }
    write!(html, "</ul>");
}
