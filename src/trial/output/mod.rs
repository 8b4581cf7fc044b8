//! What the baseline prints, and whether a variant prints the same.

mod numbers;
#[cfg(test)]
mod tests;
mod timers;

use std::collections::{HashMap, HashSet};

use super::results::OutputCheck;
use super::workshop::Execution;

/// A number with so many digits that is the same in two runs is a result, even beside a timer.
const DIGITS_OF_A_RESULT: usize = 6;
/// Runs that differ by no more than this add in another order. Such a number is still held to the wider bound.
const ROUNDING: f64 = 1e-9;
const WIDE_ROUNDING: f64 = 1e-6;
const LONGEST_QUOTE: usize = 200;

#[derive(Clone)]
pub(super) struct ExpectedOutput {
    tolerance: f64,
    /// How many runs of the baseline it has seen, and how long the first lasted.
    pub runs: usize,
    seconds: f64,
    streams: [ExpectedStream; 2],
}

#[derive(Clone, Default)]
struct ExpectedStream {
    lines: Vec<ExpectedLine>,
    varies_in_length: bool,
    /// As when threads or ranks print.
    varies_in_order: bool,
}

#[derive(Clone)]
struct ExpectedLine {
    text: String,
    /// `None` for a line that is compared whole. Else how far each of its numbers may be off; empty to skip it.
    bounds: Option<Vec<f64>>,
}

impl ExpectedOutput {
    pub(super) fn new(baseline: &Execution, tolerance: f64) -> Self {
        let line = |text: &str| ExpectedLine { text: text.into(), bounds: None };
        let stream = |text: &String| ExpectedStream { lines: text.lines().map(line).collect(), ..Default::default() };
        Self { tolerance, runs: 1, seconds: baseline.seconds, streams: baseline.streams.each_ref().map(stream) }
    }

    /// Leaves out what differs in another run of the baseline.
    pub(super) fn learn(&mut self, baseline: &Execution) {
        self.runs += 1;
        for (stream, printed) in self.streams.iter_mut().zip(&baseline.streams) {
            let printed: Vec<&str> = printed.lines().collect();
            let (here, there) = (tally(stream.lines.iter().map(|line| &*line.text)), tally(printed.iter().copied()));
            let is_as_often: Vec<bool> =
                stream.lines.iter().map(|it| here.get(&*it.text) == there.get(&*it.text)).collect();
            stream.varies_in_length |= printed.len() != stream.lines.len();
            for (position, line) in stream.lines.iter_mut().enumerate() {
                let other = printed.get(position).filter(|_| !stream.varies_in_length);
                match other {
                    Some(other) if line.distance(other, self.tolerance).is_none() => {}
                    _ if is_as_often[position] => stream.varies_in_order |= other.is_some(),
                    Some(other) => line.loosen(other, self.tolerance),
                    None => line.bounds = Some(Vec::new()),
                }
            }
        }
    }

    /// The lines that are not compared, or not in all their numbers.
    pub(super) fn lines_left_out(&self) -> Vec<String> {
        self.lines().filter(|line| line.bounds.is_some()).map(|line| quoted(&line.text)).collect()
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.lines().any(|line| !line.text.trim().is_empty() && !line.is_skipped())
    }

    fn lines(&self) -> impl Iterator<Item = &ExpectedLine> {
        self.streams.iter().flat_map(|stream| &stream.lines)
    }

    /// The error says what differs. A timer that shows itself only now is left out from now on.
    pub(super) fn compare(&mut self, run: &Execution) -> Result<OutputCheck, String> {
        let mut is_identical = true;
        for ((stream, printed), name) in self.streams.iter_mut().zip(&run.streams).zip(["output", "standard error"]) {
            let printed: Vec<&str> = printed.lines().collect();
            if !stream.varies_in_length && stream.lines.len() == printed.len() {
                let lines = stream.lines.iter_mut().zip(&printed);
                lines.for_each(|(line, other)| line.excuse_timers(other, self.tolerance, [self.seconds, run.seconds]));
            }
            stream.compare(&printed, self.tolerance).map_err(|fault| format!("In its {name}, {fault}"))?;
            is_identical &= stream.compare(&printed, 0.0).is_ok();
        }
        Ok(match is_identical {
            _ if self.is_empty() => OutputCheck::Unchecked,
            true => OutputCheck::Identical,
            false => OutputCheck::WithinTolerance,
        })
    }

    /// What to expect where the baseline printed this instead, as on another number of threads.
    pub(super) fn like(&self, baseline: &Execution) -> Self {
        let mut expected = Self::new(baseline, self.tolerance);
        for (new, old) in expected.streams.iter_mut().zip(&self.streams) {
            (new.varies_in_length, new.varies_in_order) = (old.varies_in_length, old.varies_in_order);
            if new.lines.len() == old.lines.len() {
                new.lines.iter_mut().zip(&old.lines).for_each(|(new, old)| new.bounds.clone_from(&old.bounds));
            }
        }
        expected
    }
}

impl ExpectedStream {
    fn compare(&self, printed: &[&str], tolerance: f64) -> Result<(), String> {
        let anywhere: HashSet<&str> = printed.iter().copied().filter(|_| self.varies_in_order).collect();
        let due = self.lines.iter().enumerate().filter(|(_, it)| !it.is_skipped() && !anywhere.contains(&*it.text));
        if self.varies_in_length {
            let mut rest = printed.iter();
            let missing =
                due.into_iter().find(|(_, line)| !rest.any(|other| line.distance(other, tolerance).is_none()));
            return missing.map_or(Ok(()), |(_, line)| Err(format!("this line is missing:\n- {}", quoted(&line.text))));
        }
        let differing = due.filter_map(|(at, line)| Some((at, line, line.distance(printed.get(at)?, tolerance)?)));
        let differing: Vec<_> = differing.collect();
        let (count, expected) = (printed.len(), self.lines.len());
        let Some(&(at, line, _)) = differing.first() else {
            return if count == expected { Ok(()) } else { Err(format!("there are {count} lines, not {expected}.")) };
        };
        let fault = format!("line {} differs:\n- {}\n+ {}", at + 1, quoted(&line.text), quoted(printed[at]));
        match differing.iter().map(|&(.., distance)| distance).fold(0.0, f64::max) {
            largest if largest.is_finite() && count == expected => {
                Err(format!("{fault}\nOnly numbers differ, by a relative {largest:.1e} at most."))
            }
            _ => Err(fault),
        }
    }
}

impl ExpectedLine {
    fn is_skipped(&self) -> bool {
        self.bounds.as_ref().is_some_and(|bounds| bounds.iter().all(|bound| bound.is_infinite()))
    }

    fn bound(&self, number: usize, tolerance: f64) -> f64 {
        self.bounds.as_ref().map_or(tolerance, |all| all.get(number).map_or(f64::INFINITY, |it| it.max(tolerance)))
    }

    /// `None` if `other` passes for it. Else the largest distance of two numbers, or infinity where words differ.
    fn distance(&self, other: &str, tolerance: f64) -> Option<f64> {
        if self.text == other || self.is_skipped() {
            return None;
        }
        let Some(pairs) = numbers::paired(&self.text, other) else { return Some(f64::INFINITY) };
        let distances = pairs.iter().map(|[one, other]| one.distance(*other)).enumerate();
        distances.filter(|&(number, it)| it > self.bound(number, tolerance)).map(|(_, it)| it).reduce(f64::max)
    }

    fn loosen(&mut self, other: &str, tolerance: f64) {
        let pairs = numbers::paired(&self.text, other).unwrap_or_default();
        let bound = |(number, [one, other]): (usize, &[numbers::PrintedNumber; 2])| match one.distance(*other) {
            _ if one.digits() < DIGITS_OF_A_RESULT => f64::INFINITY,
            distance if distance <= self.bound(number, tolerance) => self.bound(number, 0.0),
            distance if distance <= ROUNDING => WIDE_ROUNDING,
            _ => f64::INFINITY,
        };
        self.bounds = Some(pairs.iter().enumerate().map(bound).collect());
    }

    fn excuse_timers(&mut self, other: &str, tolerance: f64, seconds: [f64; 2]) {
        if self.distance(other, tolerance).is_none_or(f64::is_infinite) {
            return;
        }
        let pairs = numbers::paired(&self.text, other).unwrap_or_default();
        let bound = |(number, &[one, other]): (usize, &[numbers::PrintedNumber; 2])| match one.distance(other) {
            distance if distance <= self.bound(number, tolerance) => Some(self.bound(number, 0.0)),
            _ => timers::is_timer(&self.text, [one, other], seconds).then_some(f64::INFINITY),
        };
        if let Some(bounds) = pairs.iter().enumerate().map(bound).collect() {
            self.bounds = Some(bounds);
        }
    }
}

fn tally<'a>(lines: impl Iterator<Item = &'a str>) -> HashMap<&'a str, usize> {
    let mut counts = HashMap::new();
    lines.for_each(|line| *counts.entry(line).or_default() += 1);
    counts
}

fn quoted(line: &str) -> String {
    line.trim().chars().take(LONGEST_QUOTE).collect()
}
