//! The pages about whole runs: `index.html`, `application.html` and `config.html`.

use scraper::ElementRef;

use super::{Page, line_of, row_elements};
use crate::profile::{Category, Kind, Remark};
use crate::read::limits;
use crate::read::maqao::builder::{Builder, Fill, Section};
use crate::read::maqao::table::{TextRow, categories, cells};
use crate::read::maqao::words;
use crate::support::error::Result;

pub(crate) fn read_index(page: &Page, builder: &mut Builder) -> Result<()> {
    for (id, section) in [
        ("_OV_exp_summary", Section::Summary),
        ("_OV_conf_summary", Section::Summary),
        ("_tab_global_metrics", Section::Metrics),
    ] {
        if let Some(table) = page.by_id(id) {
            read_facts(page, table, section, builder)?;
        }
    }
    // `<program> - <date> - MAQAO <version>`
    let version = page.all("h3").find_map(|heading| Some(line_of(heading).rsplit_once(" - MAQAO ")?.1.to_owned()));
    builder.report.producer.version.fill(version);
    let tables: Vec<Vec<TextRow>> = page.all("table").map(|table| page.rows(table)).collect();
    let headed = |title: &str| tables.iter().find(|rows| rows.first().is_some_and(|row| row.cell(0) == title));
    // A stability report's first chart is that of the total time.
    if let Some([titles, values]) = headed("min").map(Vec::as_slice).filter(|_| builder.report.kind == Kind::Stability)
    {
        for (title, value) in titles.filled().zip(values.filled()) {
            builder.state(0, Section::Metrics, &words::repetitions_label(title), value)?;
        }
    }
    builder.run(0).remarks.extend(headed("Source Object").and_then(|rows| missing_options(rows)));
    Ok(())
}

/// With several runs, a column for each; with one, one or two pairs of a label and a value in each row.
fn read_facts(page: &Page, table: ElementRef, section: Section, builder: &mut Builder) -> Result<()> {
    let is_run = |title: &&str| title.strip_prefix('r').is_some_and(|number| number.parse::<u32>().is_ok());
    let mut runs = 0;
    // A label that spans two rows, and how many rows it has still to go.
    let mut group = (String::new(), 0);
    for element in row_elements(table) {
        let row = page.row(element);
        let mut cells: Vec<&str> = row.cells.iter().map(|cell| &**cell).collect();
        if runs == 0 && cells.len() > 1 && cells[1..].iter().all(is_run) {
            runs = cells.len() - 1;
            limits::check_runs(runs)?;
            continue;
        }
        if let Some(span) = element.child_elements().next().and_then(|cell| cell.attr("rowspan")?.parse().ok()) {
            group = (cells.remove(0).to_owned(), span);
        }
        let Some((&label, values)) = cells.split_first() else { continue };
        let label = if group.1 > 0 { format!("{}: {label}", group.0) } else { label.to_owned() };
        group.1 = usize::saturating_sub(group.1, 1);
        for (run, &value) in values.iter().enumerate().take(runs.max(1)) {
            builder.state(run, section, &label, if value.starts_with("same as r") { values[0] } else { value })?;
        }
        if let ([_, label, value], 0, Section::Summary) = (values, runs, section) {
            builder.state(0, section, label, value)?;
        }
    }
    Ok(())
}

/// From a tree of modules, their source files, and what each was compiled without.
fn missing_options(rows: &[TextRow]) -> Option<Remark> {
    let mut file = "";
    let mut lines = Vec::new();
    for row in rows.iter().skip(1) {
        file = Some(cells::unmark(row.cell(0)).0).filter(|name| !name.is_empty()).unwrap_or(file);
        lines.extend((!row.cell(1).is_empty()).then(|| format!("{file}: {}", row.cell(1))));
    }
    (!lines.is_empty()).then(|| Remark {
        title: "Compilation options".into(),
        text: lines.join("\n"),
        ..Remark::default()
    })
}

/// Each setting's name, then its value in each run.
pub(crate) fn settings(page: &Page) -> Vec<TextRow<'static>> {
    page.by_id("config_table").map_or_else(Vec::new, |table| page.rows(table))
}

/// A tree of runs, nodes, processes in order of rank, and threads.
pub(crate) fn read_categories(page: &Page, builder: &mut Builder) {
    const PROCESS_DEPTH: usize = 2;
    let mut tables = page.all("table").map(|table| page.rows(table));
    let is_wanted = |header: &TextRow| header.cell(0) == "ID" && header.filled().any(|title| title.starts_with("MPI"));
    let Some(rows) = tables.find(|rows| rows.first().is_some_and(is_wanted)) else { return };
    let runs = rows[1..].chunk_by(|_, next| next.depth != Some(0));
    for (run, own) in builder.report.runs.iter_mut().zip(runs) {
        run.categories.fill(categories::in_row(&rows[0], &own[0]));
        let processes = own.iter().filter(|row| row.depth == Some(PROCESS_DEPTH));
        let mut processes: Vec<Vec<Category>> = processes.map(|row| categories::in_row(&rows[0], row)).collect();
        // The CSV file has the same processes, but not their ranks.
        processes.fill(std::mem::take(&mut run.process_categories));
        run.process_categories = processes;
    }
}
