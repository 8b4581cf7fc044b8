//! Cuts a tree of any size down to what a flame graph can show.

use std::collections::HashMap;
use std::iter::successors;

use crate::profile::{CallNode, Subject};

pub(super) const MOST_FRAMES: usize = 150;
const MOST_ROWS: usize = 40;
/// A frame with a smaller share of the whole is too narrow to point at.
const LEAST_SHARE: f64 = 0.001;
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

/// The top row, with all below it. In `nodes`, a parent comes before its children.
pub(super) fn outline(nodes: &[CallNode]) -> Vec<Branch> {
    let whole_s = top_row_s(nodes);
    let mut children: HashMap<Option<usize>, Vec<usize>> = HashMap::new();
    let mut widths = Vec::new();
    let is_wide = |at: usize| nodes[at].seconds >= LEAST_SHARE * whole_s;
    // What arithmetic leaves of a frame whose time has all moved is no time.
    let is_timed = |node: &CallNode| node.seconds > 1e-9 && whole_s.is_finite();
    for (at, node) in nodes.iter().enumerate().filter(|(_, node)| is_timed(node) && node.parent.is_none_or(is_wide)) {
        children.entry(node.parent).or_default().push(at);
        widths.extend(is_wide(at).then_some(node.seconds));
    }
    children.values_mut().for_each(|all| all.sort_by(|&a, &b| nodes[b].seconds.total_cmp(&nodes[a].seconds)));
    widths.sort_by(f64::total_cmp);
    let with_least = |least_s| Pruning { nodes, children: &children, least_s, whole_s }.row(None, 0);
    let too_narrow = widths.partition_point(|&least_s| count(&with_least(least_s)) > MOST_FRAMES);
    with_least(widths.get(too_narrow).copied().unwrap_or(f64::INFINITY))
}

pub(super) fn top_row_s(nodes: &[CallNode]) -> f64 {
    nodes.iter().filter(|node| node.parent.is_none()).map(|node| node.seconds).sum()
}

fn count(row: &[Branch]) -> usize {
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
        let rest = Some(rest).filter(|_| !narrow.is_empty() && seconds >= self.least_s.min(0.01 * self.whole_s));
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

    use super::super::calls::tests::tree;
    use super::super::calls::{Role, untangled};
    use super::*;
    use crate::profile::FunctionId;

    fn fits(row: &[Branch], seconds: f64) -> bool {
        row.iter().map(|it| it.seconds).sum::<f64>() <= seconds * 1.000_001
            && row.iter().all(|it| fits(&it.below, it.seconds))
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
            let whole_s = top_row_s(&nodes);
            let role = |subject| match subject {
                Subject::Function(id) => [Role::Own, Role::Own, Role::Region, Role::Library, Role::Runtime][id.0 % 5],
                Subject::Loop(_) => Role::Own,
            };
            let row = outline(&untangled(&nodes, role));
            prop_assert!(count(&row) <= MOST_FRAMES && fits(&row, whole_s));
            prop_assert!(row.iter().map(|it| it.seconds).sum::<f64>() >= 0.98 * whole_s);
        }
    }
}
