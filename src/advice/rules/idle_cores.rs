//! The program runs on one thread, on a machine that has more cores.

use super::prelude::*;
use super::serial_code::{cannot_be_shared, share_around};
use crate::advice::usage::with_calls_s;

/// With less of the run in code that threads could share, they would not halve it.
const SHAREABLE_FROM: f64 = 0.5;
/// A loop with less of the run is not worth the start of the threads.
const LISTED_FROM: f64 = 0.02;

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
            and its math calls take half of the run or more. A nest does not count if its source shows that the \
            iterations to share depend on each other, or if it goes over the same data in passes of under 5 µs.",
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
    let spent_s = |row: Row| with_calls_s(context, row, Some(context.cost_s(row)));
    let own_loops = context.loops().filter(|row| context.library(row.subject).is_none());
    let hottest = ranked(own_loops, spent_s).first()?.0.subject.as_loop()?;

    let own_functions = report.function_ids().filter(|&id| context.library(id).is_none());
    let mut shared: Vec<_> = own_functions.flat_map(|id| context.loops_to_share(id)).collect();
    if shared.is_empty() {
        shared.extend(context.outwards(hottest).filter(|&id| context.run.timing(id).is_some()).last());
    }
    let nest_s = |row: Row| row.subject.as_loop().into_iter().flat_map(|id| context.nest(id)).map(spent_s).sum();
    let mut shared = ranked(shared.into_iter().map(|id| context.row(id)), nest_s);
    shared.retain(|&(_, nest_s)| nest_s >= context.part_of_run_s(LISTED_FROM));
    let is_sequential = |&mut (row, _): &mut (Row, f64)| {
        row.subject.as_loop().filter(|&id| context.loop_to_share(id) == Some(id)).is_some_and(|id| {
            cannot_be_shared(context, id)
                || ReadLoop::of(&RuleInput::new(context, row.subject)).is_some_and(ReadLoop::is_sequential)
        })
    };
    let sequential_s: f64 = shared.extract_if(.., is_sequential).map(|(_, nest_s)| nest_s).sum();
    let of_s = Some(of_s - sequential_s).filter(|&of_s| of_s >= context.part_of_run_s(SHAREABLE_FROM))?;
    (sequential_s == 0.0 || !shared.is_empty()).then_some(())?;
    let first = shared.first().and_then(|(row, _)| row.subject.as_loop()).unwrap_or(hottest);

    let action = if context.is_in_region(hottest.into()) {
        shared.retain(|(row, _)| context.is_in_region(row.subject));
        let words =
            text!("The longest loop is in a parallel region already, so run with `OMP_NUM_THREADS` set to {}.", cores);
        propose(&[ThreadCount], words)
    } else {
        let others = (shared.len() > 1).then(|| text!("Do the same for {}.", counted(shared.len() - 1, "other loop")));
        in_order([share_around(context, first), "Build with OpenMP.".into(), Text::from(others).into()])
    };
    let observation = text!("The run keeps one of {} cores busy, with {} of work to share.", cores, seconds(of_s));
    let high = 1.0 - 1.0 / f64::from(cores);
    let part = |of_s| Estimate::Part { of_s, low: high / 2.0, high, what: "on one core" };
    let listed_s: f64 = shared.iter().map(|(_, nest_s)| nest_s).sum();
    let listed = shared.iter().map(|&(row, nest_s)| (Some(row.subject), part(nest_s * (of_s / listed_s).min(1.0))));
    Some(Diagnosis {
        wording: Wording { observation, action, ..Wording::default() },
        confidence: Confidence::Medium,
        parts: listed.chain((of_s > listed_s).then(|| (None, part(of_s - listed_s)))).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;
    use crate::profile::{CallNode, FunctionId, Sampling};

    fn with_cores(threads: u32, cores: u32) -> Fixture {
        on(threads).changed(|run| run.machine.cores = Some(cores))
    }

    #[test]
    fn rows_that_depend_on_each_other_are_not_shared() {
        let fires = |body| {
            let store = crate::profile::facts::Stream { stores: true, ..stream(8, 4096) };
            with_cores(1, 4).with_nest(lasting(80.0).facts(|it| it.streams = vec![store]), body).fires(&RULE)
        };
        assert!(fires("a[j][i] = b[j - 1][i];") && !fires("a[j][i] = a[j - 1][i] + a[j][i - 1];"));
    }

    #[test]
    fn a_loop_that_hands_a_scalar_on_is_not_shared() {
        let spec = |body| storing(100_000, 800_000).source(body);
        let fires = |body| with_cores(1, 4).with(spec(body)).with(spec(body)).fires(&RULE);
        assert!(fires("{ x = 3 * b[i]; a[i] = x; }") && !fires("{ x = 3 * x - b[i]; a[i] = x; }"));
    }

    #[test]
    fn a_tuned_serial_program_gets_a_plan() {
        let fixture = || with_cores(1, 4).with(packed()).with(packed().lines(30, 39));
        assert_says(&fixture().advice().summary[1].to_string(), &["First, use the idle cores", "30.0 to 60.0 s"]);
        assert_says(&fixture().words(&RULE), &["one of 4 cores", "(solver.c:", "omp parallel for"]);
    }

    #[test]
    fn lists_the_loop_to_share_and_leaves_the_verdicts_to_the_code() {
        let advice = with_cores(1, 4).time_steps(|spec| spec).with(packed().lines(30, 39)).advice();
        let item = advice.plan.items.last().unwrap();
        assert_eq!((item.lead.rule, item.members.all[0].subject), (&RULE, crate::profile::LoopId(1).into()));
        assert_says(&item.action.to_string(), &["Share loop 1 (solver.c:8-16) in solve"]);
        assert_eq!(advice.plan.items[0].lead.subject, Some(crate::profile::LoopId(2).into()));
    }

    #[test]
    fn comes_after_a_smaller_fix_and_takes_nothing_from_it() {
        let advice = with_cores(1, 4).with(scalar().contiguous()).with(packed().lines(30, 39)).advice();
        let items = advice.plan.items.iter().map(|item| format!("{}: {}", item.lead.rule.id, item.gain.text()));
        assert_eq!(items.collect::<Vec<_>>(), ["scalar-loop: 6.2 to 25.9 s", "idle-cores: 22.2 to 44.5 s"]);
        assert_says(&advice.summary[2].to_string(), &["22.2 to 44.5 s of that comes from using idle cores"]);
    }

    #[test]
    fn a_program_with_parallel_regions_needs_only_threads() {
        let words = with_cores(1, 4).unlisted("relax._omp_fn.0").with(lasting(90.0)).words(&RULE);
        assert!(words.contains("OMP_NUM_THREADS set to 4") && !words.contains("omp parallel"), "{words}");
    }

    #[test]
    fn so_does_one_whose_region_calls_the_hot_function() {
        let node = |parent, function| CallNode { parent, subject: FunctionId(function).into(), seconds: 90.0 };
        let fixture = with_cores(1, 4).unlisted("look_up").with(lasting(90.0)).unlisted("simulate._omp_fn.0");
        let region = fixture.report.functions.len() - 1;
        let sampling =
            Sampling { call_tree: vec![node(None, region), node(Some(0), region - 1)], ..Sampling::default() };
        assert_says(&fixture.changed(|run| run.sampling = Some(sampling.into())).words(&RULE), &["OMP_NUM_THREADS"]);
    }

    #[test]
    fn names_the_arrays_that_every_iteration_writes_alike() {
        let words = |body| {
            let store = crate::profile::facts::Stream { stores: true, ..stream(8, 4096) };
            with_cores(1, 4).with_nest(lasting(80.0).facts(|it| it.streams = vec![store]), body).words(&RULE)
        };
        assert_says(&words("{ face[i] = 2 * a[j][i] - face[i]; b[j][i] = face[i]; }"), &["same elements of face,"]);
        for body in ["b[j][i] = a[i];", "b[map[j]] = a[i];", "{ double *row = b[j]; row[i] = 0; }"] {
            assert_says(&words(body), &["work on different elements"]);
        }
    }

    #[test]
    fn the_source_shows_which_loop_is_independent_and_a_call_leaves_it_open() {
        let words = |outer_step, body| {
            let store = crate::profile::facts::Stream { stores: true, ..stream(8, outer_step) };
            with_cores(1, 4).with_nest(lasting(80.0).facts(|it| it.streams = vec![store]), body).words(&RULE)
        };
        let with_work_array = "{ double w[2]; w[i % 2] = a[j][i]; b[j][i] = w[i % 2]; }";
        assert_says(&words(0, with_work_array), &["(solver.c:9-11) in solve among the threads: it is"]);
        assert_says(&words(0, "b[i] = b[i] * a[j][i] + 1;"), &["(solver.c:10-11)"]);
        assert_says(&words(4096, "sweep(a, j, i);"), &["(solver.c:9-11)", "could not rule out"]);
    }

    #[test]
    fn spares_threaded_runs_single_cores_unknown_machines_and_time_in_libraries() {
        for fixture in [with_cores(2, 4), with_cores(1, 1), on(1)] {
            assert!(!fixture.with(lasting(90.0)).fires(&RULE));
        }
        assert!(!with_cores(1, 4).with(lasting(10.0)).function("read", "libc.so.6", lasting(90.0)).fires(&RULE));
    }

    #[test]
    fn passes_that_are_too_short_to_share_do_not_count() {
        let fires = |trips| {
            with_cores(1, 4).with(storing(trips, 8 * trips)).with(storing(trips, 8 * trips).lines(30, 31)).fires(&RULE)
        };
        assert!(fires(100_000) && !fires(100));
    }
}
