//! Addresses depend on data, so the loop waits for loads more than it computes.

use super::prelude::*;

const SPEEDUP: (f64, f64) = (1.0, 1.3);

pub(crate) static RULE: Rule = Rule {
    id: "irregular-access",
    title: "Irregular access",
    group: Group::Loop,
    summary: "Addresses depend on data, so the loop waits for loads more than it computes.",
    examples: EXAMPLES,
    speedup: Some(SPEEDUP),
    guide: Guide {
        remedy: "Improve the locality of indexed data",
        when: "The loop has an indirect stream on at least half of its paths, and no more strided streams than \
            indirect ones.",
        why: "The hardware cannot prefetch an address that it has yet to load or compute. Each miss then costs the \
            full latency of memory.",
        fix: "Sort or renumber so that neighbouring iterations touch neighbouring data, shrink the indexed arrays, or \
            prefetch. Do not promise the compiler that a scatter is free of overlap: indices may repeat.",
        gain: "Where loopbook has read the loop, worked out from an iteration that wastes half as much of its cache \
            lines. Otherwise a speedup of up to 1.3.",
        risk: "A new numbering changes the order of sums, and takes time to compute.",
        check: "The time falls while the strides stay as they are.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Verdict,
        confidence: Confidence::Low,
        columns: &[&STRIDE_INDIRECT, &STRIDE_UNIT],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    let strides = input.strides()?;
    (strides.indirect >= 0.5 && strides.indirect >= strides.fixed + strides.unknown)
        .then(|| input.worked_out(Locality, SPEEDUP))
}

fn word(input: &RuleInput) -> Wording {
    let is_indexed = input.strides().is_some_and(|strides| strides.unit > 0.0);
    let (cause, action) = if is_indexed {
        (
            "Its addresses probably come from an index array",
            propose(
                &[Locality],
                "Sort or renumber the data so that successive indices lie close together. That gains nothing where \
            they already do, as on a grid in its natural order.",
            ),
        )
    } else {
        (
            "It follows pointers or computes its addresses",
            propose(
                &[SimplifyIndex, Locality],
                "If the addresses are computed, simplify the index; if they are pointers, keep the data in one array.",
            ),
        )
    };
    let fewer_tests = "If the loop tests what it looks up, drop the entries that fail from the index array beforehand, or \
        write an unpredictable test as a select.";
    let branches = if input.is_branchy() { ", and it branches" } else { "" };
    Wording {
        observation: text!("{} has {}. {}{}.", input.it(), input.streams(), cause, branches),
        action,
        next: in_order([
            propose(&[SmallerData], "Use narrower types for what is looked up, so that more of it stays in cache."),
            (is_indexed && input.is_branchy()).then(|| propose(&[Select], fewer_tests)).into(),
        ]),
        examples: (!is_indexed).then_some(&[]),
        risk: (!is_indexed).then_some("A new layout changes all code that uses the data."),
        futile: input.out_of_reach("Vector code would still fetch its scattered operands one by one."),
        ..Wording::default()
    }
}

const EXAMPLES: &[Example] = &[
    Example::c(
        Locality,
        r"
/* cell[] jumps about */
void push(int n, const int *cell, const double *field, double *v) {
    for (int p = 0; p < n; p++)
        v[p] += field[cell[p]];
}",
        r"
void sort_by_cell(int n, int *cell, double *v);
void push(int step, int n, int *cell, const double *field, double *v) {
    if (step % 50 == 0) sort_by_cell(n, cell, v);
    for (int p = 0; p < n; p++)
        v[p] += field[cell[p]];
}",
    ),
    Example::fortran(
        Locality,
        r"
subroutine push(n, cell, field, v)
  integer :: n, cell(n) ! jumps about
  real(8) :: field(*), v(n)
  v = v + field(cell)
end subroutine",
        r"
subroutine push(step, n, cell, field, v)
  integer :: step, n, cell(n)
  real(8) :: field(*), v(n)
  if (mod(step, 50) == 0) call sort_by_cell(n, cell, v)
  v = v + field(cell)
end subroutine",
    ),
    Example::c(
        SmallerData,
        r"
/* 16 marks in a cache line */
int count(int n, const int *neighbour, const int *marked) {
  int total = 0;
  for (int k = 0; k < n; k++)
    total += marked[neighbour[k]];
  return total;
}",
        r"
/* 64 marks in a cache line */
int count(int n, const int *neighbour, const char *marked) {
  int total = 0;
  for (int k = 0; k < n; k++)
    total += marked[neighbour[k]];
  return total;
}",
    ),
    Example::fortran(
        SmallerData,
        r"
subroutine tally(n, neighbour, marked, total)
  integer :: n, neighbour(n), total
  integer(4) :: marked(*) ! 16 marks in a cache line
  total = count(marked(neighbour) /= 0)
end subroutine",
        r"
subroutine tally(n, neighbour, marked, total)
  integer :: n, neighbour(n), total
  integer(1) :: marked(*) ! 64 marks in a cache line
  total = count(marked(neighbour) /= 0)
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_when_indirect_streams_lead() {
        assert_eq!(scalar().strides(3.0, 0.0, 0.0, 2.0).verdict(), RULE.id);
        assert_ne!(scalar().strides(1.0, 3.0, 0.0, 1.0).verdict(), RULE.id);
        assert_ne!(scalar().verdict(), RULE.id);
    }
}
