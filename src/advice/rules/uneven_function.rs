//! Some threads stay much longer in a function than the others, and none of its loops explains it.

use super::load_imbalance::{EXAMPLES, lag, word};
use super::prelude::*;
use crate::profile::library::is_nameless;

pub(crate) static RULE: Rule = Rule {
    id: "uneven-function",
    title: "Uneven function",
    group: Group::Threads,
    summary: "Some threads stay much longer in a function than the others, and none of its loops explains it.",
    examples: EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Even out the work",
        when: "A function of the program passes the test of `load-imbalance`, and none of its loops has a finding \
            about threads. A function without source, in a module that has some, is taken for a runtime's.",
        why: "The function is called more often, or on larger data, by some threads. The others wait for them.",
        fix: "Find the parallel loop in or around the function and split it by work, or hand out its iterations on \
            demand. Between MPI processes, partition the data again.",
        flags: &[Action::DynamicSchedule],
        gain: "At best the slowest thread comes down to the average. The low end is a quarter of that.",
        check: "The time of the slowest thread falls towards the elapsed time.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Threads,
        confidence: Confidence::Medium,
        columns: &[&LONGEST, &ELAPSED],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    lag(input).filter(|_| input.code().is_none() && !is_nameless(input.row) && !is_linked_in(input))
}

/// It has no source in a module that has some: most likely a runtime's routine, linked statically.
fn is_linked_in(input: &RuleInput) -> bool {
    let report = input.context.report;
    let function = &report[report.function_of(input.row.subject)];
    function.place.is_none() && report.functions.iter().any(|it| it.module == function.module && it.place.is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_on_a_function_without_an_uneven_loop() {
        assert_eq!(on(16).function("flux", "app", lasting(12.0).balance(1.5)).gain(&RULE), "1.0 to 4.0 s");
    }

    #[test]
    fn spares_a_runtime_that_is_linked_into_the_program() {
        let uneven = |name, module| on(16).function(name, module, lasting(12.0).balance(1.5));
        assert!(!uneven("_gfortran_matmul_r8", "app").fires(&RULE) && !uneven("pack", "libifcoremt.so.5").fires(&RULE));
        let with_source = |it: &mut crate::profile::Function| it.place = lasting(1.0).code.place;
        assert!(!uneven("reduce", "app").function("main", "app", lasting(1.0)).marked(with_source).fires(&RULE));
        assert!(uneven("flux", "app").marked(with_source).fires(&RULE));
    }

    #[test]
    fn spares_libraries_and_functions_whose_loop_explains_it() {
        let uneven = || lasting(12.0).balance(1.5);
        assert!(!on(16).function("flux", "app", uneven()).with(uneven()).fires(&RULE));
        assert!(!on(16).function("barrier", "libomp.so", uneven()).fires(&RULE));
        let unresolved = on(16).function("unknown", "anon", uneven());
        assert!(!unresolved.marked(|it| it.kind = crate::profile::FunctionKind::Unresolved).fires(&RULE));
    }
}
