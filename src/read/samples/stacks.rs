//! Call stacks, each stored once, in a tree of bounded size.

use std::collections::HashMap;

use super::frame::Frame;

/// Recursion can make new stacks for as long as a program runs. Past this size, new stacks lose their outer frames.
const MOST_NODES: usize = 100_000;
/// Enough to get from the inside of a library to the loop that called it.
const FRAMES_WHEN_FULL: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct StackId(pub u32);

#[derive(Debug, Default)]
pub(crate) struct Stacks {
    /// The callers' stack and the innermost frame. Callers come first.
    pub nodes: Vec<(Option<StackId>, Frame)>,
    ids: HashMap<(Option<StackId>, Frame), StackId>,
}

impl Stacks {
    /// `frames` has the innermost first, and is never empty.
    pub(crate) fn add(&mut self, frames: &[Frame]) -> StackId {
        let kept = match self.nodes.len() / MOST_NODES {
            0 => frames.len(),
            _ if self.holds(frames) => frames.len(),
            1 => frames.len().min(FRAMES_WHEN_FULL),
            _ => 1,
        };
        let add = |callers, &frame| {
            Some(*self.ids.entry((callers, frame)).or_insert_with(|| {
                self.nodes.push((callers, frame));
                StackId(self.nodes.len() as u32 - 1)
            }))
        };
        frames[..kept].iter().rev().fold(None, add).expect("a sample has a frame")
    }

    fn holds(&self, frames: &[Frame]) -> bool {
        frames
            .iter()
            .rev()
            .try_fold(None, |callers, &frame| self.ids.get(&(callers, frame)).copied().map(Some))
            .is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::super::frame::BinaryId;
    use super::*;

    #[test]
    fn endless_recursion_fills_the_tree_only_so_far_and_keeps_the_innermost_frames() {
        let frame = |address| Frame { binary: BinaryId(0), address, is_caller: false };
        let path = |turns: u64| (0..64).map(|bit| frame(turns >> bit & 1)).collect::<Vec<_>>();
        let mut stacks = Stacks::default();
        let first = stacks.add(&path(0));
        for turns in (0..5000_u64).map(|turn| turn.wrapping_mul(0x9e37_79b9_7f4a_7c15)) {
            let stack = stacks.add(&path(turns));
            assert_eq!(stacks.nodes[stack.0 as usize].1, frame(turns & 1));
        }
        assert!((MOST_NODES..MOST_NODES + 200).contains(&stacks.nodes.len()), "{}", stacks.nodes.len());
        assert_eq!(stacks.add(&path(0)), first);
    }
}
