//! Multiplies by a reciprocal in place of dividing by what does not change.

use super::rewrite::Rewrite;
use crate::advice::FixKind;
use crate::advice::syntax::{Construct, NumberType, ParsedSource, SyntaxKind, Uses, words};
use crate::text;
use crate::text::{Text, code};

pub(super) fn reciprocals<'a>(source: &'a ParsedSource, it: &'a Construct) -> Option<Rewrite<'a>> {
    let uses = Uses::of_loop(source, it)?;
    let mut rewrite = Rewrite::new(source, FixKind::Reciprocal, Text::default(), Some(it));
    // Threads that share the loop may each have a value of their own, or have to list the new variable.
    let is_listed =
        source.directives_before(it).iter().any(|it| it.has("default") || (source.is_fortran() && it.is_for_threads()));
    (!is_listed).then_some(())?;
    let mut divisors: Vec<(&Construct, NumberType, String)> = Vec::new();
    for division in source.repeated_divisions(it, &uses) {
        let (dividend, divisor) = (&division.parts[0], &division.parts[1]);
        let types = [dividend, divisor].map(|it| source.type_of(it));
        let precision = match types {
            [Some(NumberType::Single | NumberType::Integer), Some(NumberType::Single)]
            | [Some(NumberType::Single), Some(NumberType::Integer)] => NumberType::Single,
            _ if types.iter().any(|&it| it > Some(NumberType::Integer)) => NumberType::Double,
            _ => continue,
        };
        let earlier =
            divisors.iter().find(|(other, its_precision, _)| other.is_like(divisor) && *its_precision == precision);
        let name = earlier.map(|(.., name)| name.clone()).unwrap_or_else(|| {
            let names = divisor.all().filter(|it| matches!(it.form, SyntaxKind::Name | SyntaxKind::Member));
            let name = rewrite.new_name(&format!("inv_{}", names.map(|it| &*it.word).next().unwrap_or("constant")));
            divisors.push((divisor, precision, name.clone()));
            name
        });
        let slash = dividend.span.end + source.text[dividend.span.end..divisor.span.start].rfind('/')?;
        rewrite.replace(slash..slash + 1, "*");
        rewrite.replace(divisor.span.clone(), name);
    }
    let definition = |(divisor, precision, name): &(&Construct, NumberType, String)| {
        // It may have been written over several lines.
        let text = Some(source.text_of(divisor)).filter(|it| !it.contains('\n'))?;
        let is_sum = divisor.form == SyntaxKind::Binary && divisor.word != "**";
        let text = if is_sum { format!("({text})") } else { text.to_owned() };
        Some(match (source.is_fortran(), precision) {
            (true, NumberType::Single) => format!("{name} => 1.0 / {text}"),
            (true, _) => format!("{name} => 1d0 / {text}"),
            (false, NumberType::Single) => format!("const float {name} = 1.0f / {text};"),
            (false, _) => format!("const double {name} = 1.0 / {text};"),
        })
    };
    let definitions = divisors.iter().map(definition).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())?;
    match source.is_fortran() {
        true => {
            rewrite.surround(it, &[format!("associate ({})", definitions.join(", "))], &["end associate".into()])?
        }
        false => rewrite.surround(it, &definitions, &[])?,
    }
    let listed = Text::list(divisors.iter().map(|(divisor, ..)| code(source.text_of(divisor.bare()))));
    let is_in_memory = divisors.iter().any(|(it, ..)| {
        it.all().any(|it| matches!(it.form, SyntaxKind::Index | SyntaxKind::Member))
            && words(source.text_of(it)).count() > 1
    });
    rewrite.title = text!("Divide by {} once, before the loop", listed);
    rewrite.assumptions.push("No divisor is so small that its reciprocal overflows.".into());
    rewrite.assumptions.extend(is_in_memory.then(|| "No store in the loop changes a divisor.".into()));
    rewrite.changes_rounding = true;
    Some(rewrite)
}
