//! The loop steps over memory, and uses only part of each cache line that it loads.

use super::prelude::*;
use crate::profile::Language;

const SPEEDUP: (f64, f64) = (1.1, 2.0);

pub(crate) static RULE: Rule = Rule {
    id: "fixed-stride",
    title: "Strided access",
    group: Group::Loop,
    summary: "The loop steps over memory, and uses only part of each cache line that it loads.",
    examples: EXAMPLES,
    speedup: Some(SPEEDUP),
    guide: Guide {
        remedy: "Make the accesses contiguous",
        when: "Streams with a constant stride above 1 make up a quarter or more of those that move, and are no fewer \
            than those of unknown stride.",
        why: "Memory arrives in lines of 64 bytes. A loop that takes one element from each pays for the rest as well, \
            and cannot use plain vector loads.",
        fix: "Put the contiguous index in the innermost loop: the last in C, the first in Fortran. Split arrays of \
            structs. Tile a transpose.",
        gain: "Where loopbook has read the loop, worked out from an iteration that uses its cache lines in full. \
            Otherwise a speedup of 1.1 to 2.",
        risk: "Loops may be swapped only if no iteration needs a result that then comes later.",
        check: "Streams of stride n become streams of stride 1; after tiling, only the time falls.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Verdict,
        confidence: Confidence::Medium,
        columns: &[&STRIDE_FIXED, &STRIDE_UNIT],
        sweeping: false,
        test,
        word,
    }),
};

fn test(input: &RuleInput) -> Option<Estimate> {
    let strides = input.strides()?;
    (strides.fixed >= 1.0 && strides.fixed >= strides.unknown && strides.fixed >= moving(strides) / 4.0)
        .then(|| input.worked_out(Interchange, SPEEDUP))
}

fn word(input: &RuleInput) -> Wording {
    let observation =
        text!("{} has {}. A strided one may use only part of each cache line.", input.it(), input.streams());
    let wording = Wording { observation, action: make_contiguous(input), ..Wording::default() };
    if only_moves_data(input.analysis) {
        let risk = Some("The best size of tile depends on the cache, so time a few.");
        return Wording { examples: Some(TILING), risk, ..wording };
    }
    Wording {
        next: propose(&[StructOfArrays], "If the stride comes from an array of structs, keep one array per field."),
        ..wording
    }
}

pub(super) fn make_contiguous(input: &RuleInput) -> Proposal {
    if only_moves_data(input.analysis) {
        return propose(
            &[DropCopy, Tile],
            "It only copies, probably to transpose. Drop the copy if the next step can read the data in place; or \
             else tile it.",
        );
    }
    let index = match input.toolchain.language {
        Some(Language::Fortran) => "first index",
        Some(_) => "last index",
        None => "contiguous index (last in C, first in Fortran)",
    };
    propose(
        &[Interchange],
        text!("Swap the loops or the array's dimensions, so that the innermost loop runs over the {}.", index),
    )
}

pub(super) const TILING: &[Example] = EXAMPLES.split_at(2).1;

const EXAMPLES: &[Example] = &[
    Example::c(
        Interchange,
        r"
void add(double a[512][512], const double b[512][512]) {
  for (int j = 0; j < 512; j++)
    for (int i = 0; i < 512; i++)
      a[i][j] += b[i][j];
}",
        r"
void add(double a[512][512], const double b[512][512]) {
  for (int i = 0; i < 512; i++)
    for (int j = 0; j < 512; j++)
      a[i][j] += b[i][j];
}",
    ),
    Example::fortran(
        Interchange,
        r"
subroutine add(a, b)
  integer :: i, j
  real(8) :: a(512, 512), b(512, 512)
  do i = 1, 512
    do j = 1, 512
      a(i, j) = a(i, j) + b(i, j)
    end do
  end do
end subroutine",
        r"
subroutine add(a, b)
  integer :: i, j
  real(8) :: a(512, 512), b(512, 512)
  do j = 1, 512
    do i = 1, 512
      a(i, j) = a(i, j) + b(i, j)
    end do
  end do
end subroutine",
    ),
    Example::c(
        Tile,
        r"
void transpose(double to[512][512], const double from[512][512]) {
    for (int i = 0; i < 512; i++)
        for (int j = 0; j < 512; j++)
            to[i][j] = from[j][i];
}",
        r"
void transpose(double to[512][512], const double from[512][512]) {
    for (int tile = 0; tile < 512; tile += 8)
        for (int i = 0; i < 512; i++)
            for (int j = tile; j < tile + 8; j++)
                to[i][j] = from[j][i];
}",
    ),
    Example::fortran(
        Tile,
        r"
subroutine flip(to, from)
  integer :: j
  real(8) :: to(512, 512), from(512, 512)
  do j = 1, 512
    to(:, j) = from(j, :)
  end do
end subroutine",
        r"
subroutine flip(to, from)
  integer :: tile, j
  real(8) :: to(512, 512), from(512, 512)
  do tile = 1, 512, 8
    do j = 1, 512
      to(tile:tile + 7, j) = from(j, tile:tile + 7)
    end do
  end do
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_unless_the_stride_is_one_among_many() {
        assert_says(
            &on(1).with(scalar().strides(1.0, 1.0, 0.0, 0.0)).words(&RULE),
            &["1 strided stream", "last index"],
        );
        assert_ne!(scalar().strides(8.0, 1.0, 0.0, 0.0).verdict(), RULE.id);
    }

    #[test]
    fn shows_tiles_for_a_copy_alone() {
        let shown = |flop| on(1).with(scalar().strides(1.0, 1.0, 0.0, 0.0).work(flop, 8.0, 8.0)).example(&RULE);
        assert!(shown(0.0).contains("tile") && shown(1.0).contains("+= b[i][j]"));
    }
}
