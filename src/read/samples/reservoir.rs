//! An even choice among a run's samples, with their registers, of a size that does not grow with the run.

use xxhash_rust::xxh3::xxh3_64;

use super::frame::Frame;
use super::state::State;

const MOST_KEPT: usize = 8192;
/// Enough for the counters, bounds and strides that most functions keep in their frames.
const STACK_BYTES: usize = 1024;

#[derive(Debug)]
pub(crate) struct Kept {
    pub frame: Frame,
    pub process: i32,
    pub track: usize,
    pub elapsed_ns: u64,
    state: State<'static>,
    stack: Vec<u8>,
    /// How many halvings it outlasts.
    pub luck: u32,
}

impl Kept {
    pub(crate) fn state(&self) -> State<'_> {
        State { stack: &self.stack, ..self.state }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Reservoir {
    /// In the order of time.
    pub kept: Vec<Kept>,
    /// One sample in two to this power is kept.
    pub halvings: u32,
    seen: u64,
}

impl Reservoir {
    pub(crate) fn offer(&mut self, frame: Frame, (process, track): (i32, usize), elapsed_ns: u64, state: &State) {
        self.seen += 1;
        // Keeping every second sample would keep one of two threads.
        let luck = xxh3_64(&self.seen.to_le_bytes()).trailing_zeros();
        if luck < self.halvings {
            return;
        }
        let stack = state.stack[..state.stack.len().min(STACK_BYTES)].to_vec();
        self.kept.push(Kept { frame, process, track, elapsed_ns, state: State { stack: &[], ..*state }, stack, luck });
        if self.kept.len() > MOST_KEPT {
            self.halvings += 1;
            self.kept.retain(|kept| kept.luck >= self.halvings);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::frame::UNMAPPED;
    use super::*;
    use crate::binary::elf::Architecture;

    #[test]
    fn a_long_run_is_kept_evenly_over_time_and_threads() {
        let state = State::new(Architecture::X86_64, Some, &[]).unwrap();
        let mut reservoir = Reservoir::default();
        for time in 0..100_000 {
            reservoir.offer(
                Frame { binary: UNMAPPED, address: 0, is_caller: false },
                (1, time as usize % 2),
                time,
                &state,
            );
        }
        let kept = &reservoir.kept;
        let quarter = kept.iter().filter(|kept| kept.track == 1 && kept.elapsed_ns < 50_000).count();
        assert!((MOST_KEPT / 3..=MOST_KEPT).contains(&kept.len()));
        assert!((22..28).contains(&(100 * quarter / kept.len())), "{quarter} of {}", kept.len());
    }
}
