//! The report says how long the loop takes, but not why.

use super::prelude::*;
use crate::profile::Kind;

pub(crate) static RULE: Rule = Rule {
    id: "no-static-data",
    title: "No analysis of the code",
    group: Group::Loop,
    summary: "The report says how long the loop takes, but not why.",
    examples: &[],
    speedup: None,
    guide: Guide {
        when: "The loop has no vectorization ratio, and its other columns support no verdict.",
        why: "Some tables have no static columns, and a profiler may not analyse every loop. A missing ratio does not \
            mean that the loop is scalar.",
        fix: "Add the report's index of loops to the book, or give its whole folder.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Verdict,
        confidence: Confidence::High,
        columns: &[&ELAPSED, &VECTORIZATION],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    (input.analysis.vectorization_ratio.is_none() && ReadLoop::of(input).is_none()).then_some(Estimate::Nothing)
}

fn word(input: &RuleInput) -> Wording {
    let read = "If the loop matters, read its source and its assembly.";
    let none = text!("The report has no analysis of its machine code, so it cannot say what limits it.");
    let (gap, action) = if *input.analysis != Analysis::default() {
        (
            text!("{} gives no vectorization ratio for it, and its other figures point to no cause.", input.analyser()),
            read,
        )
    } else if let Some(other) = input.context.facts.analysed_loop {
        (
            text!("{} analysed the machine code of other loops, but not of this one.", input.context.analyser(other)),
            read,
        )
    } else if input.context.report.kind == Kind::Comparison {
        (none, "If the loop matters, add the run's own report to the book.")
    } else {
        (none, "If the loop matters, give loopbook the index of loops or the report's whole folder.")
    };
    let time = input.row.elapsed_s().filter(|&elapsed_s| elapsed_s > 0.0);
    let time = time.map_or("has no measurable time".into(), |elapsed_s| text!("lasts {}", seconds(elapsed_s)));
    let elsewhere = input.borrowed().map(|borrowed| {
        text!("The same source lines have {} in {}.", input.streams(), link_to_source(input.row.subject, borrowed))
    });
    Wording {
        observation: sentences([text!("{} {}. {}", input.it(), time, gap), elsewhere.into(), input.compiler_said()]),
        action: action.into(),
        ..Wording::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_without_a_ratio_and_claims_nothing() {
        let words = on(1).with(lasting(40.0)).words(&RULE);
        assert!(words.contains("40.0 s") && !words.contains("scalar"), "{words}");
        assert_ne!(scalar().verdict(), RULE.id);
    }

    #[test]
    fn asks_for_the_folder_only_if_no_loop_is_analysed() {
        assert_says(&on(1).with(lasting(1.0)).words(&RULE), &["whole folder"]);
        assert!(!on(1).with(lasting(1.0)).with(scalar()).words(&RULE).contains("folder"));
    }
}
