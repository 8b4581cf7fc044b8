//! `loopbook bench`, and the progress of any command that times kernels.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};
use tempfile::NamedTempFile;

use super::console::Console;
use crate::measure::catalog::{self, Kernel};
use crate::measure::stats::Median;
use crate::measure::timings::{KernelTiming, Timings};
use crate::measure::{self, Event, Request, Settings, words};
use crate::support::error::{Error, InFile, Result};
use crate::text::counted;

/// Time the bundled kernels on this machine
#[derive(Args)]
pub(super) struct Bench {
    /// The kernels to time [default: all of them]
    #[arg(value_name = "KERNEL")]
    kernels: Vec<String>,
    /// List the kernels, and time nothing
    #[arg(long, conflicts_with = "output")]
    list: bool,
    /// Time this size alone, whatever the budget: a grid's edge, or a length
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// Use at most N threads [default: 4, or all the cores of a batch allocation]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Choose sizes and samples to end within this time
    #[arg(long, value_name = "SECONDS", default_value_t = Settings::default().budget_seconds, value_parser = budget)]
    budget_seconds: f64,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Also save the timings as JSON, for `timings` in book.toml
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

fn budget(text: &str) -> Result<f64, &'static str> {
    measure::checked_budget(text.parse().map_err(|_| "expected a number of seconds")?)
}

impl Bench {
    pub(crate) fn run(self, console: Console) -> Result<ExitCode> {
        let kernels = self.chosen()?;
        if self.list {
            console.output(|out| list(out, &kernels, self.format))?;
            return Ok(ExitCode::SUCCESS);
        }
        // A path that cannot be written must not cost a whole run.
        let staged = self.output.as_deref().map(|path| stage(path).in_file(path)).transpose()?;
        if cfg!(debug_assertions) {
            return Err(Error::new(measure::DEBUG_BUILD));
        }

        let kernels = kernels.into_iter().map(|kernel| (kernel, kernel.usual_weight())).collect();
        let request = Request { kernels, budget_seconds: self.budget_seconds, threads: self.threads, size: self.size };
        let timings = measure::run(&request, &mut progress(console, ""))?;
        console.output(|out| match self.format {
            Format::Text => write_text(out, &timings),
            Format::Json => write_json(out, &timings),
        })?;
        if let Some((mut file, path)) = staged.zip(self.output) {
            write_json(&mut file, &timings).and_then(|()| Ok(file.persist(&path)?)).in_file(&path)?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn chosen(&self) -> Result<Vec<&'static Kernel>> {
        self.kernels.iter().try_for_each(|name| catalog::named(name).map(drop))?;
        let is_chosen =
            |kernel: &&Kernel| self.kernels.is_empty() || self.kernels.iter().any(|name| name == kernel.name);
        Ok(catalog::all().filter(is_chosen).collect())
    }
}

/// A file beside `path` that takes its place once it is whole.
fn stage(path: &Path) -> Result<NamedTempFile> {
    if path.exists() && !path.is_file() {
        return Err(Error::new("this is not a file").help("name a file, such as timings/node.json"));
    }
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    // Unlike a temporary file's own, these permissions follow the umask.
    Ok(tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?)
}

/// A bar on a terminal, and plain lines elsewhere. `way_out` is a sentence on how to do without timings.
pub(super) fn progress(console: Console, way_out: &'static str) -> impl FnMut(Event) {
    let mut bar = ProgressBar::hidden();
    move |event| match event {
        Event::Starting { kernels, timings, threads, seconds, bytes } => {
            let (count, threads) = (counted(kernels.len(), "kernel"), counted(threads, "thread"));
            let time = seconds.map_or_else(String::new, |seconds| format!("{seconds} s and "));
            let memory = format!("{:.1} GB", bytes / 1e9);
            console.say(format!("Timing {count} on {threads}, within {time}{memory} of memory. {way_out}").trim_end());
            console.say(format_args!("  {}", kernels.join(" ")));
            let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}").expect("the template is valid");
            bar = if console.quiet { ProgressBar::hidden() } else { ProgressBar::new(0).with_style(style) };
            bar.set_length(timings as u64);
        }
        Event::Timing { position, name } if bar.is_hidden() => {
            console.say(format_args!("  [{}/{}] {name}", position + 1, bar.length().unwrap_or_default()));
        }
        Event::Timing { position, name } => {
            bar.set_position(position as u64);
            bar.set_message(name);
        }
        Event::Finished { timings, seconds } => {
            bar.finish_and_clear();
            console.say(format_args!("Took {} in {seconds:.1} s.", counted(timings.kernels.len(), "timing")));
            warn_of_gaps(console, timings);
        }
        Event::Unable(reason) => {
            console.warn(format_args!("{reason}. The site will have no timings from this machine"))
        }
    }
}

fn warn_of_gaps(console: Console, timings: &Timings) {
    for group in timings.skipped.chunk_by(|a, b| a.reason == b.reason) {
        let names: Vec<&str> = group.iter().map(|skip| skip.name.as_str()).collect();
        console.warn(format_args!("not timed, as {}: {}", group[0].reason, names.join(" ")));
    }
    let doubtful = timings.kernels.iter().filter(|timing| timing.unreliable.is_some()).count();
    if doubtful > 0 {
        console
            .warn(format_args!("the machine was busy or unsteady; {} marked unreliable", counted(doubtful, "timing")));
    }
}

fn list(out: &mut dyn Write, kernels: &[&Kernel], format: Format) -> io::Result<()> {
    if let Format::Json = format {
        let describe = |kernel: &&Kernel| {
            let variants: Vec<_> = kernel.variants.iter().map(|variant| variant.name).collect();
            let kind = words::kind(&kernel.kind);
            serde_json::json!({ "name": kernel.name, "kind": kind, "title": kernel.title, "variants": variants })
        };
        return write_json(out, &kernels.iter().map(describe).collect::<Vec<_>>());
    }
    let width = kernels.iter().map(|kernel| kernel.name.len()).max().unwrap_or(0);
    kernels.iter().try_for_each(|k| writeln!(out, "{:width$}  {:7}  {}", k.name, words::kind(&k.kind), k.title))
}

fn write_json(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    writeln!(out, "{}", serde_json::to_string_pretty(value)?)
}

fn write_text(out: &mut dyn Write, timings: &Timings) -> io::Result<()> {
    let machine = &timings.machine;
    writeln!(out, "{}", machine.describe())?;
    machine.caches.iter().try_for_each(|caches| writeln!(out, "  {}", caches.describe()))?;
    for ceiling in &machine.ceilings {
        writeln!(out, "  {}: {}", counted(ceiling.threads, "thread"), ceiling.describe())?;
    }
    timings.kernels.iter().try_for_each(|timing| write_kernel(out, timing))
}

fn write_kernel(out: &mut dyn Write, timing: &KernelTiming) -> io::Result<()> {
    writeln!(out, "\n{}: {}", timing.name, timing.conditions())?;
    timing.unreliable.iter().try_for_each(|&doubt| writeln!(out, "  {}", doubt.sentence()))?;
    let baseline = &timing.variants[0];
    let rate = |rate: Option<f64>, unit| rate.map(|rate| format!("{} {unit}", words::figure(rate))).unwrap_or_default();
    for variant in &timing.variants {
        let interval = variant.interval().map(Median::time_interval).unwrap_or_default();
        let (bytes, flops) = (rate(variant.gigabytes_per_second(), "GB/s"), rate(variant.gigaflops(), "GFLOP/s"));
        let range = variant.speedup.and_then(|_| variant.change_interval(baseline));
        let change = range.map(|range| format!("{} ({range})", variant.change_from(baseline)));
        let (name, time, change) = (&variant.name, words::time(variant.median_s), change.unwrap_or_default());
        let line = format!("  {name:18} {time:>8}  {interval:>17}  {bytes:>10}  {flops:>13}  {change}");
        writeln!(out, "{}", line.trim_end())?;
        variant.conversion(baseline).iter().try_for_each(|sentence| writeln!(out, "    {sentence}"))?;
    }
    for point in &timing.scaling {
        let times: Vec<_> = point.variants.iter().map(|v| format!("{} {}", v.name, words::time(v.median_s))).collect();
        writeln!(out, "  on {}: {}", counted(point.threads, "thread"), times.join(", "))?;
    }
    Ok(())
}
