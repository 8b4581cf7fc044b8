//! Questions about a loop that both the wording and the edits ask.

use super::construct::{Construct, SyntaxKind};
use super::parsed::ParsedSource;
use super::polynomial::Polynomial;
use super::types::NumberType;
use super::update::Accumulation;
use super::uses::{ArrayUse, Uses};

/// Beyond this, a row of factors is neither shorter nor exact enough.
const LARGEST_EXPONENT: f64 = 8.0;

impl ParsedSource {
    /// Some code, and the functions of the file that it calls.
    pub(crate) fn with_callees<'a>(&'a self, it: &'a Construct) -> Vec<&'a Construct> {
        let mut all = vec![it];
        for callee in it.all().filter(|it| it.form == SyntaxKind::Call).flat_map(|call| self.functions(&call.word)) {
            if !all.iter().any(|it| std::ptr::eq(*it, callee)) {
                all.push(callee);
            }
        }
        all
    }

    /// The base and the exponent, if it is a power for which the program calls the math library.
    pub(crate) fn power<'a>(&self, it: &'a Construct) -> Option<(&'a Construct, &'a Construct)> {
        match (&it.form, it.word.as_str(), it.parts.as_slice()) {
            (SyntaxKind::Call, "pow" | "powf", [_, base, exponent]) => Some((base, exponent)),
            // Fortran's compilers multiply by themselves if the exponent is an integer.
            (SyntaxKind::Binary, "**", [base, exponent]) if self.type_of(exponent) > Some(NumberType::Integer) => {
                Some((base, exponent))
            }
            _ => None,
        }
    }

    /// Its value, if a few products and square roots do the same.
    pub(crate) fn small_exponent(&self, exponent: &Construct) -> Option<f64> {
        self.value_of(exponent).filter(|it| it.abs() <= LARGEST_EXPONENT && (4.0 * it).fract() == 0.0 && *it != 0.0)
    }

    /// The sums of a loop into elements and fields that stay in place while it runs, by their target.
    pub(crate) fn sums_in_memory<'a>(&self, it: &'a Construct, uses: &Uses) -> Vec<Accumulation<'a>> {
        let is_in_place = |sum: &Accumulation| {
            let stays = |it: &Construct| {
                self.target(it).is_some_and(|it| {
                    it.subscripts.iter().all(|it| uses.is_fixed(self, it)) && !uses.changes(&it.path[0])
                })
            };
            uses.arrays.iter().any(|it| it.is_write && it.at == sum.target.span.start)
                && !sum.target.parts.is_empty()
                && stays(sum.target)
        };
        let mut sums: Vec<Accumulation> = Vec::new();
        for sum in it.all().filter_map(Accumulation::of).filter(is_in_place) {
            if !sums.iter().any(|earlier| earlier.target.is_like(sum.target)) {
                sums.push(sum);
            }
        }
        sums
    }

    /// A name for a variable that takes the place of a sum in memory.
    pub(crate) fn variable_for(&self, sum: &Accumulation) -> Option<String> {
        let suffix = if sum.operator.starts_with('m') { sum.operator } else { "total" };
        Some(format!("{}_{suffix}", self.target(sum.target)?.path.last()?))
    }

    /// The divisions of a loop by what it leaves as it is, and could work out before it starts.
    pub(crate) fn repeated_divisions<'a>(&self, it: &'a Construct, uses: &Uses) -> Vec<&'a Construct> {
        let is_division = |it: &&Construct| it.is(SyntaxKind::Binary, "/") || it.is(SyntaxKind::Assign, "/=");
        let is_repeated = |division: &&Construct| {
            let (dividend, divisor) = (&division.parts[0], &division.parts[1]);
            // Compilers multiply by the reciprocal of a power of two, which is exact.
            let is_exact = self.value_of(divisor).is_some_and(|value| value.abs().log2().fract() == 0.0);
            // A test may be all that keeps the loop from reading outside an array, or from dividing integers by 0.
            let may_fail = divisor.all().any(|it| {
                matches!(it.form, SyntaxKind::Index | SyntaxKind::Call | SyntaxKind::Member)
                    || it.word == "/"
                    || it.word == "%"
            });
            let is_guarded = self
                .around(division)
                .iter()
                .any(|outer| outer.span.start > it.span.start && (outer.form == SyntaxKind::If || outer.word == "?"));
            uses.is_fixed(self, divisor)
                && !uses.is_fixed(self, dividend)
                && !is_exact
                && !(may_fail && (is_guarded || uses.skips))
        };
        it.parts[3].all().filter(is_division).filter(is_repeated).collect()
    }
}

impl ArrayUse {
    /// Its subscripts, first the one whose elements lie side by side.
    fn fastest_first(&self, source: &ParsedSource) -> Vec<Option<&Polynomial>> {
        let all = self.subscripts.iter().map(Option::as_ref);
        if source.is_fortran() { all.collect() } else { all.rev().collect() }
    }

    /// A loop steps through it by a row or more.
    pub(crate) fn crosses_rows(&self, source: &ParsedSource, it: &Construct) -> bool {
        let mut subscripts = self.fastest_first(source).into_iter().enumerate();
        subscripts.any(|(position, at)| {
            at.is_some_and(|at| at.mentions(&it.word) && (position > 0 || !at.runs_along(&it.word)))
        })
    }

    pub(crate) fn runs_along_row(&self, source: &ParsedSource, it: &Construct) -> bool {
        let fastest = self.fastest_first(source).first().copied().flatten();
        fastest.is_some_and(|at| at.runs_along(&it.word)) && !self.crosses_rows(source, it)
    }

    /// One subscript holds a row and a column.
    pub(crate) fn is_flattened(&self) -> bool {
        self.subscripts
            .iter()
            .flatten()
            .any(|it| it.0.iter().any(|(names, factor)| names.len() > 1 || (factor.abs() > 2 && !names.is_empty())))
    }
}
