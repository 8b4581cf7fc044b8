//! Much of the run goes to interpreting a script.

use super::prelude::*;
use crate::advice::usage::Usage;

const FROM_COVERAGE: f64 = 20.0;

pub(crate) static RULE: Rule = Rule {
    id: "interpreter-time",
    title: "Time in the interpreter",
    group: Group::Notice,
    summary: "Much of the run goes to interpreting Python, and the profile does not show which lines.",
    examples: &[],
    speedup: None,
    guide: Guide {
        when: "CPython or PyPy itself holds 20 % of the samples or more. Extension modules do not count.",
        why: "A profile of machine code shows the interpreter's functions, not the script's. They are not for the \
            program to tune or to share among threads.",
        fix: "Profile the script with a profiler for Python. Move its hot loops to array operations or compiled code, \
            and check how much of the time is imports.",
        ..Guide::EMPTY
    },
    logic: Logic::Run(diagnose),
};

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    let usage = Usage::of(context, Library::Interpreter, None).filter(|usage| usage.coverage >= FROM_COVERAGE)?;
    let share = percent(usage.coverage.round());
    Diagnosis::notice(Wording {
        observation: text!(
            "The Python interpreter holds {} of the samples. This report cannot show which lines of the script it runs.",
            share.clone()
        ),
        action: text!(
            "Find them with `python -m cProfile`, and the cost of imports with `python -X importtime`. Move hot loops \
            to array operations or compiled code."
        )
        .into(),
        urgent: text!("The Python interpreter holds {} of the samples, so profile the script first.", share),
        ..Wording::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn the_interpreter_is_neither_tuned_nor_made_parallel() {
        let evaluate = || lasting(90.0).threads(1);
        let fixture = || on(2).function("evaluate", "python3.12", evaluate()).with(scalar().threads(1));
        assert_says(&fixture().words(&RULE), &["45 % of the samples", "cProfile"]);
        assert!(fixture().advice().plan.items.is_empty());
        assert!(!on(2).function("evaluate", "app", evaluate()).fires(&RULE));
    }
}
