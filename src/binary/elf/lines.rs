//! Credits code to the line that its author would edit, through the calls that were inlined.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Elf;
use super::origin::Origin;
use super::unit::{Position, Unit};

/// Frames further out than this are ignored.
const DEEPEST_INLINING: usize = 256;
/// At either end of a loop, up to one instruction in this many may be strays, if more than `NEAR_LINES` set them apart.
const STRAY_SHARE: usize = 8;
const NEAR_LINES: u32 = 5;

/// A line of a file, whose path is the one on the machine that compiled it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Line<'a> {
    pub file: &'a str,
    pub line: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Lines<'a> {
    pub file: &'a str,
    pub first: u32,
    pub last: u32,
}

/// A position, and the inlined call whose body it is in; `None` for the function's own body.
#[derive(Clone, Copy)]
struct Frame {
    position: Position,
    scope: Option<usize>,
}

impl Unit {
    /// The innermost first.
    fn frames(&self, address: u64) -> impl Iterator<Item = Frame> {
        let innermost = (self.position_at(address), self.scope_at(address));
        let outwards =
            |&(_, scope): &(_, Option<usize>)| scope.map(|it| (self.inlined[it].site, self.inlined[it].caller));
        let frames = std::iter::successors(Some(innermost), outwards).take(DEEPEST_INLINING);
        frames.filter_map(|(position, scope)| Some(Frame { position: position?, scope }))
    }

    fn origin(&self, frame: &Frame) -> Origin {
        self.files[frame.position.file as usize].origin
    }

    /// The innermost frame in the user's own files; in a function of a library, the outermost.
    fn own_frame(&self, address: u64) -> Option<Frame> {
        self.frames(address).find(|frame| self.origin(frame) != Origin::Library).or_else(|| self.frames(address).last())
    }

    fn line(&self, position: Position) -> Line<'_> {
        Line { file: &self.files[position.file as usize].path, line: position.line }
    }

    /// The frame of the body that a loop in a header was handed, such as the lambda given to a `forall`.
    fn callback(&self, around: Frame, addresses: &[u64]) -> Option<Frame> {
        let inside = |&address: &u64| {
            let depth = self.frames(address).position(|frame| frame.scope == around.scope)?;
            self.frames(address).take(depth).filter(|frame| self.origin(frame) == Origin::OwnSource).last()
        };
        commonest(addresses.iter().filter_map(inside))
    }

    /// The line of each of `addresses` in the same body and file as `anchor`, and the anchor's own, in order.
    fn lines_around(&self, anchor: Frame, addresses: &[u64]) -> Vec<u32> {
        let frames = addresses.iter().filter_map(|&address| self.frames(address).find(|it| it.scope == anchor.scope));
        let frames = frames.filter(|frame| frame.position.file == anchor.position.file).chain([anchor]);
        let mut lines: Vec<u32> = frames.map(|frame| frame.position.line).collect();
        lines.sort_unstable();
        lines
    }

    fn span(&self, anchor: Frame, lines: &[u32]) -> Option<Lines<'_>> {
        Some(Lines { file: self.line(anchor.position).file, first: *lines.first()?, last: *lines.last()? })
    }
}

/// Compilers give a few instructions of a loop to lines far from it, such as the declaration of an array.
fn without_strays(lines: &[u32], kept: u32) -> &[u32] {
    let most = lines.len() / STRAY_SHARE;
    let follows_gap = |&at: &usize| lines[at] - lines[at - 1] > NEAR_LINES;
    let start = (1..=most).rfind(|at| follows_gap(at) && lines[*at] <= kept);
    let end = (lines.len() - most..lines.len()).find(|at| follows_gap(at) && lines[at - 1] >= kept);
    &lines[start.unwrap_or(0)..end.unwrap_or(lines.len())]
}

/// A frame of the body and file that most of `frames` are in.
fn commonest(frames: impl Iterator<Item = Frame>) -> Option<Frame> {
    let mut counts = BTreeMap::new();
    for frame in frames {
        counts.entry((frame.scope, frame.position.file)).or_insert((0, frame)).0 += 1;
    }
    counts.into_values().min_by_key(|&(count, _)| Reverse(count)).map(|(_, frame)| frame)
}

impl Elf {
    /// The user's own line behind an instruction: that of the call, if it was inlined from a library.
    pub(crate) fn line(&self, address: u64) -> Option<Line<'_>> {
        let unit = self.unit_at(address)?;
        Some(unit.line(unit.own_frame(address)?.position))
    }

    /// A number that tells [`Self::line`] from the other lines of its function.
    pub(super) fn line_key(&self, address: u64) -> Option<u64> {
        let Position { file, line } = self.unit_at(address)?.own_frame(address)?.position;
        Some(u64::from(file) << 32 | u64::from(line))
    }

    /// The lines of the loop whose instructions are at `addresses`, and which the branch at `closing` repeats or ends.
    /// What was inlined into the loop counts as the line of its call.
    pub(crate) fn loop_lines(&self, closing: u64, addresses: &[u64]) -> Option<Lines<'_>> {
        let unit = self.unit_at(closing)?;
        let mut anchor =
            unit.own_frame(closing).or_else(|| commonest(addresses.iter().filter_map(|&it| unit.own_frame(it))))?;
        if unit.origin(&anchor) != Origin::OwnSource {
            anchor = unit.callback(anchor, addresses).unwrap_or(anchor);
        }
        unit.span(anchor, without_strays(&unit.lines_around(anchor, addresses), anchor.position.line))
    }

    /// The lines of a function's own body, given the addresses of its instructions with the entry point first.
    pub(crate) fn function_lines(&self, addresses: &[u64]) -> Option<Lines<'_>> {
        let unit = self.unit_at(*addresses.first()?)?;
        let anchor = addresses.iter().find_map(|&address| unit.frames(address).find(|frame| frame.scope.is_none()))?;
        unit.span(anchor, &unit.lines_around(anchor, addresses))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_leaves_out_stray_lines_but_never_its_own() {
        let lines = [&[27][..], &[63; 10], &[64; 10], &[90]].concat();
        assert_eq!(without_strays(&lines, 63), &lines[1..21]);
        assert_eq!(without_strays(&lines, 27), &lines[..21]);
        assert_eq!(without_strays(&[3, 40], 3), [3, 40]);
    }
}
