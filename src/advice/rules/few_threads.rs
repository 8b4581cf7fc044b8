//! A small part of the threads works while the others wait.

use super::prelude::*;
use super::serial_code::{EXAMPLES, ONE_THREAD, SHARING_OUT, idle_threads, share_out};

pub(crate) static RULE: Rule = Rule {
    id: "few-threads",
    title: "Too few threads",
    group: Group::Threads,
    summary: "A small part of the threads works while the others wait.",
    examples: EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Put all threads to work",
        when: "A loop or a function runs for 0.1 s or more on several threads, but on no more than a quarter of them.",
        why: "In a program that mixes MPI and threads, this is how serial code looks: one thread in each process. \
            Coverage understates it by the ratio of the thread counts.",
        fix: "Share the outermost loop among the threads, or run more processes with fewer threads each. If the loop \
            is already parallel, look for a `num_threads` clause or for too few iterations.",
        ..SHARING_OUT
    },
    logic: Logic::Row(RowLogic { test, word, ..ONE_THREAD }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    idle_threads(input).filter(|it| it.threads > 1).map(|it| it.estimate(input))
}

fn word(input: &RuleInput) -> Wording {
    let Some(stall) = idle_threads(input) else { return Wording::default() };
    let (own, all) = (stall.threads, input.context.run.threads.unwrap_or_default());
    let cause = match input.context.run.processes {
        Some(processes) if processes == own => ": it is serial within each process",
        None if own > 0 && all % own == 0 => ", perhaps one in each MPI process",
        _ => "",
    };
    let next = propose(
        &[ThreadCount],
        text!(
            "If it is parallel already, look for a `num_threads` clause or too few iterations. More processes with \
         fewer threads each help with no change to the code."
        ),
    );
    Wording {
        observation: text!(
            "{} runs for {} on {} of {} threads{}. {}",
            input.it(),
            seconds(stall.seconds),
            own,
            all,
            cause,
            stall.hidden_by_coverage(input)
        ),
        next: if input.context.is_pure_mpi() { Proposal::default() } else { next },
        ..share_out(input)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_on_one_thread_in_each_process() {
        let fixture = || on(32).changed(|run| run.processes = Some(8)).with(lasting(4.0).threads(8));
        assert_eq!(fixture().gain(&RULE), "1.5 to 3.0 s");
        assert_says(&fixture().words(&RULE), &["8 of 32 threads", "serial within each process"]);
    }

    #[test]
    fn spares_loops_that_most_threads_run_or_that_are_cold() {
        assert!(!on(32).with(lasting(4.0).threads(9)).fires(&RULE));
        assert!(!on(32).with(lasting(0.02).threads(4)).fires(&RULE));
        assert!(!on(32).with(lasting(4.0).threads(1)).fires(&RULE));
    }
}
