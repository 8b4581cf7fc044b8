//! Reads the `perf.data` of Linux's `perf record`, with or without call graphs.

mod file;
mod stored;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::Path;

use byteorder::LE;
use file::{MAGIC, PerfFile};
use linux_perf_event_reader::{
    AttrFlags, Endianness, HardwareEventId, PerfEventAttr, PerfEventType, RawData, RecordParseInfo, RecordType,
    SampleFormat, SoftwareCounterType, get_record_id,
};
use stored::Stored;

use super::draft::Draft;
use super::reader::Reader;
use super::recording::{RecordedRun, Recording, draft, note};
use super::samples::{Collector, Describer, Events, Record, microarchitecture};
use super::start::Start;
use crate::binary::elf::Architecture;
use crate::profile::{ArgumentsHash, Machine, Producer, Report};
use crate::support::error::{Error, Result};

/// `perf` writes it each time that it has emptied all buffers.
const FINISHED_ROUND: RecordType = RecordType(68);
/// Records wait no longer than this for their round to end.
const MOST_WAITING_BYTES: usize = 256 << 20;
const USUAL_PERIOD_NS: u64 = 1_000_000;

pub(crate) struct Perf;

impl Reader for Perf {
    fn description(&self) -> &'static str {
        "a perf.data"
    }

    fn claims_file(&self, start: &Start) -> bool {
        start.bytes.starts_with(MAGIC)
    }

    fn read_file(&self, path: &Path) -> Result<Vec<Draft>> {
        Ok(vec![draft(read(path)?, "perf.data")])
    }

    /// `perf record` leaves its last file behind under this ending.
    fn needs_naming(&self, file: &Path) -> bool {
        file.to_string_lossy().ends_with(".data.old")
    }
}

fn read(path: &Path) -> Result<Report> {
    let mut file = PerfFile::open(path)?;
    let event =
        file.events.iter().map(|&(event, _)| event).find(|event| measure(event).is_some()).ok_or_else(|| {
            Error::new("this perf.data holds no samples of time")
                .help("record with `perf record -e cycles` or `-e cpu-clock`")
        })?;
    let numbers = file.text(file::CPU_NUMBERS).unwrap_or_default();
    let microarchitecture = match numbers.split(',').collect::<Vec<_>>()[..] {
        [vendor, family, model, ..] => microarchitecture(vendor, family, model),
        _ => None,
    };
    let machine = Machine {
        cpu: file.text(file::CPU),
        architecture: file.text(file::ARCHITECTURE),
        microarchitecture,
        cores: file.cpus_online(),
        ..Machine::default()
    };
    let architecture = match machine.architecture.as_deref().unwrap_or(std::env::consts::ARCH) {
        "x86_64" => Architecture::X86_64,
        "aarch64" | "arm64" => Architecture::Aarch64,
        other => return Err(Error::new(format!("this perf.data is from {other}; loopbook reads x86-64 and AArch64"))),
    };
    let producer = Producer { name: "perf".into(), version: file.text(file::VERSION), launcher: None };
    let command = file.command();
    let arguments = command.iter().position(|word| word == "--").and_then(|at| command.get(at + 2..));
    let arguments_hash = arguments.map(|words| ArgumentsHash::of(words.iter().map(String::as_str)));
    let text = "The file ends early, so only a part of the run is in it, and its binaries cannot be checked.";
    let notes = Vec::from_iter(
        file.is_cut.then(|| note("The perf.data is cut short", text.into(), "Let `perf` end by itself.")),
    );
    let mut describer = Describer::new(Recording { producer, machine, arguments_hash, notes, ..Recording::default() });
    describer.has_no_skid =
        measure(&event) == Some(Measure::Cycles) && event.flags.intersects(AttrFlags::PRECISE_IP_BITMASK);

    let mut stored = Stored::new(path, file.build_ids(), &event);
    let mut collector = Collector::new(&mut describer.binaries, USUAL_PERIOD_NS);
    collect(&mut file, &event, Events::new(architecture), &mut collector, &mut stored)?;
    let counts = collector.counts;
    if counts.samples == 0 {
        return Err(Error::new("this perf.data holds no samples outside the kernel").help("record a longer run"));
    }
    let scale = match measure(&event) {
        Some(Measure::Cycles) => stored.nanoseconds_per_unit(),
        _ => Some(1.0),
    };
    let scale = scale.ok_or_else(|| Error::new("this perf.data has too few samples to turn cycles into seconds"))?;
    let seconds = |nanoseconds: u64| nanoseconds as f64 / 1e9;
    let run = RecordedRun {
        period_ns: (stored.user * scale / counts.samples as f64) as u64,
        wall_s: seconds(counts.tracks.elapsed_ns),
        kernel_s: (!event.flags.contains(AttrFlags::EXCLUDE_KERNEL)).then_some(stored.kernel * scale / 1e9),
        asleep_s: event.flags.contains(AttrFlags::CONTEXT_SWITCH).then_some(seconds(counts.tracks.asleep_ns)),
        ..RecordedRun::default()
    };
    describer.add(run, counts, scale);
    Ok(describer.finish().into_report())
}

#[derive(PartialEq)]
enum Measure {
    Nanoseconds,
    Cycles,
}

fn measure(event: &PerfEventAttr) -> Option<Measure> {
    let needed = SampleFormat::IP | SampleFormat::TID | SampleFormat::TIME;
    let is_usable = event.sample_format.contains(needed) && !event.sample_format.contains(SampleFormat::READ);
    match event.type_ {
        _ if !is_usable => None,
        PerfEventType::Software(SoftwareCounterType::CpuClock | SoftwareCounterType::TaskClock) => {
            Some(Measure::Nanoseconds)
        }
        PerfEventType::Hardware(HardwareEventId::CpuCycles | HardwareEventId::RefCpuCycles, _) => Some(Measure::Cycles),
        _ => None,
    }
}

fn collect(
    file: &mut PerfFile,
    chosen: &PerfEventAttr,
    mut events: Events,
    collector: &mut Collector,
    stored: &mut Stored,
) -> Result<()> {
    // A processor with two kinds of core has one event for each.
    let is_counted = |event: &PerfEventAttr| match (event.type_, chosen.type_) {
        (PerfEventType::Hardware(a, _), PerfEventType::Hardware(b, _)) => a as u8 == b as u8,
        (PerfEventType::Software(a), PerfEventType::Software(b)) => a as u8 == b as u8,
        _ => false,
    };
    let described = |event: &PerfEventAttr| (RecordParseInfo::new(event, Endianness::LittleEndian), is_counted(event));
    let first = described(&file.events[0].0);
    let by_id: HashMap<u64, _> =
        file.events.iter().flat_map(|(event, ids)| ids.iter().map(|&id| (id, described(event)))).collect();
    let (mut latest, mut settled, mut waiting) = (0, 0, 0);
    while let Some((kind, misc, body)) = file.next()? {
        waiting += body.len();
        let id = get_record_id::<LE>(kind, RawData::Single(&body), &first.0.id_parse_info);
        let (layout, is_counted) = id.and_then(|id| by_id.get(&id).copied()).unwrap_or(first);
        if !kind.is_user_type() && (is_counted || kind != RecordType::SAMPLE) {
            latest = latest.max(events.push(Record { kind, misc, body, layout }));
        }
        // No later round holds a record from before the last round's end.
        if kind == FINISHED_ROUND || waiting > MOST_WAITING_BYTES {
            events.deliver(settled, collector, stored).map_err(|_| file::damaged())?;
            (settled, waiting) = (latest, 0);
        }
    }
    events.deliver(u64::MAX, collector, stored).map_err(|_| file::damaged())
}
