//! Where the binaries of a `perf.data` may lie, and what its samples weigh.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use linux_perf_event_reader::{CpuMode, PerfEventAttr, SampleRecord, SamplingPolicy};

use crate::read::samples::{Setting, Source};
use crate::support::median;

const MOST_RATES: usize = 10_000;

#[derive(Default)]
pub(crate) struct Stored {
    folder: PathBuf,
    build_ids: HashMap<Vec<u8>, Vec<u8>>,
    /// For samples that do not state theirs.
    period: Option<u64>,
    /// In the event's unit.
    pub user: f64,
    pub kernel: f64,
    /// Nanoseconds for each of the event's units, from one sample of a thread to its next.
    rates: Vec<f64>,
    last_times: HashMap<i32, u64>,
}

impl Stored {
    /// `build_ids` are by path.
    pub(crate) fn new(file: &Path, build_ids: HashMap<Vec<u8>, Vec<u8>>, event: &PerfEventAttr) -> Self {
        let period = match event.sampling_policy {
            SamplingPolicy::Period(period) => Some(period.get()),
            SamplingPolicy::Frequency(hertz) => 1_000_000_000_u64.checked_div(hertz),
            SamplingPolicy::NoSampling => None,
        };
        Self { folder: file.parent().unwrap_or(file).to_owned(), build_ids, period, ..Self::default() }
    }

    pub(crate) fn nanoseconds_per_unit(&self) -> Option<f64> {
        median(self.rates.iter().copied())
    }
}

impl Setting for Stored {
    fn rank(&self, _: i32) -> Option<u32> {
        None
    }

    fn source(&self, path: &[u8], build_id: Option<Vec<u8>>) -> Source {
        let build_id = build_id.or_else(|| self.build_ids.get(path).cloned()).filter(|id| id.len() > 1);
        let path = PathBuf::from(&*String::from_utf8_lossy(path));
        // `perf record` keeps a copy of each sampled binary under its build id.
        let cached = build_id.as_ref().zip(std::env::home_dir()).map(|(id, home)| {
            let digits: String = id.iter().map(|byte| format!("{byte:02x}")).collect();
            home.join(".debug/.build-id").join(&digits[..2]).join(&digits[2..]).join("elf")
        });
        let beside = path.file_name().map(|name| self.folder.join(name));
        Source { copies: beside.into_iter().chain(cached).collect(), path, build_id }
    }

    fn weigh(&mut self, sample: &SampleRecord) -> Option<u64> {
        // Process 0 stands for an idle processor.
        let period =
            sample.period.or(self.period).filter(|&period| (1..1 << 40).contains(&period) && sample.pid != Some(0))?;
        if self.rates.len() < MOST_RATES {
            let last = self.last_times.insert(sample.tid?, sample.timestamp?);
            self.rates.extend(
                last.and_then(|last| sample.timestamp?.checked_sub(last)).map(|gap| gap as f64 / period as f64),
            );
        }
        let is_user = sample.cpu_mode == CpuMode::User;
        *if is_user { &mut self.user } else { &mut self.kernel } += period as f64;
        is_user.then_some(period)
    }
}
