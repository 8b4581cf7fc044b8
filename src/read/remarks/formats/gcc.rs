//! What GCC's vectorizer says, and the lines that `-fopt-info-vec` prints.

use std::collections::BTreeMap;

use super::location;
use crate::profile::Cause;
use crate::profile::toolchain::Compiler::Gcc;
use crate::read::remarks::cause;
use crate::read::remarks::notes::{Collector, Location, Outcome};

/// The outcome, if the message is GCC's verdict on a loop. A basic block or an epilogue is not the loop.
pub(crate) fn verdict(message: &str) -> Option<Outcome> {
    if message.starts_with("loop vectorized") {
        Some(Outcome::Vectorized(None))
    } else if message.starts_with("loop versioned for vectorization because of possible aliasing") {
        Some(Outcome::Vectorized(Some(Cause::Aliasing)))
    } else {
        message.starts_with("couldn't vectorize loop").then_some(Outcome::Missed(None))
    }
}

#[derive(Default)]
pub(crate) struct Log {
    /// The header of a loop that was just given up; the reason for the last attempt comes next.
    missed: Option<Location>,
    /// The latest message for each cause since the last verdict. `-internals` prints them for every attempt.
    attempts: BTreeMap<Cause, (Location, String)>,
}

impl Log {
    /// Returns whether the line is a remark.
    pub(crate) fn take(&mut self, line: &str, notes: &mut Collector) -> bool {
        let Some((at, message)) = parse(line) else { return false };
        notes.saw_remarks = true;
        match (verdict(message), self.missed.take()) {
            (Some(outcome), _) => {
                notes.on_header(Gcc, &at, outcome, message);
                self.missed = Some(at).filter(|_| outcome == Outcome::Missed(None));
                for (cause, (at, message)) in std::mem::take(&mut self.attempts) {
                    // One from above the header is left over from the function before.
                    if let Some(header) = self.missed.as_ref().filter(|own| own.file == at.file && own.line <= at.line)
                    {
                        notes.on_header(Gcc, header, Outcome::Missed(Some(cause)), &message);
                    }
                }
            }
            (None, Some(header)) => notes.reason(Gcc, Some(&header), &at, message),
            // Every call draws this one, inside loops or not.
            (None, None) if message.starts_with("statement clobbers") => {}
            (None, None) => self.attempts.extend(cause::of(message).map(|cause| (cause, (at, message.to_owned())))),
        }
        true
    }
}

/// `file:5:3: missed: text`, or `optimized`.
pub(crate) fn parse(line: &str) -> Option<(Location, &str)> {
    let kind = [": missed: ", ": optimized: "].into_iter().find(|kind| line.contains(kind))?;
    let (at, message) = line.split_once(kind)?;
    Some((location(at)?, message.trim_start()))
}
