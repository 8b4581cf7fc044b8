//! The JSON of Google Benchmark's `--benchmark_out`.

use std::collections::HashMap;

use serde::Deserialize;

use super::Results;
use crate::measure::machine::Testbed;
use crate::measure::timings::VariantTiming;
use crate::support::error::{Error, Result};

#[derive(Deserialize)]
pub(super) struct File {
    context: Option<Context>,
    benchmarks: Vec<Run>,
}

#[derive(Deserialize)]
struct Context {
    date: Option<String>,
    num_cpus: Option<usize>,
    library_build_type: Option<String>,
    cpu_scaling_enabled: Option<bool>,
}

impl Context {
    /// Google Benchmark warns of both in the terminal, where the readers of a site do not see it.
    fn cautions(&self) -> Vec<String> {
        let is_debug = self.library_build_type.as_deref() == Some("debug");
        let marks = [
            is_debug.then_some("Google Benchmark's library was a debug build, which may affect these times."),
            (self.cpu_scaling_enabled == Some(true))
                .then_some("CPU frequency scaling was on, so these times may be noisy."),
        ];
        marks.into_iter().flatten().map(str::to_owned).collect()
    }
}

#[derive(Deserialize)]
struct Run {
    name: String,
    run_name: Option<String>,
    aggregate_name: Option<String>,
    real_time: Option<f64>,
    time_unit: Option<TimeUnit>,
    error_message: Option<String>,
    skip_message: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum TimeUnit {
    S = 0,
    Ms = 3,
    Us = 6,
    Ns = 9,
}

/// Each repetition is a sample. A file of aggregates alone gives its medians, without intervals.
pub(super) fn results(file: File) -> Result<Results> {
    let mut names = Vec::new();
    let mut samples: HashMap<&str, Vec<f64>> = HashMap::new();
    for run in file.benchmarks.iter().filter(|run| run.skip_message.is_none()) {
        let name = run.run_name.as_deref().unwrap_or(&run.name);
        if let Some(message) = &run.error_message {
            return Err(Error::new(format!("benchmark `{name}` failed: {message}")).help("fix it and run it again"));
        }
        let is_known = samples.contains_key(name);
        if !run.aggregate_name.as_deref().is_none_or(|aggregate| aggregate == "median" && !is_known) {
            continue;
        }
        let (time, unit) = (run.real_time.zip(run.time_unit))
            .ok_or_else(|| Error::new(format!("benchmark `{name}` has no `real_time` or no `time_unit`")))?;
        names.extend((!is_known).then_some(name));
        samples.entry(name).or_default().push(time / 10f64.powi(unit as i32));
    }
    let machine = file.context.as_ref().map_or_else(Testbed::default, |context| Testbed {
        cores: context.num_cpus,
        date: context.date.as_ref().map(|date| date.chars().take("2027-01-02".len()).collect()),
        ..Testbed::default()
    });
    let variants = names.iter().filter_map(|name| VariantTiming::from_samples(name, &samples[name])).collect();
    let cautions = file.context.iter().flat_map(Context::cautions).collect();
    Ok(Results { tool: "Google Benchmark", machine, unreliable: None, cautions, variants })
}
