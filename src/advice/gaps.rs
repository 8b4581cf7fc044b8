//! The functions in which one run is slower or faster than another.

use std::collections::BTreeMap;

use crate::profile::matching::{Matching, Outline, Pair};
use crate::profile::{FunctionId, Name, Report, Run, Subject};
use crate::text;
use crate::text::{Basis, Text, mention, number};

const MOST_NAMED: usize = 4;
/// A function is named if it makes up this part of the difference between the runs.
const NAMED_FROM: f64 = 0.05;

pub(super) struct Gaps<'a> {
    report: &'a Report,
    /// Seconds lost, the largest first; negative for seconds won.
    functions: Vec<Gap>,
    /// How long the other run takes, and how much of that it loses.
    other_s: f64,
    whole_s: f64,
}

#[derive(Clone, Copy)]
struct Gap {
    function: FunctionId,
    base_s: Option<f64>,
    other_s: Option<f64>,
}

impl Gap {
    fn lost_s(&self) -> f64 {
        self.other_s.unwrap_or(0.0) - self.base_s.unwrap_or(0.0)
    }
}

impl<'a> Gaps<'a> {
    /// Compares `other` with `base`, whose times are first multiplied by `scale`.
    pub(crate) fn between(report: &'a Report, base: &Run, other: &Run, scale: f64) -> Self {
        let [old, new] = [base, other].map(|run| Outline::of_run(report, run));
        let time_s = |run, copies: &[Subject]| {
            copies.iter().filter_map(|&copy| report.row(run, copy).elapsed_s()).reduce(|a, b| a + b)
        };
        let gap = |Pair { old, new, .. }: &Pair| {
            let function = report.function_of(*new.first().or(old.first())?);
            Some(Gap { function, base_s: time_s(base, old).map(|base_s| scale * base_s), other_s: time_s(other, new) })
        };
        let mut functions = pair_regions(report, Matching::new(&old, &new).functions.iter().filter_map(gap));
        functions.sort_by(|a, b| b.lost_s().total_cmp(&a.lost_s()).then(a.function.cmp(&b.function)));
        let whole_s = other.wall_s.zip(base.wall_s).map_or(0.0, |(other_s, base_s)| other_s - scale * base_s);
        Self { report, functions, other_s: other.wall_s.unwrap_or(0.0), whole_s }
    }

    fn smallest_s(&self) -> f64 {
        (NAMED_FROM * self.whole_s).max(0.005)
    }

    /// The function that makes up more than half of the difference.
    pub(crate) fn main_loss(&self) -> Option<Text> {
        let gap = self.functions.first().filter(|gap| gap.lost_s() > self.whole_s / 2.0)?;
        // A function of one run alone that outweighs the whole difference goes by another name in the other.
        if gap.base_s.is_none() && gap.lost_s() > self.whole_s {
            return None;
        }
        let rest = gap.base_s.zip(gap.other_s).map(|(base_s, other_s)| {
            (other_s / base_s, (self.other_s - other_s) / (self.other_s - self.whole_s - base_s))
        });
        let ratios = rest.filter(|&(own, rest)| own.is_finite() && (1.0..own / 1.2).contains(&rest));
        let ratios = ratios.map(|(own, rest)| {
            text!(", which takes {} as long where the rest takes {}", text::factor(own), text::factor(rest))
        });
        Some(text!("{}{}", mention(self.report, gap.function), ratios))
    }

    pub(crate) fn losses(&self) -> Option<Text> {
        self.list(self.functions.iter().filter(|gap| gap.lost_s() >= self.smallest_s()))
    }

    /// A function that a run does not list is not thereby faster: it may be inlined or renamed.
    pub(crate) fn wins(&self) -> Option<Text> {
        self.list(self.functions.iter().rev().filter(|gap| gap.other_s.is_some() && -gap.lost_s() >= self.smallest_s()))
    }

    fn list<'b>(&self, gaps: impl Iterator<Item = &'b Gap>) -> Option<Text> {
        let named = gaps.take(MOST_NAMED).map(|gap| {
            let sign = if gap.lost_s() > 0.0 { "+" } else { "" };
            let lost = match gap.base_s {
                Some(_) => Text::Figure(Basis::Profiled, format!("{sign}{}", number::seconds(gap.lost_s()))),
                None => text!("{}, not listed in the other run", text::seconds(gap.lost_s())),
            };
            text!("{} ({})", mention(self.report, gap.function), lost)
        });
        Some(Text::list(named)).filter(|list| !list.is_empty())
    }
}

/// Compilers name the parallel regions of a function differently, so what one run alone lists is merged by function.
fn pair_regions(report: &Report, gaps: impl Iterator<Item = Gap>) -> Vec<Gap> {
    let family = |gap: &Gap| Name::of(&report[gap.function].name).family;
    let (lone, mut paired): (Vec<Gap>, Vec<Gap>) =
        gaps.partition(|gap| gap.base_s.is_some() != gap.other_s.is_some() && !family(gap).is_empty());
    let mut families = BTreeMap::new();
    for gap in lone {
        let sum = families.entry(family(&gap)).or_insert(Gap { base_s: None, other_s: None, ..gap });
        if gap.other_s > sum.other_s {
            sum.function = gap.function;
        }
        let add = |a: Option<f64>, b| a.into_iter().chain(b).reduce(|a, b| a + b);
        (sum.base_s, sum.other_s) = (add(sum.base_s, gap.base_s), add(sum.other_s, gap.other_s));
    }
    paired.extend(families.into_values());
    paired
}
