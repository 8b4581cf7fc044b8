//! Promises that the pointer parameters of a function do not overlap.

use super::rewrite::Rewrite;
use crate::advice::FixKind;
use crate::advice::syntax::{Construct, Dialect, ParsedSource, SyntaxKind};
use crate::text;
use crate::text::code;

pub(super) fn restricted<'a>(source: &'a ParsedSource, function: &'a Construct) -> Option<Rewrite<'a>> {
    let keyword = match source.dialect {
        Dialect::C => "restrict",
        Dialect::Cpp => "__restrict__",
        Dialect::FreeFortran | Dialect::FixedFortran => return None,
    };
    let parameters = || function.parts.iter().filter(|it| it.form == SyntaxKind::Sequence).map(|it| it.parts.last());
    let is_pointer = |it: &&Construct| it.variable().is_some_and(|it| it.is_pointer || it.extent.is_some());
    // A call that passes one array twice shows that they do overlap.
    let mut calls = source.root.all().filter(|it| it.is(SyntaxKind::Call, &function.word));
    let repeats_array = |call: &Construct| {
        let passed = call.parts[1..].iter().zip(parameters()).filter(|(_, it)| it.as_ref().is_some_and(is_pointer));
        let arrays: Vec<_> = passed.map(|(argument, _)| argument).collect();
        let is_shifted = |one: &Construct, other: &Construct| {
            one.form == SyntaxKind::Binary && one.parts[0].is_like(other) && one.parts[1].form == SyntaxKind::Number
        };
        let overlap =
            |one: &Construct, other: &Construct| one.is_like(other) || is_shifted(one, other) || is_shifted(other, one);
        arrays.iter().enumerate().any(|(position, one)| arrays[..position].iter().any(|other| overlap(one, other)))
    };
    let pointers: Vec<&Construct> = parameters().flatten().filter(is_pointer).collect();
    (pointers.len() > 1 && !calls.any(repeats_array)).then_some(())?;

    let title = text!("Declare the pointers of {} {}", code(&function.word), code(keyword));
    let mut rewrite = Rewrite::new(source, FixKind::NoAlias, title, None);
    for parameter in pointers.into_iter().filter(|it| !source.text_of(it).contains("restrict")) {
        let (text, start) = (source.text_of(parameter), parameter.span.start);
        let first_bracket = text.find('[').unwrap_or(text.len());
        let name = text[..first_bracket].rfind(&parameter.word).filter(|_| !parameter.word.is_empty())?;
        if !text[name + parameter.word.len()..].trim_start().starts_with('[') {
            rewrite.insert(start + name, format!("{keyword} "));
        } else if source.dialect == Dialect::C {
            rewrite.insert(start + first_bracket + 1, format!("{keyword} "));
        } else {
            rewrite.replace(start + name..start + text.find(']')? + 1, format!("(*{keyword} {})", parameter.word));
        }
    }
    rewrite.assumptions.push(text!("No caller of {} passes arrays that overlap.", code(&function.word)));
    Some(rewrite)
}
