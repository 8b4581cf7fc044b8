//! A summary as JSON. Rows are made one at a time as they are written, since there may be millions.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::summary::{Data, Section, Summary};
use super::{Change, Comparison, Figures, Side, Status, what_changed};
use crate::profile::Subject;
use crate::text::Text;

impl Serialize for Summary<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let gate = self.gate.map(|gate| json!({ "fail_above_percent": gate.percent, "passed": !self.fails() }));
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("format", &1)?;
        map.serialize_entry("gate", &gate)?;
        map.serialize_entry("comparisons", &self.sections)?;
        map.end()
    }
}

impl Serialize for Section<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("notices", &Rows(|| self.notices.iter().map(Text::to_string)))?;
        match &self.data {
            Data::Kernels(rows) => map.serialize_entry("kernels", rows)?,
            Data::Code(rows) => map.serialize_entry("code", rows)?,
            Data::Runs(comparison, blame) => {
                let ([old, new], functions) = (comparison.labels(), || comparison.functions.iter());
                let row = |change| row(comparison, change, blame.falls_on(change));
                let wall_fails = blame.whole && comparison.wall.ratio().is_some();
                map.serialize_entry("old", &old)?;
                map.serialize_entry("new", &new)?;
                map.serialize_entry("old_runs", &comparison.old_runs)?;
                map.serialize_entry("conditions", &comparison.conditions)?;
                map.serialize_entry("wall", &with_figures(json!({}), &comparison.wall, wall_fails))?;
                let timed = || functions().filter(|it| it.is_timed()).map(|it| row(&it.own));
                map.serialize_entry("functions", &Rows(timed))?;
                map.serialize_entry("loops", &Rows(|| functions().flat_map(|it| &it.loops).map(row)))?;
            }
        }
        map.end()
    }
}

/// An array that is never whole in memory.
struct Rows<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Rows<F> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0())
    }
}

fn row(comparison: &Comparison<'_>, change: &Change, fails: bool) -> Value {
    let (side, subject) = comparison.locate(change);
    let (report, place) = (side.report, side.report.place(subject));
    let keys = |side: &Side<'_>, copies: &[Subject]| -> Vec<String> {
        let key = |&copy: &Subject| match copy {
            Subject::Function(id) => side.report[id].key.clone(),
            Subject::Loop(id) => side.report[id].key.clone(),
        };
        copies.iter().map(key).collect()
    };
    let row = json!({
        "function": report[report.function_of(subject)].name,
        "file": place.map(|place| &place.file),
        "first_line": place.map(|place| place.first),
        "last_line": place.map(|place| place.last),
        "old_keys": keys(&comparison.old, &change.pair.old),
        "new_keys": keys(&comparison.new, &change.pair.new),
        "match": change.pair.certainty,
        "changes": what_changed(comparison, change),
    });
    with_figures(row, &change.figures, fails)
}

fn with_figures(mut row: Value, figures: &Figures, fails: bool) -> Value {
    let rounded = |seconds: f64| (seconds * 1e4).round() / 1e4;
    let is_kept = !matches!(figures.status(), Status::New | Status::Gone);
    row["old_s"] = json!(figures.old_s.map(rounded));
    row["new_s"] = json!(figures.new_s.map(rounded));
    row["delta_s"] = json!(is_kept.then(|| rounded(figures.delta_s())));
    row["noise_s"] = json!(rounded(figures.noise_s));
    row["status"] = json!(figures.status());
    row["fails"] = json!(fails);
    row
}
