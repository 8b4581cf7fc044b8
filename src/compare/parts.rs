//! Joins the functions that passed work to each other, so that none is credited with time that only moved.

use std::collections::{BTreeMap, HashMap};

use super::{Change, Comparison, Figures, FunctionChange, Status};
use crate::profile::{Name, Subject};

/// A function that is gone is taken to be replaced by a new one if each has this share of its run.
const MOST_OF_RUN: f64 = 0.5;

/// Functions whose change only makes sense as a sum. Mostly there is one.
pub(super) struct GapPart<'c> {
    /// The largest change first.
    pub functions: Vec<&'c FunctionChange>,
    pub figures: Figures,
}

impl<'c> GapPart<'c> {
    pub(crate) fn delta_s(&self) -> f64 {
        self.figures.delta_s()
    }

    pub(crate) fn loops(&self) -> impl Iterator<Item = &'c Change> {
        self.functions.iter().flat_map(|function| &function.loops)
    }
}

impl Comparison<'_> {
    /// All functions but those that wait, the largest change first.
    pub(super) fn parts(&self) -> Vec<GapPart<'_>> {
        let functions: Vec<&FunctionChange> = self.working().collect();
        // Each function points to an earlier one of its part, or to itself.
        let mut firsts: Vec<usize> = (0..functions.len()).collect();
        let first = |firsts: &[usize], mut at: usize| {
            while firsts[at] != at {
                at = firsts[at];
            }
            at
        };
        for pair in self
            .moved_loops(&functions)
            .into_iter()
            .chain(self.namesakes(&functions))
            .chain(self.replacement(&functions))
        {
            let [a, b] = pair.map(|at| first(&firsts, at));
            firsts[a.max(b)] = a.min(b);
        }
        let mut parts: BTreeMap<usize, Vec<&FunctionChange>> = BTreeMap::new();
        functions.iter().enumerate().for_each(|(at, it)| parts.entry(first(&firsts, at)).or_default().push(it));
        let part = |functions: Vec<_>| GapPart { figures: sum(&functions), functions };
        let mut parts: Vec<GapPart<'_>> = parts.into_values().map(part).collect();
        parts.sort_by(|a, b| b.delta_s().abs().total_cmp(&a.delta_s().abs()));
        parts
    }

    /// The functions between which a loop of some length moved, as it does when one is inlined.
    fn moved_loops(&self, functions: &[&FunctionChange]) -> Vec<[usize; 2]> {
        let all = || functions.iter().enumerate();
        let in_old: HashMap<Subject, usize> =
            all().flat_map(|(at, it)| it.own.pair.old.iter().map(move |&copy| (copy, at))).collect();
        let long = |change: &&Change| change.figures.old_s > Some(change.figures.noise_s);
        let origin =
            |change: &Change| in_old.get(&self.old.report.function_of(*change.pair.old.first()?).into()).copied();
        all().flat_map(|(at, it)| it.loops.iter().filter(long).filter_map(origin).map(move |from| [from, at])).collect()
    }

    /// A function and its parallel regions, where some of those are new or gone.
    fn namesakes(&self, functions: &[&FunctionChange]) -> Vec<[usize; 2]> {
        let mut families: HashMap<&str, Vec<usize>> = HashMap::new();
        for (at, function) in functions.iter().enumerate() {
            let (name, figures) = (self.name_of(function), function.own.figures);
            let is_free = !name.is_region() || matches!(figures.status(), Status::New | Status::Gone);
            if is_free && !name.family.is_empty() && !name.is_cut && figures.is_significant() {
                families.entry(name.family).or_default().push(at);
            }
        }
        let has_region = |members: &&Vec<usize>| members.iter().any(|&at| self.name_of(functions[at]).is_region());
        families.values().filter(has_region).flat_map(|members| members.iter().map(|&at| [members[0], at])).collect()
    }

    fn replacement(&self, functions: &[&FunctionChange]) -> Option<[usize; 2]> {
        let chief = |status, seconds: fn(&Figures) -> Option<f64>| {
            let whole_s: f64 = functions.iter().filter_map(|it| seconds(&it.own.figures)).sum();
            let is_chief = |own: &Figures| own.status() == status && seconds(own) > Some(MOST_OF_RUN * whole_s);
            functions.iter().position(|it| is_chief(&it.own.figures))
        };
        Some([chief(Status::Gone, |it| it.old_s)?, chief(Status::New, |it| it.new_s)?])
    }

    pub(super) fn name_of(&self, function: &FunctionChange) -> Name<'_> {
        let (side, subject) = self.locate(&function.own);
        Name::of(&side.report[side.report.function_of(subject)].name)
    }
}

fn sum(functions: &[&FunctionChange]) -> Figures {
    let all = || functions.iter().map(|function| function.own.figures);
    Figures {
        old_s: all().filter_map(|it| it.old_s).reduce(|sum, seconds| sum + seconds),
        new_s: all().filter_map(|it| it.new_s).reduce(|sum, seconds| sum + seconds),
        noise_s: all().map(|it| it.noise_s).fold(0.0, f64::max),
    }
}
