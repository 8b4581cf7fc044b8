//! The report that `maqao oneview --output-format=text` prints: totals, the ten hottest rows, and CQA's remarks.

use super::cqa_prose::Prose;
use super::format::Format;
use crate::profile::{FunctionId, LoopId};
use crate::read::maqao::builder::{Builder, Section};
use crate::read::maqao::table::split::{self, is_rule, markdown_cells};
use crate::read::maqao::table::{Table, TextRow, categories};
use crate::support::error::{Error, Result};
use crate::support::files;

pub(crate) const FORMAT: Format =
    Format { claims: |start| split::lines(&start.text).filter_map(heading).any(|(_, title)| title == SUMMARY), read };

const SUMMARY: &str = "Experiment Summary";
/// The tables list this many rows at most.
const TOP: usize = 10;
/// That of `5.1.1  -  Loop 10 from app`.
const LOOP_DEPTH: usize = 3;

struct Part<'a> {
    /// 2 for `1.1`.
    depth: usize,
    title: &'a str,
    lines: Vec<(usize, &'a str)>,
}

/// `+   1.1  -  Experiment Summary   +` or `5.1.1  -  Loop 10 from app`.
fn heading(line: &str) -> Option<(usize, &str)> {
    let (number, title) = line.trim_matches(['+', ' ', '\t']).split_once("  -  ")?;
    number.split('.').all(|part| part.parse::<u32>().is_ok()).then(|| (number.split('.').count(), title.trim()))
}

fn read(bytes: &[u8]) -> Result<Vec<Builder>> {
    let text = files::decode(bytes);
    let parts = parts(&text);
    // A section always follows the table of loops.
    if parts.iter().rev().skip(1).all(|part| !(part.title.starts_with("Top ") && part.title.ends_with("Loops"))) {
        let error = Error::new("the text report is cut off before the end of its table of loops");
        return Err(error.at_offset(&text, text.len()).help("save all that MAQAO prints"));
    }
    let mut builder = Builder::new("text report");
    for part in &parts {
        match part.title {
            SUMMARY => read_facts(part, Section::Summary, &mut builder)?,
            "Global Metrics" => read_facts(part, Section::Metrics, &mut builder)?,
            "Categorization" => builder.run(0).categories = categories::below_header(&rows(part)),
            title if title.starts_with("Top ") => {
                adopt_loops(&rows(part), &mut builder);
                Table::find_all(rows(part))?.iter().try_for_each(|table| table.read_into(&mut builder, 0))?;
            }
            _ => {}
        }
    }
    for section in parts.chunk_by(|_, next| next.depth > LOOP_DEPTH) {
        if let Some(id) = analysed_loop(section[0].title, &builder) {
            prose(&section[1..]).add_to(&mut builder.report[id]);
        }
    }
    Ok(vec![builder])
}

fn parts(text: &str) -> Vec<Part<'_>> {
    let mut parts: Vec<Part> = Vec::new();
    for (number, line) in (1..).zip(split::lines(text)) {
        let is_frame = line.trim().len() > 2 && line.trim().bytes().all(|byte| b"+-=".contains(&byte));
        match (heading(line), parts.last_mut()) {
            (Some((depth, title)), _) => parts.push(Part { depth, title, lines: Vec::new() }),
            (None, Some(part)) if !is_frame && !line.starts_with("Info:") => part.lines.push((number, line)),
            _ => {}
        }
    }
    parts
}

fn rows<'a>(part: &Part<'a>) -> Vec<TextRow<'a>> {
    let lines = part.lines.iter().filter(|(_, line)| line.contains('|') && !is_rule(line));
    lines.map(|&(number, line)| TextRow::new(Some(number), markdown_cells(line.trim()))).collect()
}

/// `Label: value`; a label without a value heads the lines that are indented below it.
fn read_facts(part: &Part, section: Section, builder: &mut Builder) -> Result<()> {
    let mut group = ("", usize::MAX);
    for &(number, line) in &part.lines {
        let Some((label, value)) = line.trim_start().split_once(':') else { continue };
        let indent = line.len() - line.trim_start().len();
        if indent <= group.1 {
            group = (label, indent);
        }
        let label = if indent > group.1 { format!("{}: {label}", group.0) } else { label.to_owned() };
        builder.state(0, section, &label, value).map_err(|error| error.at_line(number))?;
    }
    Ok(())
}

/// The table of loops names no functions. Where all functions are listed, a module's only one holds its loops.
fn adopt_loops(rows: &[TextRow], builder: &mut Builder) {
    for row in rows.iter().take(TOP + 1) {
        let module = Some(row.cell(1));
        let in_module = |id: &FunctionId| builder.report[*id].module.as_deref() == module;
        let functions: Vec<FunctionId> = builder.report.function_ids().filter(in_module).collect();
        if let (Ok(number), &[only], true) = (row.cell(0).parse(), &functions[..], builder.report.functions.len() < TOP)
            && builder.find_loop(module, number).is_none()
        {
            builder.add_loop(module, number, only);
        }
    }
}

/// `Loop 10 from app`.
fn analysed_loop(title: &str, builder: &Builder) -> Option<LoopId> {
    let (number, module) = title.strip_prefix("Loop ")?.split_once(" from ")?;
    builder.find_loop(Some(module), number.parse().ok()?)
}

fn prose(parts: &[Part]) -> Prose {
    let mut prose = Prose::default();
    for part in parts {
        if part.title.starts_with("Path ") || part.title.starts_with("Average") {
            prose.start_path(part.title);
        } else {
            prose.start_remark(part.title);
            part.lines.iter().for_each(|(_, line)| prose.add_line(line));
        }
    }
    prose
}
