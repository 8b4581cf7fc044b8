//! Intel's `*.optrpt`: numbered remarks in nested `LOOP BEGIN` and `LOOP END` blocks.

use super::location;
use crate::profile::Cause;
use crate::profile::toolchain::Compiler::Intel;
use crate::read::remarks::cause;
use crate::read::remarks::notes::{Collector, Location, Outcome};

/// Loops nested deeper are left out.
const DEEPEST: usize = 256;

#[derive(Default)]
pub(crate) struct Log {
    open: Vec<Block>,
    /// How many blocks are open beyond [`DEEPEST`].
    too_deep: usize,
}

#[derive(Default)]
struct Block {
    /// `None` without debug information, and for a version whose remarks are not the loop's verdict.
    header: Option<Location>,
    tests_overlap: bool,
    success: Option<String>,
    /// The bare statement that there is a dependence, which counts only if no details follow.
    dependence: Option<String>,
}

pub(crate) fn is_report_line(line: &str) -> bool {
    let starts = ["Begin optimization report for", "Global optimization report for", "Report from: ", "LOOP BEGIN"];
    starts.iter().any(|start| line.trim_start().starts_with(start))
}

impl Log {
    /// Returns whether the line is part of a loop's block.
    pub(crate) fn take(&mut self, line: &str, notes: &mut Collector) -> bool {
        let line = line.trim_start();
        if let Some(rest) = line.strip_prefix("LOOP BEGIN") {
            notes.saw_remarks = true;
            let at = rest.strip_prefix(" at ").and_then(|at| at.split(" inlined into ").next());
            match self.open.len() {
                DEEPEST => self.too_deep += 1,
                _ => self.open.push(Block { header: at.and_then(location), ..Block::default() }),
            }
        } else if self.too_deep > 0 {
            self.too_deep -= usize::from(line == "LOOP END");
        } else if line == "LOOP END" {
            self.open.pop().into_iter().for_each(|block| block.close(notes));
        } else {
            return self.open.last_mut().is_some_and(|block| block.take(line, notes));
        }
        true
    }

    pub(crate) fn finish(self, notes: &mut Collector) {
        self.open.into_iter().for_each(|block| block.close(notes));
    }
}

impl Block {
    fn take(&mut self, line: &str, notes: &mut Collector) -> bool {
        if line.starts_with('<') && ["Remainder", "Peel", "Multiversioned v2"].iter().any(|tag| line.contains(tag)) {
            self.header = None;
        }
        let Some((number, message)) = line.strip_prefix("remark #").and_then(|rest| rest.split_once(": ")) else {
            return false;
        };
        let Some(header) = &self.header else { return true };
        match number {
            "15300" | "15301" => self.success = Some(message.to_owned()),
            "25228" => self.tests_overlap = true,
            "15344" => self.dependence = Some(message.to_owned()),
            "15346" => {
                self.dependence = None;
                notes.on_header(Intel, header, Outcome::Missed(Some(cause_of_dependence(message))), message);
            }
            _ => {
                if let Some(cause) = cause_of_miss(number, message) {
                    notes.on_header(Intel, header, Outcome::Missed(cause), message);
                }
            }
        }
        true
    }

    fn close(self, notes: &mut Collector) {
        let Some(header) = &self.header else { return };
        if let Some(message) = &self.success {
            notes.on_header(Intel, header, Outcome::Vectorized(self.tests_overlap.then_some(Cause::Aliasing)), message);
        } else if let Some(message) = &self.dependence {
            notes.on_header(Intel, header, Outcome::Missed(Some(Cause::Dependence)), message);
        }
    }
}

/// `None` if the remark is not a miss. Numbers outlast wordings, so they come first.
fn cause_of_miss(number: &str, message: &str) -> Option<Option<Cause>> {
    Some(Some(match number {
        "15319" => Cause::Disabled,
        "15541" | "15542" | "15553" => Cause::OuterLoop,
        "15527" | "15543" => Cause::Call,
        "15521" | "15523" => Cause::UnknownTripCount,
        "15520" | "15522" => Cause::ControlFlow,
        "15331" => Cause::FloatOrder,
        "15335" => Cause::CostModel,
        _ => return message.contains("was not vectorized").then(|| cause::of(message)),
    }))
}

/// A dependence that is merely assumed, between two different arrays, is a fear of overlap.
fn cause_of_dependence(message: &str) -> Cause {
    let name = |reference| str::split(reference, [' ', '[', '(']).next().filter(|name| !name.is_empty());
    let names = message.split_once(" between ").and_then(|(_, pair)| pair.split_once(" and "));
    match names.and_then(|(first, second)| name(first).zip(name(second))) {
        Some((first, second)) if first != second && message.contains("assumed") => Cause::Aliasing,
        _ => Cause::Dependence,
    }
}
