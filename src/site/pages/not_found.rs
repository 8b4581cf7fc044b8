//! The page for an address that leads nowhere. Servers show it at any depth, so it carries its styles and
//! the choice of theme within it.

use serde::Serialize;
use tera::Value;

use crate::book::site_url;
use crate::site::{Heading, Site};
use crate::support::error::Result;

#[derive(Serialize)]
struct View {
    styles: Value,
    script: Value,
}

pub(in crate::site) fn write(site: &Site<'_>) -> Result<()> {
    let root = site_url::root(site.results.book.project.config.output.html.site_url.as_deref());
    // The backslash changes nothing in a stylesheet or a script's string, and keeps its text from ending the element.
    let inline = |text: String| Value::safe_string(&text.replace("</", "<\\/"));
    let view = View { styles: inline(site.theme.styles()), script: inline(site.theme.colour_switch()) };
    let heading = Heading { neighbours: Some([None, None]), ..Heading::new("Page not found") };
    site.frame_from(root, "")?.write("404.html", "404.html", heading, &view)
}
