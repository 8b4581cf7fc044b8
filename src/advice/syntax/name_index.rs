//! Where each name is declared and whether it is set, so that no use of a name has to search the whole tree.

use std::collections::{HashMap, HashSet};

use super::construct::{Construct, SyntaxKind};

#[derive(Default)]
pub(super) struct NameIndex {
    /// The first byte of each declaration, in order.
    declared: HashMap<String, Vec<usize>>,
    set: HashSet<String>,
}

impl NameIndex {
    pub(super) fn of(root: &Construct) -> Self {
        let mut index = Self::default();
        for it in root.all() {
            match (&it.form, it.parts.first()) {
                (SyntaxKind::Declare(_), value) => {
                    index.declared.entry(it.word.clone()).or_default().push(it.span.start);
                    index.set.extend(value.map(|_| it.word.clone()));
                }
                (SyntaxKind::Assign, Some(target)) => _ = index.set.insert(target.word.clone()),
                _ => {}
            }
        }
        index.declared.values_mut().for_each(|starts| starts.sort_unstable());
        index
    }

    /// Tells whether a declaration of `name` starts within a construct.
    pub(super) fn declares<'a>(&'a self, name: &str) -> impl Fn(&Construct) -> bool + Copy + use<'a> {
        let starts = self.declared.get(name).map_or(&[][..], Vec::as_slice);
        move |it| starts.get(starts.partition_point(|&at| at < it.span.start)).is_some_and(|&at| at <= it.span.end)
    }

    /// False if nothing assigns to it, and no declaration gives it a value.
    pub(super) fn may_be_set(&self, name: &str) -> bool {
        self.set.contains(name)
    }
}
