//! Some figures of the report contradict each other.

use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "suspect-values",
    title: "Figures that cannot be right",
    group: Group::Notice,
    summary: "Some figures of the report contradict each other.",
    examples: &[],
    speedup: None,
    guide: Guide {
        when: "A loop's inclusive coverage is below its exclusive one, the exclusive coverages of the loops add up to \
            more than 101 %, or a loop lasts more than 1.05 times the run.",
        why: "The profiler or a copy of its table went wrong. Advice that rests on those rows would be wrong too.",
        fix: "Nothing, unless the rows matter to the plan. Then export the table again.",
        ..Guide::EMPTY
    },
    logic: Logic::Run(diagnose),
};

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    let false_inclusive =
        context.loops().filter(|row| row.timing().is_some_and(|timing| timing.inclusive != row.inclusive()));
    let too_long = context
        .loops()
        .filter(|row| row.share().max_s.zip(context.wall_s()).is_some_and(|(max_s, wall_s)| max_s > 1.05 * wall_s));
    let total = total_coverage(context.loops());
    // Each figure may have been rounded up by half its last digit.
    let rounding = 0.005 * context.loops().filter(|row| row.coverage() > Some(0.0)).count() as f64;
    let is_overfull = total > 100.0 + rounding.max(1.0);

    let inclusive = named(context, false_inclusive).map(|loops| {
        text!("Inclusive coverage is below exclusive for {}. The advice uses the exclusive figures.", loops)
    });
    let long = named(context, too_long).map(|loops| {
        text!("The slowest thread outlasts the run in {}. No gain is taken above the run's length.", loops)
    });
    let overfull = is_overfull
        .then(|| text!("The coverages of the loops add up to {}, so some may be listed twice.", percent(total)));
    let action = if long.is_some() || is_overfull {
        "Export the report again before relying on the gains."
    } else {
        "The plan is not affected."
    };
    let observation = sentences([inclusive.into(), long.into(), overfull.into()]);
    Diagnosis::notice(Wording { observation, action: action.into(), ..Wording::default() })
        .filter(|it| !it.wording.observation.is_empty())
}

/// `9 loops, led by loop 127`.
fn named<'a>(context: RunContext, rows: impl Iterator<Item = Row<'a>>) -> Option<Text> {
    let rows = ranked(rows, |row| row.coverage().unwrap_or(0.0));
    let first = mention(context.report, rows.first()?.0.subject);
    Some(if rows.len() == 1 { first } else { text!("{}, led by {}", counted(rows.len(), "loop"), first) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_on_each_contradiction() {
        let zeroed =
            on(1).with(lasting(5.0)).changed(|run| run.loops[0].as_mut().unwrap().inclusive.coverage = Some(0.0));
        assert_says(&zeroed.words(&RULE), &["below exclusive for loop 0"]);
        assert_says(&on(1).with(lasting(60.0)).with(lasting(60.0)).words(&RULE), &["120 %"]);
        assert_says(&on(8).with(lasting(120.0).threads(1)).words(&RULE), &["outlasts the run"]);
    }

    #[test]
    fn spares_rounding_and_a_balance_of_zero() {
        assert!(!on(8).with(lasting(100.5)).with(lasting(0.0).balance(0.0)).fires(&RULE));
    }
}
