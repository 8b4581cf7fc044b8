//! The page of each thing, relative to the site's root.
//!
//! Addresses are short, lower-case ASCII, valid on every file system and the same from build to build. A loop's
//! address comes from its function and source line, so it survives the new ids of a new profile.

mod presence;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use self::presence::{Presence, Shown};
use crate::profile::matching::Tracks;
use crate::profile::{Report, Subject};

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

/// The page of a loop, a function or a file in a run other than its first: `relax-1a2b3c4d.run-16.html`.
fn of_later_run(first: &str, run: usize) -> String {
    format!("{}.run-{}.html", first.trim_end_matches(".html"), run + 1)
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

/// The pages of one report.
#[derive(Debug, Clone)]
pub(crate) struct Addresses {
    pub folder: String,
    functions: Vec<String>,
    loops: Vec<String>,
    files: BTreeMap<String, FilePages>,
    presence: Presence,
}

#[derive(Debug, Clone)]
struct FilePages {
    first: String,
    /// The runs that show one of its loops.
    runs: BTreeSet<usize>,
}

impl Addresses {
    pub(crate) fn new(report: &Report) -> Self {
        Self::with_names(report, &HashMap::new())
    }

    /// The same, but for the pages whose names a series has fixed.
    pub(crate) fn with_names(report: &Report, names: &HashMap<Subject, String>) -> Self {
        let folder = segment(&report.name);
        // By hash: a freed string between every two that stay would slow the allocator for the rest of the build.
        let mut taken: HashMap<u128, usize> = HashMap::with_capacity(report.functions.len() + report.loops.len());
        // Binary versions of one source loop share an identity and are numbered, the hottest first.
        let mut page = |kind: &str, name: String| {
            let first = format!("{folder}/{kind}/{name}.html");
            numbered(&first, *taken.entry(xxh3_128(first.as_bytes())).and_modify(|earlier| *earlier += 1).or_default())
        };
        let name = |subject: Subject| names.get(&subject).cloned().unwrap_or_else(|| page_name(report, subject));
        let functions = report.function_ids().map(|id| page("functions", name(id.into()))).collect();
        let mut loops = vec![String::new(); report.loops.len()];
        let (mut files, presence) = (BTreeMap::new(), Presence::new(report));
        for &id in report.source_loops.iter().flat_map(|source_loop| &source_loop.versions) {
            let code = &report[id];
            loops[id.0] = page("loops", name(id.into()));
            let Some(place) = &code.place else { continue };
            let runs = (0..report.runs.len()).filter(|&run| presence.shown(run, id.into()) != Shown::Not);
            match files.get_mut(&place.file) {
                Some(FilePages { runs: known, .. }) => known.extend(runs),
                None => {
                    let first = page("files", hashed(place.file_name(), &place.file));
                    files.insert(place.file.clone(), FilePages { first, runs: runs.collect() });
                }
            }
        }
        Self { folder, functions, loops, files, presence }
    }

    /// Its page in the first run that measured it.
    pub(crate) fn of(&self, subject: impl Into<Subject>) -> &str {
        match subject.into() {
            Subject::Function(id) => &self.functions[id.0],
            Subject::Loop(id) => &self.loops[id.0],
        }
    }

    /// Whether the tables of the run at this position list it.
    pub(crate) fn is_in_run(&self, run: usize, subject: impl Into<Subject>) -> bool {
        self.presence.shown(run, subject.into()) != Shown::Not
    }

    pub(crate) fn has_page(&self, run: usize, subject: impl Into<Subject>) -> bool {
        self.presence.shown(run, subject.into()) == Shown::OnPage
    }

    /// Its page in the run at this position, or else the run's listing with its row, or else its first page.
    pub(crate) fn in_run(&self, run: usize, subject: impl Into<Subject>) -> Cow<'_, str> {
        let subject = subject.into();
        match self.presence.shown(run, subject) {
            Shown::OnPage if self.presence.home(subject) != run => of_later_run(self.of(subject), run).into(),
            Shown::InTables => {
                self.listing(if subject.as_loop().is_some() { "loops" } else { "functions" }, run).into()
            }
            _ => self.of(subject).into(),
        }
    }

    /// The plan of the run at this position. The first run's is the report's front page.
    pub(crate) fn run(&self, run: usize) -> String {
        numbered(&format!("{}/index.html", self.folder), run)
    }

    /// The first page of a run's list of `loops`, `functions` or `files`.
    pub(crate) fn listing(&self, kind: &str, run: usize) -> String {
        numbered(&format!("{}/{kind}/index.html", self.folder), run)
    }

    /// A patch of one of a run's trials.
    pub(crate) fn patch(&self, run: usize, name: &str) -> String {
        format!("{}/trials{}/{name}", self.folder, if run > 0 { format!("-{}", run + 1) } else { String::new() })
    }

    /// The source files that hold a loop, in order, each with its page in the first run that has one.
    pub(crate) fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(file, pages)| (file.as_str(), pages.first.as_str()))
    }

    /// The page of a source file in the run at this position, if it holds a loop of that run.
    pub(crate) fn file(&self, run: usize, file: &str) -> Option<Cow<'_, str>> {
        let FilePages { first, runs } = self.files.get(file).filter(|pages| pages.runs.contains(&run))?;
        Some(if runs.first() == Some(&run) { first.into() } else { of_later_run(first, run).into() })
    }
}

fn page_name(report: &Report, subject: Subject) -> String {
    match subject {
        Subject::Function(id) => hashed(&report[id].title(), &identity(report, subject)),
        Subject::Loop(id) => {
            let code = &report[id];
            let start = code.place.as_ref().map(|place| format!("{} {}", place.file_name(), place.first));
            let identity = identity(report, subject) + &identity(report, code.function.into());
            hashed(&start.unwrap_or_else(|| code.id.to_string()), &identity)
        }
    }
}

/// For the last report of a history: the name that each page had when its code first appeared.
pub(crate) fn lasting_names(history: &[Report], tracks: &Tracks) -> HashMap<Subject, String> {
    let Some((latest, past)) = history.split_last() else { return HashMap::new() };
    // New code can come to lie where older code began. The older keeps the name, even once it is gone.
    let mut first_owners: HashMap<String, usize> = HashMap::new();
    let mut origin_of = |report: usize, subject: Subject| {
        let name = page_name(&history[report], subject);
        let owner = first_owners.entry(name.clone()).or_insert(report);
        *owner = report.min(*owner);
        (name, report)
    };
    let origins =
        tracks.all().filter_map(|track| Some((origin_of(track.first()?.report, track[0].members[0]), track.last()?)));
    let mut origins: HashMap<Subject, (String, usize)> = origins
        .filter(|(_, last)| last.report == past.len())
        .flat_map(|(origin, last)| last.members.iter().map(move |&member| (member, origin.clone())))
        .collect();
    for subject in latest.function_ids().map(Subject::from).chain(latest.loop_ids().map(Subject::from)) {
        origins.entry(subject).or_insert_with(|| origin_of(past.len(), subject));
    }
    let lasting = |(name, born): (String, usize)| match first_owners[&name] == born {
        true => name,
        false => format!("{name}-{born}x"),
    };
    origins.into_iter().map(|(subject, origin)| (subject, lasting(origin))).collect()
}

/// What tells a subject from its neighbours, leaving out what a rebuild changes.
fn identity(report: &Report, subject: Subject) -> String {
    let file = report.place(subject).map_or("", |place| place.file_name());
    match subject {
        Subject::Function(id) => {
            let function = &report[id];
            let name = function.name.split("#0x").next().unwrap_or(&function.name);
            format!("{}\n{name}\n{file}", function.module.as_deref().unwrap_or(""))
        }
        Subject::Loop(id) => match &report[id].place {
            Some(place) => format!("{file}\n{}\n{}\n", place.first, report[id].has_inner_loops()),
            None => report[id].key.clone(),
        },
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;
    use crate::profile::{Function, FunctionId, Loop, LoopId, Place, Run, Share, Timing};

    fn report(name: &str, functions: &[String], first_id: u32) -> Report {
        let loops = (0..functions.len() * 2).map(|index| Loop {
            key: index.to_string(),
            id: first_id + index as u32,
            function: FunctionId(index / 2),
            place: Some(Place { file: functions[index / 2].clone(), first: 7, last: 9 }),
            ..Loop::default()
        });
        let mut report = Report {
            name: name.to_owned(),
            loops: loops.collect(),
            functions: functions.iter().map(|name| Function { name: name.clone(), ..Function::default() }).collect(),
            runs: vec![Run::default()],
            ..Report::default()
        };
        report.link();
        report
    }

    #[test]
    fn unsafe_names_get_a_hash() {
        assert_eq!(segment("amg-gcc.v2"), "amg-gcc.v2");
        for name in ["AMG", "con", "nul.txt", "com1", "rules", "..", "", "a/b", "glossary.html", "é"] {
            assert_ne!(segment(name), name);
        }
        assert_ne!(segment("Amg"), segment("AMG"));
        let long = "x".repeat(300);
        assert_ne!(segment(&format!("{long}a")), segment(&format!("{long}b")));
    }

    #[test]
    fn a_loop_keeps_its_address_when_ids_change() {
        let names = ["relax".to_owned()];
        let (old, new) = (Addresses::new(&report("r", &names, 1)), Addresses::new(&report("r", &names, 900)));
        assert_eq!(old.of(LoopId(0)), new.of(LoopId(0)));
    }

    #[test]
    fn of_many_large_runs_the_later_have_pages_for_their_hottest_loops_alone() {
        let mut report = report("r", &(0..150).map(|index| format!("f{index}")).collect::<Vec<_>>(), 0);
        let lasting =
            |id: u32| Timing { exclusive: Share { wall_s: Some(id.into()), ..Share::default() }, ..Timing::default() };
        report.runs = vec![Run { loops: (0..300).map(|id| Some(lasting(id))).collect(), ..Run::default() }; 60];
        let addresses = Addresses::new(&report);
        let pages = |run| report.loop_ids().filter(|&id| addresses.has_page(run, id)).count();
        assert_eq!([pages(0), pages(1), pages(59)], [300, 200, 200]);
        assert!(addresses.in_run(59, LoopId(299)).ends_with(".run-60.html"));
        assert_eq!(addresses.in_run(59, LoopId(0)), "r/loops/index-60.html");
    }

    #[test]
    fn in_a_series_a_page_keeps_its_address_when_lines_move() {
        use crate::profile::matching::tests::{made, report};
        let loops = |shift: u32| {
            vec![made("f", "a.c", 10 + shift, 14 + shift, 1.0), made("f", "a.c", 30 + shift, 39 + shift, 1.0)]
        };
        let with_newcomer = |shift| [loops(shift), vec![made("f", "a.c", shift - 10, shift - 9, 1.0)]].concat();
        let history = [loops(0), with_newcomer(20), with_newcomer(25)].map(|loops| report(&loops));
        let pages_after = |nights: usize| {
            let tracks = Tracks::new(&history[..nights].iter().collect::<Vec<_>>(), &[], |_, _| ());
            let page_names = lasting_names(&history[..nights], &tracks);
            Addresses::with_names(&history[nights - 1], &page_names).loops
        };
        assert_eq!(pages_after(2)[..2], pages_after(1));
        assert_eq!(pages_after(3), pages_after(2));
        assert_eq!(pages_after(3).iter().collect::<HashSet<_>>().len(), 3);
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded(64))]

        #[test]
        fn each_run_has_pages_of_its_own_and_the_first_keeps_its_addresses(
            measured in prop::collection::vec(prop::collection::vec(any::<bool>(), 6), 1..5),
        ) {
            let alone = report("r", &["a", "b", "c"].map(String::from), 0);
            let run = |loops: &Vec<bool>| Run {
                loops: loops.iter().map(|is_measured| is_measured.then(Timing::default)).collect(),
                ..Run::default()
            };
            let report = Report { runs: measured.iter().map(run).collect(), ..alone.clone() };
            let (addresses, mut pages) = (Addresses::new(&report), HashSet::new());
            for (run, loops) in measured.iter().enumerate() {
                for id in report.loop_ids().filter(|id| loops[id.0]) {
                    prop_assert!(pages.insert(addresses.in_run(run, id)));
                    prop_assert!(addresses.is_in_run(run, report[id].function));
                    prop_assert!(addresses.file(run, &report[report[id].function].name).is_some());
                    prop_assert!(run > 0 || addresses.in_run(run, id) == Addresses::new(&alone).of(id));
                }
            }
        }

        #[test]
        fn addresses_are_distinct_short_and_lower_case(
            name in ".{0,80}",
            functions in prop::collection::vec("[aA]{0,2}|x{300}[ab]|.{0,60}", 1..12),
        ) {
            let report = report(&name, &functions, 0);
            let addresses = Addresses::new(&report);
            let subjects = report.function_ids().map(Subject::from).chain(report.loop_ids().map(Subject::from));
            let pages: Vec<&str> = subjects.map(|subject| addresses.of(subject)).collect();
            prop_assert_eq!(pages.iter().collect::<HashSet<_>>().len(), pages.len());
            for page in pages {
                prop_assert!(page.len() <= 150 && page.matches('/').count() == 2, "{}", page);
                prop_assert!(page.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'.' | b'-' | b'/')));
            }
        }
    }
}
