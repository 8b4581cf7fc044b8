//! Arrays that each iteration fills before it reads them, so that every thread can have its own.

use super::construct::{Construct, SyntaxKind, words};
use super::parsed::ParsedSource;
use super::uses::{ArrayUse, Uses};

impl Uses {
    pub(crate) fn work_arrays(&self, source: &ParsedSource, it: &Construct) -> Vec<String> {
        let mut names: Vec<String> = self.arrays.iter().filter(|it| it.is_write).map(|it| it.path[0].clone()).collect();
        names.sort();
        names.dedup();
        names.retain(|name| !self.skips && is_only_for(source, it, name) && self.is_filled_first(source, it, name));
        names
    }

    /// Its first use fills some elements, the same in every iteration, and no later use writes to others.
    fn is_filled_first(&self, source: &ParsedSource, it: &Construct, name: &str) -> bool {
        let uses: Vec<&ArrayUse> = self.arrays.iter().filter(|it| it.path[0] == name).collect();
        let around = |array: &ArrayUse| {
            let inside = source.holding(array.at).skip_while(|outer| !std::ptr::eq(*outer, it)).skip(1);
            Vec::from_iter(inside.filter(|it| it.is_loop() || it.form == SyntaxKind::If))
        };
        // The loops that move its subscripts.
        let ranges = |array: &ArrayUse| {
            let moves = |it: &&Construct| {
                it.header().is_some() && array.subscripts.iter().flatten().any(|at| at.mentions(&it.word))
            };
            Vec::from_iter(around(array).into_iter().filter(moves))
        };
        let (first, filling) = (uses[0], around(uses[0]));
        let is_steady =
            |it: &&Construct| it.header().is_some() && it.bounds().iter().all(|it| self.is_fixed(source, it));
        let is_same_range = |(one, other): (&Construct, &Construct)| {
            one.header().map(|it| &it.comparison) == other.header().map(|it| &it.comparison)
                && one.bounds().iter().zip(other.bounds()).all(|(one, other)| one.is_like(other))
        };
        let is_filled = |array: &ArrayUse| {
            first.subscripts.is_empty()
                || (array.subscripts == first.subscripts
                    && ranges(array).into_iter().zip(ranges(first)).all(is_same_range))
        };
        let is_during_filling = |array: &ArrayUse| filling.first().is_some_and(|it| it.span.contains(&array.at));
        first.is_write
            && first.operator.is_none()
            && filling.iter().all(is_steady)
            && first.subscripts.iter().all(|at| at.as_ref().is_some_and(|at| !at.mentions(&it.word)))
            && uses.iter().all(|array| {
                array.path.len() == 1 && (is_filled(array) || !(array.is_write || is_during_filling(array)))
            })
    }
}

/// It is an array of the loop's function, and nothing after the loop or around it uses it.
fn is_only_for(source: &ParsedSource, it: &Construct, name: &str) -> bool {
    let Some((function, declared)) = source.function_around(it).zip(source.declarations(name, it.span.start).next())
    else {
        return false;
    };
    let lasts = |word: &str| ["static", "save", "extern", "pointer", "target"].contains(&word);
    let is_own =
        declared.variable().is_some_and(|it| it.extent.is_some() && !it.is_pointer && !words(&it.type_name).any(lasts))
            && function.span.contains(&declared.span.start)
            && !matches!(&function.form, SyntaxKind::Function(parameters) if parameters.iter().any(|it| it == name));
    let start = source.loops_around(it).last().map_or(it.span.start, |outer| outer.span.start);
    is_own
        && !function.all().any(|other| {
            other.is(SyntaxKind::Name, name) && other.span.start >= start && !it.span.contains(&other.span.start)
        })
}
