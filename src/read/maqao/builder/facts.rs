//! What a report states about a whole run, as labels and values: in its first page, its CSV files or its text.

use super::{Builder, Fill};
use crate::read::maqao::number::{self, Range};
use crate::read::maqao::words;
use crate::support::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Section {
    /// The program and the machine. Only what is known to be harmless is kept.
    Summary,
    /// Figures, which are all kept as MAQAO words them.
    Metrics,
}

impl Builder {
    pub(crate) fn state(&mut self, run: usize, section: Section, label: &str, value: &str) -> Result<()> {
        let (label, value) = (label.trim(), value.trim());
        if number::is_missing(value) {
            return Ok(());
        }
        let key = label.to_ascii_lowercase();
        let key = key.trim_end_matches(" (s)");
        if section == Section::Metrics {
            self.run(run).global_metrics.push((label.to_owned(), value.to_owned()));
        }
        // Among the metrics, this label gives a verdict on the options, not the options.
        if section == Section::Metrics && key == "compilation options" && !value.contains("missing") {
            return Ok(());
        }
        self.state_known(run, key, value).map_err(|error| Error::new(format!("for `{label}`, {}", error.cause)))
    }

    fn state_known(&mut self, index: usize, key: &str, value: &str) -> Result<()> {
        let text = || Some(value.to_owned());
        let seconds = || number::parse(value, Range::Seconds).map(|seconds| seconds.filter(|&s| s > 0.0));
        let count = || number::parse(value, Range::Count).map(|count| count.map(|n| n as u32).filter(|&n| n > 0));
        self.run(index);
        let run = &mut self.report.runs[index];
        match key {
            "total time" | "application_time" | "time" => run.wall_s.fill(seconds()?),
            "profiled time" | "max (thread active time)" | "profiled_time" => run.profiled_s.fill(seconds()?),
            "average active time" | "average_active_time" => {
                if let Some(seconds) = seconds()? {
                    self.active_times.entry(index).or_insert(seconds);
                }
            }
            "number of threads observed" | "nb_threads" => run.threads.fill(count()?),
            "number of processes observed" | "number_processes" => run.processes.fill(count()?),
            "model name" | "cpui_model_name" => run.machine.cpu.fill(text()),
            // Of one socket, until the builder finishes. A report is worth reading even if these are garbled.
            "number of cores" | "cpui_cpu_cores" => run.machine.cores.fill(count().unwrap_or(None)),
            "number of sockets" | "sockets" => self.sockets.extend(count().unwrap_or(None).map(|count| (index, count))),
            "architecture" => run.machine.architecture.fill(Some(value.replace("arm64", "aarch64"))),
            "micro architecture" | "uarchitecture" => run.machine.microarchitecture.fill(text()),
            "compilation options" | "compilation_flags" => run.flags.fill(text()),
            "run command" => {
                run.command.fill(text());
                run.arguments_hash.fill(Some(words::arguments_hash(value)));
            }
            "maqao command" => run.command.fill(text()),
            "__name" if run.name.is_empty() => value.clone_into(&mut run.name),
            "timestamp" | "one_lprof_timestamp" => self.report.date.fill(text()),
            "maqao version" | "maqao_version" => self.report.producer.version.fill(text()),
            "application" => self.report.program.fill(value.rsplit(['/', '\\']).next().map(str::to_owned)),
            "machine" | "hostname" | "hostnames" => {
                value.split([',', ';', ' ']).for_each(|host| self.private.add_host(host))
            }
            _ => {}
        }
        self.private.learn_from(value);
        Ok(())
    }
}
