//! For much of the run, even the busiest thread was not running.

use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "unsampled-time",
    title: "Time in which nothing ran",
    group: Group::Notice,
    summary: "For much of the run, even the busiest thread was not running.",
    examples: &[],
    speedup: None,
    guide: Guide {
        when: "The busiest thread was active for less than 80 % of the elapsed time.",
        why: "A sampling profiler sees only threads that run. No work on loops can win back time spent blocked or \
            asleep.",
        fix: "Look at input and output, sleeps, start-up, child processes, and whether there are more threads than \
            cores or threads that run one after another.",
        ..Guide::EMPTY
    },
    logic: Logic::Run(diagnose),
};

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    context.crowding().is_none().then_some(())?;
    let (wall_s, profiled_s) = context.wall_s().zip(context.profiled_s()).filter(|_| !context.is_mostly_sampled())?;
    let idle = seconds(wall_s - profiled_s);
    let urgent =
        text!("Find out first why no thread is sampled for {}: no work on loops can win that back.", idle.clone());
    let kernel_s = context.unsampled_kernel_s();
    if kernel_s >= (wall_s - profiled_s) / 2.0 {
        return Diagnosis::notice(Wording {
            headline: "Time in the kernel".into(),
            observation: text!(
                "The run takes {}, of which the average thread spends {} in the kernel. No row of the report shows \
                 that time.",
                seconds(wall_s),
                seconds(kernel_s)
            ),
            action: "Look at page faults, input and output, and other system calls.".into(),
            ..Wording::default()
        });
    }
    Diagnosis::notice(Wording {
        observation: text!(
            "The run takes {}, but its busiest thread is active for {}. No row of the report accounts for the \
             other {}.",
            seconds(wall_s),
            seconds(profiled_s),
            idle
        ),
        action: "Look at input and output, sleeps, start-up, child processes, and whether threads outnumber cores."
            .into(),
        urgent: if profiled_s < wall_s / 2.0 { urgent } else { Text::default() },
        ..Wording::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn time_in_the_kernel_is_not_time_in_which_nothing_ran() {
        let sampling = crate::profile::Sampling { kernel_s: Some(120.0), ..Default::default() };
        let fixture =
            || on(4).changed(|run| (run.profiled_s, run.sampling) = (Some(60.0), Some(sampling.clone().into())));
        assert_says(&fixture().words(&RULE), &["30.0 s in the kernel"]);
        assert_says(
            &fixture().advice().summary[0].to_string(),
            &["30 % in the kernel or in libraries", "10 % not running"],
        );
    }

    #[test]
    fn fires_when_the_busiest_thread_is_often_idle() {
        assert_says(&on(4).changed(|run| run.profiled_s = Some(30.0)).words(&RULE), &["the other 70.0 s"]);
    }

    #[test]
    fn spares_a_run_whose_other_threads_are_idle() {
        assert!(!on(4).changed(|run| run.sampled_s = Some(110.0)).fires(&RULE));
    }
}
