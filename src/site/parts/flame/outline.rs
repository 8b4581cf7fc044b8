//! Cuts a tree of any size down to what a flame graph can show.

use std::collections::HashMap;
use std::iter::successors;

use crate::profile::{CallNode, Subject};

pub(super) const MOST_FRAMES: usize = 200;
const MOST_ROWS: usize = 40;
/// A frame with a smaller share of the whole is too narrow to point at.
const LEAST_SHARE: f64 = 0.001;
/// Deeper calls count as their caller. This bounds the search for recursion.
const DEEPEST_CALL: usize = 512;
/// A frame passes its time on if one frame below it has this share of it.
const PASSED_ON: f64 = 0.98;
/// Of a longer chain of such frames, only so many at each end are shown.
const CHAIN_END: usize = 3;

#[derive(Debug, PartialEq)]
pub(super) enum Content {
    Code(Subject),
    /// So many frames, one below the other.
    Chain(usize),
    /// So many narrow frames, side by side.
    Smaller(usize),
}

#[derive(Debug)]
pub(super) struct Branch {
    pub content: Content,
    pub seconds: f64,
    /// The widest first.
    pub below: Vec<Branch>,
}

/// Merges each recursive call with the outer call of the same code.
pub(super) fn without_recursion(nodes: &[CallNode]) -> Vec<CallNode> {
    let mut merged: Vec<CallNode> = Vec::new();
    let (mut homes, mut known) = (Vec::<usize>::with_capacity(nodes.len()), HashMap::new());
    for node in nodes {
        let parent = node.parent.map(|parent| homes[parent]);
        let mut above = successors(parent, |&at| merged[at].parent).enumerate();
        let outer = above.find(|&(depth, at)| merged[at].subject == node.subject || depth == DEEPEST_CALL);
        let home = outer.map(|(depth, at)| parent.filter(|_| depth == DEEPEST_CALL).unwrap_or(at));
        let home = home.unwrap_or_else(|| {
            *known.entry((parent, node.subject)).or_insert_with(|| {
                merged.push(CallNode { parent, seconds: 0.0, ..*node });
                merged.len() - 1
            })
        });
        // For now, each holds only the time that is in nothing below it.
        merged[home].seconds += node.seconds;
        parent.into_iter().for_each(|parent| merged[parent].seconds -= node.seconds);
        homes.push(home);
    }
    for at in (0..merged.len()).rev() {
        let CallNode { parent, seconds, .. } = merged[at];
        parent.into_iter().for_each(|parent| merged[parent].seconds += seconds);
    }
    merged
}

/// The top row, with all below it. In `nodes`, a parent comes before its children.
pub(super) fn outline(nodes: &[CallNode]) -> Vec<Branch> {
    let whole_s: f64 = nodes.iter().filter(|node| node.parent.is_none()).map(|node| node.seconds).sum();
    let mut children: HashMap<Option<usize>, Vec<usize>> = HashMap::new();
    let mut widths = Vec::new();
    for (at, node) in nodes.iter().enumerate().filter(|(_, node)| node.seconds > 0.0 && whole_s.is_finite()) {
        children.entry(node.parent).or_default().push(at);
        widths.extend(Some(node.seconds).filter(|&seconds| seconds >= LEAST_SHARE * whole_s));
    }
    children.values_mut().for_each(|all| all.sort_by(|&a, &b| nodes[b].seconds.total_cmp(&nodes[a].seconds)));
    widths.sort_by(f64::total_cmp);
    let with_least = |least_s| Pruning { nodes, children: &children, least_s, whole_s }.row(None, 0);
    let too_narrow = widths.partition_point(|&least_s| count(&with_least(least_s)) > MOST_FRAMES);
    with_least(widths.get(too_narrow).copied().unwrap_or(f64::INFINITY))
}

pub(super) fn count(row: &[Branch]) -> usize {
    row.iter().map(|branch| 1 + count(&branch.below)).sum()
}

struct Pruning<'a> {
    nodes: &'a [CallNode],
    children: &'a HashMap<Option<usize>, Vec<usize>>,
    least_s: f64,
    whole_s: f64,
}

impl Pruning<'_> {
    fn below(&self, parent: Option<usize>) -> &[usize] {
        self.children.get(&parent).map_or(&[], Vec::as_slice)
    }

    fn row(&self, parent: Option<usize>, depth: usize) -> Vec<Branch> {
        let all = if depth < MOST_ROWS { self.below(parent) } else { &[] };
        let (wide, narrow) = all.split_at(all.partition_point(|&at| self.nodes[at].seconds >= self.least_s));
        let seconds: f64 = narrow.iter().map(|&at| self.nodes[at].seconds).sum();
        let rest = Branch { content: Content::Smaller(narrow.len()), seconds, below: Vec::new() };
        let rest = Some(rest).filter(|_| seconds >= self.least_s.min(0.01 * self.whole_s));
        wide.iter().map(|&at| self.chain(at, depth)).chain(rest).collect()
    }

    /// A frame with those that it passes its time on to.
    fn chain(&self, first: usize, depth: usize) -> Branch {
        let heir = |&at: &usize| {
            let widest = self.below(Some(at)).first().copied();
            widest.filter(|&next| self.nodes[next].seconds >= PASSED_ON * self.nodes[first].seconds)
        };
        let chain: Vec<usize> = successors(Some(first), heir).collect();
        let code = |&at: &usize| (Content::Code(self.nodes[at].subject), self.nodes[at].seconds);
        let hidden = chain.len().saturating_sub(2 * CHAIN_END);
        if hidden < 2 * CHAIN_END {
            let (content, seconds) = code(&first);
            return Branch { content, seconds, below: self.row(Some(first), depth + 1) };
        }
        let (top, end) = (&chain[..CHAIN_END], chain[CHAIN_END + hidden]);
        let frames = top.iter().map(code).chain([(Content::Chain(hidden), self.nodes[chain[CHAIN_END]].seconds)]);
        let end = self.chain(end, depth + CHAIN_END + 1);
        frames.rev().fold(end, |below, (content, seconds)| Branch { content, seconds, below: vec![below] })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::profile::FunctionId;

    /// From each node's parent, function and own seconds.
    fn tree(nodes: impl IntoIterator<Item = (Option<usize>, usize, f64)>) -> Vec<CallNode> {
        let node = |(parent, function, seconds)| CallNode { parent, subject: FunctionId(function).into(), seconds };
        let mut nodes: Vec<CallNode> = nodes.into_iter().map(node).collect();
        for at in (0..nodes.len()).rev() {
            let CallNode { parent, seconds, .. } = nodes[at];
            parent.into_iter().for_each(|parent| nodes[parent].seconds += seconds);
        }
        nodes
    }

    fn fits(row: &[Branch], seconds: f64) -> bool {
        row.iter().map(|it| it.seconds).sum::<f64>() <= seconds * 1.000_001
            && row.iter().all(|it| fits(&it.below, it.seconds))
    }

    #[test]
    fn recursion_is_merged_and_keeps_its_time() {
        let nodes = tree([(None, 0, 1.0), (Some(0), 1, 2.0), (Some(1), 0, 4.0), (Some(2), 1, 8.0), (Some(2), 2, 16.0)]);
        assert_eq!(without_recursion(&nodes), tree([(None, 0, 5.0), (Some(0), 1, 10.0), (Some(0), 2, 16.0)]));
    }

    #[test]
    fn the_hot_end_of_a_deep_stack_is_shown() {
        let row = outline(&tree((0..300_usize).map(|at| (at.checked_sub(1), at, f64::from(at == 299)))));
        let down: Vec<&Content> = successors(row.first(), |it| it.below.first()).map(|it| &it.content).collect();
        assert_eq!((down.len(), down[3], down[6]), (7, &Content::Chain(294), &Content::Code(FunctionId(299).into())));
    }

    #[test]
    fn a_flat_profile_becomes_one_sum() {
        let row = outline(&tree((0..50_000).map(|function| (None, function, 1.0))));
        assert_eq!((row.len(), &row[0].content, row[0].seconds), (1, &Content::Smaller(50_000), 50_000.0));
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded(30))]

        #[test]
        fn any_tree_is_bounded_and_no_row_outgrows_its_parent(
            nodes in prop::collection::vec((0..40_usize, 0..300_usize, 0.0..5.0), 1..1500)
        ) {
            let nodes = tree(nodes.iter().enumerate().map(|(at, &(up, function, s))| (at.checked_sub(up + 1), function, s)));
            let whole_s: f64 = nodes.iter().filter(|node| node.parent.is_none()).map(|node| node.seconds).sum();
            let row = outline(&without_recursion(&nodes));
            prop_assert!(count(&row) <= MOST_FRAMES && fits(&row, whole_s));
            prop_assert!(row.iter().map(|it| it.seconds).sum::<f64>() >= 0.98 * whole_s);
        }
    }
}
