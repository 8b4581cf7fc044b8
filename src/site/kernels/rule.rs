//! The section of a rule's page that sets its estimate beside what its patterns measured.

use serde::Serialize;
use tera::Value;

use super::comparison::{change_cell, data_cell};
use crate::advice::{Group, Rule};
use crate::measure::catalog::Kernel;
use crate::measure::machine::Testbed;
use crate::measure::timings::{KernelTiming, VariantTiming};
use crate::site::table::{Column, Table, TableRow};
use crate::site::{Frame, Link};
use crate::support::error::Result;
use crate::text::number::{self, MISSING};

#[derive(Serialize)]
struct Section {
    has_estimate: bool,
    /// What each pattern changes, since a rule's examples may show several changes.
    changes: Vec<&'static str>,
    table: Option<Table>,
    machines: Vec<String>,
    untimed: Vec<(Link, Value)>,
}

pub(crate) fn patterns(frame: &Frame<'_>, rule: &Rule) -> Result<Option<Value>> {
    let measurements = frame.site.measurements;
    let kernels: Vec<&Kernel> = measurements.shown().filter(|kernel| kernel.illustrates(rule.id)).collect();
    if kernels.is_empty() {
        return Ok(None);
    }
    let (mut rows, mut machines, mut untimed) = (Vec::new(), Vec::new(), Vec::new());
    let changes = kernels.iter().map(|kernel| kernel.variants[1].changes).collect();
    let is_one_machine = measurements.sessions().count() == 1;
    for kernel in kernels {
        if measurements.first_session_of(kernel).is_none() {
            untimed.push((super::link(frame, kernel), frame.html(&super::untimed(measurements, kernel))));
        }
        for (machine, timing) in measurements.timings_of(kernel) {
            machines.push(machine.describe());
            let machine = Some(machine).filter(|_| !is_one_machine);
            rows.extend(timing.variants[1..].iter().map(|after| row(frame, rule, kernel, machine, timing, after)));
        }
    }
    machines.sort();
    machines.dedup();

    let columns = [
        Some(Column::text("pattern", "Pattern")),
        Some(Column::text("regime", "Data")),
        Some(match rule.speedup {
            Some(_) => Column::number("estimated", "Estimated", ""),
            None => Column::text("estimated", "Estimated"),
        }),
        Some(Column::number("measured", "Measured", "")),
        Some(Column::number("interval", "Interval", "")),
        (!is_one_machine).then(|| Column::text("machine", "Machine")),
    ];
    let columns = columns.into_iter().flatten().collect();
    let table = Table { label: "What the patterns measured".into(), columns, groups: vec![rows], ..Table::default() };
    let table = Some(table).filter(|_| !machines.is_empty());
    let section = Section { has_estimate: rule.speedup.is_some(), changes, table, machines, untimed };
    frame.fragment("parts/kernel-patterns.html", &section).map(Some)
}

fn row(
    frame: &Frame<'_>,
    rule: &Rule,
    kernel: &Kernel,
    machine: Option<&Testbed>,
    timing: &KernelTiming,
    after: &VariantTiming,
) -> TableRow {
    let (mut row, mut link, baseline) = (TableRow::default(), super::link(frame, kernel), &timing.variants[0]);
    if timing.variants.len() > 2 {
        link.label = format!("{}: {}", link.label, after.name);
    }
    row.link(&link);
    row.text(&data_cell(Some(timing)));
    match (rule.speedup, rule.group) {
        (Some((low, high)), _) => {
            row.number("estimated", &format!("{} to {}", number::plain(low), number::factor(high)))
        }
        (None, Group::Loop) => row.text("depends on the loop"),
        (None, _) => row.text("depends on the run"),
    };
    change_cell(&mut row, Some(after.change_from(baseline)));
    row.number("", after.change_interval(baseline).as_deref().unwrap_or(MISSING));
    if let Some(machine) = machine {
        row.text(&machine.describe());
    }
    row
}
