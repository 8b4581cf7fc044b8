//! Finds paths in text and cuts them down to what says nothing of where they lay.

use super::homes::Home;
use super::syntax::{SEPARATORS, components, is_absolute};

/// Which paths are cut down, and how far.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cut {
    /// Every path, to its last name.
    All,
    /// In source code, where `a /b/c` divides: the paths through an account's folder, to their last name.
    InCode,
    /// The paths through an account's folder, to `~` and what lies below it.
    Homes,
}

/// Whether a path, even a relative one, leads through an account's folder.
pub(crate) fn has_home(path: &str) -> bool {
    path.contains(SEPARATORS) && Home::of(path).length > 0
}

/// The users and groups whose folders the paths in `text` lead through.
pub(crate) fn users(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut rest = if text.contains(SEPARATORS) { text } else { "" };
    while !rest.is_empty() {
        let (path, _, after) = split_word(&rest[flag_length(rest)..]);
        if path.contains(SEPARATORS) {
            let folders = components(path).into_iter();
            let Home { names: range, .. } = Home::of(path);
            for folder in folders.take(range.end).skip(range.start) {
                // `ada@lab.example` goes by `ada` too.
                names.extend([folder.trim_start_matches('~')].into_iter().chain(folder.split('@').next()));
            }
        }
        rest = after;
    }
    names
}

/// The last `count` components of an absolute path that lie below the account's folder. Other text stays as it is.
pub(crate) fn tail(path: &str, count: usize) -> String {
    if !is_absolute(path) && !has_home(path) {
        return path.to_owned();
    }
    let parts = components(path);
    parts[Home::of(path).length.max(parts.len().saturating_sub(count))..].join("/")
}

fn ends_path(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '"' | '\'' | '`' | ',' | ';' | ':' | '=' | '(' | ')' | '[' | ']' | '{' | '}' | '<' | '>' | '|')
}

/// What may be a path at the start of `text`, the mark that ends it, and the rest.
fn split_word(text: &str) -> (&str, &str, &str) {
    let end_from = |start: usize| text[start..].find(ends_path).map_or(text.len(), |end| start + end);
    let has_drive = matches!(text.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..]);
    let mut end = end_from(if has_drive { 2 } else { 0 });
    // Windows names a home folder `Ada Lovelace`.
    if text[..end].rsplit(SEPARATORS).nth(1) == Some("Users") && text[end..].starts_with(' ') {
        let surname = &text[end + 1..end_from(end + 1)];
        if surname.starts_with(char::is_uppercase) {
            end += 1 + surname.len();
        }
    }
    let (word, after) = text.split_at(end);
    let (mark, rest) = after.split_at(after.chars().next().map_or(0, char::len_utf8));
    (word, mark, rest)
}

/// Makes the paths below `root` relative to it and cuts others down; `None` if there is no path.
pub(crate) fn shorten_all(text: &str, root: &str, cut: Cut) -> Option<String> {
    if !text.contains(SEPARATORS) {
        return None;
    }
    let (mut short, mut rest) = (String::new(), text);
    while !rest.is_empty() {
        let (flag, path) = rest.split_at(flag_length(rest));
        short.push_str(flag);
        // The root may hold spaces, so it is matched before the path's end is looked for.
        let below =
            path.strip_prefix(root).filter(|below| !root.is_empty() && below.starts_with(|c| c == '/' || ends_path(c)));
        let (word, mark, after) = split_word(below.map_or(path, |below| below.trim_start_matches('/')));
        if below.is_some() && word.is_empty() {
            short.push('.');
        } else if is_private(word, short.ends_with(['"', '\'']), cut) {
            // Any folder above the root may be a user's, whatever the site's layout.
            let is_above_root = components(root).starts_with(&components(word));
            let name = tail(word, if cut == Cut::Homes { usize::MAX } else { usize::from(!is_above_root) });
            short.extend([if cut == Cut::Homes { "~" } else { "…" }, if name.is_empty() { "" } else { "/" }, &name]);
        } else {
            short.push_str(word);
        }
        short.push_str(mark);
        rest = after;
    }
    Some(short)
}

fn is_private(word: &str, is_quoted: bool, cut: Cut) -> bool {
    if !word.contains(SEPARATORS) {
        return false;
    }
    let (home, depth) = (Home::of(word), components(word).len());
    match cut {
        Cut::All => home.length > 0 || (is_absolute(word) && !word.starts_with("//") && depth > 1),
        // Fortran's `common /scratch/a` is no path.
        Cut::InCode => home.length > 0 && (is_quoted || depth > 2 || home.is_certain),
        Cut::Homes => home.length > 0,
    }
}

/// The length of `-I`, `-isystem` or `@` where a path follows at once.
fn flag_length(text: &str) -> usize {
    let Some(name) = text.strip_prefix(['-', '@', '+']) else { return 0 };
    let after = name.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    match after.as_bytes() {
        [b'/' | b'~', ..] => text.len() - after.len(),
        [b':', b'/' | b'\\', ..] if after.len() < name.len() => text.len() - after.len() - 1,
        _ => 0,
    }
}
