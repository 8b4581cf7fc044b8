//! The page of each thing, relative to the site's root.
//!
//! Addresses are short, lower-case ASCII, valid on every file system and the same from build to build. A loop's
//! address comes from its function and source line, so it survives the new ids of a new profile.

mod page_names;
mod presence;
mod report;
#[cfg(test)]
mod tests;

use xxhash_rust::xxh3::xxh3_64;

pub(crate) use self::page_names::lasting_names;
pub(crate) use self::report::Addresses;

pub(crate) const HOME: &str = "index.html";
pub(crate) const GLOSSARY: &str = "glossary.html";
pub(crate) const REVIEW: &str = "review.html";
pub(crate) const RULES: &str = "rules/index.html";
pub(crate) const KERNELS: &str = "kernels/index.html";

const LONGEST_SLUG: usize = 40;

/// Folders of the site itself, and names that Windows keeps for devices.
const RESERVED: [&str; 11] =
    ["assets", "chapters", "compare", "kernels", "rules", "series", "index", "con", "prn", "aux", "nul"];

pub(crate) fn rule(id: &str) -> String {
    format!("rules/{id}.html")
}

pub(crate) fn glossary_entry(id: &str) -> String {
    format!("{GLOSSARY}#{id}")
}

pub(crate) fn kernel(name: &str) -> String {
    format!("kernels/{}.html", segment(name))
}

pub(crate) fn comparison(name: &str) -> String {
    format!("compare/{}.html", segment(name))
}

pub fn series(name: &str) -> String {
    format!("series/{}.html", segment(name))
}

/// One part of a path: `name` itself if it is safe everywhere, or else its readable part with a hash of the whole.
pub(crate) fn segment(name: &str) -> String {
    let stem = name.split('.').next().unwrap_or(name);
    let is_device =
        stem.len() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) && stem.ends_with(char::is_numeric);
    let is_safe = name.len() <= LONGEST_SLUG
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'.' | b'-'))
        && name.starts_with(char::is_alphanumeric)
        && !name.ends_with('.')
        && !name.ends_with(".html")
        && !is_device
        && !RESERVED.contains(&stem);
    if is_safe { name.to_owned() } else { hashed(name, name) }
}

/// The letters and digits of `label`, then a hash of the full identity.
fn hashed(label: &str, identity: &str) -> String {
    let words = label.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug: String = words.flat_map(|word| word.chars().chain(['-'])).take(LONGEST_SLUG).collect();
    slug.make_ascii_lowercase();
    format!("{slug}{:08x}", xxh3_64(identity.as_bytes()) as u32)
}

/// One of several pages of a kind, counted from 0: `index.html`, `index-2.html`.
pub(crate) fn numbered(first: &str, index: usize) -> String {
    with_suffix(first, '-', index)
}

/// The continuation of a page that is too long, counted from 0: `index.html`, `index.2.html`.
pub(crate) fn continued(first: &str, index: usize) -> String {
    with_suffix(first, '.', index)
}

fn with_suffix(first: &str, separator: char, index: usize) -> String {
    match first.strip_suffix(".html") {
        Some(stem) if index > 0 => format!("{stem}{separator}{}.html", index + 1),
        _ => first.to_owned(),
    }
}

/// What turns an address into a link from the page at `from`: `../../`.
pub(crate) fn root_from(from: &str) -> String {
    "../".repeat(from.matches('/').count())
}
