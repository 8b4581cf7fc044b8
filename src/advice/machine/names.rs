//! The names in a loop's source. They only adorn sentences, so source that does not parse yields none.

use std::collections::BTreeSet;

use super::{ReadLoop, Walk};
use crate::advice::syntax::{Accumulation, Construct, NumberType, ParsedSource, Uses};
use crate::text::{Text, code, counted};

const REDUCING_FUNCTIONS: [&str; 6] = ["sum", "product", "dot_product", "norm2", "maxval", "minval"];

/// How the index of a loop stands in the subscripts of an array.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subscript {
    /// `a[i]`, `a[j][i]`, or `a(i, j)` in Fortran.
    Next,
    /// `a[i][j]`, `a[i * n + j]`, or `a(j, i)` in Fortran.
    AcrossRows,
    /// `a[i].x`, or `a(i)%x` in Fortran.
    OfStruct,
    /// `a[map[i]]`, and any other that is no sum of products.
    Indirect,
}

/// An element of an array that changes with the index of a loop.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct NamedElement {
    pub line: u32,
    pub array: String,
    pub form: Subscript,
    pub is_assigned: bool,
}

impl ReadLoop<'_> {
    /// Parses the lines around the loop, and asks about its loop in them.
    pub(super) fn ask<T>(self, question: impl FnOnce(&ParsedSource, &Construct) -> T) -> Option<T> {
        let source = ParsedSource::around_loop(self.input.context.report, self.code)?;
        Some(question(&source, source.find_loop(self.code).filter(|it| it.header().is_some())?))
    }

    /// In the order in which they are read and written.
    pub(crate) fn elements(self) -> Vec<NamedElement> {
        let elements = self.ask(|source, it| {
            let named = Uses::of(source, it.body(), &[&it.word]).arrays.into_iter().filter_map(|array| {
                let (crosses, runs_along) = (array.crosses_rows(source, it), array.runs_along_row(source, it));
                let form = match array.subscripts.contains(&None) {
                    _ if crosses => Subscript::AcrossRows,
                    _ if runs_along && array.ends_in_field => Subscript::OfStruct,
                    _ if runs_along => Subscript::Next,
                    true => Subscript::Indirect,
                    false => return None,
                };
                let name = array.path.iter().rev().nth(usize::from(array.ends_in_field))?.clone();
                Some(NamedElement { line: source.line(array.at), array: name, form, is_assigned: array.is_write })
            });
            named.collect()
        });
        elements.unwrap_or_default()
    }

    /// The names of the arrays of that form in the source, or else the number of streams. A stencil makes several
    /// streams of one array, but more names than streams would hold one that is not meant.
    pub(crate) fn arrays(self, walks: &[&Walk], form: Subscript) -> Text {
        let lines = self.lines(walks.iter().map(|walk| walk.stream.instruction));
        let meant = self.elements().into_iter().filter(|it| it.form == form && lines.contains(&it.line));
        let found: BTreeSet<String> = meant.map(|it| it.array).collect();
        match (1..=walks.len()).contains(&found.len()) {
            true => Text::list(found.into_iter().map(code)),
            false => counted(walks.len(), "array").into(),
        }
    }

    /// What some instructions add to, as the source writes it; `None` unless each of their lines shows something.
    pub(crate) fn accumulators(self, addresses: impl IntoIterator<Item = u64>) -> Option<Vec<String>> {
        let lines = self.lines(addresses);
        let names = self.ask(|source, it| {
            let mut names = BTreeSet::new();
            for &line in &lines {
                // Compilers credit an atomic update to its directive, on the line before.
                let is_after_directive =
                    |at: &Construct| source.directives_before(at).iter().any(|it| source.line(it.span.start) == line);
                let is_there = |at: &&Construct| {
                    (source.first_line_of(at)..=source.last_line_of(at)).contains(&line) || is_after_directive(at)
                };
                let sums: Vec<_> = it.parts[3].all().filter(is_there).filter_map(Accumulation::of).collect();
                sums.first()?;
                names.extend(sums.iter().map(|sum| source.text_of(sum.target).to_owned()));
            }
            Some(Vec::from_iter(names))
        });
        names.flatten().filter(|names| !names.is_empty())
    }

    /// The line and the target of its one sum of reals, which a compiler may credit to a line nearby.
    pub(crate) fn only_sum(self) -> Option<(u32, String)> {
        self.ask(|source, it| {
            let is_real = |sum: &Accumulation| source.type_of(sum.target) != Some(NumberType::Integer);
            let all = it.parts[3].all().filter(|it| std::ptr::eq(*it, it.bare())).filter_map(Accumulation::of);
            match &Vec::from_iter(all.filter(|sum| !sum.target.mentions(&it.word) && is_real(sum)))[..] {
                [sum] => Some((source.first_line_of(sum.target), source.text_of(sum.target).to_owned())),
                _ => None,
            }
        })?
    }

    /// The function of Fortran, such as `SUM`, that some instructions come from. No directive reaches its loop.
    pub(crate) fn array_function(self, addresses: impl IntoIterator<Item = u64>) -> Option<String> {
        let source = ParsedSource::around_loop(self.input.context.report, self.code).filter(|it| it.is_fortran())?;
        let mut calls = self.lines(addresses).into_iter().flat_map(|line| source.calls_on(line));
        calls.find(|it| REDUCING_FUNCTIONS.contains(&&*it.word)).map(|it| source.text_of(&it.parts[0]).to_owned())
    }

    /// It is one of Fortran's statements on whole arrays, which no directive for loops reaches.
    pub(crate) fn is_array_statement(self) -> bool {
        let source = ParsedSource::around_loop(self.input.context.report, self.code);
        source.is_some_and(|source| source.array_statement(self.code).is_some())
    }

    /// The exponents, if it calls only `pow`, and products and square roots can take the place of each call.
    pub(crate) fn small_exponents(self) -> Option<Vec<f64>> {
        self.facts.calls.iter().all(|call| call.name.as_deref().is_some_and(|it| it.contains("pow"))).then_some(())?;
        let source = ParsedSource::around_loop(self.input.context.report, self.code)?;
        let it = source.array_statement(self.code).or_else(|| source.find_loop(self.code))?;
        let exponents = it.all().filter_map(|it| source.power(it)).map(|(_, exponent)| source.small_exponent(exponent));
        exponents.collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())
    }

    /// A `simd` directive with a `reduction` clause stands before it.
    pub(crate) fn has_simd_reduction(self) -> bool {
        let has = |source: &ParsedSource, it: &Construct| {
            source.directives_before(it).iter().any(|it| it.has("simd") && it.has("reduction"))
        };
        self.ask(has) == Some(true)
    }

    /// What the loop divides by and leaves as it is; `None` if the source shows no such thing.
    pub(crate) fn divisors(self) -> Option<Text> {
        let names = self.ask(|source, it| {
            let divisions = source.repeated_divisions(it, &Uses::of(source, it.body(), &[&it.word]));
            BTreeSet::from_iter(divisions.iter().map(|it| source.text_of(it.parts[1].bare()).to_owned()))
        });
        names.filter(|names| !names.is_empty()).map(|names| Text::list(names.into_iter().map(code)))
    }
}

#[cfg(test)]
mod tests {
    use super::Subscript::*;
    use super::*;
    use crate::advice::context::RunContext;
    use crate::advice::fixtures::*;
    use crate::advice::input::RuleInput;
    use crate::profile::LoopId;

    fn of_line<T>(body: &str, question: impl Fn(ReadLoop) -> T) -> T {
        let mut fixture = on(1).with(read([stream(8, 0)]).source(body));
        let (advice, report) = (fixture.advice(), fixture.report);
        question(ReadLoop::of(&RuleInput::new(RunContext::new(&report, &advice.facts), LoopId(0).into())).unwrap())
    }

    #[test]
    fn tells_how_the_index_stands_in_each_array() {
        let elements = of_line("c[j][i] = a[i][j] + d[i * n + j] + p[i].x + g->e[m[i]] + q[0].x;", |it| it.elements());
        let found = Vec::from_iter(elements.iter().map(|it| (&*it.array, it.form, it.is_assigned)));
        let read = [("a", AcrossRows), ("d", AcrossRows), ("p", OfStruct), ("m", Next), ("e", Indirect)];
        assert_eq!(found, [&read.map(|(name, form)| (name, form, false))[..], &[("c", Next, true)]].concat());
    }

    #[test]
    fn names_accumulators_and_divisors() {
        let sums = ["s += a[i];", "top = fmax(top, a[i]);", "p->s += x[i];", "t = s;", "{ a += x; b += y; }", "s += ("];
        let names = sums.map(|line| of_line(line, |it| it.accumulators([BODY]).unwrap_or_default().join(" ")));
        assert_eq!(names, ["s", "top", "p->s", "", "a b", ""]);
        assert_eq!(of_line("u[i] = v[i] / (2 * dx) / w[i];", |it| it.divisors()).unwrap().to_string(), "2 * dx");
    }
}
