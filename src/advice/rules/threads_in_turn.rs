//! The program starts new threads for each step, and only some of them run at a time.

use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "threads-in-turn",
    title: "Threads that run in turn",
    group: Group::Notice,
    summary: "The program starts new threads for each step, and only some of them run at a time.",
    examples: &[],
    speedup: None,
    guide: Guide {
        when: "The program does not use OpenMP, its main thread takes no part in the work, and the other threads \
            each run so briefly that three or more turns of them fill the run.",
        why: "The profiler times each thread by itself, so the run looks idle and its loops short. Here, threads that \
            follow one another count as one, and their times are added up.",
        fix: "Start all the threads of a step before joining any. If the steps are short, keep one pool of threads.",
        ..Guide::EMPTY
    },
    logic: Logic::Run(diagnose),
};

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    let (started, at_a_time) = context.run.started_threads.zip(context.run.threads)?;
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
}
