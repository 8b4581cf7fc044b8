//! The loop is scalar, and the compiler's remarks say why.

use super::prelude::*;
use super::scalar_cause_unknown::cautious_gain;
use crate::profile::Cause;

pub(crate) static RULE: Rule = Rule {
    id: "vectorization-refused",
    title: "The compiler refused to vectorize",
    group: Group::Loop,
    summary: "The loop is scalar, and the compiler's remarks say why.",
    examples: &[],
    speedup: None,
    guide: Guide {
        remedy: "Remove what stops the vectorizer",
        when: "The book has the compiler's optimization remarks, one of them gives a cause for this loop, and the \
            machine code is scalar or not analysed. Verdicts on how the loop accesses memory come first.",
        why: "The profile shows that a loop is scalar; only the compiler knows why. Each cause has its own fix, and \
            forcing vectors over a true dependence gives wrong results.",
        fix: "Apply the fix for the cause that the loop's page quotes, rebuild, and read the remarks again: a second \
            obstacle often stands behind the first.",
        flags: &[Action::Why],
        gain: "The static speedup for full vectorization, discounted by what is taken to limit the loop. Without \
            strides, or with a true dependence, a speedup of at most 1.3.",
        check: "The remark reports success, and the vectorization ratio rises.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Verdict,
        confidence: Confidence::High,
        columns: &[&VECTORIZATION, &FULLY_VECTORIZED],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    let verdict = input.compiler_verdict()?;
    let is_scalar = input.is_scalar() || (input.analysis.vectorization_ratio.is_none() && !verdict.vectorized);
    let cause = verdict.cause.filter(|_| is_scalar)?;
    let is_hopeful = input.strides().is_some()
        && input.analysis.fully_vectorized_speedup.is_some()
        && !matches!(cause, Cause::Dependence | Cause::CostModel);
    Some(if is_hopeful { input.if_vectorized() } else { cautious_gain(input) })
}

fn word(input: &RuleInput) -> Wording {
    let Some(verdict) = input.compiler_verdict() else { return Wording::default() };
    let state = match input.analysis.vectorization_ratio {
        Some(_) if verdict.vectorized => "is scalar, so it is the fallback that runs",
        Some(_) => "is scalar",
        None => "has a remark from the compiler",
    };
    Wording {
        headline: if verdict.vectorized { "The scalar fallback runs".into() } else { Text::default() },
        observation: text!("{} {}. {}", input.it(), state, verdict.said),
        action: verdict.proposal,
        next: "Read the remarks again, as a second obstacle may stand behind this one.".into(),
        ..Wording::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn gives_the_compilers_cause_and_its_fix() {
        assert_says(
            &on(1).with(remarked(scalar(), Some(Cause::Aliasing))).words(&RULE),
            &["might overlap", "restrict", "does not check"],
        );
        let words = on(1).with(remarked(scalar().contiguous(), Some(Cause::Dependence))).words(&RULE);
        assert!(words.contains("earlier one") && !words.contains("omp simd"), "{words}");
    }

    #[test]
    fn needs_a_cause_and_a_scalar_loop() {
        assert_eq!(remarked(scalar(), None).verdict(), "scalar-cause-unknown");
        assert_ne!(remarked(packed(), Some(Cause::Aliasing)).verdict(), RULE.id);
    }

    fn remarked(mut spec: Spec, cause: Option<Cause>) -> Spec {
        let remark = crate::profile::CompilerRemark {
            compiler: "GCC",
            line: 10,
            vectorized: false,
            cause,
            message: "no".into(),
            nearby: false,
        };
        spec.code.compiler_remarks.push(remark);
        spec
    }
}
