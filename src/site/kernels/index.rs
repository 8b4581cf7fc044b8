//! The list of kernels, with what each change measured.

use serde::Serialize;

use super::comparison::{singles, summary_cells, summary_columns};
use crate::measure::catalog::Kernel;
use crate::measure::timings::KernelTiming;
use crate::measure::words;
use crate::site::Frame;
use crate::site::table::{Column, Table, TableRow};

/// Each kind of kernel, with its heading and what it is.
const KINDS: [(&str, &str, &str); 3] = [
    (
        "port",
        "Ports",
        "A port computes what some lines of a profiled program compute. The pages of those loops show it as their before and after.",
    ),
    ("program", "Whole programs", "The ports, put together into the phases of a program that runs."),
    (
        "pattern",
        "Patterns",
        "A pattern shows what kind of gain a rule's advice brings. Its ratio is not that of any of your loops.",
    ),
];

#[derive(Serialize)]
pub(crate) struct Index {
    /// That of the figures in the tables.
    machine: Option<String>,
    other_machines: Vec<String>,
    groups: Vec<Group>,
}

#[derive(Serialize)]
struct Group {
    title: &'static str,
    about: &'static str,
    table: Table,
}

pub(crate) fn view(frame: &Frame<'_>, kernels: &[&Kernel]) -> Index {
    let mut sessions = frame.site.measurements.sessions();
    let first = sessions.next();
    let rows_of = |kernel: &&Kernel| {
        let row = |timing: Option<&KernelTiming>| {
            let mut row = TableRow::default();
            summary_cells(row.link(&super::link(frame, kernel)), kernel, singles(kernel).next(), timing);
            row
        };
        let timed: Vec<TableRow> = first.iter().flat_map(|session| session.of(kernel)).map(Some).map(row).collect();
        if timed.is_empty() { vec![row(None)] } else { timed }
    };
    let group = |(kind, title, about): (&str, &'static str, _)| {
        let rows: Vec<_> =
            kernels.iter().filter(|kernel| words::kind(&kernel.kind) == kind).flat_map(rows_of).collect();
        let columns = [Column::text("kernel", "Kernel")].into_iter().chain(summary_columns("One change"));
        let table =
            |rows| Table { label: title.into(), columns: columns.collect(), groups: vec![rows], ..Table::default() };
        (!rows.is_empty()).then(|| Group { title, about, table: table(rows) })
    };
    Index {
        machine: first.map(|session| session.machine.describe()),
        other_machines: sessions.map(|session| session.machine.describe()).collect(),
        groups: KINDS.into_iter().filter_map(group).collect(),
    }
}
