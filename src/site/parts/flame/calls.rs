//! Rearranges a tree of calls as a programmer thinks of it, without losing any of its time.

use std::collections::{BTreeSet, HashMap};
use std::iter::successors;

use crate::profile::{CallNode, Subject};

/// Deeper calls count as their caller. This bounds the search for recursion.
const DEEPEST_CALL: usize = 512;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Own,
    /// The program's own code too, which the compiler has made a function of for threads to run.
    Region,
    Library,
    /// That of threads or of MPI.
    Runtime,
}

/// A recursive call is merged with the outer call, and the inside of a runtime with the call that entered it.
/// The program's code also moves to where [`callers`] puts it.
pub(super) fn untangled(nodes: &[CallNode], role: impl Fn(Subject) -> Role) -> Vec<CallNode> {
    let mut own_s: Vec<f64> = nodes.iter().map(|node| node.seconds).collect();
    nodes.iter().filter_map(|node| Some((node.parent?, node.seconds))).for_each(|(parent, s)| own_s[parent] -= s);
    let mut callees: HashMap<Option<usize>, Vec<usize>> = HashMap::new();
    callers(nodes, &role).into_iter().enumerate().for_each(|(at, caller)| callees.entry(caller).or_default().push(at));

    let (mut merged, mut known) = (Vec::<CallNode>::new(), HashMap::new());
    // Each caller, with the merged node that it has become.
    let mut pending = vec![(None, None)];
    while let Some((caller, parent)) = pending.pop() {
        for at in callees.remove(&caller).unwrap_or_default() {
            let subject = nodes[at].subject;
            let mut above = successors(parent, |&above: &usize| merged[above].parent);
            let outer = above.by_ref().take(DEEPEST_CALL).find(|&above| merged[above].subject == subject);
            let is_inside = |&parent: &usize| role(merged[parent].subject) == Role::Runtime;
            let home = outer.or(above.next().and(parent)).or(parent.filter(is_inside));
            let home = home.unwrap_or_else(|| {
                *known.entry((parent, subject)).or_insert_with(|| {
                    merged.push(CallNode { parent, subject, seconds: 0.0 });
                    merged.len() - 1
                })
            });
            merged[home].seconds += own_s[at];
            pending.push((Some(at), Some(home)));
        }
    }
    for at in (0..merged.len()).rev() {
        let CallNode { parent, seconds, .. } = merged[at];
        parent.into_iter().for_each(|parent| merged[parent].seconds += seconds);
    }
    merged
}

/// Code skips the frames that only start the program or its threads. A region on a worker thread has no
/// caller then, and joins the same region on the thread that opened it, if that was in one place only.
fn callers(nodes: &[CallNode], role: impl Fn(Subject) -> Role) -> Vec<Option<usize>> {
    // For each node, the nearest that is not skipped, from itself upwards; and whether a worker's region is above it.
    let (mut callers, mut nearest, mut on_worker) = (Vec::new(), Vec::<Option<usize>>::new(), Vec::<bool>::new());
    let mut openers: HashMap<Subject, BTreeSet<usize>> = HashMap::new();
    for (at, node) in nodes.iter().enumerate() {
        let (role, above) = (role(node.subject), node.parent.and_then(|parent| nearest[parent]));
        let is_skipped = role == Role::Runtime || (role == Role::Library && above.is_none());
        nearest.push(if is_skipped { above } else { Some(at) });
        let moves = matches!(role, Role::Own | Role::Region) || (role == Role::Runtime && above.is_none());
        callers.push(if moves { above } else { node.parent });
        on_worker.push(above.map_or(role == Role::Region, |above| on_worker[above]));
        if role == Role::Region && !on_worker[at] {
            openers.entry(node.subject).or_default().extend(above);
        }
    }
    for (caller, node) in callers.iter_mut().zip(nodes).filter(|(caller, _)| caller.is_none()) {
        *caller = openers.get(&node.subject).filter(|places| places.len() == 1).and_then(BTreeSet::first).copied();
    }
    callers
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::profile::FunctionId;

    /// From each node's parent, function and own seconds.
    pub(crate) fn tree(nodes: impl IntoIterator<Item = (Option<usize>, usize, f64)>) -> Vec<CallNode> {
        let node = |(parent, function, seconds)| CallNode { parent, subject: FunctionId(function).into(), seconds };
        let mut nodes: Vec<CallNode> = nodes.into_iter().map(node).collect();
        for at in (0..nodes.len()).rev() {
            let CallNode { parent, seconds, .. } = nodes[at];
            parent.into_iter().for_each(|parent| nodes[parent].seconds += seconds);
        }
        nodes
    }

    /// Takes stacks of one second each, with a letter for each function: `l` is a library's, `t` and `u` are a
    /// runtime's and `r` is a region. Gives each stack that has time, with its seconds.
    fn shown(stacks: &[&str]) -> String {
        let mut nodes = Vec::new();
        for stack in stacks {
            for (depth, letter) in stack.bytes().enumerate() {
                let parent = (depth > 0).then(|| nodes.len() - 1);
                nodes.push((parent, letter.into(), f64::from(depth + 1 == stack.len())));
            }
        }
        let letter = |subject| if let Subject::Function(id) = subject { char::from(id.0 as u8) } else { '?' };
        let nodes = untangled(&tree(nodes), |subject| match letter(subject) {
            'l' => Role::Library,
            't' | 'u' => Role::Runtime,
            'r' => Role::Region,
            _ => Role::Own,
        });
        let stack = |at: usize| {
            let upwards: Vec<char> =
                successors(Some(at), |&at| nodes[at].parent).map(|at| letter(nodes[at].subject)).collect();
            format!("{}{}", upwards.iter().rev().collect::<String>(), nodes[at].seconds)
        };
        let stacks: BTreeSet<String> = (0..nodes.len()).filter(|&at| nodes[at].seconds > 0.0).map(stack).collect();
        Vec::from_iter(stacks).join(" ")
    }

    #[test]
    fn recursion_is_merged_and_keeps_its_time() {
        assert_eq!(shown(&["ab", "abab", "abac"]), "a3 ab2 ac1");
    }

    #[test]
    fn start_up_is_skipped_but_a_library_that_calls_back_is_not() {
        assert_eq!(shown(&["lalb", "l"]), "a1 al1 alb1 l1");
    }

    #[test]
    fn a_region_is_one_frame_unless_it_is_opened_in_several_places() {
        assert_eq!(shown(&["latr", "ltr", "ltu"]), "a2 ar2 u1");
        assert_eq!(shown(&["latr", "lbtr", "ltr"]), "a1 ar1 b1 br1 r1");
    }
}
