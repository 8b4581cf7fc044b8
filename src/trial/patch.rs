//! Changed files: from a user's patch or from edits, and back to a patch against the user's own text.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use diffy::DiffOptions;
use diffy::patch_set::{FileOperation, FilePatch, ParseOptions, PatchSet};

use crate::support::error::{Error, InFile, Result};
use crate::support::files;

/// The new text of each changed file, by its path from the user's folder; `None` for one that is removed.
pub(super) type FileTexts = BTreeMap<PathBuf, Option<Vec<u8>>>;

/// The user's files as they were.
pub(super) trait Originals {
    fn original(&mut self, path: &Path) -> Option<Vec<u8>>;

    /// The path from the folder, without symbolic links, of a file that may be new; `None` if it lies outside.
    fn own_path(&self, name: &Path) -> Option<PathBuf>;

    fn current(&mut self, texts: &FileTexts, path: &Path) -> Option<Vec<u8>> {
        texts.get(path).cloned().unwrap_or_else(|| self.original(path))
    }
}

#[derive(Debug, Clone)]
pub(crate) struct UserPatch {
    pub(super) name: String,
    /// Its lines end in LF.
    pub(super) text: Vec<u8>,
}

impl UserPatch {
    pub(crate) fn read(file: &Path) -> Result<Self> {
        let name = files::name(file.file_name().unwrap_or_default()).into_owned();
        Self::new(name, &files::read_bytes(file)?).in_file(file)
    }

    fn new(name: String, bytes: &[u8]) -> Result<Self> {
        // Without a mark, its bytes are those of the source, in whatever encoding.
        let has_mark = encoding_rs::Encoding::for_bom(bytes).is_some();
        let text = if has_mark { without_cr(files::decode(bytes).as_bytes()) } else { without_cr(bytes) };
        let patch = Self { name, text };
        let help = "make it with `git diff` or `diff -u`";
        match patch.files() {
            Ok(files) if !files.is_empty() => {}
            Ok(_) => return Err(Error::new("this is no unified diff").help(help)),
            Err(cause) => return Err(Error::new(format!("this is no whole unified diff: {cause}")).help(help)),
        }
        Ok(patch)
    }

    fn files(&self) -> Result<Vec<FilePatch<'_, [u8]>>, String> {
        PatchSet::parse_bytes(&self.text, ParseOptions::unidiff()).map(|it| it.map_err(|it| it.to_string())).collect()
    }

    /// Whether it adds or removes a line that speaks of threads.
    pub(super) fn is_threaded(&self) -> bool {
        let text = String::from_utf8_lossy(&self.text).to_lowercase();
        let mut changed = text.lines().filter(|line| line.starts_with(['+', '-']));
        changed.any(|line| [" omp ", "$omp", "omp_", "thread", "rayon", "par_iter"].iter().any(|it| line.contains(it)))
    }

    /// The error is a sentence.
    pub(super) fn apply(&self, texts: &mut FileTexts, originals: &mut impl Originals) -> Result<(), String> {
        for file in self.files()? {
            let (names, is_new) = match file.operation() {
                FileOperation::Create(name) => (vec![name], true),
                FileOperation::Delete(name) => (vec![name], false),
                FileOperation::Modify { original, modified } => (vec![original, modified], false),
                FileOperation::Rename { .. } | FileOperation::Copy { .. } => return Err("It renames a file.".into()),
            };
            let names: Vec<&Path> = names.iter().map(|name| Path::new(OsStr::from_bytes(name))).collect();
            let paths: Vec<_> =
                names.iter().flat_map(|name| readings(name)).filter_map(|it| originals.own_path(it)).collect();
            let found = paths
                .into_iter()
                .map(|path| (originals.current(texts, &path), path))
                .find(|it| it.0.is_none() == is_new);
            let Some((before, path)) = found else {
                let fault = if is_new { "cannot be made in this folder" } else { "is not in this folder" };
                return Err(format!("{} {fault}.", names[0].display()));
            };
            let (before, hunks) = (before.unwrap_or_default(), file.patch().as_text().ok_or("It is a binary patch.")?);
            let after = diffy::apply_bytes(&without_cr(&before), hunks)
                .map_err(|error| format!("{} does not have the lines that it changes: {error}.", path.display()))?;
            texts.insert(path, (!file.operation().is_delete()).then(|| with_line_ends_of(&before, &after)));
        }
        Ok(())
    }
}

/// A name in a patch may have the `a/` of Git in front, or any other folder.
fn readings(name: &Path) -> Vec<&Path> {
    let below =
        name.iter().next().and_then(|first| name.strip_prefix(first).ok()).filter(|it| it.file_name().is_some());
    let is_of_git = name.starts_with("a") || name.starts_with("b");
    let readings = if is_of_git { [below, Some(name)] } else { [Some(name), below.filter(|_| name.is_relative())] };
    readings.into_iter().flatten().collect()
}

fn without_cr(text: &[u8]) -> Vec<u8> {
    let is_cr = |at: usize| text[at..].starts_with(b"\r\n");
    (0..text.len()).filter(|&at| !is_cr(at)).map(|at| text[at]).collect()
}

fn with_line_ends_of(model: &[u8], text: &[u8]) -> Vec<u8> {
    let has_cr = model.split(|&byte| byte == b'\n').next().is_some_and(|line| line.ends_with(b"\r"));
    if has_cr { text.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]) } else { text.into() }
}

/// A source as text. One that is not UTF-8 gets a character for each byte, so that [`reworded`] loses none.
pub(super) fn source_text(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(|&byte| char::from(byte)).collect(), str::to_owned)
}

/// Changes a source as text, in its own encoding.
pub(super) fn reworded(bytes: &[u8], change: impl FnOnce(&str) -> Option<String>) -> Option<Vec<u8>> {
    let text = change(&source_text(bytes))?;
    if str::from_utf8(bytes).is_ok() { Some(text.into()) } else { text.chars().map(|c| c.try_into().ok()).collect() }
}

/// One diff for `patch -p1`; `None` if nothing differs. The error is a sentence.
pub(super) fn unified(texts: &FileTexts, originals: &mut impl Originals) -> Result<Option<String>, String> {
    let mut patch = String::new();
    for (path, after) in texts {
        let before = originals.original(path);
        if before == *after {
            continue;
        }
        let name = |side, text: &Option<Vec<u8>>| match (text, path.to_string_lossy()) {
            (None, _) => "/dev/null".into(),
            // Only a tab tells `patch` where such a name ends.
            (_, name) if name.contains(' ') => format!("{side}/{name}\t"),
            (_, name) => format!("{side}/{name}"),
        };
        patch += &format!("--- {}\n+++ {}\n", name("a", &before), name("b", after));
        let [before, after] = [&before, after].map(|text| text.as_deref().unwrap_or_default());
        let is_utf8 = [before, after].iter().all(|text| str::from_utf8(text).is_ok());
        let [before, after] = [before, after].map(source_text);
        // A patch is stored as UTF-8, so its context ends before a line in another encoding.
        let with_context = |lines| {
            let diff = DiffOptions::new().set_context_len(lines).create_patch(&before, &after).to_string();
            diff.splitn(3, '\n').nth(2).filter(|hunks| is_utf8 || hunks.is_ascii()).map(str::to_owned)
        };
        let hunks = (0..=3).rev().find_map(with_context);
        patch += &hunks.ok_or_else(|| format!("It changes a line of {} that is not UTF-8.", path.display()))?;
    }
    Ok(Some(patch).filter(|patch| !patch.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Originals for BTreeMap<&str, &[u8]> {
        fn original(&mut self, path: &Path) -> Option<Vec<u8>> {
            self.get(path.to_str()?).map(|text| text.to_vec())
        }

        fn own_path(&self, name: &Path) -> Option<PathBuf> {
            (name.is_relative() && !name.starts_with("..")).then(|| name.to_owned())
        }
    }

    /// The patch that comes back when `patch` is applied to a file with this text.
    fn round_trip(text: &[u8], patch: &[u8]) -> Result<Option<String>, String> {
        let (mut originals, mut texts) = (BTreeMap::from([("src/a.c", text)]), FileTexts::new());
        UserPatch::new("own".into(), patch).unwrap().apply(&mut texts, &mut originals)?;
        unified(&texts, &mut originals)
    }

    const PATCH: &str = "--- a/src/a.c\n+++ b/src/a.c\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n";

    #[test]
    fn a_patch_applies_however_it_was_made_and_saved() {
        let of_git = format!("Subject: two\n\ndiff --git a/src/a.c b/src/a.c\nindex 1..2 100644\n{PATCH}");
        let of_diff =
            PATCH.replace("a/src/a.c", "src/a.c.orig\t2027-01-04").replace("b/src/a.c", "src/a.c\t2027-01-04");
        let utf16: Vec<u8> = format!("\u{feff}{PATCH}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for patch in [of_git.into(), of_diff.into(), PATCH.replace('\n', "\r\n").into(), utf16] {
            assert_eq!(round_trip(b"one\ntwo\n", &patch).unwrap().unwrap(), PATCH);
        }
    }

    #[test]
    fn a_source_keeps_its_line_ends_and_its_encoding() {
        let patch = round_trip(b"one\r\ntwo\r\n", PATCH.as_bytes()).unwrap().unwrap();
        assert!(patch.ends_with("@@\n one\r\n-two\r\n+2\r\n"), "{patch}");
        let patch = round_trip(b"one\ntwo\nthree\ndur\xe9e\n", PATCH.as_bytes()).unwrap().unwrap();
        assert!(patch.ends_with("+2\n three\n"), "{patch}");
        assert_eq!(reworded(b"\xe9\x80 a", |text| Some(text.replace('a', "b"))).unwrap(), b"\xe9\x80 b");
    }

    #[test]
    fn files_may_come_and_go_but_only_inside_the_folder() {
        let new = |name: &str| format!("--- /dev/null\n+++ b/{name}\n@@ -0,0 +1 @@\n+new\n");
        let both = new("new.h") + "--- a/src/a.c\n+++ /dev/null\n@@ -1 +0,0 @@\n-one\n";
        assert_eq!(round_trip(b"one\n", both.as_bytes()).unwrap().unwrap(), both);
        let outside = new("x").replace("b/x", "/etc/x");
        assert_eq!(round_trip(b"", outside.as_bytes()).unwrap_err(), "/etc/x cannot be made in this folder.");
    }

    #[test]
    fn a_patch_for_other_text_does_not_apply_and_prose_is_no_patch() {
        assert!(round_trip(b"one\nthree\n", PATCH.as_bytes()).unwrap_err().starts_with("src/a.c does not have"));
        assert!(UserPatch::new("own".into(), b"Swap the loops.\n").unwrap_err().cause.contains("unified diff"));
    }
}
