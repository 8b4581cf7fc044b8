//! Reads timings that were taken elsewhere: loopbook's, Google Benchmark's and hyperfine's JSON.

mod google;
#[cfg(test)]
mod tests;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::machine::Testbed;
use super::stats::Doubt;
use super::timings::{FORMAT, KernelTiming, Timings, VariantTiming};
use crate::support::error::{Error, Result};

const HYPERFINE: &str = "hyperfine";

/// Times of alternatives, from any of the three tools.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Results {
    pub tool: &'static str,
    /// As much as the file says, but never a host's name.
    pub machine: Testbed,
    pub unreliable: Option<Doubt>,
    /// Sentences on what may have spoiled another tool's times.
    pub cautions: Vec<String>,
    pub variants: Vec<VariantTiming>,
}

impl Results {
    /// hyperfine subtracts the time that a shell takes to start, and writes 0 where nothing is left. No ratio can be
    /// taken of that, so a median of 0 goes, as does an interval that reaches 0.
    pub(crate) fn leave_out_zeros(&mut self) {
        let remedy = if self.tool == HYPERFINE { "time more work, or pass --shell=none" } else { "time more work" };
        for variant in self.variants.iter_mut().filter(|variant| reaches_zero(variant)) {
            let outcome = if variant.median_s == 0.0 { "is left out" } else { "is unreliable and has no interval" };
            self.cautions.push(format!("“{}” {outcome}, since runs of it were timed at 0 s; {remedy}.", variant.name));
            (variant.low_s, variant.high_s) = (None, None);
        }
        self.variants.retain(|variant| variant.median_s > 0.0);
    }
}

fn reaches_zero(variant: &VariantTiming) -> bool {
    variant.low_s.unwrap_or(variant.median_s) == 0.0
}

/// The keys that tell the formats apart.
#[derive(Deserialize)]
struct Outline {
    format: Option<u32>,
    kernels: Option<IgnoredAny>,
    benchmarks: Option<IgnoredAny>,
    results: Option<IgnoredAny>,
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
        Error::new(format!("cannot read these timings: {cause}")).at_line(error.line().max(1))
    })
}

/// A file from `loopbook bench`.
pub(crate) fn timings(text: &str) -> Result<Timings> {
    let remedy = "write it with `loopbook bench -o FILE`";
    match parse(text).map_err(|error| error.help(remedy))? {
        Outline { format: Some(FORMAT), kernels: Some(_), .. } => {}
        Outline { format: Some(other), kernels: Some(_), .. } => {
            let cause = format!("these timings are in format {other}; this loopbook reads format {FORMAT}");
            return Err(Error::new(cause).help("use the same version of loopbook on both machines"));
        }
        _ => return Err(Error::new("this is not a timing file: it lacks `format` or `kernels`").help(remedy)),
    }
    let timings: Timings = parse(text)?;
    timings
        .kernels
        .iter()
        .flat_map(KernelTiming::by_threads)
        .try_for_each(|(_, variants)| check(variants, |_| false))?;
    Ok(timings)
}

/// A file from any of the three tools.
pub(crate) fn results(text: &str) -> Result<Results> {
    // Google Benchmark writes these, which JSON lacks, for the variation of a counter that is 0.
    let text = &[": -NaN", ": NaN", ": -Infinity", ": Infinity"]
        .iter()
        .fold(text.to_owned(), |text, word| text.replace(word, ": null"));
    let remedy = "give the JSON of `loopbook bench -o`, `--benchmark_out` or `hyperfine --export-json`";
    let results = match parse(text).map_err(|error| error.help(remedy))? {
        Outline { kernels: Some(_), .. } => from_loopbook(timings(text)?),
        Outline { benchmarks: Some(_), .. } => google::results(parse(text)?)?,
        Outline { results: Some(_), .. } => from_hyperfine(parse(text)?)?,
        _ => return Err(Error::new("this JSON has no `kernels`, `benchmarks` or `results`").help(remedy)),
    };
    check(&results.variants, reaches_zero).map(|()| results)
}

fn check(variants: &[VariantTiming], is_excused: fn(&VariantTiming) -> bool) -> Result<()> {
    match variants.iter().find(|variant| !variant.is_plausible() && !is_excused(variant)) {
        Some(variant) => Err(Error::new(format!("the figures of `{}` are not possible", variant.name))
            .help("times must be above 0, and each median must lie within its interval")),
        None if variants.is_empty() => Err(Error::new("a list of timings is empty")),
        None => Ok(()),
    }
}

/// With several kernels, a variant is named `kernel/variant`.
fn from_loopbook(timings: Timings) -> Results {
    let is_single = timings.kernels.len() == 1;
    let unreliable = timings.kernels.iter().find_map(|kernel| kernel.unreliable);
    let variants_of = |kernel: KernelTiming| {
        kernel.variants.into_iter().map(move |variant| match is_single {
            true => variant,
            false => VariantTiming { name: format!("{}/{}", kernel.name, variant.name), speedup: None, ..variant },
        })
    };
    let variants = timings.kernels.into_iter().flat_map(variants_of).collect();
    Results { tool: "loopbook", machine: timings.machine, unreliable, cautions: Vec::new(), variants }
}

#[derive(Deserialize)]
struct Hyperfine {
    results: Vec<HyperfineCommand>,
}

#[derive(Deserialize)]
struct HyperfineCommand {
    command: String,
    median: f64,
    #[serde(default)]
    times: Vec<f64>,
    /// `None` for a run that a signal ended.
    #[serde(default)]
    exit_codes: Vec<Option<i32>>,
}

fn from_hyperfine(file: Hyperfine) -> Result<Results> {
    if let Some(failed) = file.results.iter().find(|result| result.exit_codes.iter().any(|&code| code != Some(0))) {
        let cause = format!("`{}` failed in some of its runs", failed.command);
        return Err(Error::new(cause).help("fix it and run hyperfine again"));
    }
    let variant = |result: &HyperfineCommand| {
        let samples = if result.times.is_empty() { &[result.median] } else { &result.times[..] };
        VariantTiming::from_samples(&result.command, samples)
    };
    let variants = file.results.iter().filter_map(variant).collect();
    Ok(Results { tool: HYPERFINE, machine: Testbed::default(), unreliable: None, cautions: Vec::new(), variants })
}
