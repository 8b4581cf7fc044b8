//! The kernel's perf records, from a live buffer or from a `perf.data`, put in order and given to a collector.

use linux_perf_event_reader::constants::{PERF_CONTEXT_MAX, PERF_CONTEXT_USER, PERF_RECORD_MISC_MMAP_BUILD_ID};
use linux_perf_event_reader::{
    ContextSwitchRecord, CpuMode, EventRecord, Mmap2FileId, RawData, RawEventRecord, RecordParseInfo, RecordType,
    SampleRecord, TaskWasPreempted,
};

use super::binaries::Source;
use super::collector::{Collector, Sample};
use super::state::State;
use crate::binary::elf::Architecture;
use crate::support::error::{Error, Result};

const EXECUTABLE: u32 = 4;

/// One record, without the eight bytes that start it.
pub(crate) struct Record {
    pub kind: RecordType,
    pub misc: u16,
    pub body: Vec<u8>,
    pub layout: RecordParseInfo,
}

impl Record {
    /// The kind, the flags and the length of the body, from the bytes that start a record.
    pub(crate) fn header([a, b, c, d, e, f, g, h]: [u8; 8]) -> Option<(RecordType, u16, usize)> {
        let length = u16::from_le_bytes([g, h]).checked_sub(8)?;
        Some((RecordType(u32::from_le_bytes([a, b, c, d])), u16::from_le_bytes([e, f]), length.into()))
    }

    pub(crate) fn raw(&self) -> RawEventRecord<'_> {
        RawEventRecord::new(self.kind, self.misc, RawData::Single(&self.body), self.layout)
    }

    fn parse(&self) -> Result<EventRecord<'_>> {
        // The parser panics on a longer build id.
        let has_build_id = self.kind == RecordType::MMAP2 && self.misc & PERF_RECORD_MISC_MMAP_BUILD_ID != 0;
        let is_sound = !has_build_id || self.body.get(32).is_some_and(|&length| length <= 20);
        is_sound.then(|| self.raw().parse().ok()).flatten().ok_or_else(|| Error::new("a record is damaged"))
    }
}

/// What the records do not say.
pub(crate) trait Setting {
    fn rank(&self, process: i32) -> Option<u32>;

    fn source(&self, path: &[u8], build_id: Option<Vec<u8>>) -> Source;

    /// What a sample stands for; `None` for one that is not to be counted.
    fn weigh(&mut self, sample: &SampleRecord) -> Option<u64>;
}

/// Each processor has its own buffer, so a record waits here until no earlier one can still come.
pub(crate) struct Events {
    architecture: Architecture,
    waiting: Vec<(u64, Record)>,
}

impl Events {
    pub(crate) fn new(architecture: Architecture) -> Self {
        Self { architecture, waiting: Vec::new() }
    }

    /// Gives the record's time, or 0.
    pub(crate) fn push(&mut self, record: Record) -> u64 {
        let time = record.raw().timestamp().filter(|&time| time != u64::MAX).unwrap_or(0);
        self.waiting.push((time, record));
        time
    }

    pub(crate) fn deliver(&mut self, until: u64, collector: &mut Collector, setting: &mut impl Setting) -> Result<()> {
        self.waiting.sort_by_key(|&(time, _)| time);
        let due = self.waiting.partition_point(|&(time, _)| time <= until);
        for (time, record) in self.waiting.drain(..due) {
            if time > 0 {
                collector.counts.tracks.advance(time);
            }
            apply(&record, self.architecture, collector, setting)?;
        }
        Ok(())
    }
}

fn apply(
    record: &Record,
    architecture: Architecture,
    collector: &mut Collector,
    setting: &mut impl Setting,
) -> Result<()> {
    let span = |start: u64, length| start..start.saturating_add(length);
    match record.parse()? {
        EventRecord::Sample(sample) => {
            _ = setting.weigh(&sample).and_then(|ns| count(&sample, ns, architecture, collector))
        }
        EventRecord::Fork(task) => collector.start(task.pid, task.tid, task.ppid),
        EventRecord::Exit(task) => collector.end(task.pid, task.tid),
        EventRecord::Comm(name) if name.is_execve => collector.exec(name.pid, setting.rank(name.pid)),
        EventRecord::Mmap(map) if map.is_executable && map.cpu_mode == CpuMode::User => {
            let source = setting.source(&map.path.as_slice(), None);
            collector.map(map.pid, span(map.address, map.length), source, map.page_offset);
        }
        EventRecord::Mmap2(map) if map.protection & EXECUTABLE != 0 && map.cpu_mode == CpuMode::User => {
            let build_id = if let Mmap2FileId::BuildId(id) = map.file_id { Some(id) } else { None };
            let source = setting.source(&map.path.as_slice(), build_id);
            collector.map(map.pid, span(map.address, map.length), source, map.page_offset);
        }
        EventRecord::ContextSwitch(switch) => {
            let sleeps = matches!(switch, ContextSwitchRecord::Out { preempted: TaskWasPreempted::No, .. });
            if let Some(thread) = record.raw().common_data()?.tid.filter(|&thread| thread > 0) {
                collector.counts.tracks.set_awake(thread, !sleeps);
            }
        }
        EventRecord::Lost(lost) => collector.counts.lost = collector.counts.lost.saturating_add(lost.count),
        _ => {}
    }
    Ok(())
}

fn count(sample: &SampleRecord, nanoseconds: u64, architecture: Architecture, collector: &mut Collector) -> Option<()> {
    let (bytes, used) = sample.user_stack.unwrap_or((RawData::empty(), 0));
    let bytes = bytes.as_slice();
    let stack = bytes.get(..used as usize).unwrap_or_default();
    let state = sample.user_regs.as_ref().and_then(|all| State::new(architecture, |number| all.get(number), stack));
    let chain = sample.callchain.iter().flat_map(|chain| (0..chain.len()).filter_map(|index| chain.get(index)));
    // The mark is followed by the sampled instruction, and then by its callers.
    let callers = chain.skip_while(|&address| address != PERF_CONTEXT_USER).skip(2);
    let callers: Vec<u64> = callers.take_while(|&address| address < PERF_CONTEXT_MAX).collect();
    let (process, thread, instruction) = (sample.pid?, sample.tid?, sample.ip?);
    collector.count(&Sample { process, thread, nanoseconds, instruction, state, callers: &callers });
    Some(())
}
