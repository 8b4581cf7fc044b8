//! Finds each loop's parent in a tree: from its depth, or, in a pasted one, from markers and line ranges.

use super::cells::LoopLabel;
use crate::profile::{Level, LoopId, Place};
use crate::read::limits;
use crate::support::error::Result;

/// What a tree tells of a loop's surroundings.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Nest {
    Top,
    In(LoopId),
    /// In one of several loops that span its lines.
    InSome,
    Unknown,
}

impl Nest {
    pub(crate) fn parent(self) -> Option<LoopId> {
        if let Self::In(parent) = self { Some(parent) } else { None }
    }

    pub(crate) fn level(self, has_children: bool) -> Option<Level> {
        match (self, has_children) {
            (Self::Top, false) => Some(Level::Single),
            (Self::Top, true) => Some(Level::Outermost),
            (Self::In(_) | Self::InSome, false) => Some(Level::Innermost),
            (Self::In(_) | Self::InSome, true) => Some(Level::InBetween),
            (Self::Unknown, _) => None,
        }
    }
}

/// A loop that later rows may belong to.
struct Open {
    id: LoopId,
    place: Option<Place>,
    /// Its range spans several regions, and other loops may lie between them.
    has_gaps: bool,
}

/// Follows the loops of one function in the tree's order.
#[derive(Default)]
pub(crate) struct Nesting {
    /// Outermost first.
    open: Vec<Open>,
    /// The row before, if it was a loop without children.
    last_leaf: Option<(Option<Place>, Nest)>,
}

impl Nesting {
    pub(crate) fn add(
        &mut self,
        id: LoopId,
        label: &LoopLabel,
        depth: Option<usize>,
        has_children: bool,
    ) -> Result<Nest> {
        let nest = match depth {
            Some(depth) => {
                self.open.truncate(depth.saturating_sub(1));
                self.open.last().map_or(Nest::Top, |parent| Nest::In(parent.id))
            }
            None => self.infer(label.place.as_ref()),
        };
        self.last_leaf = None;
        if has_children {
            // Loops whose end cannot be told pile up in a pasted tree without being nested.
            if depth.is_none() && self.open.len() > limits::MAX_NESTING / 2 && nest.parent().is_none() {
                self.open.drain(1..limits::MAX_NESTING / 2);
            }
            self.open.push(Open { id, place: label.place.clone(), has_gaps: label.has_gaps });
            limits::check_nesting(self.open.len())?;
        } else {
            self.last_leaf = Some((label.place.clone(), nest));
        }
        Ok(nest)
    }

    fn infer(&mut self, place: Option<&Place>) -> Nest {
        let is_apart = |outer: &Open| {
            let both = outer.place.as_ref().zip(place);
            both.is_some_and(|(a, b)| a.file == b.file && (a.last < b.first || b.last < a.first))
        };
        match (&self.last_leaf, self.open.last()) {
            // A loop with children is followed by the first, unless it was folded when the page was copied.
            (None, Some(parent)) if !is_apart(parent) => return Nest::In(parent.id),
            // Versions of one source loop lie side by side.
            (Some((Some(before), nest)), Some(Open { place: Some(outer), has_gaps: false, .. }))
                if place == Some(before) && before != outer =>
            {
                return *nest;
            }
            _ => {}
        }
        while self.open.last().is_some_and(is_apart) {
            self.open.pop();
        }
        let Some((parent, above)) = self.open.split_last() else { return Nest::Top };
        match parent.place.as_ref().zip(place) {
            // On the lines of an open loop, it may as well be another version of that loop.
            Some((outer, place)) if outer.contains(place) && outer != place => {
                let has_twin = above.last().is_some_and(|other| other.place == parent.place);
                let encloses =
                    |open: &Open| !open.has_gaps && open.place.as_ref().is_some_and(|range| range.contains(place));
                match (has_twin || parent.has_gaps, self.open.iter().any(encloses)) {
                    (false, _) => Nest::In(parent.id),
                    (true, true) => Nest::InSome,
                    (true, false) => Nest::Unknown,
                }
            }
            _ => Nest::Unknown,
        }
    }
}
