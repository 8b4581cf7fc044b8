//! Keeps arithmetic on floats in single precision.

use super::rewrite::Rewrite;
use crate::advice::FixKind;
use crate::advice::syntax::{Construct, Dialect, NumberType, ParsedSource, SyntaxKind, is_math};
use crate::text;

/// In a loop and in the functions of the file that it calls, unless its arrays hold only doubles.
pub(super) fn single_precision<'a>(source: &'a ParsedSource, it: &'a Construct) -> Option<Rewrite<'a>> {
    let mut rewrite = Rewrite::new(source, FixKind::SinglePrecision, text!("Compute in single precision"), None);
    let elements = it.all().filter(|it| !it.parts.is_empty() && source.reference(it).is_some());
    let types: Vec<_> = elements.map(|it| source.type_of(it)).collect();
    (types.contains(&Some(NumberType::Single)) || !types.contains(&Some(NumberType::Double))).then_some(())?;
    for code in source.with_callees(it) {
        let body = if code.header().is_some() { &code.parts[3..] } else { &code.parts[..] };
        // A function that takes doubles works in doubles.
        let is_double = |it: &Construct| it.variable().is_some() && source.type_of(it) == Some(NumberType::Double);
        if !code.is_function()
            || !code.parts.iter().filter(|it| it.form == SyntaxKind::Sequence).flat_map(|it| &it.parts).any(is_double)
        {
            body.iter().try_for_each(|part| narrow(&mut rewrite, part, code))?;
        }
    }
    rewrite.assumptions.push("Seven digits are enough for what the loop works out on the way.".into());
    rewrite.changes_rounding = true;
    Some(rewrite)
}

/// `None` if a constant is too large or too small for a float.
fn narrow(rewrite: &mut Rewrite, it: &Construct, within: &Construct) -> Option<()> {
    let source = rewrite.source;
    let is_double = |it: &Construct| source.type_of(it) == Some(NumberType::Double);
    // C declares it within the code, and it is narrowed with the rest.
    let is_own = |it: &Construct| {
        let declared = source.declarations(&it.word, it.span.start).next();
        it.form == SyntaxKind::Name
            && declared.is_some_and(|it| within.span.contains(&it.span.start) && is_narrowed(source, it))
    };
    match &it.form {
        SyntaxKind::Number if is_double(it) => {
            let size = source.value_of(it)?.abs();
            (size == 0.0 || (f64::from(f32::MIN_POSITIVE)..f64::from(f32::MAX)).contains(&size)).then_some(())?;
            let literal = source.text_of(it);
            let single = match source.is_fortran() {
                true => literal.split('_').next()?.replace('d', "e").replace('D', "E"),
                false => format!("{}f", literal.trim_end_matches(['l', 'L'])),
            };
            let short =
                single.strip_suffix(['0']).and_then(|it| it.strip_suffix(['e', 'E'])).filter(|it| it.contains('.'));
            rewrite.replace(it.span.clone(), short.unwrap_or(&single));
            return Some(());
        }
        SyntaxKind::Name | SyntaxKind::Member
            if is_double(it) && !is_own(it) && !source.is_array(&it.word, it.span.start) =>
        {
            let name = source.text_of(it);
            rewrite.replace(
                it.span.clone(),
                if source.is_fortran() { format!("real({name})") } else { format!("(float){name}") },
            );
            return Some(());
        }
        // What is meant to be a double stays one, such as a sum.
        SyntaxKind::Assign if is_double(&it.parts[0]) && !is_own(&it.parts[0]) => return Some(()),
        SyntaxKind::Assign => return narrow(rewrite, &it.parts[1], within),
        SyntaxKind::Declare(_) if is_double(it) && !is_narrowed(source, it) => return Some(()),
        SyntaxKind::Sequence | SyntaxKind::Cast => {
            let is_declaration = !it.parts.is_empty() && it.parts.iter().all(|it| is_narrowed(source, it));
            let head =
                it.span.start..it.parts.first().map_or(it.span.start, |it| it.span.start.max(1)).max(it.span.start);
            if let Some(at) =
                source.text[head.clone()].find("double").filter(|_| is_declaration || it.form == SyntaxKind::Cast)
            {
                rewrite.replace(head.start + at..head.start + at + "double".len(), "float");
            }
        }
        SyntaxKind::Call if source.reference(it).is_none() && is_math(&it.word) => {
            if let Some(name) = single_name(source, it) {
                rewrite.replace(it.parts[0].span.clone(), name);
            }
            return it.parts[1..].iter().try_for_each(|it| narrow(rewrite, it, within));
        }
        // Subscripts must stay exact, and a function must get the types that it declares.
        SyntaxKind::Index | SyntaxKind::Call | SyntaxKind::Member | SyntaxKind::Opaque => return Some(()),
        SyntaxKind::Loop(_) => return narrow(rewrite, &it.parts[3], within),
        _ => {}
    }
    it.parts.iter().try_for_each(|it| narrow(rewrite, it, within))
}

/// A plain `double` of C, or an `auto` that will follow its value.
fn is_narrowed(source: &ParsedSource, declared: &Construct) -> bool {
    let is_plain = |name: &str| ["double", "auto"].contains(&name.trim_start_matches("const "));
    let is_scalar = declared
        .variable()
        .is_some_and(|it| is_plain(&it.type_name) && !it.is_pointer && !it.is_reference && it.extent.is_none());
    is_scalar && !source.is_fortran()
}

/// The twin of a math function for floats. C++'s `std::` and Fortran's generic names follow their arguments.
fn single_name(source: &ParsedSource, call: &Construct) -> Option<String> {
    const OF_ANY_TYPE: [&str; 9] = ["abs", "labs", "min", "max", "clamp", "isnan", "isinf", "isfinite", "sign"];
    let name = source.text_of(&call.parts[0]);
    match source.dialect {
        Dialect::C | Dialect::Cpp => {
            let is_single = name.strip_suffix(['f', 'l']).is_some_and(is_math);
            let is_library = name.chars().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
                && source.functions(name).is_empty();
            (is_library && !is_single && !OF_ANY_TYPE.contains(&name) && source.macro_named(name).is_none())
                .then(|| format!("{name}f"))
        }
        _ if call.word == "dble" => Some("real".into()),
        _ => Some(name[1..].trim_end_matches('1').to_owned())
            .filter(|_| call.word.starts_with('d') && is_math(&call.word[1..])),
    }
}
