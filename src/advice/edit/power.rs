//! Writes small powers as products and square roots.

use super::rewrite::Rewrite;
use crate::advice::FixKind;
use crate::advice::syntax::{Construct, Dialect, NumberType, ParsedSource, SyntaxKind, is_math};
use crate::text;

/// In some code and in the functions of the file that it calls.
pub(super) fn products<'a>(source: &'a ParsedSource, within: &'a Construct) -> Option<Rewrite<'a>> {
    let mut rewrite =
        Rewrite::new(source, FixKind::CheaperMath, text!("Multiply in place of raising to a power"), None);
    let (mut has_roots, mut names) = (false, Vec::new());
    for power in source.with_callees(within).into_iter().flat_map(Construct::all) {
        let Some((base, exponent)) = source.power(power) else { continue };
        let has_effects = base.all().any(|it| matches!(it.form, SyntaxKind::Assign | SyntaxKind::Opaque));
        let calls =
            base.all().any(|it| it.form == SyntaxKind::Call && source.reference(it).is_none() && !is_math(&it.word));
        let Some(value) = source.small_exponent(exponent).filter(|_| !has_effects && !calls) else { continue };
        let Some(product) = product(source, power, base, value) else { continue };
        has_roots |= value.fract() != 0.0;
        names.extend(exponent.all().filter(|it| it.form == SyntaxKind::Name).map(|it| (it.word.clone(), value)));
        rewrite.replace(power.span.clone(), product);
    }
    names.dedup();
    let fixed = names
        .into_iter()
        .map(|(name, value)| text!("The exponent with {} stays {}.", text::code(name), value.to_string()));
    rewrite.assumptions.extend(fixed.chain(has_roots.then(|| "No base is minus infinity or minus zero.".into())));
    rewrite.changes_rounding = true;
    Some(rewrite)
}

fn product(source: &ParsedSource, power: &Construct, base: &Construct, exponent: f64) -> Option<String> {
    let (bare, precision) = (base.bare(), source.type_of(base));
    let text = Some(source.text_of(bare)).filter(|it| !it.contains('\n'))?;
    let is_simple = matches!(bare.form, SyntaxKind::Name | SyntaxKind::Index | SyntaxKind::Member | SyntaxKind::Call)
        && !text.starts_with('*');
    let factor = if is_simple { text.to_owned() } else { format!("({text})") };
    let is_single = power.word == "powf";
    let root = match source.dialect {
        _ if is_single => "sqrtf",
        Dialect::Cpp if source.text_of(power).starts_with("std::") => "std::sqrt",
        _ => "sqrt",
    };
    let (whole, quarters) = (exponent.abs() as usize, (4.0 * exponent.abs().fract()) as usize);
    let mut factors = match source.is_fortran() {
        true if precision == Some(NumberType::Integer) => return None,
        true if whole > 1 => vec![format!("{factor}**{whole}")],
        _ => vec![factor; whole],
    };
    // A product of integers could overflow, and would be divided as an integer.
    if let Some(first) = factors.first_mut().filter(|_| !source.is_fortran() && precision <= Some(NumberType::Integer))
    {
        first.insert_str(0, if is_single { "(float)" } else { "(double)" });
    }
    factors.extend((quarters >= 2).then(|| format!("{root}({text})")));
    factors.extend((quarters % 2 == 1).then(|| format!("{root}({root}({text}))")));
    let product = match factors.as_slice() {
        [only] if whole == 0 => only.clone(),
        _ => format!("({})", factors.join(" * ")),
    };
    Some(if exponent < 0.0 { format!("(1 / {product})") } else { product })
}
