//! Asks the source of a hot loop whether its iterations may run in another order.

use super::ReadLoop;
use crate::advice::context::ranked;
use crate::advice::syntax::{Clauses, Construct, ParsedSource, Uses};
use crate::profile::{LoopId, Row};
use crate::text::{Text, code};

impl ReadLoop<'_> {
    /// Parsing takes time, so it is kept for loops that could make a work item.
    pub(crate) fn is_hot(self, row: Row) -> bool {
        row.elapsed_s() >= Some(self.input.context.cut_off_s())
    }

    /// Puts a question about the loop so many levels out, and this one.
    fn ask_of_nest(
        self,
        level: usize,
        question: fn(&ParsedSource, &Construct, &Construct) -> Option<String>,
    ) -> Option<Text> {
        let context = self.input.context;
        let outer = context.outwards(self.input.loop_id()?).nth(level).filter(|_| self.is_hot(self.input.row))?;
        let answer = self.ask(|source, inner| {
            let outer = source.find_loop(&context.report[outer]).filter(|&outer| !std::ptr::eq(outer, inner))?;
            question(source, outer, inner)
        });
        answer?.map(code)
    }

    /// The array whose dependence forbids a swap with the loop so many levels out.
    pub(crate) fn array_against_swap(self, level: usize) -> Option<Text> {
        self.ask_of_nest(level, ParsedSource::array_against_swap)
    }

    /// The array through which each of its passes depends on another.
    pub(crate) fn array_between_passes(self) -> Option<Text> {
        self.ask_of_nest(1, ParsedSource::array_between_passes)
    }

    /// One of its iterations depends on another, so that threads cannot share them.
    pub(crate) fn is_sequential(self) -> bool {
        self.ask(|source, it| source.hands_on_a_scalar(it) || source.array_between_passes(it, it).is_some())
            == Some(true)
    }

    /// The source shows that none of its iterations depends on another.
    pub(crate) fn is_independent(self) -> bool {
        let clauses = |source: &ParsedSource, it: &Construct| {
            // Else the source's loop is not this one, but one that it holds.
            (it.has_inner_loops() || !self.code.has_inner_loops()).then_some(())?;
            Clauses::for_threads(source, it, &Uses::of_loop(source, it)?)
        };
        self.ask(clauses).flatten().is_some()
    }

    /// Each iteration works a scalar out from the last one's, and not as a sum.
    pub(crate) fn hands_on_a_scalar(self) -> bool {
        self.is_hot(self.input.row) && self.ask(ParsedSource::hands_on_a_scalar) == Some(true)
    }

    /// The arrays on which threads that shared it would race.
    pub(crate) fn rewritten_arrays(self) -> Option<Text> {
        let names = self.ask(ParsedSource::rewritten_arrays).filter(|names| !names.is_empty())?;
        Some(Text::list(names.into_iter().map(code)))
    }

    /// The hottest loop that it can be fused with, and the arrays that they share.
    pub(crate) fn partner_to_fuse(self) -> Option<(LoopId, Text)> {
        let (context, file) = (self.input.context, &self.code.place.as_ref()?.file);
        let is_other = |id: &LoopId| {
            let other = &context.report[*id];
            other.source_loop != self.code.source_loop
                && !other.has_inner_loops()
                && other.place.as_ref().is_some_and(|place| place.file == *file)
        };
        self.is_hot(self.input.row).then_some(())?;
        let rows = context.report[self.code.function].loops.iter().copied().filter(is_other).map(|id| context.row(id));
        let hot = ranked(rows.filter(|&row| self.is_hot(row)), |row| context.cost_s(row));
        hot.first()?;
        self.ask(|source, it| {
            hot.iter().filter_map(|(row, _)| row.subject.as_loop()).find_map(|id| {
                let arrays = source.arrays_to_fuse(it, source.find_loop(&context.report[id])?)?;
                Some((id, Text::list(arrays.into_iter().map(code))))
            })
        })?
    }
}
