//! Only some of the program's threads run at a time.

use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "threads-in-turn",
    title: "Threads that run in turn",
    group: Group::Notice,
    summary: "Only some of the program's threads run at a time.",
    examples: &[],
    speedup: None,
    guide: Guide {
        when: "The program does not use OpenMP, its main thread takes no part in the work, and the other threads \
            each run so briefly that three or more turns of them fill the run. In a recording, a process has at least \
            twice as many threads as cores, or five threads take turns for each one that works at a time.",
        why: "The profiler times each thread by itself, so the run looks idle and its loops short. Here, threads that \
            follow one another count as one, and their times are added up.",
        fix: "Start all the threads of a step before joining any. If the steps are short, keep one pool of threads. \
            Start no more threads than there are cores.",
        ..Guide::EMPTY
    },
    logic: Logic::Run(diagnose),
};

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    if let Some((threads, cores)) = context.crowding() {
        return Diagnosis::notice(crowded(threads, cores));
    }
    let (started, at_a_time) = context.run.started_threads.zip(context.run.threads)?;
    if context.run.sampling.is_some() {
        return Diagnosis::notice(side_by_side(started, at_a_time));
    }
    let (action, urgent) = match at_a_time {
        1 => (
            "Start all the threads of a step before joining any.",
            text!("Its {} threads run one after another, so first make them run together.", started),
        ),
        _ => ("If the steps are short, keep one pool of threads for all of them.", Text::default()),
    };
    Diagnosis::notice(Wording {
        observation: text!(
            "The run starts {} threads, and their times fill it if they work {} at a time. The figures count threads \
             that follow one another as one.",
            started,
            at_a_time
        ),
        action: action.into(),
        next: "If the threads in fact live through the whole run, they are blocked for most of it: find out on what."
            .into(),
        urgent,
        ..Wording::default()
    })
}

fn crowded(threads: u32, cores: u32) -> Wording {
    let counts = text!("{} threads take turns on {}", threads, counted(cores as usize, "core"));
    Wording {
        observation: text!("{}, so their waiting and their balance say little about the code.", counts.clone()),
        action: propose(&[ThreadCount], "Start no more threads than there are cores, and record again."),
        urgent: text!("{}, so first run with fewer.", counts),
        ..Wording::default()
    }
}

/// A recording counts only threads that lived at the same time.
fn side_by_side(started: u32, at_a_time: u32) -> Wording {
    Wording {
        observation: text!(
            "{} threads take turns, {} at a time. The figures count threads that take turns as one.",
            started,
            at_a_time
        ),
        action: "Find out what they wait for, such as a lock or a queue.".into(),
        ..Wording::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn says_how_many_threads_work_at_a_time() {
        let in_turn = |team| on(team).changed(|run| run.started_threads = Some(80)).words(&RULE);
        assert_says(&in_turn(8), &["starts 80 threads", "8 at a time", "one pool"]);
        assert_says(&in_turn(1), &["before joining any"]);
        assert!(!on(8).fires(&RULE));
    }

    #[test]
    fn a_recording_with_far_more_threads_than_cores_says_so_first() {
        let mut fixture = on(256).with(lasting(50.0).balance(2.0)).changed(|run| {
            (run.machine.cores, run.sampling) = (Some(2), Some(Box::default()));
        });
        assert_says(&fixture.advice().summary[1].to_string(), &["256 threads take turns on 2 cores"]);
        assert!(!fixture.fires(&super::super::load_imbalance::RULE));
        let mut starved = on(256).with(lasting(0.1)).changed(|run| {
            (run.machine.cores, run.sampling, run.profiled_s) = (Some(2), Some(Box::default()), Some(0.1));
        });
        let notices: Vec<_> = starved.advice().notices.iter().map(|it| it.rule.id).collect();
        assert!(!notices.contains(&"short-run") && !notices.contains(&"unsampled-time"), "{notices:?}");
    }
}
