//! No loop or function stands out, so no single local fix changes much.

use super::prelude::*;

const ENOUGH_ROWS: usize = 20;
const HOT_PERCENT: f64 = 10.0;

pub(crate) static RULE: Rule = Rule {
    id: "flat-profile",
    title: "Flat profile",
    group: Group::Notice,
    summary: "No loop or function stands out, so no single local fix changes much.",
    examples: &[],
    speedup: None,
    guide: Guide {
        when: "The report has 20 rows or more, and none holds 10 % of the samples or of the run.",
        why: "Doubling the speed of a loop that takes 4 % of the run saves 2 %. A gain must come from a change that \
            applies in many places.",
        fix: "Start with the build flags and with the work items that have many members.",
        ..Guide::EMPTY
    },
    logic: Logic::Run(diagnose),
};

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    let wall_s = context.wall_s()?;
    // Serial code stands out by its seconds, whatever its coverage.
    let weight = |row: Row| row.coverage().unwrap_or(0.0).max(100.0 * context.cost_s(row) / wall_s);
    let rows = ranked(context.loops().chain(context.functions()).filter(|row| row.coverage().is_some()), weight);
    let &(hottest, share) = rows.first().filter(|&&(_, share)| rows.len() >= ENOUGH_ROWS && share < HOT_PERCENT)?;
    let name = mention(context.report, hottest.subject);
    Diagnosis::notice(Wording {
        observation: text!(
            "The largest of {}, {}, holds {} of the samples.",
            counted(rows.len(), "row"),
            name.clone(),
            percent(share)
        ),
        action: "Prefer changes that apply in many places at once.".into(),
        next: (context.run.threads == Some(1))
            .then(|| "The run has one thread, and more cores may be such a change.".into())
            .into(),
        futile: Some(FutileIdea {
            idea: text!("Tuning {} alone", name),
            reason: text!("Twice its speed would save {} of the run.", percent(share / 2.0)),
        }),
        ..Wording::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_on_many_small_rows_only() {
        let many = |count| (0..count).fold(on(1), |fixture, _| fixture.with(lasting(4.0)));
        assert_says(&many(20).words(&RULE), &["20 rows", "4 %"]);
        assert!(!many(19).fires(&RULE));
        assert!(!many(20).with(lasting(10.0)).fires(&RULE));
    }
}
