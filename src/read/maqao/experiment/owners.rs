//! Finds the function of each loop of a comparison whose runs have no reports of their own.

use std::collections::HashMap;

use crate::profile::{FunctionId, Place};
use crate::read::maqao::builder::{Builder, Fill};
use crate::read::maqao::html::compared::{ComparedFunction, ComparedLoop};
use crate::read::maqao::table::without_link_suffix;

/// A coverage is printed with two decimals.
const ROUNDING: f64 = 0.01;

struct Owner {
    id: FunctionId,
    place: Place,
    /// The part of its coverage that no loop has taken yet.
    room: f64,
}

/// By run and source file.
pub(crate) struct Owners(HashMap<(usize, String), Vec<Owner>>);

impl Owners {
    /// Ties each of `functions` to its row, which has the same coverage, and gives that row its place.
    pub(crate) fn new(functions: Vec<ComparedFunction>, builder: &mut Builder) -> Self {
        let mut rows: HashMap<(usize, i64), Vec<FunctionId>> = HashMap::new();
        let key = |run: usize, coverage: f64| (run, (coverage / ROUNDING).round() as i64);
        for (index, run) in builder.report.runs.iter().enumerate() {
            for id in builder.report.function_ids() {
                if let Some(coverage) = builder.report.row(run, id).coverage() {
                    rows.entry(key(index, coverage)).or_default().push(id);
                }
            }
        }
        let mut owners: HashMap<_, Vec<Owner>> = HashMap::new();
        for ComparedFunction { run, name, coverage, place } in functions {
            let has_name = |id: &&FunctionId| {
                name.as_ref().is_none_or(|name| builder.report[**id].name == without_link_suffix(name))
            };
            let mut alike = rows.get(&key(run, coverage)).into_iter().flatten().filter(has_name);
            let (Some(&id), None) = (alike.next(), alike.next()) else { continue };
            builder.report[id].place.fill(Some(place.clone()));
            owners.entry((run, place.file.clone())).or_default().push(Owner { id, place, room: coverage });
        }
        Self(owners)
    }

    /// Of the functions that span the loop's lines and have time enough left for it, the narrowest: a parallel region
    /// lies within its parent's lines.
    pub(crate) fn of(&mut self, found: &ComparedLoop) -> Option<FunctionId> {
        let (place, coverage) = (found.code.place.as_ref()?, found.timing.exclusive.coverage.unwrap_or(0.0));
        let in_file = self.0.get_mut(&(found.run, place.file.clone()))?.iter_mut();
        let fitting = in_file.filter(|owner| owner.place.contains(place) && owner.room + ROUNDING >= coverage);
        let owner = fitting.min_by_key(|owner| owner.place.last - owner.place.first)?;
        owner.room -= (coverage - ROUNDING / 2.0).max(0.0);
        Some(owner.id)
    }
}
