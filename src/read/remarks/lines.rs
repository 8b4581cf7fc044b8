//! Decides which loop of a file each note is about.
//!
//! A report gives the lines that a loop's instructions come from. They may start below the loop's header, and those
//! of an outer loop take in its inner loops, which the report may not list.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::notes::{Key, Messages, Outcome};
use super::sources::Sources;
use crate::profile::{Cause, CompilerRemark, LoopId};

/// How many lines may lie between a header and the start of its loop's range.
const GAP: u32 = 2;

/// The loops of each file. Those with one start are versions or inlined copies of one source loop.
pub(crate) type Ranges<'a> = BTreeMap<&'a str, BTreeMap<Start, Range>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Start {
    pub first: u32,
    pub is_outer: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Range {
    pub last: u32,
    pub loops: Vec<LoopId>,
}

/// Unless the ranges are the loops' `main` ones, only a header inside a range counts.
pub(crate) fn join(ranges: &Ranges, sources: &Sources, main: bool) -> BTreeMap<LoopId, Vec<CompilerRemark>> {
    let mut found = BTreeMap::new();
    for (ranges, messages) in ranges.iter().filter_map(|(&file, ranges)| Some((ranges, sources.files.get(file)?))) {
        let file = File::new(ranges, messages);
        for (&start, range) in ranges {
            let header = file.header_inside(start).or_else(|| file.header_above(start).filter(|_| main));
            let statements = file.held(start).filter(|key| main && !key.on_header && !start.is_outer);
            let mut keys: Vec<&Key> =
                header.into_iter().flat_map(|line| file.on_header(line)).chain(statements).collect();
            if keys.iter().any(|key| matches!(key.outcome, Outcome::Vectorized(_))) {
                keys.retain(|key| matches!(key.outcome, Outcome::Vectorized(_)));
            }
            // One message for each cause is enough, and bounds what a long range can gather.
            keys.sort_by_key(|key| key.outcome);
            keys.dedup_by_key(|key| key.outcome);
            let remark = |key: &&Key| {
                let (Outcome::Vectorized(cause) | Outcome::Missed(cause)) = key.outcome;
                CompilerRemark {
                    compiler: sources.compiler.name(),
                    line: key.line,
                    vectorized: matches!(key.outcome, Outcome::Vectorized(_)),
                    cause,
                    message: messages[key].to_string(),
                    nearby: key.line < start.first,
                }
            };
            for &id in range.loops.iter().filter(|_| !keys.is_empty()) {
                found.entry(id).or_insert_with(|| keys.iter().map(remark).collect());
            }
        }
    }
    found
}

struct File<'a> {
    ranges: &'a BTreeMap<Start, Range>,
    by_line: BTreeMap<u32, Vec<&'a Key>>,
    /// The narrowest range that holds each line with notes.
    holders: BTreeMap<u32, Start>,
    /// The same, the other way round.
    lines: BTreeMap<Start, Vec<u32>>,
}

impl<'a> File<'a> {
    fn new(ranges: &'a BTreeMap<Start, Range>, messages: &'a Messages) -> Self {
        let mut file = Self { ranges, by_line: BTreeMap::new(), holders: BTreeMap::new(), lines: BTreeMap::new() };
        messages.keys().for_each(|key| file.by_line.entry(key.line).or_default().push(key));
        let mut ahead = ranges.iter().peekable();
        let mut open = BinaryHeap::new();
        for &line in file.by_line.keys() {
            while let Some((&start, range)) = ahead.next_if(|(start, _)| start.first <= line) {
                // An outer loop's own instructions can span fewer lines than its inner loop's.
                open.push(Reverse((start.is_outer, range.last.saturating_sub(start.first), start, range.last)));
            }
            while open.peek().is_some_and(|&Reverse((.., last))| last < line) {
                open.pop();
            }
            if let Some(&Reverse((_, _, start, _))) = open.peek() {
                file.holders.insert(line, start);
                file.lines.entry(start).or_default().push(line);
            }
        }
        file
    }

    fn held(&self, start: Start) -> impl Iterator<Item = &'a Key> {
        self.lines.get(&start).into_iter().flatten().flat_map(|line| self.by_line[line].iter().copied())
    }

    fn on_header(&self, line: u32) -> impl Iterator<Item = &'a Key> {
        self.by_line.get(&line).into_iter().flatten().copied().filter(|key| key.on_header)
    }

    fn is_header(&self, line: u32) -> bool {
        self.on_header(line).next().is_some()
    }

    fn is_outer_header(&self, line: u32) -> bool {
        self.on_header(line).any(|key| key.outcome == Outcome::Missed(Some(Cause::OuterLoop)))
    }

    fn header_inside(&self, start: Start) -> Option<u32> {
        if start.is_outer {
            let is_own = self.holders.get(&start.first) == Some(&start) && self.is_header(start.first);
            let early = start.first..=start.first.saturating_add(GAP).min(self.ranges[&start].last);
            return is_own
                .then_some(start.first)
                .or_else(|| early.into_iter().find(|&line| self.is_outer_header(line)));
        }
        let lines = self.lines.get(&start)?.iter().copied();
        let headers: Vec<u32> = lines.filter(|&line| self.is_header(line) && !self.is_outer_header(line)).collect();
        match headers[..] {
            [only] => Some(only),
            // The range strays onto the enclosing loop's header, or over other loops to an inlined function.
            _ => headers.into_iter().rfind(|line| line - start.first <= GAP),
        }
    }

    /// The last header before the range, unless it is another loop's.
    fn header_above(&self, start: Start) -> Option<u32> {
        if !start.is_outer && self.held(start).any(|key| key.on_header) {
            return None;
        }
        let line = (start.first.saturating_sub(GAP)..start.first).rfind(|&line| self.is_header(line))?;
        let is_taken = self.holders.get(&line).is_some_and(|holder| match holder.is_outer {
            true => holder.first == line,
            false => start.is_outer || self.ranges[holder].last < start.first,
        });
        (!is_taken && (start.is_outer || !self.is_outer_header(line))).then_some(line)
    }
}
