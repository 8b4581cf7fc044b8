//! Assembly in stretches that come from one line, with each kind of costly instruction marked.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use serde::Serialize;
use tera::Value;

use super::times::cell;
use super::{LISTING_BYTES, ShownLine, ShownSource, Times};
use crate::profile::{Instruction, InstructionClass};
use crate::text::escape_html;

const SPILL: &str = "spill";

#[derive(Serialize)]
pub(crate) struct Assembly {
    html: Value,
    /// How many instructions of each kind there are.
    kinds: Vec<Count>,
    /// Instructions that the page has no room for.
    more: usize,
}

#[derive(Serialize)]
struct Count {
    kind: &'static str,
    count: usize,
}

/// What is known of a listing's instructions, by address.
pub(crate) struct InstructionMarks<'a> {
    pub times: Option<Times<'a>>,
    /// They store to the stack or load from it.
    pub spills: HashSet<u64>,
    /// The verdict is about them.
    pub flagged: HashSet<u64>,
    /// Where an inner loop that the listing leaves out begins, in order.
    pub inner_loops: Vec<u64>,
    /// Without its folders. Instructions from any other file say so.
    pub own_file: Option<&'a str>,
}

impl Assembly {
    /// Also gives the first address of each line's hottest stretch.
    pub(crate) fn new(
        instructions: &[Instruction],
        source: &ShownSource<'_>,
        marks: &InstructionMarks<'_>,
    ) -> (Self, HashMap<ShownLine, u64>) {
        let percent = |it: &Instruction| marks.times.map_or(0.0, |times| times.of_instruction(it.address));
        let hottest = instructions.iter().map(percent).fold(0.0, f64::max);
        let loops_before = |it: &Instruction| marks.inner_loops.partition_point(|&start| start < it.address);
        let is_same =
            |a: &Instruction, b: &Instruction| (a.line, &a.file, loops_before(a)) == (b.line, &b.file, loops_before(b));
        let (mut html, mut best, mut shown) = (String::new(), HashMap::new(), 0_usize);
        for stretch in instructions.chunk_by(is_same) {
            if html.len() >= LISTING_BYTES {
                break;
            }
            let first = &stretch[0];
            if shown > 0 && loops_before(&instructions[shown - 1]) < loops_before(first) {
                html.push_str("<span class=\"line gap\"><i>⋮</i>an inner loop\n</span>");
            }
            let line = first.line.and_then(|number| source.line(first.file.as_deref(), number));
            if let Some(line) = line {
                let heat: f64 = stretch.iter().map(percent).sum();
                let known = best.entry(line).or_insert((heat, first.address));
                *known = if heat > known.0 { (heat, first.address) } else { *known };
            }
            open_stretch(&mut html, first, line).expect("a string takes any text");
            let file = first.file.as_deref().map(|file| file.rsplit('/').next().unwrap_or(file));
            let mut other_file =
                file.filter(|&file| first.line.is_some() && marks.own_file.is_some_and(|own| own != file));
            for instruction in stretch {
                if html.len() < LISTING_BYTES {
                    let time = [percent(instruction), hottest];
                    write_instruction(&mut html, instruction, marks, time, other_file.take())
                        .expect("a string takes any text");
                    shown += 1;
                }
            }
            html.push_str("</span>");
        }
        let count = |class| instructions.iter().filter(|instruction| instruction.class == Some(class)).count();
        let counts = InstructionClass::ALL.map(|class| Count { kind: class.name(), count: count(class) });
        let spills = instructions.iter().filter(|it| marks.spills.contains(&it.address)).count();
        let kinds = counts.into_iter().chain([Count { kind: SPILL, count: spills }]).filter(|it| it.count > 0);
        let view = Self { html: Value::safe_string(&html), kinds: kinds.collect(), more: instructions.len() - shown };
        (view, best.into_iter().map(|(line, (_, address))| (line, address)).collect())
    }
}

fn open_stretch(html: &mut String, first: &Instruction, line: Option<ShownLine>) -> std::fmt::Result {
    match (line, first.line) {
        (Some(line), _) => {
            let (address, tint, anchor, number) = (first.address, line.tint(), line.anchor(), line.number);
            write!(html, "<span class=\"stretch\" id=\"A{address:x}\">")?;
            write!(html, "<i class=\"t{tint}\"><a href=\"#{anchor}\">{number}</a></i>")
        }
        (None, Some(number)) => write!(html, "<span class=\"stretch\"><i>{number}</i>"),
        (None, None) => write!(html, "<span class=\"stretch\">"),
    }
}

fn write_instruction(
    html: &mut String,
    Instruction { address, text, class, .. }: &Instruction,
    marks: &InstructionMarks<'_>,
    [percent, hottest]: [f64; 2],
    other_file: Option<&str>,
) -> std::fmt::Result {
    let marked = [(&marks.spills, SPILL), (&marks.flagged, "flagged")].into_iter();
    let marked = marked.filter(|(addresses, _)| addresses.contains(address)).map(|(_, name)| name);
    html.push_str("<span class=\"line");
    html.extend(class.map(InstructionClass::name).into_iter().chain(marked).flat_map(|name| [" ", name]));
    write!(html, "\"><i>{address:x}</i>")?;
    cell(html, percent, hottest);
    escape_html(html, text);
    if let Some(file) = other_file {
        html.push_str(" <small>");
        escape_html(html, file);
        html.push_str("</small>");
    }
    write!(html, "\n</span>")
}
