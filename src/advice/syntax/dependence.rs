//! Which iterations of a nest may touch the same element.
//!
//! A flat subscript such as `i * n + j` is taken apart into its rows and columns, which assumes that `j` stays within
//! a row. Each dimension then gives an equation for the distances between the two iterations.

use std::collections::BTreeMap;

use super::construct::Construct;
use super::parsed::ParsedSource;
use super::polynomial::Polynomial;
use super::uses::{ArrayUse, Uses};

/// A factor from this size on is the length of a row.
const ROW_FROM: i64 = 64;

/// Two uses, one of them a write, that may touch the same element.
#[derive(Debug)]
pub(crate) struct Conflict<'a> {
    pub one: &'a ArrayUse,
    pub other: &'a ArrayUse,
    /// Their subscripts differ only by a fixed distance, so that they do touch it.
    pub is_exact: bool,
    /// For the indices where it is known: its value at `other` less its value at `one`.
    distances: BTreeMap<String, i64>,
}

/// The sum of these factors times the distances of their indices is this number.
type Equation = (BTreeMap<String, i64>, i64);

impl Conflict<'_> {
    /// Whether `other` may come in an earlier (-1), the same (0) or a later (1) iteration of a loop.
    pub(crate) fn directions(&self, of: &Construct) -> Vec<i64> {
        let sign = if of.counts_down() { -1 } else { 1 };
        self.distances.get(&of.word).map_or(vec![-1, 0, 1], |distance| vec![sign * distance.signum()])
    }

    pub(crate) fn is_carried_by(&self, it: &Construct) -> bool {
        self.directions(it) != [0]
    }

    /// Both only add to the element, so that their order changes the rounding alone.
    pub(crate) fn is_reduction(&self) -> bool {
        self.one.operator.is_some() && self.one.operator == self.other.operator
    }

    /// It keeps its order if the loops, given from the outside in, have their first and their last swapped.
    pub(crate) fn allows_swap(&self, loops: &[&Construct]) -> bool {
        let mut vectors = vec![Vec::new()];
        for it in loops {
            let directions = self.directions(it);
            vectors = vectors
                .iter()
                .flat_map(|start| directions.iter().map(move |&it| [&start[..], &[it]].concat()))
                .collect();
        }
        let order = |vector: &[i64]| vector.iter().copied().find(|&direction| direction != 0);
        vectors.into_iter().all(|mut vector| {
            let before = order(&vector);
            vector.swap(0, loops.len() - 1);
            before == order(&vector)
        })
    }
}

impl Uses {
    /// The conflicts within one run of the loop whose uses these are.
    pub(crate) fn conflicts(&self, source: &ParsedSource, of: &Construct) -> Vec<Conflict<'_>> {
        let outer: Vec<_> = source.loops_around(of).into_iter().filter(|it| it.header().is_some()).collect();
        let loops: Vec<_> = outer.iter().copied().chain(of.all().filter(|it| it.header().is_some())).collect();
        let mut conflicts = Vec::new();
        for (position, one) in self.arrays.iter().enumerate().filter(|(_, it)| it.is_write) {
            let others = self.arrays.iter().enumerate().filter(|&(at, it)| at >= position || !it.is_write);
            let is_apart = |other: &ArrayUse| {
                !one.may_reach(&other.path, !other.subscripts.is_empty())
                    || (one.through.is_some() && one.through == other.through)
            };
            for (_, other) in others.filter(|(_, other)| !is_apart(other)) {
                let pairs = dimensions(one, other);
                let by_dimension: Vec<_> =
                    pairs.iter().map(|(one, other)| equations(source, one, other, &loops)).collect();
                let is_exact = pairs.len() == one.subscripts.len().max(other.subscripts.len())
                    && by_dimension.iter().all(|it| !it.is_empty());
                let pinned =
                    loops[outer.len()..].iter().filter(|it| is_pinned(&it.word, &pairs, &loops[outer.len()..]));
                let known = outer.iter().chain(pinned).map(|it| (it.word.clone(), 0)).collect();
                conflicts.extend(solve(&by_dimension.concat(), known).map(|distances| Conflict {
                    one,
                    other,
                    is_exact,
                    distances,
                }));
            }
        }
        conflicts
    }
}

/// The subscripts that must be equal, as far as they are known.
fn dimensions<'a>(one: &'a ArrayUse, other: &'a ArrayUse) -> Vec<(&'a Polynomial, &'a Polynomial)> {
    // `a(i, j)` and `a.data[k]` count in different ways.
    let longer = if one.path.len() > other.path.len() { one } else { other };
    let are_alike = one.path.len() == other.path.len() || longer.ends_in_field;
    let pairs = one.subscripts.iter().zip(&other.subscripts).filter(|_| are_alike);
    pairs.filter_map(|(one, other)| one.as_ref().zip(other.as_ref())).collect()
}

/// Both uses need an index to have the same fixed value, as `j` must be `i` for `a[i][j]` to be `a[j][i]`.
fn is_pinned(index: &str, pairs: &[(&Polynomial, &Polynomial)], moving: &[&Construct]) -> bool {
    let index = Polynomial::name(index);
    let is_fixed = |value: &Polynomial| !moving.iter().any(|it| value.mentions(&it.word));
    pairs.iter().any(|&(own, value)| *own == index && is_fixed(value) && pairs.contains(&(value, &index)))
}

/// `None` if the equations have no solution.
fn solve(equations: &[Equation], mut distances: BTreeMap<String, i64>) -> Option<BTreeMap<String, i64>> {
    for (factors, total) in equations.iter().cycle().take(equations.len() * equations.len()) {
        let (known, unknown): (Vec<_>, Vec<_>) = factors.iter().partition(|(index, _)| distances.contains_key(*index));
        let rest = known
            .iter()
            .fold(*total, |rest, (index, factor)| rest.saturating_sub(distances[*index].saturating_mul(**factor)));
        match unknown[..] {
            [] if rest != 0 => return None,
            [(_, factor)] if rest.wrapping_rem(*factor) != 0 => return None,
            [(index, factor)] => drop(distances.insert(index.clone(), rest.wrapping_div(*factor))),
            _ => {}
        }
    }
    Some(distances)
}

/// What must hold for two subscripts to be equal. A dimension that tells nothing gives no equation.
fn equations(source: &ParsedSource, one: &Polynomial, other: &Polynomial, loops: &[&Construct]) -> Vec<Equation> {
    // For each length of a row, the factor of each index.
    type FactorsByRow = BTreeMap<Vec<String>, BTreeMap<String, i64>>;
    let split = |subscript: &Polynomial| {
        let (mut rows, mut rest) = (FactorsByRow::new(), Polynomial::default());
        for (names, &factor) in &subscript.0 {
            let (indices, length): (Vec<_>, Vec<_>) =
                names.iter().cloned().partition(|name| loops.iter().any(|it| it.word == *name));
            match &indices[..] {
                [] => drop(rest.0.insert(length, factor)),
                [index] => drop(rows.entry(length).or_default().insert(index.clone(), factor)),
                _ => return None,
            }
        }
        Some((rows, rest))
    };
    let Some(((rows, rest), (other_rows, other_rest))) = split(one).zip(split(other)) else { return Vec::new() };
    let Some(offsets) = rest.plus(-1, &other_rest) else { return Vec::new() };
    // An offset that is no number of rows or columns may lead anywhere.
    if !rows.keys().eq(other_rows.keys()) || offsets.0.keys().any(|it| !it.is_empty() && !rows.contains_key(it)) {
        return Vec::new();
    }
    let offset = |length: &[String]| offsets.0.get(length).copied().unwrap_or(0);
    let alike = rows.iter().filter(|(length, factors)| other_rows[*length] == **factors);
    let mut equations: Vec<Equation> =
        alike.flat_map(|(length, factors)| by_literal_rows(source, (factors.clone(), offset(length)), loops)).collect();
    equations.extend((!rows.contains_key(&[][..])).then(|| (BTreeMap::new(), offset(&[]))));
    equations
}

/// Takes `1024 * i + j` apart, and `3 * i + k` where `k` counts to 3.
fn by_literal_rows(source: &ParsedSource, (factors, total): Equation, loops: &[&Construct]) -> Vec<Equation> {
    let length = factors.values().map(|it| it.abs()).max().unwrap_or(1);
    let (rows, columns): (BTreeMap<_, _>, BTreeMap<_, _>) =
        factors.clone().into_iter().partition(|(_, it)| it.abs() == length);
    let width = |(index, factor): (&String, &i64)| {
        let mut own = loops.iter().filter(|it| it.word == *index).map(|it| {
            let is_inclusive = it.header()?.comparison.contains('=');
            let span = source.value_of(&it.parts[1])? - source.value_of(&it.parts[0])?;
            Some((span.abs() - f64::from(!is_inclusive)) * factor.abs() as f64)
        });
        own.try_fold(0.0, |widest: f64, width| Some(widest.max(width?)))
    };
    let is_row = match columns.iter().map(width).sum::<Option<f64>>() {
        Some(width) => width < length as f64 && (length >= ROW_FROM || total % length == 0),
        None => length >= ROW_FROM,
    };
    if columns.is_empty() || !is_row {
        return vec![(factors, total)];
    }
    let whole_rows = (total as f64 / length as f64).round() as i64 * length;
    [vec![(rows, whole_rows)], by_literal_rows(source, (columns, total - whole_rows), loops)].concat()
}
