//! What `maqao cqa` prints: remarks on each loop, in numbered sections, and no timings.

use super::cqa_prose::Prose;
use super::format::Format;
use crate::profile::{Analysis, Kind, LoopId, Timing};
use crate::read::maqao::builder::{Builder, Fill};
use crate::read::maqao::table::{cells, split};
use crate::support::error::{Error, Result};
use crate::support::files;

pub(crate) const FORMAT: Format = Format { claims: |start| claims(&start.text), read };

fn claims(text: &str) -> bool {
    let has_line = |start: &str| text.lines().any(|line| line.starts_with(start));
    has_line("Section 1: Function: ") || (has_line("Target processor is: ") && has_line("[MAQAO] Info: "))
}

fn read(bytes: &[u8]) -> Result<Vec<Builder>> {
    let text = files::decode(bytes);
    let mut builder = Builder::new("maqao cqa output");
    builder.report.kind = Kind::Static;
    let mut function = "";
    let mut current: Option<(LoopId, Prose)> = None;
    let mut lines = split::lines(&text).filter(|line| !line.starts_with("[MAQAO]")).peekable();
    while let Some(line) = lines.next() {
        // The header of a table is underlined too.
        let may_be_title = !line.trim().is_empty() && !line.contains(" | ");
        let is_underlined = lines.next_if(|next| is_underline(next) && may_be_title).is_some();
        let section = line.strip_prefix("Section ").and_then(|rest| rest.split_once(": ")).filter(|_| is_underlined);
        match (section.map(|(_, title)| title), &mut current) {
            (Some(title), Some((_, prose))) if title.starts_with("Path #") || title == "Average path" => {
                prose.start_path(title)
            }
            (Some(title), _) => {
                close(current.take(), &mut builder);
                function = title.strip_prefix("Function: ").unwrap_or(function);
                let number = title.split_once("loop #").and_then(|(_, number)| number.trim().parse().ok());
                current = number.map(|number| (add_loop(&mut builder, function, number), Prose::default()));
            }
            (None, Some((_, prose))) if is_underlined => prose.start_remark(line),
            (None, Some((id, prose))) => match line.strip_prefix("The loop is defined in ") {
                Some(places) => {
                    builder.report[*id].place.fill(cells::places(places.trim_end_matches('.')).into_iter().next())
                }
                None => prose.add_line(line),
            },
            (None, None) => {
                let processor =
                    line.strip_prefix("Target processor is: ").map(|name| name.trim_end_matches('.').to_owned());
                builder.run(0).machine.cpu.fill(processor);
            }
        }
    }
    close(current, &mut builder);
    let mut remarked = builder.report.loops.iter().filter(|code| !code.listing.remarks.is_empty()).peekable();
    let is_unread = |it: &Analysis| it.vectorization_ratio.or(it.vector_length_use).is_none();
    if remarked.peek().is_some() && remarked.all(|code| is_unread(&code.analysis)) {
        let warning = Error::new("found no vectorization figure in CQA's remarks");
        builder.warnings.push(warning.help("run `maqao cqa` with `--output-format=csv`, which holds every figure"));
    }
    Ok(vec![builder])
}

fn is_underline(line: &str) -> bool {
    line.len() > 2 && (line.bytes().all(|byte| byte == b'-') || line.bytes().all(|byte| byte == b'='))
}

/// A loop that was analysed and not timed.
pub(crate) fn add_loop(builder: &mut Builder, function: &str, number: u32) -> LoopId {
    builder.find_loop(None, number).unwrap_or_else(|| {
        let function = builder.function_of_loop(None, &cells::function_name(function), None, None);
        let id = builder.add_loop(None, number, function);
        builder.measure(0, id.into(), Timing::default());
        id
    })
}

fn close(current: Option<(LoopId, Prose)>, builder: &mut Builder) {
    if let Some((id, prose)) = current {
        prose.add_to(&mut builder.report[id]);
    }
}
