//! Each run's own files: its machine and totals, its profile, and its time by category.

use std::path::Path;

use serde_json::Value;

use super::layout::{Layout, list};
use super::{data, threads};
use crate::profile::Kind;
use crate::read::limits;
use crate::read::maqao::builder::{Builder, Section};
use crate::read::maqao::table::{TextRow, categories, cut_off};
use crate::support::error::{InFile, Result};

/// In each run's folder, the most precise first.
const RUN_FILES: [&str; 6] =
    ["expert_run.csv", "time.lua", "global_metrics.csv", "global_metrics.lua", "local_vars.csv", "local_vars.txt"];
/// Where reports of one run kept the same.
const SHARED_FILES: [&str; 3] = ["shared/global_metrics.lua", "static_data/local_vars.txt", "local_vars.txt"];

pub(crate) fn read_facts(layout: &Layout, builder: &mut Builder) -> Result<()> {
    if builder.report.kind == Kind::Comparison {
        return Ok(());
    }
    // The repetitions of a stability report are no runs of their own, and its pages hold their medians.
    let mut repetitions = Builder::default();
    let is_repeated = builder.report.kind == Kind::Stability;
    for run in layout.run_numbers() {
        limits::check_runs(run + 1).in_file(layout.root.clone().unwrap_or_default())?;
        let own = RUN_FILES.iter().filter_map(|name| layout.file(&format!("shared/run_{run}/{name}")));
        for path in own.chain(SHARED_FILES.iter().filter_map(|path| layout.file(path))) {
            let target = if is_repeated { &mut repetitions } else { &mut *builder };
            let facts = facts_in(&path)?;
            facts.iter().try_for_each(|(key, value)| target.state(run, Section::Summary, key, value)).in_file(&path)?;
        }
    }
    builder.run(0).repetitions_s = repetitions.report.runs.iter().filter_map(|run| run.wall_s).collect();
    builder.private.absorb(repetitions.private);
    Ok(())
}

fn facts_in(path: &Path) -> Result<Vec<(String, String)>> {
    if path.extension().is_some_and(|extension| extension == "csv") {
        return data::with_rows(path, |rows| facts_in_rows(&rows));
    }
    let file = data::value(path)?;
    let members = file["_report"]["metrics"].as_object().or(file.as_object()).into_iter().flatten();
    let text = |value: &Value| value.as_str().map(str::to_owned).or_else(|| Some(value.as_f64()?.to_string()));
    let fact =
        |(key, value): (&String, _)| Some((key.trim_start_matches("oneview.local_vars.").to_owned(), text(value)?));
    Ok(members.filter_map(fact).collect())
}

/// A row for each fact, or a column for each.
fn facts_in_rows(rows: &[TextRow]) -> Result<Vec<(String, String)>> {
    let fact = |key: &str, value: &str| (key.to_owned(), value.to_owned());
    let [header, first, ..] = rows else { return Err(cut_off()) };
    let last = &rows[rows.len() - 1];
    match (0..header.cells.len()).find(|&position| header.cell(position) == "value") {
        Some(value) if last.cells.len() < header.cells.len().min(value + 2) => Err(last.blame(cut_off())),
        Some(value) => Ok(rows[1..].iter().map(|row| fact(row.cell(0), row.cell(value))).collect()),
        None if first.cells.len() < header.filled().count() => Err(first.blame(cut_off())),
        None => Ok((0..header.cells.len()).map(|position| fact(header.cell(position), first.cell(position))).collect()),
    }
}

pub(crate) fn read_profiles(layout: &Layout, builder: &mut Builder) -> Result<()> {
    for run in layout.run_numbers() {
        let Some(profile) = layout.profile(run) else { continue };
        let files = list(&profile.folder);
        let by_category =
            files.iter().find(|(name, _)| *name == "lprof_categorization.csv" || name.contains("_cat_summary_"));
        if let Some((_, path)) = by_category {
            data::with_rows(path, |rows| read_categories(&rows, run, builder))?;
        }
        if builder.report.kind == Kind::Stability {
            return Ok(());
        }
        builder.category_names = match files.get("lprof_functions_cats_headers.csv") {
            Some(path) => {
                data::with_rows(path, |rows| Ok(rows.iter().flat_map(TextRow::filled).map(str::to_owned).collect()))?
            }
            None => Vec::new(),
        };
        for path in &profile.tables {
            data::with_table(path, |table| table.read_into(builder, run))?;
        }
        threads::read(&files, run, builder)?;
    }
    Ok(())
}

/// Rows for the run, each node, each process and each thread; `_ALL` stands for all of a kind.
fn read_categories(rows: &[TextRow], index: usize, builder: &mut Builder) -> Result<()> {
    let Some((header, rows)) = rows.split_first() else { return Ok(()) };
    if let Some(last) = rows.last().filter(|last| last.cells.len() < header.filled().count()) {
        return Err(last.blame(cut_off()));
    }
    let position = |title| (0..header.cells.len()).find(|&position| header.cell(position) == title);
    let [node, process, thread, metric] = ["Node", "Process", "Thread", "Metric"].map(position);
    let cell = |row: &TextRow, position: Option<usize>| position.map_or("_ALL", |at| row.cell(at)).to_owned();
    let mut processes = Vec::new();
    for row in rows.iter().filter(|row| cell(row, thread) == "_ALL" && cell(row, metric) == cell(&rows[0], metric)) {
        match (cell(row, node).as_str(), cell(row, process).parse::<u64>()) {
            ("_ALL", _) => builder.run(index).categories = categories::in_row(header, row),
            (host, Ok(process)) => processes.push(((host.to_owned(), process), categories::in_row(header, row))),
            (host, Err(_)) => builder.private.add_host(host),
        }
    }
    processes.sort_by(|a, b| a.0.cmp(&b.0));
    builder.run(index).process_categories = processes.into_iter().map(|(_, categories)| categories).collect();
    Ok(())
}
