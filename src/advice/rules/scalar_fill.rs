//! The loop fills or copies an array one element at a time.

use super::prelude::*;

const SPEEDUP: (f64, f64) = (1.1, 2.0);

pub(crate) static RULE: Rule = Rule {
    id: "scalar-fill",
    title: "Scalar fill or copy",
    group: Group::Loop,
    summary: "The loop fills or copies an array one element at a time.",
    examples: EXAMPLES,
    speedup: Some(SPEEDUP),
    guide: Guide {
        remedy: "Drop or speed up the fills and copies",
        when: "The loop is scalar, has one or two contiguous streams and no others, does no floating-point work, and \
            stores. Where stores are not counted, it must span two source lines at most.",
        why: "The compiler usually fears that a store changes the bound or the pointer, and reloads them each time. \
            Often the pass is not needed at all.",
        fix: "Ask whether the pass is needed, above all if each thread clears a full-size array. Otherwise use \
            `memset` or `memcpy`, or copy the bound and the pointers to local variables.",
        gain: "Where loopbook has read the loop, worked out from the same iteration in vectors. Otherwise a speedup \
            of 1.1 to 2.",
        risk: "`memset` repeats one byte, so it suits 0 and −1 only, and `memcpy` needs arrays that do not overlap.",
        check: "The loop leaves the report, or its vectorization ratio rises.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Verdict,
        confidence: Confidence::Low,
        columns: &[&VECTORIZATION, &STRIDE_UNIT, &BYTES_STORED],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    let stores = match input.analysis.bytes_stored {
        Some(bytes) => bytes > 0.0,
        None => input.fits_in_lines(2) && input.gflops().is_none_or(|rate| rate == 0.0),
    };
    let is_fill =
        input.is_scalar() && input.is_contiguous() && input.strides()?.unit <= 2.0 && !input.computes() && stores;
    is_fill.then(|| input.worked_out(BulkCopy, SPEEDUP))
}

/// ``writes `b` from `a` on line 11``, where the source shows the arrays.
fn named_work(it: ReadLoop) -> Option<Text> {
    let written = it.array_names(|element| element.is_assigned)?;
    let lines = it.on_lines(it.facts.streams.iter().filter(|stream| stream.stores).map(|stream| stream.instruction));
    Some(match it.array_names(|element| !element.is_assigned) {
        Some(read) => text!("writes {} from {}{}", written, read, lines),
        None => text!("fills {}{}", written, lines),
    })
}

fn word(input: &RuleInput) -> Wording {
    let it = ReadLoop::of(input);
    let pass = it.map_or("this pass".into(), |it| it.loop_at(0));
    let threads =
        if input.context.shares_memory() { ", above all if each thread does it to a full-size array" } else { "" };
    let (kind, faster, next) = if input.is_fortran() {
        (BulkCopy, "write it as an assignment to a whole contiguous array", Proposal::default())
    } else {
        (
            Hoist,
            "copy the bound and the pointers to local variables",
            propose(&[BulkCopy], text!("Or use `memset` or `memcpy`.")),
        )
    };
    let copies = input.strides().is_some_and(|strides| strides.unit == 2.0) && input.analysis.bytes_loaded != Some(0.0);
    Wording {
        observation: text!(
            "{} is scalar, with {} and no sign of arithmetic: it {} one element at a time.",
            input.it(),
            input.streams(),
            it.and_then(named_work).unwrap_or("seems to fill or copy".into())
        ),
        action: propose(&[DropCopy, kind], text!("Ask whether {} is needed{}. If it is, {}.", pass, threads, faster)),
        risk: input
            .is_fortran()
            .then_some("A caller that passes a strided section to a `contiguous` argument makes a copy."),
        next,
        examples: Some(if copies { SWAPPING } else { FILLING }),
        ..Wording::default()
    }
}

const FILLING: &[Example] = EXAMPLES.split_at(2).0;
pub(super) const SWAPPING: &[Example] = EXAMPLES.split_at(2).1;

const EXAMPLES: &[Example] = &[
    Example::c(
        Hoist,
        r"
struct set { int size, *mark; };

void clear(struct set *s) {
  for (int i = 0; i < s->size; i++)
    s->mark[i] = -1; /* might change s->size */
}",
        r"
struct set { int size, *mark; };

void clear(struct set *s) {
  int size = s->size, *mark = s->mark;
  for (int i = 0; i < size; i++)
    mark[i] = -1;
}",
    ),
    Example::fortran(
        BulkCopy,
        r"
subroutine clear(mark)
  integer, pointer :: mark(:)
  integer :: i
  do i = 1, size(mark)
    mark(i) = -1
  end do
end subroutine",
        r"
subroutine clear(mark)
  integer, contiguous :: mark(:)
  mark = -1
end subroutine",
    ),
    Example::c(
        DropCopy,
        r"
void sweep(int n, const double *old, double *u); /* sets all of u */
void step(int n, double *u, double *old) {
  for (int i = 0; i < n; i++) old[i] = u[i];
  sweep(n, old, u);
}",
        r"
void sweep(int n, const double *old, double *u); /* sets all of u */
void step(int n, double **u, double **old) {
  double *spare = *old; /* the two trade places */
  *old = *u;
  *u = spare;
  sweep(n, *old, *u);
}",
    ),
    Example::fortran(
        DropCopy,
        r"
subroutine step(n, u, old)
  integer :: n
  real(8), allocatable :: u(:), old(:)
  old = u
  call sweep(n, old, u) ! sets all of u
end subroutine",
        r"
subroutine step(n, u, old)
  integer :: n
  real(8), allocatable :: u(:), old(:), spare(:)
  call move_alloc(old, spare) ! the two trade places
  call move_alloc(u, old)
  call move_alloc(spare, u)
  call sweep(n, old, u) ! sets all of u
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn names_the_arrays_and_the_line() {
        let store = || crate::profile::facts::Stream { stores: true, ..stream(8, 0) };
        let words = |body| on(1).with(read([store()]).work(0.0, 8.0, 8.0).source(body)).words(&RULE);
        assert_says(&words("s->mark[i] = -1;"), &["fills mark on line 11", "whether the loop on line 10 is needed"]);
        assert_says(&words("old[i] = x[i];"), &["writes old from x on line 11"]);
    }

    #[test]
    fn fires_on_stores_without_arithmetic() {
        assert_eq!(scalar().contiguous().work(0.0, 8.0, 8.0).verdict(), RULE.id);
        assert_eq!(scalar().contiguous().lines(7, 8).gflops(0.0).verdict(), RULE.id);
        assert_ne!(scalar().contiguous().work(0.0, 8.0, 0.0).verdict(), RULE.id);
        assert_ne!(scalar().contiguous().lines(7, 8).gflops(9.0).verdict(), RULE.id);
    }
}
