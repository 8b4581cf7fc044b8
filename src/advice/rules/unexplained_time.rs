//! A fifth of the samples or more lie neither in a listed loop nor in a library that has a rule.

use super::prelude::*;
use crate::profile::Kind;
use crate::profile::library::MISNAMED;

pub(super) const FROM_COVERAGE: f64 = 20.0;
const MOST_COVERAGE: f64 = 50.0;
const NAMED_FROM_COVERAGE: f64 = 5.0;

pub(crate) static RULE: Rule = Rule {
    id: "unexplained-time",
    title: "Time outside the loops",
    group: Group::Notice,
    summary: "A fifth of the samples or more lie neither in a listed loop nor in a library that has a rule.",
    examples: &[],
    speedup: None,
    guide: Guide {
        when: "The loops, MPI, waiting, atomic updates, allocation, math functions and interpreters together leave \
            20 % of the samples or more.",
        why: "The plan can only rank what the report analyses. The largest gain may lie in the rest.",
        fix: "With only a table of loops, add the table of functions. A hot function without loops is usually called \
            from one: inline it there, or call it less often.",
        flags: &[Action::Inline],
        ..Guide::EMPTY
    },
    logic: Logic::Run(diagnose),
};

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    context.wall_s()?;
    // A comparison lists functions alone by design.
    if context.report.kind == Kind::Comparison && !context.has_loops() {
        return None;
    }
    let has_rule = |id| context.library(id).is_some_and(Library::has_rule);
    let in_loops = |id: FunctionId| total_coverage(context.report[id].loops.iter().map(|&id| context.row(id)));
    let explained = |id| if has_rule(id) { total_coverage(context.rows_of(id)) } else { in_loops(id) };
    let rest = 100.0 - context.report.function_ids().map(explained).sum::<f64>();
    if rest < FROM_COVERAGE {
        return None;
    }
    let unplaced = context.unplaced_coverage();
    let outside = |row: Row| {
        let id = context.report.function_of(row.subject);
        row.coverage().map_or(0.0, |coverage| coverage - explained(id) - unplaced)
    };
    let mut hot = ranked(context.functions(), outside);
    let has_functions = !hot.is_empty();
    hot.retain(|&(_, coverage)| coverage >= NAMED_FROM_COVERAGE);
    let names = Text::list(
        hot.iter().map(|&(row, coverage)| text!("{} ({})", mention(context.report, row.subject), percent(coverage))),
    );
    let has_library = hot.iter().any(|(row, _)| {
        context.library(row.subject).is_some() && !context.report[context.report.function_of(row.subject)].in_kernel
    });
    let place = match hot.len() {
        0 if unplaced > 0.0 => "The report does not say in which functions.".into(),
        0 if has_functions => text!("No one function holds {}.", percent(NAMED_FROM_COVERAGE)),
        0 => possible_cause(context, rest),
        _ => sentences([text!("It is led by {}.", names), has_library.then(|| MISNAMED.into()).into()]),
    };
    let urgent = match hot.first() {
        _ if !context.is_mostly_sampled() || !context.has_loops() => None,
        Some(&(row, coverage)) if coverage >= FROM_COVERAGE => Some(text!(
            "Look first at {}, which holds {} of the samples outside any loop that the rules can judge.",
            mention(context.report, row.subject),
            percent(coverage)
        )),
        _ if rest >= MOST_COVERAGE && has_functions => {
            Some(text!("Look first at the functions, as no rule covers {} of the samples.", percent(rest.round())))
        }
        _ if rest >= MOST_COVERAGE => Some(text!(
            "Get the table of functions before anything else, as the listed loops miss {} of the samples.",
            percent(rest.round())
        )),
        _ => None,
    };
    let (headline, code) = match (context.has_loops(), has_functions) {
        (false, _) => ("The report lists no loops", "Code that no rule covers"),
        (true, true) => (RULE.title, "Code outside the listed loops that no rule covers"),
        (true, false) => (RULE.title, "Code outside the listed loops"),
    };
    // With several threads, some of these samples wait for serial code, and the breakdown counts them there.
    let time = (!context.has_threads(2)).then(|| text!(", or {}", seconds(context.mean_s(rest))));
    let size = text!("{} holds {} of the samples{}.", code, percent(rest), time);
    Diagnosis::notice(Wording {
        headline: headline.into(),
        observation: sentences([size, place, if_alike(context).into()]),
        action: action(context, hot.first().map(|&(row, _)| context.report.function_of(row.subject)), has_functions)
            .into(),
        urgent: urgent.into(),
        ..Wording::default()
    })
}

/// The most that the unlisted code of a table could add to the estimates.
fn if_alike(context: RunContext) -> Option<Text> {
    let listed = context.facts.only_loops_coverage.filter(|&listed| listed > 0.0 && !context.has_threads(2))?;
    Some(text!(
        "If it has the faults of the listed loops, mending them all saves {} as much as in those loops alone.",
        factor(100.0 / listed)
    ))
}

fn action(context: RunContext, hottest: Option<FunctionId>, has_functions: bool) -> Text {
    let name = hottest.map(|id| mention(context.report, id));
    match hottest {
        None if has_functions => "Look through the functions for a family of small ones with a common caller.".into(),
        None => "Add the table of functions, or give the report's folder, to see where they go.".into(),
        Some(id) if context.report[id].in_kernel => {
            text!("{} is in the kernel, so look at the program's input, output and other system calls.", name)
        }
        Some(id) if context.report[id].is_unresolved() && context.library(id).is_none() => text!(
            "{} is code without symbols: either its module is stripped, or it was generated at run time. Build it \
             with `-g`, or use the profiler of the library that generates it.",
            name
        ),
        Some(id) if context.library(id).is_some() => {
            let library = context.report[id].module.as_ref().map_or(name.into(), code);
            text!("Find what calls {}, and call it less often.", library)
        }
        Some(_) if !context.has_loops() => "Add the report's loops, to see what limits that code.".into(),
        Some(id) if !context.report[id].loops.is_empty() => {
            let analyser = context.analyser(context.report[id].loops[0]);
            text!(
                "Read the assembly of {}: its time may lie in a loop that {} did not recognize or list.",
                name,
                analyser
            )
        }
        Some(id) => sentences([
            text!("If {} is called from a loop, inline it there or call it less often.", name),
            context.facts.toolchains.of(id).propose("Across files, use {}.", Action::Inline).text(),
        ]),
    }
}

/// What serial code or collapsed nests suggest about time that the report does not place.
fn possible_cause(context: RunContext, rest: f64) -> Text {
    if context.facts.thread_gain_s >= context.mean_s(rest) / 4.0 {
        "Some of that is probably threads that wait for the serial or uneven code in the plan.".into()
    } else if context.facts.hidden_regular_loops >= 3 {
        "One possible cause is division routines, called to recover the indices of collapsed loops.".into()
    } else {
        Text::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn asks_for_the_functions_or_names_them() {
        assert_says(
            &on(1).with(lasting(45.0)).words(&RULE),
            &["55 % of the samples", "2.2", "Add the table of functions"],
        );
        let fixture =
            on(1).function("sweep", "app", lasting(50.0)).with(lasting(50.0)).function("pivot", "app", lasting(44.0));
        assert_says(&fixture.words(&RULE), &["pivot (44 %)", "inline"]);
    }

    #[test]
    fn asks_for_the_symbols_of_unresolved_code() {
        let sample = on(1).with(lasting(50.0)).function("unknown_function", "anon", lasting(44.0));
        let words = sample.marked(|it| it.kind = crate::profile::FunctionKind::Unresolved).words(&RULE);
        assert!(words.contains("without symbols") && !words.contains("inline"), "{words}");
    }

    #[test]
    fn spares_time_that_another_rule_explains() {
        assert!(!on(4).with(lasting(45.0)).function("poll", "libmpi.so", lasting(40.0)).fires(&RULE));
    }

    #[test]
    fn says_nothing_of_where_loops_are_if_the_report_lists_none() {
        let fixture = || on(1).function("strtof", "libc.so.6", lasting(70.0)).function("parse", "app", lasting(30.0));
        let (words, advice) = (fixture().words(&RULE), fixture().advice());
        assert_says(&words, &["lists no loops", "what calls libc.so.6"]);
        let slices = advice.breakdown.iter().map(|slice| slice.spent.label().to_owned());
        let mut said = slices.chain(advice.summary.iter().map(ToString::to_string)).chain([words]);
        assert_eq!(said.find(|words| words.contains("outside")), None);
    }
}
