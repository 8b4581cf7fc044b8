//! Tables as people paste and save them.

use std::path::Path;

use crate::measure::write;
use crate::profile::{Function, Table, loops_table, seconds, tree_table};

pub(crate) fn lines(table: &[Vec<String>], line: impl Fn(&[String]) -> String) -> String {
    table.iter().map(|row| line(row) + "\n").collect()
}

pub(crate) fn tabbed(table: &Table) -> String {
    lines(table, |row| row.join("\t"))
}

pub(crate) fn tsv(path: &Path, functions: &[Function]) {
    write(path, tabbed(&loops_table(functions, 1)));
}

/// As a French spreadsheet saves it.
pub(crate) fn csv(path: &Path, functions: &[Function]) {
    let french = |cell: &String| if cell.parse::<f64>().is_ok() { cell.replace('.', ",") } else { cell.clone() };
    write(path, lines(&loops_table(functions, 1), |row| row.iter().map(french).collect::<Vec<_>>().join(";") + "\r"));
}

pub(crate) fn markdown(path: &Path, functions: &[Function]) {
    let rows = lines(&loops_table(functions, 1), |row| format!("| {} |", row.join(" | ")));
    write(path, rows.replacen('\n', "\n|---|\n", 1));
}

pub(crate) fn tree(path: &Path, functions: &[Function]) {
    write(path, tabbed(&tree_table(functions)));
}

pub(crate) fn comparison(path: &Path, functions: &[Function]) {
    write(path, tabbed(&comparison_table(functions)));
}

/// Two runs, of which the second is a tenth faster.
pub(crate) fn comparison_table(functions: &[Function]) -> Table {
    let headers = [["Name", "Module", "Coverage (%)", "Time (s)"], ["gcc", "icx", "gcc", "icx"]];
    let row = |function: &Function| {
        let coverage = function.coverage();
        let figures = [coverage, coverage, seconds(coverage), 0.9 * seconds(coverage)].map(|it| format!("{it:.5}"));
        [function.name.clone(), function.module.into()].into_iter().chain(figures).collect()
    };
    headers.iter().map(|header| header.map(String::from).to_vec()).chain(functions.iter().map(row)).collect()
}
