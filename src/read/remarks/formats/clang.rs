//! What Clang's vectorizer says, and the lines that `-Rpass` prints.

use super::location;
use crate::profile::toolchain::Compiler::Clang;
use crate::read::remarks::cause;
use crate::read::remarks::notes::{Collector, Location, Outcome};

/// More than any loop has; it bounds the memory that a log without verdicts takes.
const MOST_REASONS: usize = 64;

/// Clang gives its reasons first, each at the statement concerned, and then its verdict at the loop's header.
#[derive(Default)]
pub(crate) struct Reasons(Vec<(Location, String)>);

impl Reasons {
    pub(crate) fn take(&mut self, at: Location, message: &str, notes: &mut Collector) {
        if message.starts_with("vectorized ") && message.contains("loop (") {
            self.flush(None, notes);
            notes.on_header(Clang, &at, Outcome::Vectorized(None), message);
        } else if message == "loop not vectorized" || message.starts_with("loop not vectorized (") {
            self.flush(Some(&at), notes);
            notes.on_header(Clang, &at, Outcome::Missed(None), message);
        } else if message.contains("vectorization is not beneficial") || message.contains("explicitly disabled") {
            // No verdict follows these two.
            self.flush(None, notes);
            notes.on_header(Clang, &at, Outcome::Missed(cause::of(message)), message);
        } else if message.starts_with("loop not vectorized: ") {
            if self.0.len() == MOST_REASONS {
                self.flush(None, notes);
            }
            self.0.push((at, message.to_owned()));
        }
    }

    pub(crate) fn flush(&mut self, header: Option<&Location>, notes: &mut Collector) {
        self.0.drain(..).for_each(|(at, message)| notes.reason(Clang, header, &at, &message));
    }
}

#[derive(Default)]
pub(crate) struct Log {
    reasons: Reasons,
    /// The line before was a remark that had not reached its `[-Rpass…]`.
    is_unfinished: bool,
}

impl Log {
    /// Returns whether the line is a remark.
    pub(crate) fn take(&mut self, line: &str, notes: &mut Collector) -> bool {
        let is_continued = std::mem::take(&mut self.is_unfinished);
        let (text, is_finished) = line.rsplit_once(" [-R").map_or((line, false), |(text, _)| (text, true));
        if let Some((at, message)) = parse(text) {
            self.reasons.take(at, message, notes);
            self.is_unfinished = !is_finished;
            return true;
        }
        if let Some((_, message)) = self.reasons.0.last_mut().filter(|_| is_continued && is_finished) {
            message.extend(["\n", text]);
        }
        false
    }

    pub(crate) fn finish(mut self, notes: &mut Collector) {
        self.reasons.flush(None, notes);
    }
}

/// `file:5:3: remark: text`; linkers write `remark: file:5:3: text`.
pub(crate) fn parse(line: &str) -> Option<(Location, &str)> {
    if !line.contains("remark: ") {
        return None;
    }
    let (at, message) = line.split_once(": remark: ").or_else(|| line.strip_prefix("remark: ")?.split_once(": "))?;
    Some((location(at)?, message))
}
