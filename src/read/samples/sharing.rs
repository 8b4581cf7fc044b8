//! Finds cache lines that several threads write at about the same time.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::replay::Replay;
use super::reservoir::Kept;
use crate::binary::instruction::Instruction;
use crate::binary::register::Register;
use crate::profile::SharedLines;
use crate::profile::facts::LINE_BYTES;

/// Two writes are at about the same time if they lie within so many samples of one thread.
const NEAR: u64 = 8;
/// A line must change hands in one of so many samples. Threads that split an array meet far more seldom.
const LEAST_SHARE: usize = 10;
const LEAST_CHANGES: usize = 8;

struct Write {
    sample: usize,
    instruction: u64,
    address: u64,
}

/// `interval_ns` is the usual time between two of one thread's `samples`.
pub(crate) fn shared_lines(
    body: &[Instruction],
    samples: &[&Kept],
    replays: &[Replay],
    interval_ns: u64,
) -> Option<SharedLines> {
    let mut by_line: BTreeMap<u64, Vec<Write>> = BTreeMap::new();
    for (sample, replay) in replays.iter().enumerate() {
        // A thread's own frame may lie where that of a thread that has just ended did.
        let frame = samples[sample].state().get(Register::STACK).wrapping_sub(128);
        for store in body.iter().filter(|instruction| instruction.stores()) {
            let address = replay.accesses.get(&store.address).and_then(|visits| visits.first()?.known());
            let base = store.memory.and_then(|access| access.base);
            let is_own = |address: u64| {
                base == Some(Register::STACK) || (base == Some(Register::FRAME) && address.wrapping_sub(frame) < 4096)
            };
            if let Some(address) = address.map(|address| address as u64).filter(|&address| !is_own(address)) {
                by_line.entry(address / LINE_BYTES).or_default().push(Write {
                    sample,
                    instruction: store.address,
                    address,
                });
            }
        }
    }
    let changes_hands = |pair: &&[Write]| {
        let [before, after] = [0, 1].map(|side| samples[pair[side].sample]);
        before.track != after.track && after.elapsed_ns - before.elapsed_ns <= interval_ns.saturating_mul(NEAR)
    };
    by_line.retain(|_, writes| writes.windows(2).any(|pair| changes_hands(&pair)));
    let changes: BTreeSet<usize> = by_line
        .values()
        .flat_map(|writes| writes.windows(2))
        .filter(changes_hands)
        .map(|pair| pair[1].sample)
        .collect();
    if changes.len() < LEAST_CHANGES.max(samples.len() / LEAST_SHARE) {
        return None;
    }
    let writes = || by_line.values().flatten();
    let mut writer = HashMap::new();
    let mut is_only_writer = |write: &Write| {
        *writer.entry(write.address).or_insert(samples[write.sample].track) == samples[write.sample].track
    };
    Some(SharedLines {
        lines: by_line.len() as u32,
        threads: writes().map(|write| samples[write.sample].track).collect::<BTreeSet<_>>().len() as u32,
        is_false: writes().all(&mut is_only_writer),
        instructions: writes().map(|write| write.instruction).collect::<BTreeSet<_>>().into_iter().collect(),
    })
}
