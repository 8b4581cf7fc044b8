//! What the source shows against running iterations in another order.
//!
//! An edit must prove that it is safe. Advice is withheld only for a dependence that the source spells out.

use std::collections::BTreeSet;
use std::ptr;

use super::construct::{Construct, SyntaxKind};
use super::dependence::Conflict;
use super::parsed::ParsedSource;
use super::uses::{ArrayUse, ScalarUse, Uses};

impl ParsedSource {
    /// Of an iteration, as far as they show. `None` unless the loop counts by ones, so that no distance is stepped over.
    fn visible_uses(&self, it: &Construct) -> Option<Uses> {
        it.header().filter(|_| !it.is_too_large())?;
        (self.value_of(&it.parts[2])?.abs() == 1.0).then(|| Uses::of(self, it.body(), &[&it.word]))
    }

    /// The array of the first such dependence between iterations of a loop.
    fn carried_array(&self, it: &Construct, is_meant: impl Fn(&Conflict) -> bool) -> Option<String> {
        let uses = self.visible_uses(it)?;
        let is_shown = |conflict: &Conflict| conflict.is_exact && matches!(*conflict.directions(it), [-1 | 1]);
        let found = uses.conflicts(self, it).into_iter().find(|conflict| is_shown(conflict) && is_meant(conflict))?;
        found.one.path.last().cloned()
    }

    /// An array through which one pass of the inner loop depends on another iteration of the outer one.
    pub(crate) fn array_between_passes(&self, outer: &Construct, inner: &Construct) -> Option<String> {
        self.carried_array(outer, |it| inner.span.contains(&it.one.at) || inner.span.contains(&it.other.at))
    }

    /// Each iteration works a scalar out from the last one's, and not as a sum that a clause could take.
    pub(crate) fn hands_on_a_scalar(&self, it: &Construct) -> bool {
        let is_handed_on = |scalar: &ScalarUse| scalar.is_carried() && !scalar.is_conditional;
        self.visible_uses(it).is_some_and(|uses| uses.scalars.values().any(is_handed_on))
    }

    /// The arrays of which every iteration writes the same elements, apart from those that a clause makes private.
    pub(crate) fn rewritten_arrays(&self, it: &Construct) -> BTreeSet<String> {
        let Some(uses) = self.visible_uses(it) else { return BTreeSet::new() };
        let runs_alike = |name: &str| {
            let loops = it.parts[3].all().filter(|inner| inner.header().is_some() && inner.word == name);
            let is_steady = |inner: &Construct| inner.bounds().iter().all(|bound| uses.is_fixed(self, bound));
            loops.map(is_steady).reduce(|all, one| all && one).unwrap_or(!uses.changes(name))
        };
        let is_same = |subscript: &&Construct| {
            let mut parts = subscript.all();
            parts.all(|part| part.form != SyntaxKind::Name || (part.word != it.word && runs_alike(&part.word)))
        };
        let private = uses.work_arrays(self, it);
        let targets = it.all().filter(|it| it.form == SyntaxKind::Assign).map(|it| &it.parts[0]);
        let written = targets.filter(|target| uses.arrays.iter().any(|it| it.is_write && it.at == target.span.start));
        let same = written.filter_map(|target| self.target(target)).filter(|element| {
            let array = &element.path[0];
            let is_shared = !uses.changes(array) && !private.contains(array);
            is_shared && !element.subscripts.is_empty() && element.subscripts.iter().all(is_same)
        });
        same.filter_map(|element| element.path.last().cloned()).collect()
    }

    /// An array that would be used in the wrong order if the two loops were swapped.
    pub(crate) fn array_against_swap(&self, outer: &Construct, inner: &Construct) -> Option<String> {
        let mut loops = self.loops_around(inner);
        loops.truncate(loops.iter().position(|it| ptr::eq(*it, outer))? + 1);
        loops.reverse();
        loops.push(inner);
        loops.iter().all(|it| it.header().is_some()).then_some(())?;
        // What stands before and after the inner loop gets loops of its own.
        let part = |it: &ArrayUse| i64::from(it.at >= inner.span.start) + i64::from(it.at >= inner.span.end);
        self.carried_array(outer, |it| match (part(it.one), part(it.other)) {
            (1, 1) => !it.allows_swap(&loops) && !it.is_reduction(),
            (one, other) => it.directions(outer) == [(one - other).signum()],
        })
    }

    /// The arrays that two loops share, if their nests follow each other and can be merged as they stand.
    pub(crate) fn arrays_to_fuse(&self, one: &Construct, other: &Construct) -> Option<BTreeSet<String>> {
        let (one, other) = (self.own_nest(one, other), self.own_nest(other, one));
        let tops = [*one.last()?, *other.last()?];
        let is_top = |it: &Construct| tops.iter().any(|top| ptr::eq(it.bare(), *top));
        let are_neighbours = self.around(tops[0]).first()?.parts.windows(2).any(|pair| pair.iter().all(is_top));
        let are_alike = one.len() == other.len()
            && one.iter().chain(&other).all(|it| it.header().is_some())
            && one.iter().zip(&other).all(|(one, other)| one.counts_down() == other.counts_down());
        (are_neighbours && are_alike).then_some(())?;

        let (uses, other_uses) = (self.visible_uses(tops[0])?, self.visible_uses(tops[1])?);
        let is_index = |name: &str| tops.iter().any(|it| it.word == name);
        let needs_total_of = |reader: &Uses, writer: &Uses| {
            reader.scalars.iter().any(|(name, it)| it.is_read_first && writer.changes(name) && !is_index(name))
        };
        (!needs_total_of(&uses, &other_uses) && !needs_total_of(&other_uses, &uses)).then_some(())?;
        let moves_with =
            |array: &ArrayUse, it: &Construct| array.subscripts.iter().flatten().any(|at| at.mentions(&it.word));
        let renames: Vec<_> = other.iter().zip(&one).map(|(from, to)| (&*from.word, &*to.word)).collect();
        let mut shared = BTreeSet::new();
        for array in &uses.arrays {
            for partner in other_uses.arrays.iter().filter(|it| it.path == array.path) {
                let is_swept = one.iter().all(|it| moves_with(array, it));
                let renamed = partner.subscripts.iter().map(|at| at.as_ref().map(|at| at.renamed(&renames)));
                let is_same_element = !array.subscripts.contains(&None) && renamed.eq(array.subscripts.iter().cloned());
                if (array.is_write || partner.is_write) && !(is_swept && is_same_element) {
                    return None;
                }
                shared.extend(array.path.last().filter(|_| is_swept).cloned());
            }
        }
        Some(shared).filter(|shared| !shared.is_empty())
    }

    /// A loop and then those around it, as far as they do not hold the other too.
    fn own_nest<'a>(&'a self, it: &'a Construct, other: &Construct) -> Vec<&'a Construct> {
        [it].into_iter().chain(self.loops_around(it)).take_while(|it| !it.span.contains(&other.span.start)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Asks about the first and the last loop that are meant.
    fn ask<T>(
        body: &str,
        is_meant: fn(&Construct) -> bool,
        question: fn(&ParsedSource, &Construct, &Construct) -> T,
    ) -> T {
        let source = ParsedSource::new("a.c", 1, ["void f(void) {", body, "}"].into_iter()).unwrap();
        let loops: Vec<_> = source.root.all().filter(|it| it.is_loop() && is_meant(it)).collect();
        question(&source, loops[0], loops[loops.len() - 1])
    }

    fn nest(before: &str, body: &str) -> String {
        format!("for (j = 1; j < n; j++) {{ {before} for (i = 1; i < n; i++) {body} }}")
    }

    #[test]
    fn only_a_dependence_that_the_subscripts_spell_out_forbids_a_swap() {
        let against = |before, body| ask(&nest(before, body), |_| true, ParsedSource::array_against_swap);
        assert_eq!(against("", "a[i][j] = a[i + 1][j - 1];").unwrap(), "a");
        assert_eq!(against("s[j] = best(s[j], s[j - 1]);", "s[j] += a[i][j];").unwrap(), "s");
        for body in
            ["a[i][j] = a[i - 1][j - 1];", "a[i][j] = a[i][j - 1];", "a[i][j] = a[m[i]][j - 1];", "s[0] += a[i][j];"]
        {
            assert_eq!(against("", body), None, "{body}");
        }
        assert_eq!(against("s[j] = s[j - 1];", "a[i][j] += s[j];"), None);
    }

    #[test]
    fn rows_depend_on_each_other_only_if_one_reads_another() {
        let between = |body| ask(&nest("", body), |_| true, ParsedSource::array_between_passes);
        assert_eq!(between("a[j][i] = a[j][i - 1] + a[j - 1][i];").unwrap(), "a");
        assert_eq!(between("a[j][i] = a[j][i - 1] + b[j - 1][i];"), None);
    }

    #[test]
    fn neighbours_fuse_if_they_share_an_array_and_neither_runs_ahead() {
        let shared = |first: &str, between: &str, second: &str| {
            let body = format!("for (i = 0; i < n; i++) {first} {between} for (k = 0; k < n; k++) {second}");
            ask(&body, |it| !it.has_inner_loops(), ParsedSource::arrays_to_fuse).map(String::from_iter)
        };
        assert_eq!(shared("x[i] += p[i];", "", "s += x[k] * q[k];").unwrap(), "x");
        assert_eq!(shared("x[i] = p[i];", "", "y[k] = p[k + 1];").unwrap(), "p");
        assert_eq!(shared("x[i] = p[i];", "", "y[k] = q[k];"), None);
        assert_eq!(shared("x[i] = p[i];", "", "y[k] = x[k + 1];"), None);
        assert_eq!(shared("s += x[i];", "", "y[k] = x[k] / s;"), None);
        assert_eq!(shared("x[i] = p[i];", "exchange(x);", "y[k] = x[k];"), None);
        assert_eq!(shared("x[i] = p[i];", "for (j = 0; j < n; j++)", "x[k] += a[j][k];"), None);
    }
}
