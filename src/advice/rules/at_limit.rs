//! The loop is well vectorized, and no rule finds a fault in it.

use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "at-limit",
    title: "Nothing left for the compiler",
    group: Group::Loop,
    summary: "The loop is well vectorized, and no rule finds a fault in it.",
    examples: &[],
    speedup: None,
    guide: Guide {
        when: "The loop is analysed, and no other verdict fits.",
        why: "Flags and directives will not speed it up much. The analysis does not see cache misses, nor whether the \
            work is needed.",
        fix: "Do less work: a better algorithm, a symmetry, or lower precision. Or use more cores.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Verdict,
        confidence: Confidence::Medium,
        columns: &[&VECTORIZATION, &VECTOR_WIDTH, &FULLY_VECTORIZED],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    (input.analysis.vectorization_ratio.is_some() || ReadLoop::of(input).is_some()).then_some(Estimate::Nothing)
}

fn word(input: &RuleInput) -> Wording {
    let width = input.analysis.vector_length_use.map(|width| text!(" at {} of the full width", percent(width)));
    let bound = input.analysis.fully_vectorized_speedup.map(|bound| match bound {
        ..=NO_SPEEDUP => text!(", and {} sees nothing to gain from more", input.analyser()),
        _ => text!(", and {} sees at most {} from more", input.analyser(), factor(bound)),
    });
    let state = match input.analysis.vectorization_ratio {
        Some(ratio) => text!("is {} vectorized{}{}.", percent(ratio), width, bound),
        None => "has no instruction that vectors could take over.".into(),
    };
    Wording {
        observation: text!("{} {}", input.it(), state.clone()),
        action: "To go faster, do less work: look for a better algorithm, a symmetry, or lower precision.".into(),
        next: (input.context.run.threads == Some(1))
            .then(|| "The run has one thread, so more cores may help most.".into())
            .into(),
        futile: Some(FutileIdea {
            idea: text!("Trying more flags on {}", input.mention()),
            reason: text!("It {}", state),
        }),
        ..Wording::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn is_the_last_resort_and_stays_out_of_the_plan() {
        assert_eq!(packed().verdict(), RULE.id);
        assert!(on(1).with(packed()).advice().plan.items.is_empty());
        assert_ne!(lasting(40.0).verdict(), RULE.id);
    }
}
