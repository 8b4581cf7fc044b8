//! Copies and transposes take a large part of a program that otherwise computes.

use super::prelude::*;
use crate::profile::library::is_copy;
const FROM_COVERAGE: f64 = 30.0;
const COMPUTING_COVERAGE: f64 = 5.0;

pub(crate) static RULE: Rule = Rule {
    id: "data-movement",
    title: "Much of the run only moves data",
    group: Group::Notice,
    summary: "Copies and transposes take a large part of a program that otherwise computes.",
    examples: &[],
    speedup: None,
    guide: Guide {
        when: "Loops that load and store but do no floating-point work, with `memcpy` and `memmove`, hold 30 % of the \
            samples or more, while other loops that do such work hold at least 5 %.",
        why: "Such code runs at the speed of memory. Wider vectors hardly help it; not copying does.",
        fix: "Remove copies, or fuse them into the loops that produce or use the data. Tile transposes so that both \
            sides stay in cache.",
        ..Guide::EMPTY
    },
    logic: Logic::Run(diagnose),
};

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    let is_in_copy = |row: &Row| is_copy(&context.report[context.report.function_of(row.subject)]);
    let loops = || context.loops().filter(|row| !is_in_copy(row));
    let copying = || loops().filter(|row| row.analysis().is_some_and(only_moves_data));
    let calls = || context.functions().filter(is_in_copy);
    let computing = loops().filter(|row| row.analysis().is_some_and(|analysis| analysis.flop > Some(0.0)));
    let (in_loops, in_calls) = (total_coverage(copying()), total_coverage(calls()));
    if in_loops + in_calls < FROM_COVERAGE || total_coverage(computing) < COMPUTING_COVERAGE {
        return None;
    }
    let share = percent((in_loops + in_calls).round());
    let largest = ranked(copying().chain(calls()), |row| row.coverage().unwrap_or(0.0));
    let largest = largest
        .iter()
        .take(4)
        .map(|&(row, coverage)| text!("{} ({})", mention(context.report, row.subject), percent(coverage)));
    Diagnosis::notice(Wording {
        observation: text!(
            "Code that moves data and computes nothing holds {} of the samples, led by {}.",
            share.clone(),
            Text::list(largest)
        ),
        action: propose(
            &[DropCopy, Fuse, Tile],
            "Remove copies or fuse them into the loops that use the data, and tile transposes. Do that before \
            widening vectors.",
        ),
        urgent: text!(
            "Copies and transposes take {} of the time, so move less data before tuning any arithmetic.",
            share
        ),
        futile: Some(FutileIdea {
            idea: "Wider vectors for the loops that copy".into(),
            reason: "Unless their data stays in cache, memory sets their pace at any width.".into(),
        }),
        ..Wording::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn adds_copy_loops_to_memcpy() {
        let fixture = on(1).with(packed().work(8.0, 64.0, 32.0)).with(lasting(20.0).work(0.0, 32.0, 32.0));
        assert_says(
            &fixture.function("__memcpy_avx", "libc.so.6", lasting(15.0)).words(&RULE),
            &["35 % of the samples"],
        );
    }

    #[test]
    fn spares_integer_programs_and_unknown_flop_counts() {
        assert!(!on(1).with(scalar().work(0.0, 32.0, 32.0)).fires(&RULE));
        assert!(!on(1).with(packed().work(8.0, 64.0, 32.0)).with(scalar()).fires(&RULE));
    }
}
