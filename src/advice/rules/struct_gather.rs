//! The loop is vectorized, but collects its operands one element at a time.

use super::prelude::*;
use super::{dependency_bound, division_bound};

const SPEEDUP: (f64, f64) = (1.2, 2.0);

pub(crate) static RULE: Rule = Rule {
    id: "struct-gather",
    title: "Gathers from an array of structs",
    group: Group::Loop,
    summary: "The loop is vectorized, but collects its operands one element at a time.",
    examples: EXAMPLES,
    speedup: Some(SPEEDUP),
    guide: Guide {
        remedy: "Keep one array per field",
        when: "The loop is at least 90 % vectorized, with an indirect stream and no contiguous one.",
        why: "A gather counts as a vector instruction but costs a load for each lane. With no index array in sight, \
            the usual cause is one field read from consecutive structs.",
        fix: "Store each field in an array of its own.",
        gain: "Where loopbook has read the loop, worked out from an iteration with plain vector loads. Otherwise a \
            speedup of 1.2 to 2.",
        risk: "The layout changes for all code that uses the data, and code that reads whole records may get slower.",
        check: "Indirect streams become streams of stride 1.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Beside,
        confidence: Confidence::Medium,
        columns: &[&STRIDE_INDIRECT, &STRIDE_UNIT, &VECTORIZATION],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    let (strides, ratio) = (input.strides()?, input.analysis.vectorization_ratio?);
    let gathers = match ReadLoop::of(input) {
        // What limits its arithmetic does not hide its gathers.
        Some(it) => {
            (input.verdict.is_none() || input.has_verdict(&[division_bound::RULE.id, dependency_bound::RULE.id]))
                && it.facts.streams.iter().any(|stream| stream.gather.is_some())
        }
        None => input.verdict.is_none() && strides.indirect >= 1.0,
    };
    (gathers && strides.unit == 0.0 && ratio >= 90.0).then(|| input.worked_out(StructOfArrays, SPEEDUP))
}

fn word(input: &RuleInput) -> Wording {
    Wording {
        observation: text!(
            "{} is {} vectorized, but has {} and no contiguous one. It gathers its operands, typically the fields \
             of an array of structs.",
            input.it(),
            input.analysis.vectorization_ratio.map(percent),
            input.streams()
        ),
        action: propose(&[StructOfArrays], "Store each field that the loop reads in an array of its own."),
        next: propose(
            &[StructOfArrays],
            "If the layout cannot change, copy those fields into arrays before a loop that reads them many times.",
        ),
        ..Wording::default()
    }
}

const EXAMPLES: &[Example] = &[
    Example::c(
        StructOfArrays,
        r"
struct body { float x, y, z, mass; };

void drift(int n, struct body *b, float dx) {
  for (int i = 0; i < n; i++)
    b[i].x += dx;
}",
        r"
struct bodies { float *x, *y, *z, *mass; };

void drift(int n, struct bodies b, float dx) {
  for (int i = 0; i < n; i++)
    b.x[i] += dx;
}",
    ),
    Example::fortran(
        StructOfArrays,
        r"
module particles
  type body
    real :: x, y, z, mass
  end type
  type(body), allocatable :: b(:)
contains
  subroutine drift(dx)
    real :: dx
    b%x = b%x + dx
  end subroutine
end module",
        r"
module particles
  real, allocatable :: x(:), y(:), z(:), mass(:)
contains
  subroutine drift(dx)
    real :: dx
    x = x + dx
  end subroutine
end module",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_on_vector_gathers_without_an_index_array() {
        assert_eq!(packed().strides(0.0, 0.0, 0.0, 3.0).verdict(), RULE.id);
        assert_ne!(packed().strides(1.0, 0.0, 0.0, 3.0).verdict(), RULE.id);
        assert_ne!(scalar().strides(0.0, 0.0, 0.0, 3.0).verdict(), RULE.id);
    }
}
