//! Samples through `perf_event_open`: a timer in the kernel, which needs neither privileges nor hardware counters.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::FromRawFd;
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use linux_perf_event_reader::{Endianness, PerfEventAttr, RecordParseInfo, SampleRecord};
use perf_event_open_sys::bindings::{self as kernel, perf_event_attr};

use super::child::{Change, Child, cannot_start};
use super::ring::Ring;
use super::signals::Signals;
use super::{ARCHITECTURE, STACK_BYTES, checked, now, procfs};
use crate::binary::elf::Architecture;
use crate::read::samples::{Collector, Events, Setting, Source};
use crate::record::Exit;
use crate::support::error::Result;

/// How much memory a user may lock differs between systems, so each size is tried in turn.
const BUFFER_BYTES: [usize; 5] = [2 << 20, 1 << 20, 512 << 10, 256 << 10, 128 << 10];
/// For all the processors that the program may use. A node may hold a recorder for each of its cores.
const ALL_BUFFERS_BYTES: usize = 64 << 20;
/// For a processor that the program would have to move itself to.
const SPARE_BUFFER_BYTES: usize = 64 << 10;
const LONGEST_WAIT_NS: u64 = 50_000_000;
/// A record may reach its buffer this long after its time was taken.
const LATE_NS: u64 = 5_000_000;

pub(crate) struct Buffers {
    rings: Vec<Ring>,
    layout: RecordParseInfo,
    period_ns: u64,
}

/// Opens events on this thread. They sleep here, and start in the next program that it runs.
pub(crate) fn open(period_ns: u64) -> io::Result<Buffers> {
    let mut attributes = attributes(period_ns);
    // SAFETY: the structure is plain numbers without padding.
    let bytes = unsafe { std::slice::from_raw_parts((&raw const attributes).cast(), size_of::<perf_event_attr>()) };
    let layout =
        RecordParseInfo::new(&PerfEventAttr::parse::<_, byteorder::NativeEndian>(bytes)?.0, Endianness::NATIVE);
    let processors = processors();
    let usable = processors.iter().filter(|&&is_usable| is_usable).count();
    let mut rings = Err(io::ErrorKind::OutOfMemory.into());
    for size in BUFFER_BYTES.into_iter().filter(|&size| size * usable <= ALL_BUFFERS_BYTES || size == BUFFER_BYTES[4]) {
        let open = |(processor, &is_usable)| {
            match ring(&mut attributes, processor, if is_usable { size } else { SPARE_BUFFER_BYTES }) {
                // The processor is switched off.
                Err(error) if error.raw_os_error() == Some(libc::ENODEV) && !is_usable => None,
                ring => Some(ring),
            }
        };
        rings = processors.iter().enumerate().filter_map(open).collect();
        if rings.is_ok() {
            break;
        }
    }
    Ok(Buffers { rings: rings?, layout, period_ns })
}

fn attributes(period_ns: u64) -> perf_event_attr {
    let place = kernel::PERF_SAMPLE_IP | kernel::PERF_SAMPLE_TID | kernel::PERF_SAMPLE_TIME;
    let mut attributes = perf_event_attr {
        size: size_of::<perf_event_attr>() as u32,
        type_: kernel::PERF_TYPE_SOFTWARE,
        config: kernel::PERF_COUNT_SW_CPU_CLOCK.into(),
        sample_type: (place | kernel::PERF_SAMPLE_REGS_USER | kernel::PERF_SAMPLE_STACK_USER).into(),
        // The general registers and the instruction pointer.
        sample_regs_user: if ARCHITECTURE == Architecture::X86_64 { 0xff_01ff } else { (1 << 33) - 1 },
        sample_stack_user: STACK_BYTES as u32,
        clockid: libc::CLOCK_MONOTONIC,
        ..perf_event_attr::default()
    };
    attributes.sample_period = period_ns;
    for set in [
        perf_event_attr::set_disabled,
        perf_event_attr::set_enable_on_exec,
        perf_event_attr::set_inherit,
        perf_event_attr::set_exclude_kernel,
        perf_event_attr::set_exclude_hv,
        perf_event_attr::set_mmap,
        perf_event_attr::set_mmap2,
        perf_event_attr::set_comm,
        perf_event_attr::set_comm_exec,
        perf_event_attr::set_task,
        perf_event_attr::set_context_switch,
        perf_event_attr::set_sample_id_all,
        perf_event_attr::set_use_clockid,
        perf_event_attr::set_watermark,
    ] {
        set(&mut attributes, 1);
    }
    attributes
}

/// For each processor of the machine, whether this thread may run on it.
fn processors() -> Vec<bool> {
    // The C library counts only the usable ones if it is musl.
    let names = std::fs::read_dir("/sys/devices/system/cpu").into_iter().flatten().flatten();
    let last = names.filter_map(|entry| entry.file_name().to_str()?.strip_prefix("cpu")?.parse::<usize>().ok()).max();
    let mut mask = [0_u64; 128];
    // SAFETY: the size is that of the mask, which the call only fills.
    unsafe { libc::sched_getaffinity(0, size_of_val(&mask), mask.as_mut_ptr().cast()) };
    let mut usable: Vec<bool> = mask.iter().flat_map(|word| (0..64).map(move |bit| word >> bit & 1 == 1)).collect();
    usable.truncate(1 + last.max(usable.iter().rposition(|&is_usable| is_usable)).unwrap_or(0));
    usable
}

fn ring(attributes: &mut perf_event_attr, processor: usize, size: usize) -> io::Result<Ring> {
    attributes.wakeup_watermark = size as u32 / 4;
    let flags = kernel::PERF_FLAG_FD_CLOEXEC.into();
    // SAFETY: the attributes state their own size, and the new descriptor has no other owner.
    let event = unsafe {
        File::from_raw_fd(checked(perf_event_open_sys::perf_event_open(attributes, 0, processor as i32, -1, flags))?)
    };
    Ring::map(event, size)
}

pub(crate) fn follow(
    command: &mut Command,
    buffers: Buffers,
    signals: &mut Signals,
    collector: &mut Collector,
) -> Result<Exit> {
    let Buffers { mut rings, layout, period_ns } = buffers;
    let child = Child::start(command).map_err(|error| cannot_start(command, &error))?;
    let mut events = Events::new(ARCHITECTURE);
    loop {
        signals.wait(child.id, rings.iter().map(Ring::file), LONGEST_WAIT_NS);
        let exit = Change::next(libc::WNOHANG)?.and_then(|change| child.exit(&change));
        let until = if exit.is_some() { u64::MAX } else { now() - LATE_NS };
        rings.iter_mut().for_each(|ring| ring.drain(layout, |record| _ = events.push(record)));
        // The program is never left running for the sake of one record.
        if events.deliver(until, collector, &mut Live { period_ns }).is_err() {
            collector.counts.lost += 1;
        }
        if let Some(exit) = exit {
            return Ok(exit);
        }
    }
}

struct Live {
    period_ns: u64,
}

impl Setting for Live {
    fn rank(&self, process: i32) -> Option<u32> {
        procfs::rank(process)
    }

    fn source(&self, path: &[u8], _: Option<Vec<u8>>) -> Source {
        Source::at(OsStr::from_bytes(path))
    }

    fn weigh(&mut self, _: &SampleRecord) -> Option<u64> {
        Some(self.period_ns)
    }
}
