//! The program runs on one thread, on a machine that has more cores.

use std::iter::successors;

use super::prelude::*;
use crate::profile::Name;

/// With less of the run in code that threads could share, they would not halve it.
const SHAREABLE_FROM: f64 = 0.5;

pub(crate) static RULE: Rule = Rule {
    id: "idle-cores",
    title: "Idle cores",
    group: Group::Threads,
    summary: "The program runs on one thread, on a machine that has more cores.",
    examples: super::serial_code::EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Use the idle cores",
        when: "Every run of the report has one thread, the machine has two cores or more, and the program's own code \
            and its math calls take half of the run or more.",
        why: "More cores shorten the run, though they do not make it cheaper. That is why this comes last in a plan, \
            after every change that does less work.",
        fix: "Share the outermost loop whose iterations are independent among threads, and build with OpenMP. If the \
            other cores run other jobs or other copies of the program, leave it serial.",
        flags: &[Action::Parallel],
        gain: "At best the time is spread evenly over all cores. The low end is half of that. It is counted on the \
            part of the run that the rest of the plan leaves at its best.",
        risk: "Loops that wait for memory stop gaining after a few cores.",
        check: "The run has several threads, and its wall time falls.",
    },
    logic: Logic::Run(diagnose),
};

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    let report = context.report;
    let cores = context.run.machine.cores.filter(|&cores| cores > 1)?;
    if report.runs.iter().any(|run| run.threads != Some(1) || run.started_threads.is_some()) {
        return None;
    }
    let shareable = report.function_ids().filter(|&id| matches!(context.library(id), None | Some(Library::Math)));
    let of_s = context.mean_s(total_coverage(shareable.flat_map(|id| context.rows_of(id))).min(100.0));
    let of_s = Some(of_s).filter(|&of_s| of_s >= context.part_of_run_s(SHAREABLE_FROM))?;
    let own_loops = context.loops().filter(|row| context.library(row.subject).is_none());
    let hottest = ranked(own_loops, |row| context.cost_s(row)).first()?.0.subject.as_loop()?;
    let nest = successors(Some(hottest), |&id| report[id].parent).last()?;

    let action = if Name::of(&report[report[nest].function].name).is_region() {
        let words =
            text!("The longest loop is in a parallel region already, so run with `OMP_NUM_THREADS` set to {}.", cores);
        propose(&[ThreadCount], words)
    } else {
        let place = report[nest].place.as_ref().map(|place| text!(" at {}", code(place.to_string())));
        let start = text!(
            "Build with OpenMP, and start with {}{}, or with the first loop inside it whose iterations are independent.",
            mention(report, nest),
            place
        );
        let toolchain = context.facts.toolchains.of(nest);
        in_order([propose(&[Parallelize], start), toolchain.propose("Share it with {}.", Action::Parallel)])
    };
    let observation = text!("The run keeps one of {} cores busy, with {} of work to share.", cores, seconds(of_s));
    let high = 1.0 - 1.0 / f64::from(cores);
    Some(Diagnosis {
        wording: Wording { observation, action, ..Wording::default() },
        confidence: Confidence::Medium,
        parts: vec![(None, Estimate::Part { of_s, low: high / 2.0, high, what: "on one core" })],
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    fn with_cores(threads: u32, cores: u32) -> Fixture {
        on(threads).changed(|run| run.machine.cores = Some(cores))
    }

    #[test]
    fn a_tuned_serial_program_gets_a_plan() {
        let fixture = || with_cores(1, 4).with(packed()).with(packed().lines(30, 39));
        assert_says(&fixture().advice().summary[1].to_string(), &["First, use the idle cores", "30.0 to 60.0 s"]);
        assert_says(&fixture().words(&RULE), &["one of 4 cores", "loop 0 at solver.c:10-15", "omp parallel for"]);
    }

    #[test]
    fn comes_after_a_smaller_fix_and_takes_nothing_from_it() {
        let advice = with_cores(1, 4).with(scalar().contiguous()).with(packed().lines(30, 39)).advice();
        let items = advice.plan.items.iter().map(|item| format!("{}: {}", item.lead.rule.id, item.gain.text()));
        assert_eq!(items.collect::<Vec<_>>(), ["scalar-loop: 3.6 to 20.0 s", "idle-cores: 24.0 to 48.0 s"]);
        assert_says(&advice.summary[2].to_string(), &["24.0 to 48.0 s of that comes from using idle cores"]);
    }

    #[test]
    fn a_program_with_parallel_regions_needs_only_threads() {
        let words = with_cores(1, 4).unlisted("relax._omp_fn.0").with(lasting(90.0)).words(&RULE);
        assert!(words.contains("OMP_NUM_THREADS set to 4") && !words.contains("omp parallel"), "{words}");
    }

    #[test]
    fn spares_threaded_runs_single_cores_unknown_machines_and_time_in_libraries() {
        for fixture in [with_cores(2, 4), with_cores(1, 1), on(1)] {
            assert!(!fixture.with(lasting(90.0)).fires(&RULE));
        }
        assert!(!with_cores(1, 4).with(lasting(10.0)).function("read", "libc.so.6", lasting(90.0)).fires(&RULE));
    }
}
