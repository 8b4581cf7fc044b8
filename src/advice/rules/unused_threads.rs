//! A run used far fewer threads than its configuration asks for.

use super::prelude::*;
use crate::profile::Run;

pub(crate) static RULE: Rule = Rule {
    id: "unused-threads",
    title: "Fewer threads than configured",
    group: Group::Notice,
    summary: "A run used far fewer threads than its configuration asks for.",
    examples: &[],
    speedup: None,
    guide: Guide {
        when: "The threads that worked are at most half of the processes times the threads that the run was configured \
            with. The first run of a report speaks for all its runs.",
        why: "Such a run does not measure what its name promises, and a series of them says nothing about scaling.",
        fix: "Check that the profiler starts the program through the MPI launcher, with the number of processes. Build \
            the program with OpenMP, and check that it does not set its own thread count.",
        ..Guide::EMPTY
    },
    logic: Logic::Run(diagnose),
};

/// The run, with the threads that it was to have and those that it had.
fn shortfall(run: &Run) -> Option<(&Run, u32, u32)> {
    let (configured, used) = run.configured_threads.zip(run.threads)?;
    (used <= configured / 2).then_some((run, configured, used))
}

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    let runs = &context.report.runs;
    let short: Vec<_> = runs.iter().filter_map(shortfall).collect();
    let worst = short.iter().max_by_key(|(_, configured, _)| configured).copied().filter(|_| context.facts.run == 0);
    let (run, configured, used) = shortfall(context.run).or(worst)?;
    let others = match runs.len() {
        1 => Text::default(),
        all if runs.iter().all(|run| run.threads == Some(1)) => {
            text!("All {} runs used one thread, so they say nothing about scaling.", all)
        }
        all => text!("Of the {} runs, {} fell short in this way.", all, short.len()),
    };
    let launch = match &context.report.producer.launcher {
        Some(launcher) => text!("{} is set and holds {}", code(&launcher.setting), code(&launcher.placeholder)),
        None => "all processes are started".into(),
    };
    Diagnosis::notice(Wording {
        observation: sentences([
            text!("The run {} was configured for {} threads, but used {}.", code(&run.name), configured, used),
            others,
        ]),
        action: text!("Check that {}, and that the program was built with OpenMP. Then profile again.", launch).into(),
        ..Wording::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;
    use crate::profile::Launcher;

    #[test]
    fn fires_when_half_of_the_threads_or_more_are_missing() {
        let then = |used, configured| {
            let mut fixture = on(1);
            fixture.report.runs.push(Run { configured_threads: Some(configured), ..run(50.0, used) });
            fixture
        };
        assert_says(&then(1, 8).words(&RULE), &["configured for 8 threads, but used 1", "All 2 runs used one thread"]);
        assert_says(&then(2, 8).words(&RULE), &["Of the 2 runs, 1 fell short"]);
        let mut with_launcher = then(1, 8);
        with_launcher.report.producer.launcher = Some(Launcher { setting: "start".into(), placeholder: "%n".into() });
        assert_says(&with_launcher.words(&RULE), &["start is set and holds %n"]);
        assert!(!then(7, 8).fires(&RULE) && !then(4, 1).fires(&RULE));
    }
}
