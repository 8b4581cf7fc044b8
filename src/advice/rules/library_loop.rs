//! The loop belongs to a runtime or a system library, not to the program.

use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "library-loop",
    title: "Loop in a library",
    group: Group::Loop,
    summary: "The loop belongs to a runtime or a system library, not to the program.",
    examples: &[],
    speedup: None,
    guide: Guide {
        when: "The loop lies in MPI, an OpenMP runtime, a math or BLAS library, an interpreter, or the C library.",
        why: "Its vectorization and strides are not for the program to change, and a loop that polls or spins only \
            measures waiting.",
        fix: "Call the library less often or on less data. The rules on libraries count its time.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::AnyVerdict,
        confidence: Confidence::High,
        columns: &[&ELAPSED],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    input.context.library(input.row.subject).map(|_| Estimate::Nothing)
}

fn word(input: &RuleInput) -> Wording {
    let function = mention(input.context.report, input.context.report.function_of(input.row.subject));
    Wording {
        observation: text!("{} is part of {}, which is library code.", input.it(), function),
        action: "Leave the loop alone, and look at what calls the library.".into(),
        ..Wording::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn takes_the_place_of_advice_on_the_code() {
        let inside = |module| {
            on(1)
                .function("poll", module, lasting(40.0))
                .with(scalar().contiguous())
                .rules_on(crate::profile::LoopId(0))
        };
        assert_eq!(inside("libmpi.so.40"), [RULE.id]);
        assert_eq!(inside("libsolver.so"), ["scalar-loop"]);
    }
}
