//! One run of a comparison takes at least 10 % longer than another.

use super::prelude::*;
use crate::advice::gaps::Gaps;
use crate::profile::{Kind, Report, Run};
const DIFFERENT_FROM: f64 = 1.1;
const MOST_RUNS_TOLD: usize = 3;

pub(crate) static RULE: Rule = Rule {
    id: "run-difference",
    title: "The runs differ",
    group: Group::Notice,
    summary: "One run of a comparison takes at least 10 % longer than another.",
    examples: &[],
    speedup: None,
    guide: Guide {
        when: "The elapsed times differ by 10 % or more between the runs of a comparison, or between runs on the same \
            number of threads.",
        why: "Coverage cannot be compared across runs: a function can hold a smaller share and still be slower. \
            Seconds can. A gap between machines is not a gain that code can win.",
        fix: "Compare the loops of the functions that make up the gap, then the flags and the machines.",
        ..Guide::EMPTY
    },
    logic: Logic::Run(diagnose),
};

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    let report = context.report;
    if context.facts.run > 0
        || (report.kind != Kind::Comparison && report.runs.iter().any(|run| run.threads != context.run.threads))
    {
        return None;
    }
    let mut runs: Vec<(&Run, f64)> =
        report.runs.iter().filter_map(|run| Some((run, run.wall_s.filter(|&s| s > 0.0)?))).collect();
    runs.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (fastest, fastest_s) = runs.pop()?;
    runs.retain(|&(_, wall_s)| wall_s >= DIFFERENT_FROM * fastest_s);
    let &(slowest, slowest_s) = runs.first()?;
    let cause =
        Gaps::between(report, fastest, slowest, 1.0).main_loss().map(|cause| text!(", mostly because of {}", cause));
    let urgent = text!(
        "The runs range from {} for {} to {} for {}{}.",
        seconds(fastest_s),
        code(&fastest.name),
        seconds(slowest_s),
        code(&slowest.name),
        cause
    );

    let account = |&(run, wall_s): &(&Run, f64)| {
        let gaps = Gaps::between(report, fastest, run, 1.0);
        let threads = run.threads.zip(fastest.threads).filter(|(own, other)| own != other);
        let threads = threads.map(|(own, other)| text!(", on {} against {}", counted(own as usize, "thread"), other));
        sentences([
            text!(
                "{} takes {} longer{}{}.",
                code(&run.name),
                seconds(wall_s - fastest_s),
                threads,
                gaps.losses().map(|rows| text!(", led by {}", rows))
            ),
            gaps.wins().map(|rows| text!("It is faster in {}.", rows)).into(),
            (hottest_module(report, run) != hottest_module(report, fastest))
                .then(|| "Its hottest code lies in another module, so the builds differ.".into())
                .into(),
        ])
    };
    let accounts = Text::join(runs.iter().take(MOST_RUNS_TOLD).map(account), " ");
    Diagnosis::notice(Wording {
        observation: text!("{} is the fastest run, at {}. {}", code(&fastest.name), seconds(fastest_s), accounts),
        action: "Compare the loops of those functions, then the flags and the machines.".into(),
        urgent,
        ..Wording::default()
    })
}

fn hottest_module<'a>(report: &'a Report, run: &Run) -> Option<&'a str> {
    let coverage = |id: FunctionId| report.row(run, id).coverage().unwrap_or(0.0);
    report[report.function_ids().max_by(|&a, &b| coverage(a).total_cmp(&coverage(b)))?].module.as_deref()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn merges_a_function_that_changed_module_and_compares_seconds() {
        let against = |wall_s| {
            let mut fixture =
                on(1).function("spmv", "app", lasting(60.0)).function("spmv.lto_priv.0", "libmv.so", lasting(100.0));
            let moved = fixture.run().functions[1].take();
            fixture.report.kind = Kind::Comparison;
            fixture.report.runs.push(Run { functions: vec![None, moved], ..run(wall_s, 1) });
            fixture
        };
        let words = against(200.0).words(&RULE);
        assert!(
            words.contains("takes 100 s longer, led by spmv.lto_priv.0 (+40.0 s)") && !words.contains("faster in"),
            "{words}"
        );
        assert!(!against(105.0).fires(&RULE));
    }
}
