//! Takes apart a path from Unix or from Windows.

pub(crate) const SEPARATORS: [char; 2] = ['/', '\\'];

pub(crate) fn is_absolute(path: &str) -> bool {
    match path.as_bytes() {
        [b'/' | b'\\', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..] => true,
        [b'~', b'/' | b'a'..=b'z', ..] => path.contains('/'),
        _ => false,
    }
}

/// The folders and the file of a path, with `.` and `..` resolved.
pub(crate) fn components(path: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for part in path.split(SEPARATORS).filter(|part| !matches!(*part, "" | ".")) {
        match part {
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts
}
