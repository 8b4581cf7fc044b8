//! How many threads worked at a time. Neither the count that a report states nor that of any one row says so alone.

use std::collections::HashMap;

use crate::profile::{CategoryKind, Function, Name, Run, Share, Timing};

/// Two turns look just like one team of threads that is blocked for half the run.
const FEWEST_TURNS: u32 = 3;
/// From this many turns on, threads live so briefly that the sampler misses some.
const MANY_TURNS: u32 = 50;
/// The part of the run that the turns must be able to fill.
const FILLED_FROM: f64 = 0.8;
/// Sampled times may exceed the elapsed time by this factor.
const SAMPLING_SLACK: f64 = 1.02;

/// Replaces the threads that the report observed, idle ones included, by those that worked at a time.
pub(crate) fn count(functions: &[Function], run: &mut Run) {
    let observed = run.threads.filter(|&threads| Some(threads) >= run.processes);
    let Some(most) = most_in_a_row(functions, run) else { return };
    // MAQAO leaves nearly idle threads out of its count, but not out of its rows.
    let working = observed.map_or(most, |observed| most.min(observed));
    run.threads = Some(working);
    for timing in timings(run).filter(|timing| timing.threads > Some(working)) {
        (timing.threads, timing.load_balance_speedup) = (Some(working), None);
    }
    // Whoever starts a team for each step takes no part in it, and OpenMP keeps its threads.
    let may_take_turns = observed > Some(working) && run.processes < Some(working) && !uses_openmp(functions, run);
    if let Some(turns) = may_take_turns.then(|| Turns::of(run, working)).flatten() {
        turns.join(run);
    }
}

/// On its pages, MAQAO gives each module's row of stubs or of unresolved code the threads of all those rows added up.
fn most_in_a_row(functions: &[Function], run: &Run) -> Option<u32> {
    let listed = functions.iter().zip(&run.functions).filter(|(function, _)| function.listed && !function.is_stub());
    let mut unresolved: HashMap<u32, u32> = HashMap::new();
    let mut counts: Vec<u32> = run.loops.iter().flatten().filter_map(|timing| timing.threads).collect();
    for (function, timing) in listed {
        match timing.as_ref().and_then(|timing| timing.threads) {
            Some(threads) if function.is_unresolved() => *unresolved.entry(threads).or_default() += 1,
            threads => counts.extend(threads),
        }
    }
    counts.extend(unresolved.into_iter().map(|(threads, rows)| threads.div_ceil(rows)));
    counts.into_iter().max().filter(|&threads| threads > 0)
}

fn timings(run: &mut Run) -> impl Iterator<Item = &mut Timing> {
    run.functions.iter_mut().chain(&mut run.loops).flatten()
}

fn uses_openmp(functions: &[Function], run: &Run) -> bool {
    let mut ran = functions.iter().zip(&run.functions).filter(|(_, timing)| timing.is_some());
    run.categories.iter().any(|category| category.kind == CategoryKind::OpenMp)
        || ran.any(|(function, _)| Name::of(&function.name).is_region())
}

/// Threads that were started anew for each step, so that each lived for a small part of the run.
struct Turns {
    started: u32,
    at_a_time: u32,
    /// How long the turns and the serial code between them can have lasted.
    busy_s: f64,
}

impl Turns {
    /// The smallest team whose turns fit into the run, if they also fill it.
    fn of(run: &Run, started: u32) -> Option<Self> {
        let (wall_s, profiled_s) = (run.wall_s?, run.profiled_s?);
        if profiled_s >= FILLED_FROM * wall_s {
            return None;
        }
        let functions: Vec<_> = run.functions.iter().flatten().map(|it| (it.threads, it.inclusive)).collect();
        let loops = || run.loops.iter().flatten().map(|it| (it.threads, it.exclusive)).collect();
        let rows = if functions.iter().any(|(_, share)| share.coverage.is_some()) { functions } else { loops() };
        let sum = |threads: &dyn Fn(u32) -> bool, seconds: &dyn Fn(Share) -> Option<f64>| -> f64 {
            rows.iter().filter(|row| row.0.is_some_and(threads)).filter_map(|row| seconds(row.1)).sum()
        };
        let longest = |share: Share| share.max_s.or(share.wall_s);
        let is_shared = |threads| threads > started / 2;
        let (serial_s, turn_s) = (sum(&|threads| threads == 1, &longest), sum(&is_shared, &longest));
        let sampled_s = run.sampled_s.unwrap_or(turn_s * f64::from(started));
        let work_s = sum(&is_shared, &|share| Some(share.coverage? / 100.0 * sampled_s));

        let busy_s = |team: u32| serial_s + turn_s * f64::from(started) / f64::from(team);
        let smallest = (work_s / (SAMPLING_SLACK * wall_s - serial_s).max(0.0)).ceil().max(1.0) as u32;
        let teams = (smallest..=started / FEWEST_TURNS).take_while(|&team| busy_s(team) >= FILLED_FROM * wall_s);
        let even = teams.clone().find(|&team| started.is_multiple_of(team));
        let at_a_time = even.or_else(|| teams.clone().next().filter(|&team| started / team >= MANY_TURNS))?;
        Some(Self { started, at_a_time, busy_s: busy_s(at_a_time).min(wall_s) })
    }

    /// Counts the threads that follow one another as one thread.
    fn join(self, run: &mut Run) {
        let stretch = run.profiled_s.map_or(1.0, |profiled_s| self.busy_s / profiled_s);
        for timing in timings(run) {
            let own = timing.threads.unwrap_or_default();
            let mut turns = (f64::from(own) / f64::from(self.at_a_time)).max(1.0);
            if self.at_a_time == 1 && own > 1 {
                turns /= timing.load_balance_speedup.replace(1.0).unwrap_or(1.0).max(1.0);
            }
            timing.threads = timing.threads.min(Some(self.at_a_time));
            for share in [&mut timing.exclusive, &mut timing.inclusive] {
                share.max_s = share.max_s.map(|max_s| (max_s * turns).min(self.busy_s));
                share.wall_s = share.wall_s.map(|wall_s| wall_s * stretch);
            }
        }
        (run.threads, run.started_threads) = (Some(self.at_a_time), Some(self.started));
        run.profiled_s = Some(self.busy_s);
    }
}
