//! The number of elements of an array of C or C++, as far as its file shows it.

use crate::advice::syntax::{Construct, ParsedSource, SyntaxKind, words};

/// As written in its declaration, or in the `calloc` there.
pub(super) fn declared(source: &ParsedSource, name: &str, at: usize) -> Option<String> {
    let declaration = source.declarations(name, at).next()?;
    let variable = declaration.variable()?;
    if !variable.is_pointer {
        return variable.extent.clone().filter(|it| !it.is_empty());
    }
    let call = declaration.parts.first()?.all().find(|it| it.form != SyntaxKind::Cast)?;
    let [_, count, size] = call.parts.as_slice() else { return None };
    let is_set_again = |it: &Construct| {
        let target = it.parts.first().filter(|target| it.form == SyntaxKind::Assign && target.form == SyntaxKind::Name);
        target.is_some_and(|target| target.word == name || count.mentions(&target.word))
    };
    let scope = source.function_around(declaration).unwrap_or(&source.root);
    let is_counted = call.is(SyntaxKind::Call, "calloc") && source.text_of(size).starts_with("sizeof");
    (is_counted && !scope.all().any(is_set_again)).then(|| source.text_of(count).to_owned())
}

/// Of a parameter, if all the calls in the file pass an array of one length that the function can name.
pub(super) fn passed(source: &ParsedSource, function: &Construct, name: &str) -> Option<String> {
    let SyntaxKind::Function(parameters) = &function.form else { return None };
    let position = parameters.iter().position(|it| it == name)?;
    let length_in = |call: &Construct| {
        let arguments = &call.parts[1..];
        let array = arguments.get(position).filter(|it| it.form == SyntaxKind::Name)?;
        let length = declared(source, &array.word, call.span.start)?;
        let is_local = |word: &str| {
            let mut declared =
                [call, function].into_iter().flat_map(|it| source.declarations(word, it.span.end - 1).next());
            declared.any(|it| source.function_around(it).is_some())
        };
        let is_global = !words(&length).any(is_local);
        match arguments.iter().position(|it| source.text_of(it) == length) {
            Some(position) => parameters.get(position).cloned(),
            None => is_global.then_some(length),
        }
    };
    let mut lengths = source.root.all().filter(|it| it.is(SyntaxKind::Call, &function.word)).map(length_in);
    let first = lengths.next()??;
    lengths.all(|it| it.as_ref() == Some(&first)).then_some(first)
}
