//! Recognizes MAQAO's folders by the files in them, and knows where each generation of MAQAO puts what.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::read::maqao::html;
use crate::read::start::Start;
use crate::support::files;

/// Where ONE View copies the program, and the libraries that it was asked to analyse.
const BINARY_FOLDERS: [&str; 2] = ["binaries", "libs"];

#[derive(Debug, Clone, Default)]
pub(crate) struct Layout {
    /// The experiment directory.
    pub root: Option<PathBuf>,
    /// The HTML folder.
    pub pages: Option<PathBuf>,
}

impl Layout {
    /// The reports that `folder` itself is: one for each HTML folder of an experiment directory.
    pub(crate) fn detect(folder: &Path) -> Vec<Self> {
        if holds_pages(folder) {
            return vec![Self { root: None, pages: Some(folder.to_owned()) }];
        }
        let bare = Self { root: Some(folder.to_owned()), pages: None };
        let has_profile = bare.run_numbers().into_iter().any(|run| bare.profile(run).is_some());
        // Users have folders named RESULTS too.
        if !has_profile && !["shared", "static_data", "OTTER"].iter().any(|name| files::is_folder(&folder.join(name))) {
            return Vec::new();
        }
        let pages = list(&folder.join("RESULTS")).into_values().filter(|path| holds_pages(path));
        let found: Vec<Self> = pages.map(|pages| Self { pages: Some(pages), ..bare.clone() }).collect();
        if found.is_empty() && has_profile { vec![bare] } else { found }
    }

    /// For a `folder` that is no report: whether ONE View began an experiment there, and wrote no table of a whole run.
    pub(crate) fn is_unfinished(folder: &Path) -> bool {
        let has = |path: &str| files::exists(&folder.join(path));
        (has("shared/lprof_npsu_run_0") || has("tools/lprof_npsu_run_0") || has("shared/lprof"))
            && !has("shared/run_0/expert_loops.csv")
            && list(&folder.join("RESULTS")).is_empty()
    }

    pub(crate) fn page(&self, name: &str) -> Option<PathBuf> {
        existing(self.pages.as_ref()?.join(name))
    }

    pub(crate) fn file(&self, path: &str) -> Option<PathBuf> {
        existing(self.root.as_ref()?.join(path))
    }

    /// The files of a folder that all runs share, such as `cqa`, by name.
    pub(crate) fn static_files(&self, folder: &str) -> BTreeMap<String, PathBuf> {
        let found = ["static_data/", "", "shared/"].iter().find_map(|parent| self.file(&format!("{parent}{folder}")));
        found.map(|folder| list(&folder)).unwrap_or_default()
    }

    /// The files of the program and its libraries, by module.
    pub(crate) fn binaries(&self) -> BTreeMap<String, PathBuf> {
        BINARY_FOLDERS.iter().filter_map(|name| self.file(name)).flat_map(|folder| list(&folder)).collect()
    }

    pub(crate) fn is_binary(file: &Path) -> bool {
        file.parent().is_some_and(|parent| BINARY_FOLDERS.iter().any(|name| parent.ends_with(name)))
    }

    /// The profiler's files for one run.
    pub(crate) fn profile(&self, run: usize) -> Option<Profile> {
        let numbered = format!("shared/lprof_npsu_run_{run}");
        let places = [
            (numbered.as_str(), "lprof_functions.csv", "lprof_loops.csv"),
            ("shared/lprof", "lprof_functions.csv", "lprof_loops.csv"),
            ("shared", "lprof_fct_npsu.csv", "lprof_npsu.csv"),
        ];
        places[..if run == 0 { places.len() } else { 1 }].iter().find_map(|(folder, functions, loops)| {
            let folder = self.file(folder)?;
            let tables: Vec<PathBuf> =
                [functions, loops].iter().filter_map(|name| existing(folder.join(name))).collect();
            (!tables.is_empty()).then_some(Profile { folder, tables })
        })
    }

    /// The numbers of the runs that have a folder, in order.
    pub(crate) fn run_numbers(&self) -> Vec<usize> {
        let names = self.file("shared").map(|shared| list(&shared)).unwrap_or_default().into_keys();
        let number = |name: String| name.trim_start_matches("lprof_npsu_").strip_prefix("run_")?.parse().ok();
        let mut numbers: Vec<usize> = names.filter_map(number).chain([0]).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }
}

pub(crate) struct Profile {
    pub folder: PathBuf,
    /// Of functions, then of loops.
    pub tables: Vec<PathBuf>,
}

fn holds_pages(folder: &Path) -> bool {
    let has = |name: &str| files::exists(&folder.join(name));
    let is_maqaos = |name: &str| Start::of(&folder.join(name)).is_ok_and(|start| html::is_page(&start.text));
    let has_table = has("loops_index.html") || has("fcts_and_loops.html");
    // Doxygen writes `index.html` and `functions.html` too.
    (has_table && (has("index.html") || has("loops") || has("application.html")))
        || (has("index.html") && has("functions.html") && (is_maqaos("index.html") || is_maqaos("functions.html")))
}

fn existing(path: PathBuf) -> Option<PathBuf> {
    files::exists(&path).then_some(path)
}

/// A folder's entries by name; none if it cannot be read.
pub(crate) fn list(folder: &Path) -> BTreeMap<String, PathBuf> {
    let paths = files::list(folder).into_iter().flatten();
    paths.map(|path| (files::name(path.file_name().unwrap_or_default()).into_owned(), path)).collect()
}
