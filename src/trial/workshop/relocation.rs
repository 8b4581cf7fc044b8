//! Rewrites the paths in commands, variables and files that would lead a build back to the user's folder.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use super::compilers::StandIns;

const LONGEST_PATH: usize = 1024;
const HOME_SPELLINGS: [&str; 5] = ["~", "$HOME", "${HOME}", "$(HOME)", "$ENV{HOME}"];

pub(super) struct Relocation {
    /// Each folder without symbolic links, and what takes its place.
    moves: Vec<(PathBuf, PathBuf)>,
    /// The same for the ways to write them.
    spellings: Vec<(Vec<u8>, PathBuf)>,
    stand_ins: StandIns,
    /// What each whole path that was met becomes.
    known: HashMap<PathBuf, Option<PathBuf>>,
}

impl Relocation {
    pub(super) fn new(moves: Vec<(PathBuf, PathBuf)>, home: Option<&Path>, stand_ins: StandIns) -> Self {
        let mut spellings = Vec::new();
        let home = home.and_then(|home| home.canonicalize().ok());
        for (from, to) in &moves {
            let below_home = home.iter().filter_map(|home| from.strip_prefix(home).ok());
            let from_home = below_home.flat_map(|below| HOME_SPELLINGS.map(|home| Path::new(home).join(below)));
            for path in from_home.filter(|path| path.iter().count() > 1).chain([from.clone()]) {
                let words: Vec<&[u8]> = path.as_os_str().as_bytes().split(|&byte| byte == b' ').collect();
                // As a shell, Make and Ninja write a space.
                spellings.extend([&b" "[..], b"\\ ", b"$ "].map(|space| (words.join(space), to.clone())));
            }
        }
        spellings.dedup();
        Self { moves, spellings, stand_ins, known: HashMap::new() }
    }

    pub(super) fn of_text(&mut self, text: &OsStr) -> OsString {
        OsString::from_vec(self.of_bytes(text.as_bytes()).into_owned())
    }

    pub(super) fn of_bytes<'a>(&mut self, text: &'a [u8]) -> Cow<'a, [u8]> {
        let (mut moved, mut done) = (Vec::new(), 0);
        for (start, byte) in text.iter().enumerate() {
            if matches!(byte, b'/' | b'~' | b'$')
                && start >= done
                && may_precede_a_path(&text[..start])
                && let Some((length, new)) = self.of_start(&text[start..])
            {
                moved.extend([&text[done..start], new.as_os_str().as_bytes()].concat());
                done = start + length;
            }
        }
        if done == 0 { text.into() } else { [&moved, &text[done..]].concat().into() }
    }

    /// How many bytes at the start of `text` name a folder that has moved, or a compiler, and what replaces them.
    fn of_start(&mut self, text: &[u8]) -> Option<(usize, PathBuf)> {
        let fits = |spelling: &[u8]| text.strip_prefix(spelling).is_some_and(|rest| !starts_with_a_name(rest));
        if let Some((spelling, to)) = self.spellings.iter().find(|(spelling, _)| fits(spelling)) {
            return Some((spelling.len(), to.clone()));
        }
        if !text.strip_prefix(b"/").is_some_and(starts_with_a_name) {
            return None;
        }
        // Any part of the path may be a symbolic link into the folder.
        let length = text.iter().take(LONGEST_PATH).take_while(|&&byte| byte == b'/' || is_in_a_name(byte)).count();
        for end in (2..=length).filter(|&end| end == length || text[end] == b'/') {
            let path = Path::new(OsStr::from_bytes(&text[..end]));
            if !self.known.contains_key(path) {
                let new = self.of_path(&path.canonicalize().ok()?).or_else(|| self.stand_ins.for_path(path));
                self.known.insert(path.to_owned(), new);
            }
            if let Some(new) = &self.known[path] {
                return Some((end, new.clone()));
            }
        }
        None
    }

    /// Where a path without symbolic links has moved to.
    pub(super) fn of_path(&self, real: &Path) -> Option<PathBuf> {
        self.moves.iter().find_map(|(from, to)| Some(to.iter().chain(real.strip_prefix(from).ok()?).collect()))
    }
}

pub(super) fn is_in_a_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-' | b'+' | 0x80..)
}

fn starts_with_a_name(text: &[u8]) -> bool {
    text.first().copied().is_some_and(is_in_a_name)
}

/// False in the middle of a path, as after `src` or `$(TOP)`, but true after an option such as `-I`.
fn may_precede_a_path(before: &[u8]) -> bool {
    let is_open = |text: &[u8]| text.last().is_none_or(|&last| !is_in_a_name(last) && !b"/)}]*~%@".contains(&last));
    let letters = before.iter().rev().take(12).take_while(|byte| byte.is_ascii_alphabetic()).count();
    let option = before[..before.len() - letters].strip_suffix(b"-");
    is_open(before) || option.or(before.strip_suffix(b"@")).is_some_and(is_open) || before.ends_with(b"file://")
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn every_way_to_name_the_folder_leads_to_the_copy_and_no_other_path_does() {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap();
        fs::create_dir_all(home.join("my app/src")).unwrap();
        std::os::unix::fs::symlink(home.join("my app/src"), home.join("alias")).unwrap();
        let stand_ins = StandIns::new(home.join("scripts")).unwrap();
        let moves = vec![(home.join("my app"), "/copy".into()), ("/src".into(), "/other".into())];
        let mut relocation = Relocation::new(moves, Some(&home), stand_ins);
        let mut moved = |text: &str| relocation.of_text(text.replace('H', home.to_str().unwrap()).as_ref());
        for (text, expected) in [
            ("cd 'H/my app' && cc -IH/my\\ app/src", "cd '/copy' && cc -I/copy/src"),
            ("OUT=${OUT:-~/my app/out}", "OUT=${OUT:-/copy/out}"),
            ("-Wl,-rpath,H/alias:H/alias/new/a.o", "-Wl,-rpath,/copy/src:/copy/src/new/a.o"),
            ("\t@/src/tool >/src", "\t@/other/tool >/other"),
            ("a/src $(TOP)/src ../src /src2 @top@/src x-y/src", "a/src $(TOP)/src ../src /src2 @top@/src x-y/src"),
        ] {
            assert_eq!(moved(text), expected);
        }
    }
}
