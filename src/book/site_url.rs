//! Where a site is published: a whole address, or a path from its server's root.

use serde::{Deserialize, Deserializer, de};

/// Refuses what a browser would take as relative to each page.
pub(crate) fn checked(url: &str) -> Result<String, &'static str> {
    let has_root = ["https://", "http://", "/"].iter().any(|start| url.starts_with(start));
    if !has_root || url.contains(|c: char| c.is_control() || "?#<>\\".contains(c)) {
        return Err("expected the site's folder, as in https://example.org/solver/ or /solver/");
    }
    Ok(url.to_owned())
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    checked(&String::deserialize(deserializer)?).map(Some).map_err(de::Error::custom)
}

/// What goes before a page's address in a link that works at any depth of the site.
pub(crate) fn root(url: Option<&str>) -> String {
    format!("{}/", url.unwrap_or_default().trim_end_matches('/'))
}

/// A link to a page from outside the site, which takes a whole address.
pub(crate) fn absolute(url: Option<&str>, page: &str) -> Option<String> {
    url?.contains("://").then(|| root(url) + page)
}
