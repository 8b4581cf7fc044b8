//! Variants side by side, wherever they are shown.

use serde::Serialize;
use tera::Value;

use super::charts;
use crate::measure::catalog::{Kernel, Regime, Role, Variant};
use crate::measure::machine::{Ceiling, Testbed};
use crate::measure::stats::Median;
use crate::measure::stats::{Change, Doubt};
use crate::measure::timings::{KernelTiming, VariantTiming};
use crate::measure::words;
use crate::site::Frame;
use crate::site::chart::Chart;
use crate::site::table::{Column, Table, TableRow};
use crate::support::error::Result;
use crate::text;
use crate::text::number::{MISSING, grouped};
use crate::text::{Basis, Text, code};

/// What `parts/kernel-comparison.html` takes.
#[derive(Serialize)]
pub(crate) struct Comparison {
    warning: Option<String>,
    chart: Option<Chart>,
    caption: String,
    table: Option<Table>,
    notes: Vec<Value>,
}

impl Comparison {
    /// The chart alone.
    pub(crate) fn new(variants: &[VariantTiming], caption: String, doubt: Option<Doubt>) -> Self {
        let warning = doubt.map(|doubt| doubt.sentence().to_owned());
        Self { warning, chart: charts::times(variants), caption, table: None, notes: Vec::new() }
    }

    /// Adds sentences to the warning.
    pub(crate) fn with_cautions(self, cautions: &[String]) -> Self {
        let warning = self.warning.into_iter().chain(cautions.iter().cloned()).reduce(|all, next| all + " " + &next);
        Self { warning, ..self }
    }

    /// Adds every figure, and what each change of format costs.
    pub(crate) fn in_full(self, frame: &Frame<'_>, variants: &[VariantTiming], ceiling: Option<Ceiling>) -> Self {
        let note = |variant: &VariantTiming| {
            let sentence = variant.conversion(&variants[0])?;
            Some(frame.html(&text!("{}: {}", code(&variant.name), sentence)))
        };
        Self { table: Some(table(variants, ceiling)), notes: variants.iter().filter_map(note).collect(), ..self }
    }

    /// Says which variants move so much less than the first that they are no longer in memory.
    pub(crate) fn with_cache_notes(mut self, frame: &Frame<'_>, machine: &Testbed, timing: &KernelTiming) -> Self {
        let note = |variant: &VariantTiming| {
            let (bytes, caches) = (variant.bytes?, machine.caches?);
            let has_left =
                timing.regime == Some(Regime::Memory) && caches.regime(bytes, timing.threads) != Regime::Memory;
            let (name, bytes) = (code(&variant.name), words::bytes(bytes));
            has_left.then(|| {
                text!(
                    "{} moves only {} a call, so caches help it more than they would on a larger problem.",
                    name,
                    bytes
                )
            })
        };
        self.notes.extend(timing.variants[1..].iter().filter_map(note).map(|note| frame.html(&note)));
        self
    }

    pub(crate) fn render(&self, frame: &Frame<'_>) -> Result<Value> {
        frame.fragment("parts/kernel-comparison.html", self)
    }
}

type Cell<'a> = &'a dyn Fn(&VariantTiming) -> Option<String>;

/// The columns after the time and its change show only if some variant has a value for them.
fn table(variants: &[VariantTiming], ceiling: Option<Ceiling>) -> Table {
    let baseline = &variants[0];
    let is_after = |variant: &VariantTiming| !std::ptr::eq(variant, baseline);
    let of_triad = |rate: f64| ceiling.map(|ceiling| format!("{:.0}", 100.0 * rate / ceiling.triad_gb_s));
    let optional: [(&str, &str, Cell); 5] = [
        ("change-interval", "Interval of the change", &|v| v.change_interval(baseline).filter(|_| is_after(v))),
        ("time-interval", "Interval of the time", &|v| v.interval().map(Median::time_interval)),
        ("bandwidth", "GB/s", &|v| v.gigabytes_per_second().map(words::figure)),
        ("triad", "% of triad", &|v| v.gigabytes_per_second().and_then(of_triad)),
        ("flops", "GFLOP/s", &|v| v.gigaflops().map(words::figure)),
    ];
    let filled: Vec<_> = optional.iter().filter(|(.., cell)| variants.iter().any(|v| cell(v).is_some())).collect();

    let row = |variant: &VariantTiming| {
        let mut row = TableRow::default();
        row.text(&variant.name).number("measured", &words::time(variant.median_s));
        change_cell(&mut row, is_after(variant).then(|| variant.change_from(baseline)));
        for (.., cell) in &filled {
            row.number("", cell(variant).as_deref().unwrap_or(MISSING));
        }
        row
    };
    let mut columns = vec![
        Column::text("variant", "Variant"),
        Column::number("time", "Time", ""),
        Column::number("change", "Change", ""),
    ];
    columns.extend(filled.iter().map(|&&(id, label, _)| Column::number(id, label, "")));
    let groups = vec![variants.iter().map(row).collect()];
    Table { label: "The variants' timings".into(), columns, groups, ..Table::default() }
}

pub(crate) fn singles(kernel: &Kernel) -> impl Iterator<Item = &'static Variant> {
    kernel.variants.iter().filter(|variant| variant.role == Role::Advised)
}

pub(crate) fn last_tuned(kernel: &Kernel) -> Option<&'static Variant> {
    kernel.variants.iter().rfind(|variant| variant.role == Role::Tuned)
}

pub(crate) fn timing_of<'a>(variant: &Variant, timing: &'a KernelTiming) -> Option<&'a VariantTiming> {
    timing.variants.iter().find(|timed| timed.name == variant.name)
}

pub(crate) fn measured(change: Change) -> Text {
    let basis = if matches!(change, Change::Slower(_)) { Basis::MeasuredSlower } else { Basis::Measured };
    Text::Figure(basis, change.to_string())
}

/// What each single change and the full tuning did, in a sentence each.
pub(crate) fn outcome(kernel: &Kernel, timing: &KernelTiming) -> Text {
    let singles = singles(kernel).map(|variant| ("The single change", variant));
    let all = singles.chain(last_tuned(kernel).map(|variant| ("The fully tuned variant", variant)));
    Text::join(all.filter_map(|(subject, variant)| result(subject, variant, timing)), " ")
}

/// A sentence that opens with `subject`; `None` if the timing lacks the variant.
pub(crate) fn result(subject: &'static str, variant: &Variant, timing: &KernelTiming) -> Option<Text> {
    let (name, change) = (code(variant.name), timing_of(variant, timing)?.change_from(&timing.variants[0]));
    let condition = if variant.requires.is_some() { " where it applies" } else { "" };
    Some(match change {
        Change::Faster(_) => text!("{} {} is {}{}.", subject, name, measured(change), condition),
        // An unreliable timing is no ground to say that advice does not pay.
        _ if timing.unreliable.is_some() => text!("{} {} is inconclusive: {}.", subject, name, measured(change)),
        Change::Slower(_) => text!("{} {} did not pay: it is {}.", subject, name, measured(change)),
        Change::None => text!("{} {} did not pay: {}.", subject, name, measured(change)),
    })
}

/// Where and how a kernel ran.
pub(crate) fn caption(machine: &Testbed, timing: &KernelTiming) -> String {
    format!("{}; {}.", machine.describe(), timing.conditions())
}

/// Only a gain stands out, and a loss is shaded.
pub(crate) fn change_cell(row: &mut TableRow, change: Option<Change>) {
    let class = match change {
        Some(Change::Faster(_)) => "measured",
        Some(Change::Slower(_)) => "poor",
        _ => "",
    };
    row.number(class, &change.map_or(MISSING.into(), |change| change.to_string()));
}

/// `1.5 MB, in cache`, or `size 4,000, in memory, unreliable`. Only the size may tell two timings apart.
pub(crate) fn data_cell(timing: Option<&KernelTiming>) -> String {
    let Some(timing) = timing else { return "not timed".into() };
    let doubt = if timing.unreliable.is_some() { ", unreliable" } else { "" };
    let size = timing.working_set_bytes.map_or_else(|| format!("size {}", grouped(timing.size)), words::bytes);
    let place = timing.regime.map(|regime| format!(", {}", words::regime(regime))).unwrap_or_default();
    format!("{size}{place}{doubt}")
}

/// Adds what one single change and the full tuning did, and where the data was.
pub(crate) fn summary_cells(
    row: &mut TableRow,
    kernel: &Kernel,
    single: Option<&Variant>,
    timing: Option<&KernelTiming>,
) {
    for variant in [single, last_tuned(kernel)] {
        change_cell(row, timing.and_then(|at| Some(timing_of(variant?, at)?.change_from(&at.variants[0]))));
    }
    row.text(&data_cell(timing));
}

/// The headings over [`summary_cells`].
pub(crate) fn summary_columns(single: &'static str) -> [Column; 3] {
    [Column::number("advised", single, ""), Column::number("tuned", "Fully tuned", ""), Column::text("regime", "Data")]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_sizes_in_one_regime_can_be_told_apart() {
        let timing = |size| KernelTiming { size, regime: Some(Regime::PartlyCached), ..KernelTiming::default() };
        assert_eq!(data_cell(Some(&timing(4000))), "size 4,000, partly cached");
        let sized = |bytes| data_cell(Some(&KernelTiming { working_set_bytes: Some(bytes), ..timing(1) }));
        assert_ne!(sized(2e6), sized(9e6));
    }

    #[test]
    fn a_loss_is_marked_as_one() {
        let is_marked = |change| measured(change).html(&|_| None).contains("class=\"measured slower\"");
        assert_eq!([Change::Faster(2.0), Change::Slower(2.0)].map(is_marked), [false, true]);
    }
}
