//! Finds memory that a loop reaches under two names, whose subscripts cannot be compared.

use crate::advice::syntax::construct::{Construct, SyntaxKind, THIS, words};
use crate::advice::syntax::parsed::ParsedSource;
use crate::advice::syntax::uses::{ArrayUse, Uses};

/// A name that is made to stand for an array, or for a part of one.
struct SecondName {
    name: String,
    path: Vec<String>,
    is_whole: bool,
}

impl Uses {
    /// The source shows that the loop writes under one name what it also uses under another.
    pub(super) fn has_second_name(&self, source: &ParsedSource, of: &Construct) -> bool {
        let clashes = |SecondName { name, path, is_whole }: &SecondName| {
            // A row that has a name of its own is taken to be another than those that the loop names in full.
            let mut named =
                self.arrays.iter().filter(|it| it.path[0] == *name && (*is_whole || it.subscripts.is_empty()));
            let others = || self.arrays.iter().filter(|it| it.path[0] != *name && it.path.starts_with(path));
            named.any(|one| others().any(|other| one.is_write || other.is_write))
        };
        let names = if source.is_fortran() { associations(source, of) } else { references(source, of) };
        names.iter().any(clashes) || self.is_equivalenced(source) || self.mixes_object_and_members(source)
    }

    /// `(*this)(i, j)` may be an element of any array that the function does not declare.
    fn mixes_object_and_members(&self, source: &ParsedSource) -> bool {
        let (own, others): (Vec<_>, Vec<_>) = self.arrays.iter().partition(|it| it.path[0] == THIS);
        let is_member = |it: &ArrayUse| {
            source.declarations(&it.path[0], it.at).next().is_none_or(|it| source.function_around(it).is_none())
        };
        // What a macro or a callee reads comes without its subscripts.
        let may_be_element = |it: &ArrayUse| !it.subscripts.is_empty() || it.through.is_some();
        let meets = |it: &ArrayUse| own.iter().any(|own| it.is_write || (own.is_write && may_be_element(it)));
        others.iter().any(|it| meets(it) && is_member(it))
    }

    fn is_equivalenced(&self, source: &ParsedSource) -> bool {
        let text = if source.is_fortran() { source.text.to_ascii_lowercase() } else { String::new() };
        text.lines()
            .filter(|line| line.trim_start().starts_with("equivalence"))
            .flat_map(words)
            .any(|it| self.writes(it))
    }
}

/// `auto &u = grid.u` and `double *p = v.data()`, before a loop in its function.
fn references(source: &ParsedSource, of: &Construct) -> Vec<SecondName> {
    let statements = source.around(of).into_iter().flat_map(|scope| &scope.parts);
    let earlier = statements.filter(|it| it.span.end <= of.span.start);
    let second_name = |it: &Construct| {
        let (variable, value) = (it.variable()?, it.parts.first()?.bare());
        let owner = source.inquiry(value).filter(|_| value.word == "data");
        let value = owner.or((variable.is_reference || variable.is_pointer).then_some(value))?;
        let target = source.reference(value)?;
        Some(SecondName { name: it.word.clone(), is_whole: target.subscripts.is_empty(), path: target.path })
    };
    earlier.flat_map(|it| it.all_but(|it| it.form != SyntaxKind::Sequence)).filter_map(second_name).collect()
}

/// `u => grid%u`, in an `associate` or as a pointer, before a loop in its procedure.
fn associations(source: &ParsedSource, of: &Construct) -> Vec<SecondName> {
    let start = source.function_around(of).map_or(0, |function| function.span.start);
    let text = source.text[start..of.span.start].to_ascii_lowercase();
    let second_name = |(before, after): (&str, &str)| {
        let end = after.find([',', '(', ')', ';', '!', '\n']).unwrap_or(after.len());
        let path = Vec::from_iter(words(&after[..end]).map(str::to_owned));
        let name = words(before).last().filter(|_| !path.is_empty())?.to_owned();
        Some(SecondName { name, path, is_whole: !after[end..].starts_with('(') })
    };
    text.split("=>").zip(text.split("=>").skip(1)).filter_map(second_name).collect()
}
