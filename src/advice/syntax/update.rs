//! Statements that add to a variable, in all the ways that people write them.

use super::construct::{Construct, SyntaxKind};
use super::parsed::ParsedSource;
use super::types::NumberType;

/// `s += x`, `s = x + s - y`, `s = max(s, x)` or `if (x > s) s = x`.
#[derive(Debug)]
pub(crate) struct Accumulation<'a> {
    pub target: &'a Construct,
    /// As a `reduction` clause spells it.
    pub operator: &'static str,
    /// All else that it reads.
    pub terms: Vec<&'a Construct>,
}

impl<'a> Accumulation<'a> {
    pub(crate) fn of(statement: &'a Construct) -> Option<Self> {
        let statement = statement.bare();
        let (target, (operator, terms)) = match (&statement.form, statement.parts.as_slice()) {
            (SyntaxKind::Assign, [target, value]) if statement.word == "=" => (target, joined(target, value.bare())?),
            (SyntaxKind::Assign, [target, value]) => {
                (target, (operator(statement.word.trim_end_matches('='))?, vec![value]))
            }
            (SyntaxKind::If, [test, then]) if then.bare().is(SyntaxKind::Assign, "=") => {
                let (target, value) = (&then.bare().parts[0], &then.bare().parts[1]);
                (target, (extreme(test, value, target)?, vec![value]))
            }
            _ => return None,
        };
        let is_read_again = terms.iter().flat_map(|it| it.all()).any(|it| it.is_like(target));
        (!is_read_again).then_some(Self { target: target.bare(), operator, terms })
    }

    /// An integer drops a fraction at each step, so the order of the terms changes more than the rounding.
    pub(crate) fn truncates(&self, source: &ParsedSource) -> bool {
        let integer = Some(NumberType::Integer);
        source.type_of(self.target) == integer && self.terms.iter().any(|term| source.type_of(term) > integer)
    }
}

fn operator(word: &str) -> Option<&'static str> {
    let word = if word == "-" { "+" } else { word };
    ["+", "*", "&", "|", "^", "&&", "||", ".and.", ".or."].into_iter().find(|&it| it == word)
}

/// How a value joins the target with other terms.
fn joined<'a>(target: &Construct, value: &'a Construct) -> Option<(&'static str, Vec<&'a Construct>)> {
    let (operator, mut terms) = match (&value.form, value.parts.as_slice()) {
        (SyntaxKind::Binary, _) => {
            let (operator, mut terms, mut subtracted) = (operator(&value.word)?, Vec::new(), Vec::new());
            gather(value, operator, &mut terms, &mut subtracted);
            terms.iter().find(|it| it.is_like(target))?;
            (operator, [terms, subtracted].concat())
        }
        (SyntaxKind::Call, [_, arguments @ ..]) => {
            let name = value.word.to_ascii_lowercase();
            let stem = name.trim_start_matches(['f', 'a', 'd']).trim_end_matches(['f', '0', '1']);
            (["max", "min"].into_iter().find(|&it| it == stem)?, arguments.iter().collect())
        }
        (SyntaxKind::Other, [test, one, other]) if value.word == "?" => (extreme(test, one, other)?, vec![one, other]),
        _ => return None,
    };
    terms.remove(terms.iter().position(|it| it.is_like(target))?);
    Some((operator, terms))
}

fn gather<'a>(it: &'a Construct, joining: &str, terms: &mut Vec<&'a Construct>, subtracted: &mut Vec<&'a Construct>) {
    let it = it.bare();
    if it.form != SyntaxKind::Binary || operator(&it.word) != Some(joining) {
        return terms.push(it);
    }
    gather(&it.parts[0], joining, terms, subtracted);
    if it.word == "-" { subtracted.push(&it.parts[1]) } else { gather(&it.parts[1], joining, terms, subtracted) }
}

/// Whether taking `chosen` over `other` when the test holds yields the larger or the smaller.
fn extreme(test: &Construct, chosen: &Construct, other: &Construct) -> Option<&'static str> {
    let test = Some(test.bare()).filter(|it| it.form == SyntaxKind::Binary)?;
    let (larger, smaller) = match test.word.as_str() {
        ">" | ">=" => (&test.parts[0], &test.parts[1]),
        "<" | "<=" => (&test.parts[1], &test.parts[0]),
        _ => return None,
    };
    let are = |one: &Construct, another: &Construct| larger.is_like(one) && smaller.is_like(another);
    are(chosen, other).then_some("max").or(are(other, chosen).then_some("min"))
}
