//! Assembly with its scalar, vector, gather and divide instructions marked.

use std::fmt::Write;

use serde::Serialize;
use tera::Value;

use super::{Excerpt, LISTING_BYTES, Times};
use crate::profile::{Instruction, InstructionClass};
use crate::text::escape_html;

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

impl Assembly {
    pub(crate) fn new(instructions: &[Instruction], source: &[Excerpt<'_>], times: Option<Times<'_>>) -> Option<Self> {
        let mut html = String::new();
        let mut rest = instructions.iter();
        while html.len() < LISTING_BYTES
            && let Some(instruction) = rest.next()
        {
            write_line(&mut html, instruction, source, times).expect("a string takes any text");
        }
        let count = |class| instructions.iter().filter(|instruction| instruction.class == Some(class)).count();
        let counts = InstructionClass::ALL.map(|class| Count { kind: class.name(), count: count(class) });
        let kinds = counts.into_iter().filter(|kind| kind.count > 0).collect();
        (!instructions.is_empty()).then(|| Self { html: Value::safe_string(&html), kinds, more: rest.len() })
    }
}

fn write_line(
    html: &mut String,
    instruction: &Instruction,
    source: &[Excerpt<'_>],
    times: Option<Times<'_>>,
) -> std::fmt::Result {
    write!(html, "<span class=\"line {}\"><i>", instruction.class.map_or("", InstructionClass::name))?;
    if let Some(line) = instruction.line {
        match source.iter().find_map(|excerpt| excerpt.anchor(instruction.file.as_deref(), line)) {
            Some(anchor) => write!(html, "<a href=\"#{anchor}\">{line}</a>")?,
            None => write!(html, "{line}")?,
        }
    }
    write!(html, "</i><i>{:x}</i>", instruction.address)?;
    html.extend(times.map(|times| times.of_instruction(instruction.address)));
    escape_html(html, &instruction.text);
    write!(html, "\n</span>")
}
