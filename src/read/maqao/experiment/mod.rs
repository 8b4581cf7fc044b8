//! The folders that MAQAO writes: an experiment directory, or its HTML folder alone.

mod advice;
mod comparison;
mod configuration;
mod data;
mod details;
mod hierarchy;
mod layout;
mod owners;
mod runs;
mod threads;

use std::path::{Path, PathBuf};

pub(crate) use layout::Layout;
pub(crate) use threads::is_thread_file;

use super::builder::{Builder, Fill, Section};
use super::html::{Page, overview, summary};
use super::table::{Field, Record, Shape, Table, cells};
use super::words;
use crate::profile::Kind;
use crate::read::machine_code::analyse_profiled;
use crate::support::error::{Error, InFile, Result};
use crate::support::files;

pub(crate) fn read(layout: &Layout) -> Result<Builder> {
    let mut builder = Builder::new(if layout.root.is_some() { "experiment directory" } else { "HTML report" });
    let (functions, loops) = rayon::join(
        || page_table(layout, &["fcts_and_loops.html", "functions.html"]),
        || page_table(layout, &["loops_index.html"]),
    );
    let (functions, mut loops) = (functions?, loops?);
    match &functions {
        Some(found) if found.table.header.shape == Shape::Comparison => builder.report.kind = Kind::Comparison,
        Some(found) if found.table.header.column(Field::MedianCoverage, 0).is_some() => {
            builder.report.kind = Kind::Stability;
            loops = page_table(layout, &["loops.html"])?;
        }
        _ => {}
    }
    runs::read_facts(layout, &mut builder)?;
    read_page(layout, "index.html", |page| overview::read_index(page, &mut builder))?;
    if builder.report.kind != Kind::Comparison {
        builder.main_module = functions.as_ref().and_then(main_module).or(builder.report.program.clone());
        runs::read_profiles(layout, &mut builder)?;
    }

    // A stability report's tree lacks the medians of its loops.
    let order = if builder.report.kind == Kind::Stability { [&loops, &functions] } else { [&functions, &loops] };
    for found in order.into_iter().flatten() {
        found.table.read_into(&mut builder, 0).in_file(&found.path)?;
    }
    if builder.report.kind == Kind::Comparison {
        comparison::read_loops(layout, &mut builder)?;
    } else {
        if functions.is_none() {
            hierarchy::read(layout, &mut builder)?;
        }
        read_expert_summary(layout, &mut builder)?;
        let starts = details::read(layout, &mut builder)?;
        // Our reading keeps the role that the report gives a loop, where it finds none.
        words::interpret_roles(&mut builder.report);
        builder.damage.extend(analyse_profiled(&mut builder.report, &layout.binaries(), &starts));
        read_page(layout, "application.html", |page| {
            overview::read_categories(page, &mut builder);
            Ok(())
        })?;
        // Only prose is lost with this page.
        let summary = read_page(layout, "summary.html", |page| {
            summary::read(page, &mut builder);
            Ok(())
        });
        builder.damage.extend(summary.err());
    }
    configuration::read(layout, &mut builder);
    if let Some(command) = layout.file("last_command.txt").and_then(|path| files::read_text(&path).ok()) {
        (0..builder.report.runs.len())
            .try_for_each(|run| builder.state(run, Section::Summary, "maqao command", &command))?;
    }
    Ok(builder)
}

struct PageTable {
    path: PathBuf,
    table: Table<'static>,
}

/// The table in the first of these pages that exists.
fn page_table(layout: &Layout, names: &[&str]) -> Result<Option<PageTable>> {
    let Some(path) = names.iter().find_map(|name| layout.page(name)) else { return Ok(None) };
    let table = Page::open(&path)?.tables().in_file(&path)?.into_iter().next().ok_or_else(|| no_table(&path))?;
    Ok(Some(PageTable { path, table }))
}

fn no_table(path: &Path) -> Error {
    let help = "the file is damaged, or its columns are new; without it, loopbook reads the report's other files";
    Error::new("found no table of functions or loops").help(help).in_file(path)
}

fn read_page(layout: &Layout, name: &str, read: impl FnOnce(&Page) -> Result<()>) -> Result<()> {
    layout.page(name).map_or(Ok(()), |path| read(&Page::open(&path)?).in_file(&path))
}

/// Older trees show the program's name in rows that link to `binary_<id>`.
fn main_module(tree: &PageTable) -> Option<String> {
    let mut rows =
        tree.table.rows.iter().filter(|row| row.link.as_ref().is_some_and(|link| link.starts_with("binary_")));
    rows.find_map(|row| Record::new(&tree.table.header, row).text(Field::Module).map(str::to_owned))
}

/// Adds paths and cycles. Its timings are those of the other tables.
fn read_expert_summary(layout: &Layout, builder: &mut Builder) -> Result<()> {
    let mut add = |table: &Table| {
        table.each_record(|record| {
            let label = cells::unmark(record.text(Field::LoopId).unwrap_or_default()).0;
            let number = cells::loop_id(label).ok();
            if let Some(id) = number.and_then(|number| builder.find_loop(record.text(Field::Module), number)) {
                builder.report[id].analysis.fill(record.analysis()?);
            }
            Ok(())
        })
    };
    match layout.file("shared/run_0/expert_loops.csv") {
        Some(path) => data::with_table(&path, add),
        None => read_page(layout, "expert_summary.html", |page| page.tables()?.iter().try_for_each(&mut add)),
    }
}
