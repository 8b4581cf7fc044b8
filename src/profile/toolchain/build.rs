//! The gist of a recorded command line: the compiler with its version, and the options that steer it.

use std::collections::BTreeSet;

use super::{Compiler, Toolchain};
use crate::profile::{Report, Run};

/// With more options for instruction sets than this, the compiler has spelled out what `-march` implies.
const MOST_TYPED_EXTENSIONS: usize = 12;
/// Options that only ask for reports or tables, or name folders.
const INERT: [&str; 10] = [
    "-fasynchronous-",
    "-fopt-info",
    "-qopt-report",
    "-fsave-optimization",
    "-frecord-",
    "-fdiagnostics",
    "-fpre-include",
    "-fintrinsic-modules",
    "-ffile-prefix",
    "-fdebug-",
];
/// Options that distributions and drivers add by themselves.
const ROUTINE: [&str; 7] = ["-fcf-protection", "-fstack-", "-fPI", "-fpi", "-mtune=generic", "-fltrans", "-fheinous-"];

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Build<'a> {
    pub compiler: Option<Compiler>,
    pub version: Option<&'a str>,
    pub options: BTreeSet<&'a str>,
}

impl<'a> Build<'a> {
    pub(crate) fn parse(record: &'a str) -> Self {
        let is_version = |word: &&str| word.contains('.') && word.starts_with(|c: char| c.is_ascii_digit());
        // A word that ends in a colon names the binary.
        let mut about =
            record.split_whitespace().take_while(|word| !word.starts_with('-')).filter(|word| !word.ends_with(':'));
        let version = about.find(is_version).and_then(|word| word.split(['-', ',', ')']).next());
        Self { compiler: Compiler::of_flags(record), version, options: steering_options(record) }
    }

    /// That of a whole program, or else of its hottest function that records any. `tools` is the program's toolchain.
    pub(crate) fn of_run(report: &'a Report, run: &'a Run, tools: Toolchain) -> Self {
        let heat = |id| report.row(run, id).coverage().unwrap_or(0.0);
        let recording = report.function_ids().filter(|&id| report[id].flags.is_some() && run.timing(id).is_some());
        let hottest = recording.max_by(|&a, &b| heat(a).total_cmp(&heat(b))).and_then(|id| report[id].flags.as_deref());
        let builds: Vec<Self> = [run.recorded_flags(), hottest].into_iter().flatten().map(Self::parse).collect();
        Self {
            compiler: tools.compiler,
            version: builds.iter().filter(|it| it.compiler == tools.compiler).find_map(|it| it.version),
            options: builds.into_iter().map(|it| it.options).find(|options| !options.is_empty()).unwrap_or_default(),
        }
    }

    /// `GCC 12.2.0`, or `GCC`.
    pub(crate) fn compiler_name(&self) -> Option<String> {
        let name = self.compiler?.name();
        Some(self.version.map_or_else(|| name.to_owned(), |version| format!("{name} {version}")))
    }
}

/// The options that steer code generation.
pub(crate) fn steering_options(record: &str) -> BTreeSet<&str> {
    let words = record.split_whitespace().map(|word| word.trim_matches(['\'', '"']));
    let mut options: BTreeSet<&str> = words
        .filter(|word| starts(word, &["-O", "-f", "-m", "-x", "-q", "-ax", "-ipo"]) && !starts(word, &INERT))
        .collect();
    let is_extension = |word: &str| word.starts_with("-m") && !word.contains('=');
    if options.iter().filter(|word| is_extension(word)).count() > MOST_TYPED_EXTENSIONS {
        options.retain(|word| !is_extension(word));
    }
    options
}

/// The first `most` words: the level and the target before all, and routine options last.
pub(crate) fn by_weight<'a>(options: impl IntoIterator<Item = &'a str>, most: usize) -> String {
    let mut words: Vec<&str> = options.into_iter().collect();
    words.sort_by_key(|word| (!starts(word, &["-O", "-march", "-mcpu", "-x", "-ax"]), starts(word, &ROUTINE)));
    words[..words.len().min(most)].join(" ") + if words.len() > most { " …" } else { "" }
}

fn starts(word: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| word.starts_with(prefix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compilers_are_named_with_their_versions() {
        for (record, name) in [
            ("GNU C17 12.2.0 -O2", "GCC 12.2.0"),
            ("2.x: GNU 9.3.0 -O2", "GCC 9.3.0"),
            ("app: Intel 2021.4.0 -g -xhost", "Intel Classic 2021.4.0"),
            (
                "Intel(R) Fortran Intel(R) 64 Compiler Classic for Intel(R) 64, Version 2021.6.0 Build 1",
                "Intel Classic 2021.6.0",
            ),
            ("clang based Intel(R) oneAPI DPC++/C++ Compiler 2025.1.0 (2025.1.0.2)  --intel -O2", "Intel 2025.1.0"),
            ("Ubuntu clang version 14.0.0-1ubuntu1.1", "Clang 14.0.0"),
            (" --intel -O2 -D STEP 0.5", "Intel"),
        ] {
            assert_eq!(Build::parse(record).compiler_name().as_deref(), Some(name));
        }
    }

    #[test]
    fn the_gist_starts_with_the_level_and_leaves_out_what_the_target_implies() {
        let implied: String = (0..40).map(|number| format!(" -mno-set{number}")).collect();
        let record = format!("GNU C17 12.2.0 -fcf-protection -march=knl{implied} -g -funroll-loops -fopt-info -O3");
        assert_eq!(by_weight(steering_options(&record), 3), "-O3 -march=knl -funroll-loops …");
        assert_eq!(by_weight(steering_options("-mavx2 -O2 -I."), 3), "-O2 -mavx2");
    }
}
