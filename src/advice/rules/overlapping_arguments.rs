//! A function loads and stores the same values again, because its arguments might overlap.

use super::prelude::*;
use crate::binary::repeated_accesses;
use crate::profile::Language;
use crate::profile::toolchain::Flags;

const FROM_COVERAGE: f64 = 3.0;
/// Fewer repeats among its instructions are lost in the rest.
const FROM_PART: f64 = 0.1;

pub(crate) static RULE: Rule = Rule {
    id: "overlapping-arguments",
    title: "Arguments that may overlap",
    group: Group::Program,
    summary: "A function loads and stores the same values again, because its arguments might overlap.",
    examples: EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Declare the pointer arguments restrict",
        when: "An optimized function in C or C++ has no loop and 3 % of the samples, and a tenth of its instructions \
            repeat an access after one through another pointer. It needs the machine code.",
        why: "After each store, the compiler must expect that what the other pointers lead to has changed. It can \
            then neither keep values in registers nor pack them into vectors.",
        fix: "Declare the pointer parameters `restrict`, or `__restrict__` in C++. A parameter `double a[5][5]` \
            becomes `double (*restrict a)[5]`.",
        gain: "Between half of the share of those repeats among its instructions and twice that share, at most 60 %.",
        risk: "Nothing checks the promise: if a caller passes arrays that overlap, the result is wrong.",
        check: "The function has fewer instructions, and its time falls.",
        ..Guide::EMPTY
    },
    logic: Logic::Run(diagnose),
};

/// The repeated accesses of a function, and their part of its instructions.
fn repeats(context: RunContext, id: FunctionId) -> Option<(usize, f64)> {
    let function = &context.report[id];
    let is_meant = function.loops.is_empty()
        && context.library(id).is_none()
        && matches!(context.facts.toolchains.of(id).language, Some(Language::C | Language::Cpp))
        && function.flags.as_deref().is_none_or(|flags| Flags::parse(flags).optimized != Some(false));
    let assembly = is_meant.then_some(&function.listing.assembly)?;
    let count = repeated_accesses(&assembly.iter().map(|it| (it.address, it.text.as_str())).collect::<Vec<_>>())?;
    Some((count, count as f64 / assembly.len() as f64)).filter(|&(_, part)| part >= FROM_PART)
}

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    let hot = context.functions().filter(|row| row.coverage() >= Some(FROM_COVERAGE));
    let with_repeats = |(row, of_s): (Row, f64)| {
        let id = context.report.function_of(row.subject);
        Some((id, of_s, repeats(context, id)?))
    };
    let found: Vec<_> = ranked(hot, |row| context.cost_s(row)).into_iter().filter_map(with_repeats).collect();
    let &(first, first_s, (count, _)) = found.first()?;
    let located = |&(id, ..): &(FunctionId, _, _)| {
        let place = context.report[id].place.as_ref().map(|place| text!(" ({})", place.to_string()));
        text!("{}{}", mention(context.report, id), place)
    };
    let is_c = context.facts.toolchains.of(first).language == Some(Language::C);
    let wording = Wording {
        observation: text!(
            "{} takes {}, and {} of its {} only load or store a value again after an access through another pointer.",
            mention(context.report, first),
            seconds(first_s),
            count,
            counted(context.report[first].listing.assembly.len(), "instruction")
        ),
        action: propose(
            &[NoAlias],
            text!(
                "If no caller passes arrays that overlap, declare the pointer parameters of {} {}.",
                Text::list(found.iter().map(located)),
                code(if is_c { "restrict" } else { "__restrict__" })
            ),
        ),
        ..Wording::default()
    };
    let part = |&(id, of_s, (_, part)): &(FunctionId, f64, (usize, f64))| {
        let (low, high) = (part / 2.0, (2.0 * part).min(0.6));
        (Some(id.into()), Estimate::Part { of_s, low, high, what: "in the function" })
    };
    Some(Diagnosis { wording, confidence: Confidence::Medium, parts: found.iter().map(part).collect() })
}

const EXAMPLES: &[Example] = &[Example::c(
    NoAlias,
    r"
void rotate(const double *m, const double *x, double *y) {
  y[0] = m[0] * x[0] + m[1] * x[1];
  y[1] = m[2] * x[0] + m[3] * x[1]; /* x is loaded again */
}",
    r"
void rotate(const double *m, const double *x, double *__restrict y) {
  y[0] = m[0] * x[0] + m[1] * x[1];
  y[1] = m[2] * x[0] + m[3] * x[1];
}",
)];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;
    use crate::profile::{Instruction, Place};

    fn function(file: &str, store: &str) -> Fixture {
        let line = |text: &str| Instruction { text: text.into(), ..instruction() };
        on(1).function("rotate", "app", lasting(40.0)).marked(|it| {
            it.place = Some(Place { file: file.into(), first: 3, last: 6 });
            it.listing.assembly = ["movsd (%rdi),%xmm0", store, "mulsd (%rdi),%xmm0", "ret"].map(line).into();
        })
    }

    #[test]
    fn names_the_function_whose_loads_repeat() {
        let fixture = || function("turn.cpp", "movsd %xmm0,(%rsi)");
        assert_says(&fixture().words(&RULE), &["1 of its 4 instructions", "of rotate (turn.cpp:3-6) __restrict__"]);
        assert_eq!(fixture().gain(&RULE), "5.0 to 20.0 s");
    }

    #[test]
    fn spares_fortran_and_code_with_one_pointer() {
        assert!(!function("turn.f90", "movsd %xmm0,(%rsi)").fires(&RULE));
        assert!(!function("turn.c", "movsd %xmm0,0x8(%rdi)").fires(&RULE));
    }
}
