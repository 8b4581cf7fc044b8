//! Finds the level at which a history of times now stands, among its steps and its outliers.
//!
//! The work is on logarithms, since a machine's noise is a share of the time.

#[cfg(test)]
mod tests;

use std::ops::Range;

use crate::support::median;

/// A run further from its level than so many standard deviations is an outlier.
const DEVIATIONS: f64 = 3.0;
/// What one more level must explain, in variances: a little more than two outliers do.
const LEVEL_COST: f64 = 20.0;
const LEAST_DEVIATION: f64 = 0.005;
/// Few runs cannot tell great noise from a step, so each vouches for no more deviation than this.
const DEVIATION_PER_RUN: f64 = 0.02;
/// Runs that often lie up to this far from their level show a machine of several speeds.
const MOST_RECURRING: f64 = 0.15;
/// A smaller gain needs as many runs to be believed as a loss does.
const LEAST_SUDDEN_GAIN: f64 = 0.05;
/// Times fall steadily if so many runs lie on a slope of so many standard errors.
const FALL: (usize, f64) = (5, 4.0);
/// The runs that stand for the end of such a fall.
const END_OF_FALL: usize = 3;
/// A jump is at least this large, is measured against at most so many runs, and lasts for so many.
const LEAST_JUMP: f64 = 0.03;
const LEVEL_MEMORY: usize = 15;
const LASTING: usize = 3;
/// Keeps the logarithm of a row without samples finite.
const LEAST_S: f64 = 0.005;

#[derive(Debug)]
pub(super) struct Level {
    /// The positions of its runs, in order, without the outliers. Never empty.
    pub runs: Vec<usize>,
    pub median_s: f64,
    /// How far from the median the next run may lie by chance.
    pub reach_s: f64,
}

impl Level {
    /// `times` has the oldest first.
    pub(crate) fn latest(times: &[f64]) -> Option<Self> {
        let logs: Vec<f64> = times.iter().map(|seconds| seconds.max(LEAST_S).ln()).collect();
        let (last, most) = (*logs.last()?, DEVIATION_PER_RUN * logs.len() as f64);
        let deviation = rough_deviation(&logs).clamp(LEAST_DEVIATION, most);
        let levels = split(&logs, deviation);
        let Scatter { farthest, mut reach } = Scatter::within(&logs, &levels, deviation, DEVIATIONS * most);
        let centre = centre(&logs[levels[0].clone()]);
        // A busy machine makes a run slower, never much faster, so a clear gain is a level from its first run on.
        let is_gain = centre - last > (2.0 * reach).max(farthest).max(LEAST_SUDDEN_GAIN);
        let is_near = |at: usize, centre: f64| (logs[at] - centre).abs() <= farthest;
        let mut runs: Vec<usize> = match is_gain {
            true => (levels[0].clone().rfind(|&at| !is_near(at, last))? + 1..logs.len()).collect(),
            false => levels[0].clone().filter(|&at| is_near(at, centre)).collect(),
        };
        if let Some(deviation) = deviation_from_fall(&runs, &logs) {
            runs.drain(..runs.len() - END_OF_FALL);
            reach = reach.min(DEVIATIONS * deviation);
        }
        let median_s = median(runs.iter().map(|&at| times[at]))?;
        Some(Self { runs, median_s, reach_s: reach * median_s })
    }
}

/// The positions at which the times move, by more than `least_s` and than noise, and then stay there.
/// As for the gate, a loss must last three runs, or to the end. It takes one pass, so a history may be long.
pub(crate) fn jumps(times: &[Option<f64>], least_s: f64) -> Vec<usize> {
    let (positions, logs): (Vec<usize>, Vec<f64>) =
        times.iter().enumerate().filter_map(|(at, seconds)| Some((at, seconds.as_ref()?.max(LEAST_S).ln()))).unzip();
    let deviation = rough_deviation(&logs).min(DEVIATION_PER_RUN * logs.len() as f64);
    let reach = ((DEVIATIONS + 0.5) * deviation).max(LEAST_JUMP);
    let (mut jumps, mut start) = (Vec::new(), 0);
    for at in 1..logs.len() {
        let level = centre(&logs[start.max(at.saturating_sub(LEVEL_MEMORY))..at]);
        let direction = (logs[at] - level).signum();
        let is_away = |log: &f64| (log - level) * direction > reach && (log.exp() - level.exp()).abs() > least_s;
        let is_clear_gain = level - logs[at] > 2.0 * reach;
        if logs[at..].iter().take(if is_clear_gain { 1 } else { LASTING }).all(is_away) {
            jumps.push(positions[at]);
            start = at;
        }
    }
    jumps
}

/// The lower median, which is one of the runs even where they fall into two groups.
fn centre(logs: &[f64]) -> f64 {
    *logs.to_vec().select_nth_unstable_by((logs.len() - 1) / 2, f64::total_cmp).1
}

/// From the smaller gaps between neighbouring runs, which neither a step nor an outlier widens.
fn rough_deviation(logs: &[f64]) -> f64 {
    /// A third of the gaps between normally distributed values are under so many standard deviations.
    const THIRD: f64 = 0.61;
    let at_distance = |distance| logs.iter().zip(logs.iter().skip(distance)).map(|(a, b)| (a - b).abs());
    let mut gaps: Vec<f64> = (1..=3).flat_map(at_distance).collect();
    gaps.sort_by(f64::total_cmp);
    gaps.get(gaps.len().saturating_sub(1) / 3).map_or(0.0, |gap| gap / THIRD)
}

/// The levels that explain the runs at the least cost, the latest first. An outlier costs the same however far it lies.
fn split(logs: &[f64], deviation: f64) -> Vec<Range<usize>> {
    let misfit = |logs: &[f64]| {
        let centre = centre(logs);
        logs.iter().map(|log| ((log - centre) / deviation).abs().min(DEVIATIONS).powi(2)).sum::<f64>()
    };
    // For each number of runs from the start: their least cost, and where their last level then starts.
    let mut best = vec![(0.0, 0)];
    for end in 1..=logs.len() {
        let costs = (0..end).map(|start| (best[start].0 + LEVEL_COST + misfit(&logs[start..end]), start));
        best.extend(costs.min_by(|a, b| a.0.total_cmp(&b.0)));
    }
    let ending_at = |end: usize| (end > 0).then(|| best[end].1..end);
    std::iter::successors(ending_at(logs.len()), |level| ending_at(level.start)).collect()
}

/// If the times of these runs fall steadily, their standard deviation around that line.
fn deviation_from_fall(runs: &[usize], logs: &[f64]) -> Option<f64> {
    let count = Some(runs.len()).filter(|&count| count >= FALL.0)? as f64;
    let mean = |value: &dyn Fn(usize) -> f64| runs.iter().map(|&at| value(at)).sum::<f64>() / count;
    let (middle, centre) = (mean(&|at| at as f64), mean(&|at| logs[at]));
    let (x, y) = (|at: usize| at as f64 - middle, |at: usize| logs[at] - centre);
    let width = mean(&|at| x(at).powi(2));
    let slope = mean(&|at| x(at) * y(at)) / width;
    let deviation = (mean(&|at| (y(at) - slope * x(at)).powi(2)) * count / (count - 2.0)).sqrt();
    (-slope * (count * width).sqrt() > FALL.1 * deviation.max(LEAST_DEVIATION)).then_some(deviation)
}

/// How the runs that are no outliers lie around their levels.
struct Scatter {
    farthest: f64,
    reach: f64,
}

impl Scatter {
    /// Starts from the nearest two thirds of the runs, and takes in the next for as long as it is no leap.
    fn within(logs: &[f64], levels: &[Range<usize>], rough_deviation: f64, most: f64) -> Self {
        let distances = levels.iter().map(|level| &logs[level.clone()]).flat_map(|logs| {
            let centre = centre(logs);
            logs.iter().map(move |log| (log - centre).abs())
        });
        let mut distances: Vec<f64> = distances.filter(|&distance| distance <= most).collect();
        distances.sort_by(f64::total_cmp);
        let deviation = |count: usize| {
            let freedom = count.saturating_sub(levels.len()).max(1);
            (distances[..count].iter().map(|distance| distance.powi(2)).sum::<f64>() / freedom as f64).sqrt()
        };
        let is_leap = |&next: &usize| {
            let recurring = distances[next..].partition_point(|&distance| distance <= MOST_RECURRING);
            let is_rare = recurring < (logs.len() / 5).max(3);
            is_rare && distances[next] > (DEVIATIONS * rough_deviation).max((DEVIATIONS + 1.0) * deviation(next))
        };
        let count = ((2 * logs.len() / 3).max(1)..distances.len()).find(is_leap).unwrap_or(distances.len());
        Self { farthest: distances[count - 1], reach: (DEVIATIONS * deviation(count)).min(most) }
    }
}
