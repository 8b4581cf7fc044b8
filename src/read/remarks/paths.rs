//! Spells a compiler's paths alike, and takes folders out of its messages.

const SEPARATORS: [char; 2] = ['/', '\\'];

pub(crate) fn base_name(path: &str) -> &str {
    path.rsplit(SEPARATORS).next().unwrap_or(path)
}

/// With `/` between its parts, and without a root, a drive, `.` or `..`.
pub(crate) fn normalize(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(SEPARATORS) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            // A drive, or what a build tool wrote before the path.
            _ if parts.is_empty() && part.ends_with([':', ' ', '>', '.']) => {}
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Cuts each path that starts at a root, a drive or a parent folder down to its base name.
pub(crate) fn without_folders(mut message: &str) -> String {
    let mut kept = String::with_capacity(message.len());
    while let Some(at) = message.find(SEPARATORS) {
        let (before, rest) = message.split_at(at);
        kept.push_str(before);
        let ends_operand = kept.ends_with(|c: char| c.is_alphanumeric() || "_)]".contains(c));
        if ends_operand || rest[1..].starts_with([' ', '[', '=']) {
            kept.push_str(&rest[..1]);
            message = &rest[1..];
            continue;
        }
        // Folders may have spaces in them, so a path ends only at a line number, a quote or a bracket.
        let is_end = |&(at, c): &(usize, char)| match c {
            ':' | '(' => rest[at + 1..].starts_with(|c: char| c.is_ascii_digit()),
            _ => "\"]\n".contains(c),
        };
        let path = &rest[..rest.char_indices().find(is_end).map_or(rest.len(), |(at, _)| at)];
        let root = if kept.ends_with(':') {
            kept.trim_end_matches(':').trim_end_matches(char::is_alphabetic)
        } else {
            kept.trim_end_matches(['.', '~'])
        };
        kept.truncate(root.len());
        kept.push_str(base_name(path));
        message = &rest[path.len()..];
    }
    kept + message
}
