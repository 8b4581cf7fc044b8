//! Subscripts as sums of products of names.

use std::collections::BTreeMap;

/// No real subscript has more terms, or more names in a term.
const MOST_TERMS: usize = 32;

/// For each product of names, which is sorted, its factor, which is not 0.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Polynomial(pub BTreeMap<Vec<String>, i64>);

impl Polynomial {
    pub(super) fn number(value: i64) -> Self {
        Self(BTreeMap::from_iter((value != 0).then_some((Vec::new(), value))))
    }

    pub(super) fn name(name: &str) -> Self {
        Self(BTreeMap::from([(vec![name.to_owned()], 1)]))
    }

    fn sum(terms: impl Iterator<Item = Option<(Vec<String>, i64)>>) -> Option<Self> {
        let mut sum = BTreeMap::<Vec<String>, i64>::new();
        for term in terms {
            let (names, factor) = term.filter(|(names, _)| names.len() <= MOST_TERMS)?;
            let total = sum.entry(names).or_default();
            *total = total.checked_add(factor).filter(|total| total.unsigned_abs() < 1 << 40)?;
        }
        sum.retain(|_, factor| *factor != 0);
        (sum.len() <= MOST_TERMS).then_some(Self(sum))
    }

    /// `self + factor * other`.
    pub(super) fn plus(&self, factor: i64, other: &Self) -> Option<Self> {
        let scaled = other.0.iter().map(|(names, own)| Some((names.clone(), own.checked_mul(factor)?)));
        Self::sum(self.0.clone().into_iter().map(Some).chain(scaled))
    }

    pub(super) fn times(&self, other: &Self) -> Option<Self> {
        let pairs = self.0.iter().flat_map(|one| other.0.iter().map(move |other| (one, other)));
        Self::sum(pairs.map(|((names, factor), (others, other_factor))| {
            let mut names = [&names[..], others].concat();
            names.sort();
            Some((names, factor.checked_mul(*other_factor)?))
        }))
    }

    /// With the first name of each pair replaced by the second.
    pub(super) fn renamed(&self, pairs: &[(&str, &str)]) -> Self {
        let rename = |name: &String| pairs.iter().find(|it| it.0 == name).map_or(name.clone(), |it| it.1.to_owned());
        let terms = self.0.iter().map(|(names, &factor)| {
            let mut names = Vec::from_iter(names.iter().map(rename));
            names.sort();
            (names, factor)
        });
        Self(terms.collect())
    }

    pub(crate) fn mentions(&self, name: &str) -> bool {
        self.0.keys().flatten().any(|it| it == name)
    }

    /// It moves by a few elements with an index, and not by a row.
    pub(crate) fn runs_along(&self, index: &str) -> bool {
        let mut moving = self.0.iter().filter(|(names, _)| names.iter().any(|it| it == index));
        self.mentions(index) && moving.all(|(names, factor)| names.len() == 1 && factor.abs() < 8)
    }
}
