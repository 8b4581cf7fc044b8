//! Swaps two loops of a nest.

use super::distribution::Distribution;
use super::nest::MisorderedNest;
use super::rewrite::Rewrite;
use crate::advice::FixKind;
use crate::text;
use crate::text::code;

pub(super) fn swap<'a>(nest: &MisorderedNest<'a>) -> Option<Rewrite<'a>> {
    let (source, outer, inner) = (nest.source, nest.outer(), nest.inner());
    (nest.crossings(outer) < nest.crossings(inner)).then_some(())?;
    let title = text!("Swap the loops over {} and {}", code(&outer.word), code(&inner.word));
    let mut rewrite = Rewrite::new(source, FixKind::Interchange, title, Some(outer));
    nest.check_swap(&mut rewrite)?;
    if nest.is_perfect() {
        let (one, other) = (&outer.header()?.span, &inner.header()?.span);
        rewrite.replace(one.clone(), &source.text[other.clone()]);
        rewrite.replace(other.clone(), &source.text[one.clone()]);
    } else {
        Distribution::of(nest)?.write(&mut rewrite)?;
    }
    Some(rewrite)
}
