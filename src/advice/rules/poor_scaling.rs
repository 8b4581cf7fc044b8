//! More threads shorten the run far less than they should.

use super::prelude::*;
use crate::advice::gaps::Gaps;
use crate::profile::{Kind, Run};
const EFFICIENT_FROM: f64 = 0.7;

pub(crate) static RULE: Rule = Rule {
    id: "poor-scaling",
    title: "Poor scaling",
    group: Group::Notice,
    summary: "More threads shorten the run far less than they should.",
    examples: &[],
    speedup: None,
    guide: Guide {
        when: "The runs of a multi-run report differ in their thread counts, and the largest works at less than 70 % \
            of the efficiency of the best smaller one.",
        why: "Beyond some size, added cores cost allocation and return little. The test takes all runs to solve the \
            same problem; if the problem grows with them, ignore it.",
        fix: "Use the fastest size when the wait matters, and the largest efficient one when core-hours do. Read the \
            plan of the largest run for what holds it back.",
        ..Guide::EMPTY
    },
    logic: Logic::Run(diagnose),
};

#[derive(Clone, Copy)]
struct Size<'a> {
    run: &'a Run,
    wall_s: f64,
    threads: u32,
}

impl Size<'_> {
    fn core_s(self) -> f64 {
        self.wall_s * f64::from(self.threads)
    }
}

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    if context.facts.run > 0 || context.report.kind != Kind::MultiRun {
        return None;
    }
    let sizes = || {
        context
            .report
            .runs
            .iter()
            .filter_map(|run| Some(Size { run, wall_s: run.wall_s.filter(|&s| s > 0.0)?, threads: run.threads? }))
    };
    let largest = sizes().max_by(|a, b| a.threads.cmp(&b.threads).then(b.wall_s.total_cmp(&a.wall_s)))?;
    let best =
        sizes().filter(|size| size.threads < largest.threads).min_by(|a, b| a.core_s().total_cmp(&b.core_s()))?;
    let efficiency = Some(best.core_s() / largest.core_s()).filter(|&efficiency| efficiency < EFFICIENT_FROM)?;
    let smallest = sizes().min_by_key(|size| size.threads)?;
    let fastest = sizes().min_by(|a, b| a.wall_s.total_cmp(&b.wall_s))?;
    let efficient =
        sizes().filter(|size| best.core_s() / size.core_s() >= EFFICIENT_FROM).max_by_key(|size| size.threads)?;

    let threads = |size: Size| counted(size.threads as usize, "thread");
    let ideal = f64::from(best.threads) / f64::from(largest.threads);
    let lagging = Gaps::between(context.report, best.run, largest.run, ideal).losses();
    let choice = if fastest.threads > efficient.threads {
        text!(
            "Use {} for the shortest run ({}), or {} to spare core-hours ({}).",
            threads(fastest),
            seconds(fastest.wall_s),
            threads(efficient),
            seconds(efficient.wall_s)
        )
    } else {
        text!("Stay at {} for now.", threads(fastest))
    };
    Diagnosis::notice(Wording {
        observation: sentences([
            text!(
                "The run takes {} on {} and {} on {}: an efficiency of {}, if both solve the same problem.",
                seconds(best.wall_s),
                threads(best),
                seconds(largest.wall_s),
                threads(largest),
                percent((100.0 * efficiency).round())
            ),
            (fastest.threads != largest.threads)
                .then(|| text!("It is fastest on {}, at {}.", threads(fastest), seconds(fastest.wall_s)))
                .into(),
            (smallest.core_s() > 2.0 * best.core_s())
                .then(|| {
                    text!(
                        "The run on {} is far slower than its size explains, so the runs may differ in more than size.",
                        threads(smallest)
                    )
                })
                .into(),
            lagging.map(|rows| text!("Against perfect scaling, the most is lost in {}.", rows)).into(),
        ]),
        action: propose(
            &[ThreadCount],
            text!("{} Read the plan of run {} for what holds it back.", choice, code(&largest.run.name)),
        ),
        ..Wording::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_below_seventy_percent_efficiency() {
        let then = |wall_s, threads| {
            let mut fixture = on(1);
            fixture.report.kind = Kind::MultiRun;
            fixture.report.runs.extend([run(52.0, 2), run(wall_s, threads)]);
            fixture
        };
        assert_says(&then(50.0, 8).words(&RULE), &["efficiency of 25 %", "Use 8 threads for the", "or 2 threads"]);
        assert_says(&then(60.0, 8).words(&RULE), &["Stay at 2 threads"]);
        assert!(!then(15.0, 8).fires(&RULE));
    }
}
