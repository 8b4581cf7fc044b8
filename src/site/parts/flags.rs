//! How a run's program was built: the gist of its flags, where its files differ, and the flags as recorded.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;
use tera::Value;

use super::tables::hottest_first;
use super::{Fact, facts};
use crate::profile::library::Library;
use crate::profile::toolchain::{Build, Flags, Toolchains, by_weight};
use crate::profile::{Report, Run};
use crate::site::Frame;
use crate::text;
use crate::text::{Text, code, counted};

const MOST_OPTIONS: usize = 8;
const MOST_BUILDS: usize = 6;
const MOST_FILES: usize = 3;

#[derive(Serialize)]
pub(crate) struct BuildView {
    summary: Option<Value>,
    differences: Vec<Value>,
    records: Vec<Fact>,
}

/// The files that were built alike, the hottest first.
struct Alike<'a> {
    build: Build<'a>,
    /// That of the first file.
    record: &'a str,
    files: Vec<String>,
}

pub(crate) fn view(frame: &Frame<'_>) -> BuildView {
    let (report, run) = (frame.report(), frame.run());
    let groups = by_build(report, run);
    let (summary, differences) = describe(report, run, &groups);
    let of_files =
        groups.iter().take(MOST_BUILDS).map(|it| (it.names(Text::from).to_string(), Some(it.record.to_owned())));
    let of_run = run.recorded_flags().filter(|whole| groups.iter().all(|it| !whole.ends_with(it.record)));
    BuildView {
        summary: (!summary.is_empty()).then(|| frame.html(&summary)),
        differences: differences.iter().map(|it| frame.html(it)).collect(),
        records: facts([("The program".to_owned(), of_run.map(str::to_owned))].into_iter().chain(of_files)),
    }
}

/// The program's own code that ran and that records its options.
fn by_build<'a>(report: &'a Report, run: &'a Run) -> Vec<Alike<'a>> {
    let own = report.function_ids().filter(|&id| report[id].flags.is_some() && run.timing(id).is_some());
    let own = own.filter(|&id| Library::of(&report[id], run.timing(id)).is_none());
    let (mut groups, mut homes, mut named) = (Vec::<Alike<'a>>::new(), HashMap::new(), BTreeSet::new());
    for row in hottest_first(own.map(|id| report.row(run, id))) {
        let function = &report[report.function_of(row.subject)];
        let record = function.flags.as_deref().unwrap_or_default();
        let home = *homes.entry(record).or_insert_with(|| {
            let build = Flags::parse(record).are_recorded().then(|| Build::parse(record))?;
            groups.iter().position(|group| group.build == build).or_else(|| {
                groups.push(Alike { build, record, files: Vec::new() });
                Some(groups.len() - 1)
            })
        });
        let file = function.place.as_ref().map_or_else(|| function.title(), |place| place.file_name().to_owned());
        if let Some(home) = home.filter(|&home| named.insert((home, file.clone()))) {
            groups[home].files.push(file);
        }
    }
    groups
}

/// A paragraph, and a line for each way of building if there are several.
fn describe(report: &Report, run: &Run, groups: &[Alike<'_>]) -> (Text, Vec<Text>) {
    let mut build = Build::of_run(report, run, Toolchains::new(report, run).program());
    let differ = groups.len() > 1;
    if differ {
        build.options = groups[0].build.options.clone();
        build.options.retain(|option| groups.iter().all(|group| group.build.options.contains(option)));
    }
    let compilers_differ = groups.iter().any(|group| group.build.compiler_name() != groups[0].build.compiler_name());
    let is_guessed = report.stated.compiler.is_none() && run.recorded_flags().is_none() && groups.is_empty();
    let compiler = build.compiler_name().filter(|_| !compilers_differ).map(|name| match is_guessed {
        true => text!("The compiler seems to be {}, by the names of functions and libraries.", name),
        false => text!("The compiler is {}.", name),
    });
    let options = (!build.options.is_empty()).then(|| code(by_weight(build.options.iter().copied(), MOST_OPTIONS)));
    let flags = match (differ, options) {
        (true, Some(options)) => text!("The flags differ between files. All have {}, and besides:", options),
        (true, None) => text!("The flags differ between files:"),
        (false, Some(options)) => text!("The flags that steer it are {}.", options),
        (false, None) if run.recorded_flags().is_some() => text!("The report shows no flags that steer the compiler."),
        (false, None) => Text::default(),
    };
    let verdict = run.flags.clone().filter(|_| run.flags_verdict.is_some());
    let verdict = verdict.map(|words| text!("{} says of the flags: {}", report.producer.name.clone(), words));
    let line = |group: &Alike<'_>| {
        let own = by_weight(group.build.options.difference(&build.options).copied(), MOST_OPTIONS);
        let own = if own.is_empty() { text!("no others") } else { code(own) };
        let compiler = group.build.compiler_name().filter(|_| compilers_differ).map(|name| text!(", with {}", name));
        text!("{}: {}{}", group.names(code), own, compiler)
    };
    let more =
        groups.len().checked_sub(MOST_BUILDS).filter(|&more| more > 0).map(|more| counted(more, "more build").into());
    let lines = groups.iter().filter(|_| differ).take(MOST_BUILDS).map(line).chain(more);
    (Text::join([compiler.into(), verdict.into(), flags], " "), lines.collect())
}

impl Alike<'_> {
    fn names(&self, style: fn(String) -> Text) -> Text {
        let more = self.files.len().checked_sub(MOST_FILES).filter(|&more| more > 0).map(|more| text!("{} more", more));
        Text::list(self.files.iter().take(MOST_FILES).cloned().map(style).chain(more))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::matching::tests::{made, report};

    fn said(flags: [&str; 3]) -> String {
        let mut report =
            report(&[made("f", "a.c", 1, 2, 3.0), made("g", "b.c", 1, 2, 2.0), made("h", "c.c", 1, 2, 1.0)]);
        report
            .functions
            .iter_mut()
            .zip(flags)
            .for_each(|(it, flags)| it.flags = Some(format!("GNU C17 12.2.0 {flags}")));
        let (summary, lines) = describe(&report, &report.runs[0], &by_build(&report, &report.runs[0]));
        Text::join([summary].into_iter().chain(lines), " | ").to_string()
    }

    #[test]
    fn files_differ_only_by_flags_that_steer_the_compiler() {
        assert_eq!(said(["-O3 -DA", "-O3 -g", "-O3"]), "The compiler is GCC 12.2.0. The flags that steer it are -O3.");
        assert_eq!(
            said(["-O3 -fopenmp", "-fopenmp", "-fopenmp -O3"]),
            "The compiler is GCC 12.2.0. The flags differ between files. All have -fopenmp, and besides: | \
             a.c and c.c: -O3 | b.c: no others"
        );
    }
}
