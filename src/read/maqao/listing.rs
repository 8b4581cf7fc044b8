//! Source text and assembly, which MAQAO words alike in its files and on its pages.

use super::instruction_class;
use super::table::cells;
use crate::profile::{Instruction, SourceExcerpt};

/// `<path>: <first> - <last>`, a line of dashes, then `<line>: <code>`; again for each file.
pub(crate) fn source(text: &str) -> Vec<SourceExcerpt> {
    let mut excerpts: Vec<SourceExcerpt> = Vec::new();
    for line in text.lines() {
        let numbered = line.split_once(':').and_then(|(number, code)| Some((number.trim().parse().ok()?, code)));
        match (numbered, excerpts.last_mut()) {
            (Some((number, code)), Some(excerpt)) => {
                excerpt.lines.push((number, code.strip_prefix(' ').unwrap_or(code).trim_end().to_owned()));
            }
            _ => excerpts.extend(cells::place(line).map(|place| SourceExcerpt {
                is_newer: false,
                file: place.file,
                lines: Vec::new(),
            })),
        }
    }
    excerpts.retain(|excerpt| !excerpt.lines.is_empty());
    excerpts
}

/// Lines of `0x1600;<path>:<line>;<text>;`, `0x1600::<path>:<line>::Insn: <text>::` or `0x1600::Insn: <text>`.
pub(crate) fn assembly(text: &str) -> Vec<Instruction> {
    let parse = |line: &str| {
        let (address, location, text) = match line.split_once("::Insn: ") {
            Some((start, text)) => {
                let (address, location) = start.split_once("::").unwrap_or((start, ""));
                (address, location, text.trim_end().trim_end_matches("::"))
            }
            None => {
                let mut fields = line.split(';');
                (fields.next()?, fields.next()?, fields.next()?)
            }
        };
        let place = cells::place(location);
        let line = place.as_ref().map(|place| place.first);
        Some(Instruction { file: place.map(|place| place.file), line, ..instruction(address, text)? })
    };
    text.lines().filter_map(parse).collect()
}

pub(crate) fn instruction(address: &str, text: &str) -> Option<Instruction> {
    let address = u64::from_str_radix(address.trim().strip_prefix("0x")?, 16).ok()?;
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    Some(Instruction { address, class: instruction_class::of(&text), text, file: None, line: None })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_form_of_assembly() {
        let text = "address;source_location;insn;indent\n0x10;/s/a.c:7;ADD\t$0x4,%R13;(3)\n\
            0x10::/s/a.c:7::Insn: ADD\t$0x4,%R13::\n0x10::Insn: ADD\t$0x4,%R13\n0x10;:0;ADD\t$0x4,%R13;";
        let read = assembly(text);
        assert!(read.iter().all(|instruction| instruction.address == 16 && instruction.text == "ADD $0x4,%R13"));
        assert_eq!(read.iter().map(|instruction| instruction.line).collect::<Vec<_>>(), [Some(7), Some(7), None, None]);
    }

    #[test]
    fn source_keeps_indentation_and_gaps() {
        let read = source("/s/a.c: 3 - 9\n-----\n\n3:   x = y ? 1:2\n[...]\n9: }\n/s/b.h: 1 - 1\n---\n\n1: z");
        assert_eq!(read[0].lines, [(3, "  x = y ? 1:2".to_owned()), (9, "}".to_owned())]);
        assert_eq!(read[1].file, "/s/b.h");
    }
}
