//! Follows a run's processes and folds their samples into counts, whichever sampler they come from.

use std::collections::HashMap;
use std::ops::Range;

use super::binaries::{Binaries, Source};
use super::frame::{Frame, UNMAPPED};
use super::reservoir::Reservoir;
use super::space::AddressSpace;
use super::stacks::Stacks;
use super::state::State;
use super::tracks::Tracks;
use super::unwind::Cursor;

const MOST_FRAMES: usize = 128;

pub(crate) struct Sample<'a> {
    pub process: i32,
    pub thread: i32,
    /// The processor time that it stands for.
    pub nanoseconds: u64,
    pub instruction: u64,
    pub state: Option<State<'a>>,
    /// Return addresses that the kernel found through frame pointers, for a sample without a copy of its stack.
    pub callers: &'a [u64],
}

#[derive(Debug, Clone, Default)]
struct Process {
    space: AddressSpace,
    rank: Option<u32>,
    /// Besides its first.
    more_threads: usize,
}

/// What a run leaves. Its size depends on the program's code and threads, and not on how long it ran.
#[derive(Debug, Default)]
pub(crate) struct Counts {
    pub(super) stacks: Stacks,
    pub(super) reservoir: Reservoir,
    pub tracks: Tracks,
    pub samples: u64,
    /// The samples that the kernel had no room for.
    pub lost: u64,
}

pub(crate) struct Collector<'a> {
    binaries: &'a mut Binaries,
    processes: HashMap<i32, Process>,
    pub counts: Counts,
}

impl<'a> Collector<'a> {
    pub(crate) fn new(binaries: &'a mut Binaries, period_ns: u64) -> Self {
        let counts = Counts { tracks: Tracks::new(period_ns), ..Counts::default() };
        Self { binaries, processes: HashMap::new(), counts }
    }

    /// A thread starts in `process`, which is new unless it is `parent`.
    pub(crate) fn start(&mut self, process: i32, thread: i32, parent: i32) {
        if process == parent {
            self.processes.entry(process).or_default().more_threads += 1;
        } else {
            let copy = self.processes.get(&parent).cloned().unwrap_or_default();
            self.processes.insert(process, Process { more_threads: 0, ..copy });
        }
        self.counts.tracks.set_awake(thread, true);
    }

    /// A process turns into another program.
    pub(crate) fn exec(&mut self, process: i32, rank: Option<u32>) {
        let rank = rank.or_else(|| self.processes.get(&process)?.rank);
        self.processes.insert(process, Process { rank, ..Process::default() });
        self.counts.tracks.end(process);
        self.counts.tracks.set_awake(process, true);
    }

    pub(crate) fn end(&mut self, process: i32, thread: i32) {
        self.counts.tracks.end(thread);
        match self.processes.get_mut(&process) {
            Some(process) if process.more_threads > 0 => process.more_threads -= 1,
            _ => _ = self.processes.remove(&process),
        }
    }

    pub(crate) fn map(&mut self, process: i32, addresses: Range<u64>, source: Source, offset: u64) {
        self.processes.entry(process).or_default().space.map(addresses, self.binaries.add(source), offset);
    }

    pub(crate) fn is_mapped(&self, process: i32, address: u64) -> bool {
        self.processes.get(&process).is_some_and(|process| process.space.find(address).is_some())
    }

    pub(crate) fn count(&mut self, sample: &Sample) {
        let Process { space, rank, .. } = self.processes.entry(sample.process).or_default();
        let Counts { stacks, reservoir, tracks, samples, .. } = &mut self.counts;
        let frames = frames(self.binaries, space, sample);
        let track = tracks.count(sample.process, sample.thread, *rank, stacks.add(&frames), sample.nanoseconds);
        *samples += 1;
        if let Some(state) = &sample.state {
            let frame = self.binaries.locate(space, state.instruction, false);
            reservoir.offer(frame, (sample.process, track), tracks.elapsed_ns, state);
        }
    }
}

/// The innermost first, as far as they lie in code.
fn frames(binaries: &mut Binaries, space: &AddressSpace, sample: &Sample) -> Vec<Frame> {
    let mut frames = vec![binaries.locate(space, sample.instruction, false)];
    let mut copied = sample.state.filter(|state| !state.stack.is_empty()).map(|state| (Cursor::at(&state), state));
    let mut frame = copied.as_ref().map_or(frames[0], |(_, state)| binaries.locate(space, state.instruction, false));
    while frames.len() < MOST_FRAMES {
        let returns_to = match &mut copied {
            Some((cursor, state)) => binaries.unwinder.step(frame, cursor, state),
            None => sample.callers.get(frames.len() - 1).copied(),
        };
        let caller = returns_to.map(|address| binaries.locate(space, address.wrapping_sub(1), true));
        let Some(caller) = caller.filter(|caller| caller.binary != UNMAPPED) else { break };
        frame = caller;
        frames.push(frame);
    }
    frames
}
