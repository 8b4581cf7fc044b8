//! PMIS coarsening (De Sterck, Yang and Heys): the coarse points are an independent set of S.
//!
//! A point weighs as much as the number of points that depend on it, plus a random fraction. In
//! each round the undecided points that outweigh all their neighbours become coarse, and those
//! that depend on one of them become fine.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use super::csr::Graph;
use super::histogram::Histogram;
use super::numbering::Numbering;
use super::parts;
use super::splitting::{Point, Splitting};

/// Which graph is being split.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The strong couplings of a matrix.
    First,
    /// The distance-two graph of aggressive coarsening, where a point without neighbours stays coarse.
    Second,
}

/// Atomic counts, one serial stream of random numbers, and a branch on each pair of weights.
pub(crate) fn as_profiled(s: &Graph, stage: Stage) -> Splitting {
    split(s, stage, shared_weights(s), duel_with_branches)
}

/// Picks the loser of each pair with a select, since the weights are random and a branch mispredicts.
pub(crate) fn branch_free(s: &Graph, stage: Stage) -> Splitting {
    split(s, stage, shared_weights(s), duel_with_select)
}

/// As profiled, but each thread counts into an array of its own.
pub(crate) fn without_atomics(s: &Graph, stage: Stage) -> Splitting {
    let mut weights = private_counts(s, |_, _| ());
    add_random_fractions(0, &mut weights);
    split(s, stage, weights, duel_with_branches)
}

/// As profiled, on a graph in another numbering. Each point keeps its random number, and so its part.
pub(crate) fn renumbered(s: &Graph, stage: Stage, numbering: &Numbering) -> Splitting {
    let (mut weights, mut fractions) = (shared_counts(s), vec![0.0; s.height()]);
    add_random_fractions(0, &mut fractions);
    weights.iter_mut().zip(numbering.values(&fractions)).for_each(|(weight, fraction)| *weight += fraction);
    split(s, stage, weights, duel_with_branches)
}

/// The select and the private counts, and each thread jumps to its place in the random stream.
pub(crate) fn tuned(s: &Graph, stage: Stage) -> Splitting {
    split(s, stage, private_counts(s, add_random_fractions), duel_with_select)
}

/// Each thread merges the counts of its points, and then calls `finish` with the first of them.
fn private_counts(s: &Graph, finish: fn(usize, &mut [f64])) -> Vec<f64> {
    let histograms = Histogram::per_thread(s, Histogram::narrow);
    let mut weights = vec![0.0; s.height()];
    parts::evenly(&mut weights, |points, weights| {
        for histogram in &histograms {
            histogram.within(points.clone()).for_each(|(k, count)| weights[k - points.start] += f64::from(count));
        }
        finish(points.start, weights);
    });
    weights
}

fn shared_weights(s: &Graph) -> Vec<f64> {
    let mut weights = shared_counts(s);
    add_random_fractions(0, &mut weights);
    weights
}

fn shared_counts(s: &Graph) -> Vec<f64> {
    let counts: Vec<_> = (0..s.height()).map(|_| AtomicU32::new(0)).collect();
    parts::region(parts::equal_rows(s.height()), |points| {
        for &k in s.columns_of(points) {
            counts[k as usize].fetch_add(1, Relaxed);
        }
    });
    counts.into_iter().map(|count| f64::from(count.into_inner())).collect()
}

/// hypre's generator, Park and Miller's, from the place of point `first` in its stream.
fn add_random_fractions(first: usize, weights: &mut [f64]) {
    const SEED: u64 = 2747;
    const MULTIPLIER: u64 = 16807;
    const MODULUS: u64 = (1 << 31) - 1;

    let (mut state, mut power) = (SEED, MULTIPLIER);
    for bit in 0..usize::BITS - first.leading_zeros() {
        if first >> bit & 1 == 1 {
            state = state * power % MODULUS;
        }
        power = power * power % MODULUS;
    }
    for weight in weights {
        state = state * MULTIPLIER % MODULUS;
        *weight += state as f64 / MODULUS as f64;
    }
}

/// Threads only ever clear flags while they duel, so the order in which they do so cannot matter.
fn duel_with_branches(point: usize, neighbours: &[u32], weights: &[f64], chosen: &[AtomicBool]) {
    for k in neighbours.iter().map(|&k| k as usize) {
        if weights[k] > 1.0 {
            if weights[point] > weights[k] {
                chosen[k].store(false, Relaxed);
            } else if weights[k] > weights[point] {
                chosen[point].store(false, Relaxed);
            }
        }
    }
}

/// No two undecided points weigh the same, and a neighbour that weighs less than 1 has no flag to lose.
fn duel_with_select(point: usize, neighbours: &[u32], weights: &[f64], chosen: &[AtomicBool]) {
    let weight = weights[point];
    for k in neighbours.iter().map(|&k| k as usize) {
        let loser = select_unpredictable(weights[k] < weight, k, point);
        chosen[loser].store(false, Relaxed);
    }
}

fn split<Duel>(s: &Graph, stage: Stage, mut weights: Vec<f64>, duel: Duel) -> Splitting
where
    Duel: Fn(usize, &[u32], &[f64], &[AtomicBool]) + Sync,
{
    let is_alone = |point: usize| s.columns(point).is_empty();
    let starts_chosen = |point| AtomicBool::new(stage == Stage::Second && is_alone(point));
    let chosen: Vec<_> = (0..s.height()).into_par_iter().map(starts_chosen).collect();
    let is_chosen = |point: usize| chosen[point].load(Relaxed);

    let shares = parts::equal_rows(s.height());
    let mut undecided: Vec<Vec<u32>> =
        shares.iter().map(|share| (share.start as u32..share.end as u32).collect()).collect();
    let depends_on_chosen = |point| s.columns(point).iter().any(|&k| is_chosen(k as usize));
    let is_decided = |point, weight| weight < 1.0 || is_chosen(point) || depends_on_chosen(point);
    match stage {
        Stage::First => retire(&shares, &mut undecided, &mut weights, |point, _| is_alone(point)),
        Stage::Second => retire(&shares, &mut undecided, &mut weights, is_decided),
    }

    while undecided.iter().any(|points| !points.is_empty()) {
        each_candidate(&undecided, &weights, |point| chosen[point].store(true, Relaxed));
        each_candidate(&undecided, &weights, |point| duel(point, s.columns(point), &weights, &chosen));
        retire(&shares, &mut undecided, &mut weights, is_decided);
    }

    let part = |point| match (is_chosen(point), is_alone(point)) {
        (true, _) => Point::Coarse,
        (false, true) => Point::Isolated,
        (false, false) => Point::Fine,
    };
    Splitting::new((0..s.height()).into_par_iter().map(part).collect())
}

/// Visits the undecided points on which some other point depends.
fn each_candidate(undecided: &[Vec<u32>], weights: &[f64], visit: impl Fn(usize) + Sync) {
    parts::region(undecided, |points| {
        points.iter().map(|&point| point as usize).filter(|&point| weights[point] > 1.0).for_each(&visit);
    });
}

/// Takes decided points off each thread's list, and their weight off the graph.
fn retire(
    shares: &[Range<usize>],
    undecided: &mut [Vec<u32>],
    weights: &mut [f64],
    is_decided: impl Fn(usize, f64) -> bool + Sync,
) {
    parts::region(parts::pieces(shares, weights).zip(undecided), |((share, weights), points)| {
        points.retain(|&point| {
            let weight = &mut weights[point as usize - share.start];
            let decided = is_decided(point as usize, *weight);
            if decided {
                *weight = 0.0;
            }
            !decided
        });
    });
}
