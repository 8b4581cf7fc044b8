//! Tells how many iterations of the source loop one iteration of the machine code does, and so what each one touches.

use crate::binary::instruction::{Instruction, Operation};

/// The elements of one array that an iteration touches.
pub(crate) struct Pattern {
    step: u64,
    /// Within the step, in order, and counted from the lowest address.
    offsets: Vec<u64>,
    /// For a gather, each offset stands for this many lanes, evenly spread.
    lanes: u64,
}

impl Pattern {
    pub(crate) fn new(step: i64, addresses: impl Iterator<Item = i64> + Clone, lanes: u64) -> Self {
        let (step, lowest) = (step.unsigned_abs().max(1), addresses.clone().min().unwrap_or(0));
        let mut offsets: Vec<_> = addresses.map(|address| address.abs_diff(lowest) % step).collect();
        offsets.sort_unstable();
        offsets.dedup();
        Self { step, offsets, lanes }
    }

    /// How often the pattern repeats within one step. The loop was unrolled at most that often.
    pub(crate) fn repeats(&self) -> u64 {
        let most = gcd(self.offsets.len() as u64, self.step);
        let repeats_so_often = |&times: &u64| {
            let shifted = &self.offsets[self.offsets.len() / times as usize..];
            shifted.iter().zip(&self.offsets).all(|(later, earlier)| later - earlier == self.step / times)
        };
        self.lanes * (1..=most).rev().filter(|times| most.is_multiple_of(*times)).find(repeats_so_often).unwrap_or(1)
    }

    /// The offsets within one stride of the source loop.
    pub(crate) fn fields(&self, stride: u64) -> Vec<u32> {
        self.offsets
            .iter()
            .take_while(|&&offset| offset < stride)
            .filter_map(|&offset| offset.try_into().ok())
            .collect()
    }
}

/// The arrays alone cannot tell a loop that was unrolled three times from one over a struct of three. Arithmetic can.
pub(crate) fn unroll<'a>(
    repeats: impl Iterator<Item = u64>,
    body: impl Iterator<Item = &'a Instruction> + Clone,
) -> Option<u64> {
    use Operation::*;
    let lanes = |kinds: &[Operation]| -> u64 {
        body.clone()
            .filter(|it| it.data.float && kinds.contains(&it.operation))
            .map(|it| u64::from(it.data.lanes))
            .sum()
    };
    let by_arrays = repeats.reduce(gcd)?;
    let by_arithmetic = [lanes(&[SquareRoot, Divide, Estimate]), lanes(&[Add, MultiplyAdd])];
    Some(by_arithmetic.into_iter().fold(by_arrays, gcd))
}

fn gcd(one: u64, other: u64) -> u64 {
    if other == 0 { one } else { gcd(other, one % other) }
}
