//! Damages valid input at random: every parser must end, without a panic, in an error or a sound report.
//!
//! `LOOPBOOK_CASES` sets the number of inputs for each property, and `LOOPBOOK_SEED` their seed.

mod packed;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};
use walkdir::WalkDir;

use super::maqao::builder::Builder;
use super::maqao::html::details::Details;
use super::maqao::html::{Page, compared, overview, summary};
use super::maqao::{listing, lua};
use super::readers::reader_of;
use super::start::Start;
use super::{Options, find};
use crate::profile::{Report, Subject, metric};
use crate::support::files;

const TOKENS: [&str; 40] = [
    "\n",
    "\r",
    "\t",
    "|",
    ";",
    ",",
    "\"",
    "'",
    "\\",
    "0",
    "4294967296",
    "1e308",
    "1e-308",
    "-1",
    "nan",
    "inf",
    "NA",
    " - ",
    ":",
    "é",
    "►",
    "○",
    "+",
    "...",
    "[...]",
    "(%)",
    "operator|",
    "Loop 12",
    "/home/ada/",
    "C:\\",
    "-I",
    "{",
    "}",
    "[[",
    "<",
    "<tr>",
    "<td colspan=0>",
    "<td rowspan=9>",
    "</table>",
    "_1",
];

/// A kind of edit, two positions, and a token.
type Edit = (u8, Index, Index, &'static str);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec((0..12_u8, any::<Index>(), any::<Index>(), prop::sample::select(&TOKENS[..])), 1..5)
}

fn damage(original: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for &(kind, at, other, token) in edits {
        let (at, other) = (at.index(bytes.len() + 1), other.index(bytes.len() + 1));
        let end_of = |from: usize, marks: &[u8]| {
            (from..bytes.len()).find(|&at| marks.contains(&bytes[at])).unwrap_or(bytes.len())
        };
        let (range, inserted) = match kind {
            0 => (at..bytes.len(), Vec::new()),
            1 => (at..end_of(at, b"\n"), Vec::new()),
            2 => (at..bytes.len().min(at + 1), vec![other as u8]),
            3 => (at..at, bytes[other..end_of(other, b"\n")].to_vec()),
            // A whole line, copied to the end of another.
            4 | 5 => {
                let (line, target) = (end_of(other, b"\n"), end_of(at, b"\n"));
                (target..target, bytes[line..end_of(line + 1, b"\n")].to_vec())
            }
            6 | 7 => (at..at, token.into()),
            // A whole cell.
            _ => {
                let start = bytes.len().min(end_of(at, b"\t;|>") + 1);
                (start..end_of(start, b"\t;|<\n"), token.into())
            }
        };
        bytes.splice(range, inserted);
    }
    bytes
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/inputs")
}

fn files_below(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.is_file()).map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

fn for_damaged(files: &[(PathBuf, Vec<u8>)], test: impl Fn(&Path, &[u8], &[u8]) -> TestCaseResult) {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let (cases, rng_seed) = (setting("LOOPBOOK_CASES", 300), RngSeed::Fixed(setting("LOOPBOOK_SEED", 1).into()));
    let mut runner = TestRunner::new(Config { cases, rng_seed, failure_persistence: None, ..Config::default() });
    let outcome = runner.run(&(0..files.len(), edits()), |(file, edits)| {
        let (path, original) = &files[file];
        test(path, original, &damage(original, &edits))
    });
    if let Err(proptest::test_runner::TestError::Fail(reason, (file, edits))) = &outcome {
        let (path, original) = &files[*file];
        panic!("{reason}\n{}, damaged to:\n{}", path.display(), String::from_utf8_lossy(&damage(original, edits)));
    }
    outcome.unwrap();
}

fn check(report: &Report) -> TestCaseResult {
    prop_assert!(!report.runs.is_empty());
    prop_assert_eq!(report.loops.iter().map(|code| &code.key).collect::<HashSet<_>>().len(), report.loops.len());
    prop_assert_eq!(
        report.functions.iter().map(|code| &code.key).collect::<HashSet<_>>().len(),
        report.functions.len()
    );
    for id in report.loop_ids() {
        let ancestors = std::iter::successors(report[id].parent, |&outer| report[outer].parent);
        prop_assert!(ancestors.take(report.loops.len()).all(|outer| outer != id), "a loop lies inside itself");
    }
    let is_sound = |value: Option<f64>| value.is_none_or(|value| value.is_finite() && value >= 0.0);
    for run in &report.runs {
        prop_assert_eq!((run.functions.len(), run.loops.len()), (report.functions.len(), report.loops.len()));
        prop_assert!([run.wall_s, run.profiled_s, run.sampled_s].into_iter().all(is_sound));
        for subject in report.function_ids().map(Subject::from).chain(report.loop_ids().map(Subject::from)) {
            for metric in metric::all() {
                prop_assert!(is_sound((metric.read)(&report.row(run, subject))), "{}", metric.id);
            }
        }
    }
    Ok(())
}

#[test]
fn any_damaged_file_gives_an_error_or_a_sound_report() {
    let mut files = files_below(&fixtures());
    files.retain(|(_, bytes)| reader_of(&Start::new(bytes.clone())).is_some());
    let file = tempfile::NamedTempFile::new().unwrap();
    for_damaged(&files, |_, _, bytes| {
        fs::write(&file, bytes).unwrap();
        let drafts = reader_of(&Start::new(bytes.to_vec())).and_then(|reader| reader.read_file(file.path()).ok());
        drafts.into_iter().flatten().try_for_each(|draft| check(&draft.finish(Options::default())))
    });
}

#[test]
fn no_damaged_part_of_a_folder_panics() {
    let mut files = files_below(&fixtures());
    files.retain(|(path, _)| path.parent() != Some(&fixtures()));
    for_damaged(&files, |path, _, bytes| {
        let text = files::decode(bytes);
        if path.extension().is_none_or(|ending| ending != "html") {
            drop((lua::parse(&text), listing::source(&text), listing::assembly(&text)));
            return Ok(());
        }
        let details = Details::new(&text);
        drop((
            details.source(),
            details.assembly(&["a.c"]),
            details.remarks(),
            details.analysis(),
            details.call_chains(),
        ));
        let mut builder = Builder::default();
        if let Ok(page) = Page::parse(&text) {
            drop((overview::read_index(&page, &mut builder), compared::loops(&page), compared::functions(&page)));
            summary::read(&page, &mut builder);
            overview::read_categories(&page, &mut builder);
        }
        check(&builder.finish().finish(Options::default()))
    });
}

#[test]
fn a_folder_with_a_damaged_file_gives_an_error_that_names_a_file_or_a_sound_report() {
    let copy = tempfile::tempdir().unwrap();
    let mut files = files_below(&fixtures());
    files.retain(|(path, _)| path.parent() != Some(&fixtures()));
    for (path, bytes) in &mut files {
        *path = copy.path().join(path.strip_prefix(fixtures()).unwrap());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    for_damaged(&files, |path, original, bytes| {
        fs::write(path, bytes).unwrap();
        let found =
            find(path.ancestors().find(|folder| folder.parent() == Some(copy.path())).unwrap(), Options::default());
        fs::write(path, original).unwrap();
        match found {
            Ok(found) => found.reports.iter().try_for_each(check)?,
            Err(error) => prop_assert!(error.file.is_some(), "{error}"),
        }
        Ok(())
    });
}
