//! Takes the branch out of a loop that appends some of its elements to a list.

use super::rewrite::{Rewrite, replaced};
use crate::advice::FixKind;
use crate::advice::syntax::{Accumulation, Construct, NumberType, ParsedSource, SyntaxKind, Uses};
use crate::text;
use crate::text::{Text, code};

/// `if (test) list[length++] = value`, in all the ways that people write it.
struct Append<'a> {
    test: &'a Construct,
    /// It adds 1 to the length.
    step: &'a Construct,
    /// Each with its subscript that holds the length.
    stores: Vec<(&'a Construct, &'a Construct)>,
}

pub(super) fn without_branch<'a>(source: &'a ParsedSource, it: &'a Construct) -> Option<Rewrite<'a>> {
    let uses = Uses::of_loop(source, it)?;
    let mut statements = it.body().iter().map(Construct::bare).filter(|it| source.has_own_lines(it));
    let (branch, append) = statements.find_map(|it| Some((it, Append::of(source, it)?)))?;
    let length = &append.step.parts[0];
    let is_other_write = |other: &Construct| {
        other.form == SyntaxKind::Assign && other.parts[0].is_like(length) && !std::ptr::eq(other, append.step)
    };
    let mut lists = Vec::new();
    for (store, _) in &append.stores {
        let path = source.target(&store.parts[0])?.path;
        // The element after the last is now overwritten, so the loop must not look at the list.
        uses.arrays
            .iter()
            .filter(|it| it.shares_path(&path))
            .all(|it| branch.span.contains(&it.at) && it.is_write)
            .then(|| lists.extend(path.last().cloned()))?;
    }
    (!it.all().any(is_other_write) && source.directives_in(it.span.clone()).next().is_none()).then_some(())?;

    let title = text!("Store every element, and add the outcome of the test to {}", code(source.text_of(length)));
    let mut rewrite = Rewrite::new(source, FixKind::Select, title, Some(it));
    let (mut lines, indent) = (append.lines(source)?, rewrite.indent(branch));
    if !source.is_fortran() && it.parts[3].span == branch.span {
        let step = rewrite.indent_step(it);
        lines =
            ["{".into()].into_iter().chain(lines.iter().map(|it| format!("{step}{it}"))).chain(["}".into()]).collect();
    }
    rewrite
        .replace(source.whole_lines(&branch.span), String::from_iter(lines.iter().map(|it| format!("{indent}{it}\n"))));
    lists.dedup();
    rewrite.assumptions.extend([
        text!(
            "The element after the last one kept in {} exists, and may be overwritten.",
            Text::list(lists.into_iter().map(code))
        ),
        "What is stored can be worked out for the elements that fail the test, too.".into(),
    ]);
    rewrite.rely_on(&uses);
    Some(rewrite)
}

impl<'a> Append<'a> {
    fn of(source: &ParsedSource, branch: &'a Construct) -> Option<Self> {
        let ([test, then], SyntaxKind::If) = (branch.parts.as_slice(), &branch.form) else { return None };
        let is_step = |it: &&Construct| {
            Accumulation::of(it).is_some_and(|sum| {
                let is_one = matches!(*sum.terms, [term] if source.value_of(term) == Some(1.0));
                is_one
                    && sum.target.form == SyntaxKind::Name
                    && !source.text_of(it).contains('-')
                    && sum.operator == "+"
            })
        };
        let step = then.all().filter(|it| it.form == SyntaxKind::Assign).find(is_step)?;
        let length = &step.parts[0];
        let store = |it: &'a Construct| {
            let subscripts = source.target(it.parts.first().filter(|_| it.is(SyntaxKind::Assign, "="))?)?.subscripts;
            let is_length = |it: &&Construct| std::ptr::eq(it.bare(), step) || it.is_like(length);
            let (at, others): (Vec<_>, Vec<_>) = subscripts.into_iter().partition(is_length);
            let is_plain = others.into_iter().chain([&it.parts[1]]).all(|it| is_harmless(source, it, length));
            (is_plain && at.len() == 1 && !is_guarded(source, it, test)).then(|| (it, at[0]))
        };
        let statements = then.parts.iter().map(Construct::bare).filter(|it| !std::ptr::eq(*it, step));
        let stores = statements.map(store).collect::<Option<Vec<_>>>()?;
        let sides = || stores.iter().map(|&(_, at)| is_after_step(source, at, step));
        let is_pure =
            !test.mentions(&length.word) && !test.all().any(|it| it.form == SyntaxKind::Assign || it.word == "?");
        (is_pure && sides().min()? == sides().max()?).then_some(Self { test, step, stores })
    }

    /// `None` if a statement takes several lines.
    fn lines(&self, source: &ParsedSource) -> Option<Vec<String>> {
        let (length, test) = (source.text_of(&self.step.parts[0]), source.text_of(self.test.bare()));
        let store = |&(store, at): &(&Construct, &Construct)| {
            let next = if is_after_step(source, at, self.step) { format!("{length} + 1") } else { length.into() };
            let end = if source.is_fortran() { "" } else { ";" };
            replaced(&source.text, store.span.clone(), vec![(at.span.clone(), next)]) + end
        };
        let step = match source.is_fortran() {
            true => format!("{length} = {length} + merge(1, 0, {test})"),
            false => format!("{length} += {test} ? 1 : 0;"),
        };
        Some(Vec::from_iter(self.stores.iter().map(store).chain([step]))).filter(|it| !it.concat().contains('\n'))
    }
}

/// The subscript sees the length with the 1 added.
fn is_after_step(source: &ParsedSource, subscript: &Construct, step: &Construct) -> bool {
    match std::ptr::eq(subscript.bare(), step) {
        true => !source.text_of(step).ends_with("++"),
        false => step.span.start < subscript.span.start,
    }
}

/// It changes nothing, and does nothing that a test might have to guard: no indirect read, no division of integers.
fn is_harmless(source: &ParsedSource, value: &Construct, length: &Construct) -> bool {
    let is_read = |it: &Construct| matches!(it.form, SyntaxKind::Index | SyntaxKind::Call);
    let is_risky = |it: &Construct| match it.form {
        SyntaxKind::Assign => true,
        SyntaxKind::Binary => ["/", "%"].contains(&&*it.word) && source.type_of(it) <= Some(NumberType::Integer),
        _ => {
            is_read(it)
                && source.reference(it).is_none_or(|it| it.subscripts.iter().flat_map(|it| it.all()).any(is_read))
        }
    };
    !value.mentions(&length.word) && !value.all().any(is_risky)
}

/// The test looks at a pointer or a subscript that the store uses, as in `if (j >= 0) list[n++] = x[j]`.
fn is_guarded(source: &ParsedSource, store: &Construct, test: &Construct) -> bool {
    let is_access = |it: &&Construct| matches!(it.form, SyntaxKind::Index | SyntaxKind::Call | SyntaxKind::Member);
    let address_parts = || store.all().filter(is_access).flat_map(|it| it.all().skip(1));
    let is_variable = |it: &Construct| source.reference(it).is_some();
    test.all_but(is_variable).filter(|it| is_variable(it)).any(|tested| address_parts().any(|it| it.is_like(tested)))
}
