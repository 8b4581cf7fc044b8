//! Functions with their loops nested below them.

use crate::profile::{LoopId, Row};
use crate::site::Frame;

/// A row of the tree, which lists each node before the nodes inside it.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub row: Row<'a>,
    pub depth: usize,
    /// Its seconds with all that is inside it.
    pub seconds: f64,
    /// False only when the report says that neither it nor anything inside it had a sample.
    pub was_sampled: bool,
}

/// The tree of each function in turn, the hottest first.
pub(crate) fn forest<'a>(frame: &Frame<'_>, functions: &[Row<'a>]) -> Vec<Node<'a>> {
    let mut trees: Vec<Vec<Node<'a>>> = functions.iter().map(|function| tree(frame, function)).collect();
    trees.sort_by(|a, b| b[0].seconds.total_cmp(&a[0].seconds));
    trees.concat()
}

/// A function or a loop, then the loops inside it in the frame's run, the hottest nest first at every depth.
pub(crate) fn tree<'a>(frame: &Frame<'_>, top: &Row<'a>) -> Vec<Node<'a>> {
    let (report, run, is_function) = (top.report, top.run, top.subject.as_loop().is_none());
    let loops = if is_function { &report[report.function_of(top.subject)].loops[..] } else { &[] };
    let outermost: Vec<LoopId> = loops.iter().copied().filter(|&id| report[id].parent.is_none()).collect();
    let is_in_run = |id: &&LoopId| frame.shows(**id);

    // Breadth first, so that every node comes after its parent and nests of any depth need no recursion.
    let root = Node { row: *top, depth: 0, seconds: 0.0, was_sampled: true };
    let mut nodes = vec![root];
    let mut children = Vec::new();
    while let Some(&Node { row, depth, .. }) = nodes.get(children.len()) {
        let inner = row.subject.as_loop().map_or(&outermost, |id| &report[id].children).iter().filter(is_in_run);
        let start = nodes.len();
        nodes.extend(inner.map(|&id| Node { row: report.row(run, id), depth: depth + 1, ..root }));
        children.push(start..nodes.len());
    }
    for index in (0..nodes.len()).rev() {
        let inside: f64 = nodes[children[index].clone()].iter().map(|node| node.seconds).sum();
        let own = nodes[index].row.elapsed_s().unwrap_or(0.0);
        nodes[index].seconds = if index == 0 && is_function { own.max(inside) } else { own + inside };
        nodes[index].was_sampled =
            !nodes[index].row.is_unsampled() || nodes[children[index].clone()].iter().any(|node| node.was_sampled);
    }

    let (mut ordered, mut pending) = (Vec::with_capacity(nodes.len()), vec![0]);
    while let Some(index) = pending.pop() {
        ordered.push(nodes[index]);
        let start = pending.len();
        pending.extend(children[index].clone().rev());
        pending[start..].sort_by(|&a, &b| nodes[a].seconds.total_cmp(&nodes[b].seconds));
    }
    ordered
}
