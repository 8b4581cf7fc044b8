//! Which loops of a nest are in the wrong order, and whether they may change places.

use super::rewrite::Rewrite;
use crate::advice::syntax::{ArrayUse, Clauses, Construct, NumberType, ParsedSource, Uses};

/// Nobody reorders more loops than this.
const DEEPEST: usize = 5;

/// Counted loops from the outside in. The last crosses the rows of an array, and the first runs along them.
pub(super) struct MisorderedNest<'a> {
    pub source: &'a ParsedSource,
    pub loops: Vec<&'a Construct>,
    /// Of an iteration of the first loop.
    pub uses: Uses,
}

impl<'a> MisorderedNest<'a> {
    /// The nests that end in this loop, first the one whose swap leaves the fewest arrays crossed.
    ///
    /// `is_crossed` says that the machine code shows such a nest, which may then be of matrices stored by columns.
    pub(super) fn ending_in(source: &'a ParsedSource, inner: &'a Construct, is_crossed: bool) -> Vec<Self> {
        let nests = Self::stored(source, inner, false);
        if nests.is_empty() && is_crossed && !source.is_fortran() { Self::stored(source, inner, true) } else { nests }
    }

    fn stored(source: &'a ParsedSource, inner: &'a Construct, by_columns: bool) -> Vec<Self> {
        let counted = |it: &&Construct| it.header().is_some_and(|header| !header.comparison.is_empty());
        let all: Vec<_> =
            [inner].into_iter().chain(source.loops_around(inner)).take_while(counted).take(DEEPEST).collect();
        let nest = |count: usize| {
            let loops: Vec<_> = all[..count].iter().rev().copied().collect();
            let mut uses = Uses::of_loop(source, loops[0])?;
            uses.arrays.iter_mut().filter(|it| by_columns && it.is_call).for_each(|it| it.subscripts.reverse());
            let nest = Self { source, uses, loops };
            let is_mended = |it: &ArrayUse| it.crosses_rows(source, inner) && it.runs_along_row(source, nest.outer());
            let helps = nest.inner_uses().any(is_mended);
            helps.then_some(nest)
        };
        let mut nests: Vec<Self> = (2..=all.len()).filter_map(nest).collect();
        nests.sort_by_key(|it| it.crossings(it.outer()));
        nests
    }

    pub(super) fn outer(&self) -> &'a Construct {
        self.loops[0]
    }

    pub(super) fn inner(&self) -> &'a Construct {
        self.loops[self.loops.len() - 1]
    }

    fn inner_uses(&self) -> impl Iterator<Item = &ArrayUse> {
        self.uses.arrays.iter().filter(|it| self.inner().span.contains(&it.at))
    }

    /// How many cache lines an iteration would move if this loop were innermost. A write moves two.
    pub(super) fn crossings(&self, it: &Construct) -> usize {
        self.inner_uses()
            .filter(|array| array.crosses_rows(self.source, it))
            .map(|it| 1 + usize::from(it.is_write))
            .sum()
    }

    /// Each loop holds the next and nothing else.
    pub(super) fn is_perfect(&self) -> bool {
        self.loops.windows(2).all(|pair| std::ptr::eq(pair[0].parts[3].bare(), pair[1]))
    }

    /// Notes what a swap of the first and the last loop implies; `None` if it may change the result.
    pub(super) fn check_swap(&self, rewrite: &mut Rewrite) -> Option<()> {
        let (source, inner) = (self.source, self.inner());
        let is_rectangular = self.loops.iter().flat_map(|it| it.bounds()).all(|it| self.uses.is_fixed(source, it));
        let is_signed = |it: &&Construct| !source.is_fortran() || source.value_of(&it.parts[2]).is_some();
        let mut conflicts = self.uses.conflicts(source, self.outer());
        conflicts.retain(|it| inner.span.contains(&it.one.at) && inner.span.contains(&it.other.at));
        let own = Uses::of_loop(source, inner)?;
        let clauses = Clauses::of(source, inner, &own)?;
        // Threads that shared the outer loop will share the inner one, whose index they need for themselves.
        if let Some(directive) = source.directives_before(self.outer()).first() {
            let is_private =
                |it: &&Construct| source.is_fortran() || it.header().is_some_and(|it| it.index_type.is_some());
            let is_plain = directive.shares_loop()
                && !["simd", "ordered", "collapse", "nowait"].iter().any(|it| directive.has(it));
            let is_free = !conflicts.iter().any(|it| it.is_carried_by(inner)) && !directive.has("lastprivate");
            (is_plain && is_free && self.is_perfect() && self.loops.iter().all(is_private)).then_some(())?;
            rewrite.is_threaded = true;
        }
        let is_collapsed = source
            .loops_around(self.outer())
            .iter()
            .any(|it| source.directives_before(it).iter().any(|it| it.has("collapse")));
        conflicts.retain(|it| !it.allows_swap(&self.loops));
        let is_legal = is_rectangular
            && self.loops.iter().all(is_signed)
            && !is_collapsed
            && source.directives_in(self.outer().span.clone()).next().is_none()
            && conflicts.iter().all(|it| it.is_reduction());
        // A sum that the outer loop starts anew keeps its order.
        let is_total = |name: &&String| self.uses.scalars.get(*name).is_some_and(|it| it.reduction().is_some());
        let mut totals = clauses.rounding_sums().filter(is_total);
        rewrite.changes_rounding = !conflicts.is_empty()
            || totals.any(|it| source.type_of_variable(it, inner.span.start) != Some(NumberType::Integer));
        rewrite.rely_on(&self.uses);
        is_legal.then_some(())
    }
}
