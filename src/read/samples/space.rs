//! Which file lies at which address of a process.

use std::collections::BTreeMap;
use std::ops::Range;

use super::frame::BinaryId;

#[derive(Debug, Clone, Default)]
pub(crate) struct AddressSpace {
    /// By first address. None overlaps another.
    mappings: BTreeMap<u64, Mapping>,
}

#[derive(Debug, Clone, Copy)]
struct Mapping {
    end: u64,
    binary: BinaryId,
    /// An address plus this is a position in the file.
    shift: u64,
}

impl AddressSpace {
    /// Maps the file from `offset` on, in place of whatever lay there.
    pub(crate) fn map(&mut self, addresses: Range<u64>, binary: BinaryId, offset: u64) {
        let Range { start, end } = addresses;
        if start >= end {
            return;
        }
        let before_end = self.mappings.range(..end).rev().map(|(&start, &mapping)| (start, mapping));
        for (old_start, old) in before_end.take_while(|(_, old)| old.end > start).collect::<Vec<_>>() {
            self.mappings.remove(&old_start);
            if old_start < start {
                self.mappings.insert(old_start, Mapping { end: start, ..old });
            }
            if old.end > end {
                self.mappings.insert(end, old);
            }
        }
        self.mappings.insert(start, Mapping { end, binary, shift: offset.wrapping_sub(start) });
    }

    /// The file at `address`, and the position in it.
    pub(crate) fn find(&self, address: u64) -> Option<(BinaryId, u64)> {
        let (_, mapping) = self.mappings.range(..=address).next_back()?;
        (address < mapping.end).then(|| (mapping.binary, address.wrapping_add(mapping.shift)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn the_last_mapping_of_an_address_wins(maps in prop::collection::vec((0..40_u64, 0..40_u64, 0..99_u64), 0..8)) {
            let mut space = AddressSpace::default();
            let mut expected = [None; 40];
            for (index, (start, end, offset)) in maps.into_iter().enumerate() {
                space.map(start..end, BinaryId(index), offset);
                (start..end).for_each(|at| expected[at as usize] = Some((BinaryId(index), offset + at - start)));
            }
            prop_assert_eq!(std::array::from_fn(|at| space.find(at as u64)), expected);
        }
    }
}
