//! A comparison of runs as a section of a summary.

use super::gate::{Blame, blind_spot};
use super::summary::{Data, Line, MOST_ROWS, Section};
use super::wording::{signed_seconds, standing};
use super::{Baseline, Change, Comparison, FunctionChange, Gate, Side, what_changed};
use crate::profile::Report;
use crate::profile::matching::Certainty;
use crate::text;
use crate::text::{Text, number};

impl<'a> Section<'a> {
    /// One for each timed run of `new`, against the runs of `old` that are most like it.
    pub(crate) fn of_reports(old: &'a [Report], new: &'a [Report], gate: Option<Gate>, floor_s: f64) -> Vec<Self> {
        let olds = Side::all(old);
        let section = |side: Side<'a>| {
            let Baseline { runs, notices } = Baseline::new(&olds, &side, new.len() > 1);
            Self::of_runs(Comparison::new(&runs, side, floor_s, |_| ()), notices, gate)
        };
        Side::all(new).into_iter().filter(|_| !olds.is_empty()).map(section).collect()
    }

    /// `on_baseline` are the notices on how the old runs were chosen.
    pub(crate) fn of_runs(comparison: Comparison<'a>, on_baseline: Vec<Text>, gate: Option<Gate>) -> Self {
        let culprits = gate.map(|gate| gate.culprits(&comparison)).unwrap_or_default();
        let blame = Blame {
            whole: gate.is_some_and(|gate| gate.fails_whole(&comparison)),
            rows: culprits.iter().filter_map(|change| change.pair.new.first().copied()).collect(),
        };
        let fails = |change: &Change| blame.falls_on(change);

        let mut shown: Vec<&Change> = comparison.functions.iter().flat_map(|it| telling(it, &fails)).collect();
        let size = |change: &Change| change.figures.delta_s().abs();
        shown.sort_by(|a, b| fails(b).cmp(&fails(a)).then(size(b).total_cmp(&size(a))));
        let name = if comparison.wall.ratio().is_some() { "wall time" } else { "the sum of the rows" };
        let whole = blame.whole.then(|| text!("{} ({})", name, standing(&comparison.whole)));
        let failure = |change: &&Change| text!("{} ({})", comparison.describe(change), standing(&change.figures));
        let blind_spot = blind_spot(&comparison);
        let on_clock = gate.and_then(|_| comparison.note_on_tables());
        Self {
            sentences: [vec![comparison.headline()], comparison.account()].concat(),
            notices: comparison
                .notices()
                .into_iter()
                .chain(blind_spot.clone())
                .chain(on_clock)
                .chain(on_baseline)
                .collect(),
            objections: comparison.conditions.warnings(),
            blind_spot,
            failures: whole.into_iter().chain(culprits.iter().map(failure)).collect(),
            lines: shown.iter().take(MOST_ROWS).map(|change| line(&comparison, change, fails(change))).collect(),
            changes: shown.len(),
            data: Data::Runs(Box::new(comparison), blame),
        }
    }
}

/// The loops that changed beyond noise, and their function only if it has more to tell.
fn telling<'c>(function: &'c FunctionChange, fails: &impl Fn(&Change) -> bool) -> Vec<&'c Change> {
    let mut telling: Vec<&Change> = function.loops.iter().filter(|it| it.figures.is_significant()).collect();
    let untold_s = function.net_s() - telling.iter().map(|it| it.figures.delta_s()).sum::<f64>();
    let own = &function.own;
    let tells_more = function.is_timed() && untold_s.abs() > own.figures.noise_s && own.figures.is_significant();
    telling.extend((tells_more || fails(own)).then_some(own));
    telling
}

fn line(comparison: &Comparison<'_>, change: &Change, fails: bool) -> Line {
    let figures = change.figures;
    let [old, new] =
        [figures.old_s, figures.new_s].map(|s| s.map_or_else(|| number::MISSING.to_owned(), number::seconds));
    let mut notes = what_changed(comparison, change);
    notes.extend((change.pair.certainty == Some(Certainty::Probable)).then(|| "probable match".to_owned()));
    Line {
        fails,
        figures: [old, new, signed_seconds(figures.delta_s()), standing(&figures)],
        subject: comparison.describe(change),
        notes,
    }
}
