//! Two reports without seconds, such as two binaries, as a section of a summary: what changed in each loop's code.

use serde_json::json;

use super::Side;
use super::causes::in_code;
use super::summary::{Data, Line, MOST_ROWS, Section};
use super::wording::{relative, signed};
use crate::profile::matching::{Matching, Pair};
use crate::profile::{Report, Subject};
use crate::text;
use crate::text::{code, counted, number};

/// The model of cycles cannot tell less than this ratio from none.
const LEAST_RATIO: f64 = 1.1;

/// One loop of the source on both sides, each as its fastest version.
struct Rebuilt {
    subjects: [Subject; 2],
    cycles: [Option<f64>; 2],
    notes: Vec<String>,
}

impl Section<'_> {
    pub(crate) fn of_code(reports: [&Report; 2]) -> Self {
        let sides @ [old, new] = reports.map(|report| Side { report, run: &report.runs[0], position: None });
        let pairs = Matching::new(&old.outline(), &new.outline()).loops;
        let count = |side: fn(&Pair) -> bool| pairs.iter().filter(|pair| side(pair)).count();
        let (added, gone) = (count(|pair| pair.old.is_empty()), count(|pair| pair.new.is_empty()));
        let mut changed: Vec<_> = pairs.iter().filter_map(|pair| Rebuilt::new(sides, pair)).collect();
        changed.sort_by(|a, b| b.size().total_cmp(&a.size()));
        let headline = text!(
            "The code changed in {} of {} that both have; {} more are new and {} gone. The figures are estimated \
             cycles for one iteration of the source, with its data in the L1 cache.",
            changed.len(),
            counted(pairs.len() - added - gone, "loop"),
            added,
            gone
        );
        let function = |it: &Rebuilt| &new.report[new.report.function_of(it.subjects[1])];
        let row = |it: &Rebuilt| {
            let place = new.report.place(it.subjects[1]);
            json!({
                "function": function(it).name, "file": place.map(|place| &place.file),
                "first_line": place.map(|place| place.first), "last_line": place.map(|place| place.last),
                "old_cycles": it.cycles[0], "new_cycles": it.cycles[1], "changes": it.notes,
            })
        };
        let line = |it: &Rebuilt| Line {
            fails: false,
            figures: it.figures(),
            subject: text!("{} in {}", new.mention(it.subjects[1]), code(function(it).title())),
            notes: it.notes.clone(),
        };
        Self {
            sentences: vec![headline],
            notices: Vec::new(),
            objections: Vec::new(),
            blind_spot: Some("They hold code, but no seconds.".into()),
            failures: Vec::new(),
            lines: changed.iter().take(MOST_ROWS).map(line).collect(),
            changes: changed.len(),
            data: Data::Code(changed.iter().map(row).collect()),
        }
    }
}

impl Rebuilt {
    /// `None` if nothing changed.
    fn new([old, new]: [Side<'_>; 2], pair: &Pair) -> Option<Self> {
        let (before, after) = (fastest(old, &pair.old)?, fastest(new, &pair.new)?);
        let notes = in_code(&old.row(before), &new.row(after));
        let it = Self { subjects: [before, after], cycles: [cycles(old, before), cycles(new, after)], notes };
        (!it.notes.is_empty() || it.size() >= LEAST_RATIO.ln()).then_some(it)
    }

    fn ratio(&self) -> Option<f64> {
        Some(self.cycles[1]? / self.cycles[0]?).filter(|ratio| ratio.is_normal())
    }

    fn size(&self) -> f64 {
        self.ratio().map_or(0.0, |ratio| ratio.ln().abs())
    }

    fn figures(&self) -> [String; 4] {
        let [old, new] = self.cycles.map(|cycles| cycles.map_or(number::MISSING.into(), |it| number::fixed(it, 2)));
        let gap = self.cycles[0]
            .zip(self.cycles[1])
            .map(|(old, new)| signed(&number::fixed((new - old).abs(), 2), new - old));
        [old, new, gap.unwrap_or_default(), self.ratio().map(relative).unwrap_or_default()]
    }
}

fn fastest(side: Side<'_>, versions: &[Subject]) -> Option<Subject> {
    let cost = |&version: &Subject| cycles(side, version).unwrap_or(f64::INFINITY);
    versions.iter().copied().min_by(|a, b| cost(a).total_cmp(&cost(b)))
}

/// Only our own reading knows how many iterations of the source one of the machine code does.
fn cycles(side: Side<'_>, subject: Subject) -> Option<f64> {
    let facts = side.report[subject.as_loop()?].facts.as_ref()?;
    Some(facts.figures.cycles / f64::from(facts.unroll.unwrap_or(1)))
}
