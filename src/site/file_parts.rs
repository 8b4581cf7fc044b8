//! Where the page of a long source file is cut, so that a link to a line can name the part that holds it.

use std::collections::HashMap;

use crate::profile::{LoopId, Report};

/// What one part may weigh, in bytes of HTML. The weights below are generous, so that it stays under 2 MB.
const PART_WEIGHT: usize = 1_200_000;
const LOOP_WEIGHT: usize = 1200;
const LINE_WEIGHT: usize = 60;
const SOURCE_BYTE_WEIGHT: usize = 10;
/// A page shows no more of a line.
const LONGEST_LINE: usize = 2000;

/// A line, or one of the loops that start on it.
type Position = (u32, Option<LoopId>);

/// For the files of one report. Each of its runs cuts them alike.
pub(super) struct FileParts<'a> {
    /// Where each part after the first begins.
    starts: HashMap<&'a str, Vec<Position>>,
}

impl<'a> FileParts<'a> {
    pub(crate) fn new(report: &'a Report) -> Self {
        let mut files: HashMap<&str, Vec<(Position, usize)>> = HashMap::new();
        for (id, place) in report.loop_ids().filter_map(|id| Some((id, report[id].place.as_ref()?))) {
            files.entry(&place.file).or_default().push(((place.first, Some(id)), LOOP_WEIGHT));
        }
        for excerpt in report.listings().flat_map(|listing| &listing.source) {
            let weight = |text: &str| LINE_WEIGHT + SOURCE_BYTE_WEIGHT * text.len().min(LONGEST_LINE);
            let lines = excerpt.lines.iter().map(|(number, text)| ((*number, None), weight(text)));
            files.entry(&excerpt.file).or_default().extend(lines);
        }
        Self { starts: files.into_iter().map(|(file, pieces)| (file, cut(pieces))).collect() }
    }

    pub(crate) fn count(&self, file: &str) -> usize {
        self.starts.get(file).map_or(0, Vec::len) + 1
    }

    /// The part that holds a line and its anchor, or the row of a loop that starts on it.
    pub(crate) fn part_of(&self, file: &str, position: Position) -> usize {
        self.starts.get(file).map_or(0, |starts| starts.partition_point(|start| *start <= position))
    }
}

fn cut(mut pieces: Vec<(Position, usize)>) -> Vec<Position> {
    pieces.sort_unstable();
    pieces.dedup_by_key(|&mut (position, _)| position);
    let (mut starts, mut filled, mut last_line) = (Vec::new(), 0, None);
    for ((line, code), weight) in pieces {
        filled += weight;
        if filled > PART_WEIGHT {
            // A line's anchor goes with the first piece of that line.
            starts.push((line, code.filter(|_| last_line == Some(line))));
            filled = weight;
        }
        last_line = Some(line);
    }
    starts
}
