//! Time by thread and by moment. Threads that run in turn share a track, which the report shows as one thread.

use std::collections::HashMap;

use super::stacks::StackId;

/// When a run outgrows so many slots, they double in length.
const MOST_SLOTS: usize = 512;
/// Two threads run in turn if the lesser is awake beside the other in at most one of so many moments.
const RARE_OVERLAP: usize = 10;

#[derive(Debug, Clone, Default)]
pub(crate) struct Track {
    pub rank: Option<u32>,
    /// Of its first thread.
    pub process: i32,
    /// How many other tracks of that process it has absorbed.
    pub joined: u32,
    pub nanoseconds: HashMap<StackId, u64>,
    pub slots: Vec<Slot>,
    is_taken: bool,
}

/// A stretch of the run on one track.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Slot {
    pub busy_ns: u64,
    /// One of its samples.
    pub stack: Option<StackId>,
    /// At its start, the thread was running or ready to.
    is_awake: bool,
}

#[derive(Debug, Default)]
struct Thread {
    /// Taken at its first sample.
    track: Option<usize>,
    is_awake: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Tracks {
    list: Vec<Track>,
    threads: HashMap<i32, Thread>,
    awake: usize,
    start: Option<u64>,
    pub elapsed_ns: u64,
    /// The time in which no thread was awake.
    pub asleep_ns: u64,
    pub slot_ns: u64,
}

impl Tracks {
    pub(crate) fn new(period_ns: u64) -> Self {
        Self { slot_ns: period_ns.saturating_mul(2).max(1), ..Self::default() }
    }

    /// Moves the clock, which starts at the first call.
    pub(crate) fn advance(&mut self, time: u64) {
        let now = time.saturating_sub(*self.start.get_or_insert(time)).max(self.elapsed_ns);
        while now / self.slot_ns >= MOST_SLOTS as u64 {
            self.slot_ns *= 2;
            for track in &mut self.list {
                track.slots = track.slots.chunks(2).map(|pair| pair[1..].iter().fold(pair[0], Slot::with)).collect();
            }
        }
        for slot in self.elapsed_ns / self.slot_ns + 1..=now / self.slot_ns {
            for track in self.threads.values().filter(|thread| thread.is_awake).filter_map(|thread| thread.track) {
                self.list[track].slot(slot as usize).is_awake = true;
            }
        }
        self.asleep_ns += if self.awake == 0 { now - self.elapsed_ns } else { 0 };
        self.elapsed_ns = now;
    }

    pub(crate) fn set_awake(&mut self, thread: i32, is_awake: bool) {
        let was_awake = std::mem::replace(&mut self.threads.entry(thread).or_default().is_awake, is_awake);
        self.awake = self.awake + usize::from(is_awake) - usize::from(was_awake);
    }

    /// Leaves the thread's track to the next that starts.
    pub(crate) fn end(&mut self, thread: i32) {
        self.set_awake(thread, false);
        if let Some(track) = self.threads.remove(&thread).and_then(|thread| thread.track) {
            self.list[track].is_taken = false;
        }
    }

    /// Counts a sample, and says on which track.
    pub(crate) fn count(
        &mut self,
        process: i32,
        thread: i32,
        rank: Option<u32>,
        stack: StackId,
        nanoseconds: u64,
    ) -> usize {
        self.set_awake(thread, true);
        let index = *self.threads.entry(thread).or_default().track.get_or_insert_with(|| {
            self.list.iter().position(|track| !track.is_taken && track.rank == rank).unwrap_or_else(|| {
                self.list.push(Track { rank, process, ..Track::default() });
                self.list.len() - 1
            })
        });
        let track = &mut self.list[index];
        track.is_taken = true;
        track.add(stack, nanoseconds);
        let slot = track.slot((self.elapsed_ns / self.slot_ns) as usize);
        *slot = slot.with(&Slot { busy_ns: nanoseconds, stack: Some(stack), is_awake: false });
        index
    }

    /// Joins the tracks of threads that lived side by side but took turns. Gives the tracks in order of rank.
    /// If that would still leave a rank more tracks than `cores`, they only waited for a core, and stay apart.
    pub(crate) fn finish(self, cores: Option<u32>) -> Vec<Track> {
        let apart: Vec<(usize, Track)> = self.list.into_iter().enumerate().collect();
        let mut tracks = apart.clone();
        tracks.sort_by_cached_key(|(_, track)| std::cmp::Reverse(track.slots.iter().filter(|it| it.is_awake).count()));
        let mut joined: Vec<(usize, Track)> = Vec::new();
        for (index, track) in tracks {
            match joined.iter_mut().find(|(_, other)| track.takes_turns_with(other)) {
                Some((first, other)) => {
                    *first = index.min(*first);
                    other.absorb(track);
                }
                None => joined.push((index, track)),
            }
        }
        let order = |(index, track): &(usize, Track)| (track.rank.is_none(), track.rank, *index);
        joined.sort_by_key(order);
        let mut ranks = joined.chunk_by(|a, b| a.1.rank == b.1.rank);
        let is_crowded = cores.is_some_and(|cores| ranks.any(|tracks| tracks.len() > cores as usize));
        let mut kept = if is_crowded { apart } else { joined };
        kept.sort_by_key(order);
        kept.into_iter().map(|(_, track)| track).collect()
    }
}

impl Track {
    fn add(&mut self, stack: StackId, nanoseconds: u64) {
        let total = self.nanoseconds.entry(stack).or_default();
        *total = total.saturating_add(nanoseconds);
    }

    fn slot(&mut self, index: usize) -> &mut Slot {
        self.slots.resize(self.slots.len().max(index + 1), Slot::default());
        &mut self.slots[index]
    }

    fn takes_turns_with(&self, other: &Self) -> bool {
        let allowed = self.slots.iter().filter(|slot| slot.is_awake).count() / RARE_OVERLAP;
        let mut together = self.slots.iter().zip(&other.slots).filter(|(own, other)| own.is_awake && other.is_awake);
        self.rank == other.rank && together.nth(allowed).is_none()
    }

    fn absorb(&mut self, other: Self) {
        self.joined += u32::from(self.process == other.process);
        other.nanoseconds.into_iter().for_each(|(stack, nanoseconds)| self.add(stack, nanoseconds));
        for (index, theirs) in other.slots.iter().enumerate() {
            let slot = self.slot(index);
            *slot = Slot { is_awake: slot.is_awake || theirs.is_awake, ..slot.with(theirs) };
        }
    }
}

impl Slot {
    fn with(self, later: &Self) -> Self {
        let stack = if later.busy_ns > self.busy_ns { later.stack } else { self.stack };
        Self { busy_ns: self.busy_ns.saturating_add(later.busy_ns), stack, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Samples the threads that `running` names for each moment, and gives each track's time.
    fn run(moments: u64, running: impl Fn(u64) -> Vec<i32>, leave: fn(&mut Tracks, i32)) -> Vec<u64> {
        let mut tracks = Tracks::new(1);
        for moment in 0..moments {
            tracks.advance(moment);
            let (before, now) = (running(moment.saturating_sub(1)), running(moment));
            before.iter().filter(|thread| !now.contains(thread)).for_each(|&thread| leave(&mut tracks, thread));
            now.iter().for_each(|&thread| _ = tracks.count(1, thread, None, StackId(0), 1));
        }
        assert!(tracks.list.len() <= 3 && tracks.list.iter().all(|track| track.slots.len() <= MOST_SLOTS));
        tracks.finish(None).iter().map(|track| track.nanoseconds[&StackId(0)]).collect()
    }

    #[test]
    fn threads_that_follow_one_another_count_as_one() {
        let pair = |moment: u64| vec![moment as i32 / 10 * 2, moment as i32 / 10 * 2 + 1];
        assert_eq!(run(20_000, pair, Tracks::end), [20_000, 20_000]);
    }

    #[test]
    fn so_do_threads_that_wake_each_other() {
        let sleep = |tracks: &mut Tracks, thread| tracks.set_awake(thread, false);
        assert_eq!(run(3000, |moment| vec![moment as i32 / 7 % 3], sleep), [3000]);
        assert_eq!(run(3000, |moment| if moment % 100 < 10 { vec![1, 2] } else { vec![1] }, sleep), [3000, 300]);
    }

    #[test]
    fn the_program_sleeps_while_all_of_its_threads_do() {
        let mut tracks = Tracks::new(1);
        for (time, thread, is_awake) in
            [(100, 1, true), (110, 2, true), (120, 1, false), (130, 2, false), (170, 1, true)]
        {
            tracks.advance(time);
            tracks.set_awake(thread, is_awake);
        }
        assert_eq!((tracks.elapsed_ns, tracks.asleep_ns), (70, 40));
    }

    #[test]
    fn threads_that_take_turns_for_want_of_a_core_stay_apart() {
        let tracks_on = |cores| {
            let mut tracks = Tracks::new(1);
            for moment in 0..400 {
                tracks.advance(moment);
                let running = (0..3).map(|at| moment as i32 / 50 % 2 * 3 + at);
                (0..6).for_each(|thread| tracks.set_awake(thread, false));
                running.for_each(|thread| _ = tracks.count(1, thread, None, StackId(0), 1));
            }
            tracks.finish(Some(cores)).iter().map(|track| track.joined).collect::<Vec<_>>()
        };
        assert_eq!([tracks_on(4), tracks_on(2)], [vec![1; 3], vec![0; 6]]);
    }
}
