//! The container of a `perf.data`: its events, its records, and what it says of the machine and the binaries.
//!
//! Every size in the file is checked before it is used, which is why no crate reads this part.

use std::collections::HashMap;
use std::io::{BufReader, Read, Seek, SeekFrom, Take};
use std::path::Path;

use byteorder::{LE, ReadBytesExt};
use linux_perf_event_reader::{PerfEventAttr, RecordType};

use crate::read::samples::Record;
use crate::support::error::{Error, Result};
use crate::support::files::{self, Stream};

pub(crate) const MAGIC: &[u8] = b"PERFILE2";
const HEADER_BYTES: u64 = 104;
const LARGEST_SECTION: u64 = 256 << 20;

const BUILD_IDS: u32 = 2;
pub(crate) const VERSION: u32 = 5;
pub(crate) const ARCHITECTURE: u32 = 6;
const CPU_COUNTS: u32 = 7;
pub(crate) const CPU: u32 = 8;
pub(crate) const CPU_NUMBERS: u32 = 9;
const COMMAND: u32 = 11;
const COMPRESSED: u32 = 27;

pub(crate) struct PerfFile {
    /// Each with the ids that its records carry.
    pub events: Vec<(PerfEventAttr, Vec<u64>)>,
    features: HashMap<u32, Vec<u8>>,
    records: Take<BufReader<Box<dyn Stream>>>,
    /// `perf` was killed, or the file was not copied whole.
    pub is_cut: bool,
}

impl PerfFile {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let mut file = BufReader::with_capacity(1 << 16, files::open(path)?);
        let mut header = [0; 13];
        file.read_u64_into::<LE>(&mut header).map_err(|_| damaged())?;
        let [_, size, event_size, events_at, events_size, records_at, records_size, _, _, features, ..] = header;
        if size != HEADER_BYTES {
            let help = "give `perf record` a file with -o, or convert this one with `perf inject -i FILE -o perf.data`";
            return Err(Error::new("this perf.data was written to a pipe").help(help));
        }
        let length = file.seek(SeekFrom::End(0))?;
        let mut section = |at: u64, size: u64| {
            let mut bytes = Vec::new();
            file.seek(SeekFrom::Start(at))
                .and_then(|_| (&mut file).take(size.min(LARGEST_SECTION)).read_to_end(&mut bytes))
                .ok()?;
            (bytes.len() as u64 == size).then_some(bytes)
        };
        let described = section(events_at, events_size)
            .filter(|_| event_size >= 80 && events_size / event_size <= 1000)
            .ok_or_else(damaged)?;
        let event = |entry: &[u8]| {
            let (attributes, ids) = entry.split_at(entry.len() - 16);
            let ids = words(ids);
            Some((PerfEventAttr::parse::<_, LE>(attributes).ok()?.0, words(&section(ids[0], ids[1].min(1 << 20))?)))
        };
        let events =
            described.chunks_exact(event_size as usize).map(event).collect::<Option<_>>().ok_or_else(damaged)?;

        let end = records_at.saturating_add(records_size);
        let is_cut = records_size == 0 || end > length;
        let table = section(end, 16 * u64::from(features.count_ones())).filter(|_| !is_cut);
        let places = words(&table.unwrap_or_default());
        let listed = (0..64).filter(|bit| features >> bit & 1 == 1).zip(places.chunks_exact(2));
        let wanted = listed
            .filter(|(bit, _)| [BUILD_IDS, VERSION, ARCHITECTURE, CPU_COUNTS, CPU, CPU_NUMBERS, COMMAND].contains(bit));
        if features >> COMPRESSED & 1 == 1 {
            let help = "record without -z, or unpack it with `perf inject -i FILE -o unpacked.data`";
            return Err(Error::new("this perf.data is compressed").help(help));
        }
        let features = wanted.filter_map(|(bit, place)| Some((bit, section(place[0], place[1])?))).collect();
        file.seek(SeekFrom::Start(records_at)).map_err(|_| damaged())?;
        Ok(Self { events, features, records: file.take(if is_cut { u64::MAX } else { records_size }), is_cut })
    }

    /// The kind, the flags and the body of the next record.
    pub(crate) fn next(&mut self) -> Result<Option<(RecordType, u16, Vec<u8>)>> {
        let mut header = [0; 8];
        if self.records.read_exact(&mut header).is_err() {
            return Ok(None);
        }
        let record = Record::header(header).and_then(|(kind, misc, length)| {
            let mut body = vec![0; length];
            self.records.read_exact(&mut body).ok().map(|()| (kind, misc, body))
        });
        if record.is_some() || self.is_cut { Ok(record) } else { Err(damaged()) }
    }

    pub(crate) fn text(&self, feature: u32) -> Option<String> {
        string(&mut self.features.get(&feature)?.as_slice())
    }

    /// The count of those that could be online comes first.
    pub(crate) fn cpus_online(&self) -> Option<u32> {
        self.features.get(&CPU_COUNTS)?.get(4..)?.read_u32::<LE>().ok()
    }

    /// The words of the command that `perf` was started with.
    pub(crate) fn command(&self) -> Vec<String> {
        let mut rest = self.features.get(&COMMAND).and_then(|bytes| bytes.get(4..)).unwrap_or_default();
        std::iter::from_fn(|| string(&mut rest)).collect()
    }

    /// By path.
    pub(crate) fn build_ids(&self) -> HashMap<Vec<u8>, Vec<u8>> {
        const HAS_LENGTH: u16 = 1 << 15;
        let mut rest = self.features.get(&BUILD_IDS).map_or(&[][..], Vec::as_slice);
        let entry = || {
            let (_, misc, length) = Record::header(*rest.first_chunk()?)?;
            let (id, path) = rest.split_off(..8 + length)?.get(12..)?.split_at_checked(24)?;
            // Without a length, a shorter id is padded with zeros.
            let unpadded = id[..20].iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
            let length = if misc & HAS_LENGTH == 0 { unpadded } else { usize::from(id[20].min(20)) };
            Some((until_zero(path).to_vec(), id[..length].to_vec()))
        };
        std::iter::from_fn(entry).collect()
    }
}

fn words(bytes: &[u8]) -> Vec<u64> {
    bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect()
}

fn string(bytes: &mut &[u8]) -> Option<String> {
    let length = bytes.read_u32::<LE>().ok()?;
    Some(String::from_utf8_lossy(until_zero(bytes.split_off(..length as usize)?)).into())
}

fn until_zero(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or(bytes)
}

pub(crate) fn damaged() -> Error {
    Error::new("this perf.data is cut short or damaged").help("copy or record it again")
}
