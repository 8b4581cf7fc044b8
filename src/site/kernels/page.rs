//! A kernel's page: its timings on each machine, its variants with their source, and what it stands for.

use serde::Serialize;
use tera::Value;

use super::charts;
use super::comparison::{self, Comparison};
use crate::advice::RULES;
use crate::book::address;
use crate::measure::catalog::{Kernel, Kind, Origin, Source, Variant};
use crate::measure::machine::Testbed;
use crate::measure::timings::{KernelTiming, Timings};
use crate::measure::{self, words};
use crate::profile::Language;
use crate::site::chart::Chart;
use crate::site::code::highlight;
use crate::site::parts::findings::mentions;
use crate::site::parts::{Fact, facts};
use crate::site::{Frame, Link};
use crate::support::error::Result;
use crate::text;
use crate::text::{Text, counted};

#[derive(Serialize)]
pub(crate) struct Page {
    name: &'static str,
    kind: &'static str,
    version: u32,
    computes: &'static str,
    verdict: Vec<Value>,
    sessions: Vec<Session>,
    /// Timings of other versions of the kernel, kept apart.
    outdated: Vec<Value>,
    variants: Vec<VariantView>,
    origins: Vec<String>,
    reports: Vec<Cited>,
    /// A program's ports, a port's programs, or a pattern's rules.
    related: Vec<Link>,
}

/// The timings from one machine.
#[derive(Serialize)]
struct Session {
    title: String,
    comparisons: Vec<Value>,
    roofline: Option<Chart>,
    scaling: Vec<Chart>,
    machine: Vec<Fact>,
}

#[derive(Serialize)]
struct VariantView {
    name: &'static str,
    role: &'static str,
    changes: &'static str,
    requires: Option<&'static str>,
    sources: Vec<SourceView>,
}

#[derive(Serialize)]
struct SourceView {
    path: &'static str,
    code: Value,
}

/// The rows of one report that a port stands for.
#[derive(Serialize)]
struct Cited {
    report: Link,
    share: Value,
    rows: Value,
}

pub(crate) fn view(frame: &Frame<'_>, kernel: &'static Kernel) -> Result<Page> {
    let measurements = frame.site.measurements;
    let timed = measurements.sessions().filter(|timings| timings.of(kernel).next().is_some());
    let outdated = measurements.sessions().flat_map(|timings| {
        timings.of_other_versions(kernel).map(|timing| other_version(frame, &timings.machine, timing))
    });
    Ok(Page {
        name: kernel.name,
        kind: words::kind(&kernel.kind),
        version: kernel.version,
        computes: kernel.computes,
        verdict: verdict(frame, kernel).iter().map(|paragraph| frame.html(paragraph)).collect(),
        sessions: timed.map(|timings| session(frame, kernel, timings)).collect::<Result<_>>()?,
        outdated: outdated.collect::<Result<_>>()?,
        variants: kernel.variants.iter().map(variant).collect(),
        origins: kernel.origins().iter().map(origin).collect(),
        reports: (0..measurements.links.len()).filter_map(|position| cited(&frame.about(position), kernel)).collect(),
        related: related(frame, kernel),
    })
}

/// A paragraph for each timing on the first machine that has any.
fn verdict(frame: &Frame<'_>, kernel: &Kernel) -> Vec<Text> {
    let measurements = frame.site.measurements;
    let Some(session) = measurements.first_session_of(kernel) else {
        return vec![super::untimed(measurements, kernel)];
    };
    let paragraph = |timing: &KernelTiming| {
        let place = timing.regime.map(|regime| text!("Data {}.", words::regime(regime)));
        let doubt = timing.unreliable.map(|doubt| doubt.sentence().into());
        Text::join([place.into(), comparison::outcome(kernel, timing), doubt.into()], " ")
    };
    session.of(kernel).map(paragraph).chain([text!("Measured on {}.", session.machine.describe())]).collect()
}

fn session(frame: &Frame<'_>, kernel: &Kernel, timings: &Timings) -> Result<Session> {
    let (machine, own): (_, Vec<&KernelTiming>) = (&timings.machine, timings.of(kernel).collect());
    let compare = |timing: &&KernelTiming| {
        let samples = timing.samples.map(|count| format!("; medians of {count} samples")).unwrap_or_default();
        Comparison::new(&timing.variants, format!("{}{samples}.", timing.conditions()), timing.unreliable)
            .in_full(frame, &timing.variants, machine.ceiling(timing.threads))
            .with_cache_notes(frame, machine, timing)
            .render(frame)
    };
    let is_local = frame.site.measurements.local.as_ref().is_some_and(|local| std::ptr::eq(local, timings));
    Ok(Session {
        title: if is_local {
            "On the machine that built this site".into()
        } else {
            format!("On {}", machine.describe())
        },
        comparisons: own.iter().map(compare).collect::<Result<_>>()?,
        roofline: charts::roofline(machine, &own),
        scaling: own.iter().filter_map(|timing| charts::scaling(timing)).collect(),
        machine: machine_facts(machine),
    })
}

fn machine_facts(machine: &Testbed) -> Vec<Fact> {
    let hardware = [
        ("CPU", machine.cpu.clone()),
        ("SIMD", machine.simd.clone()),
        ("Usable CPUs", machine.cores.map(|cores| cores.to_string())),
        ("Caches", machine.caches.map(|caches| caches.describe())),
        ("Compiler", machine.compiler.clone()),
        ("Date", machine.date.clone()),
    ];
    let ceilings =
        machine.ceilings.iter().map(|at| (format!("On {}", counted(at.threads, "thread")), Some(at.describe())));
    facts(hardware.map(|(label, value)| (label.to_owned(), value)).into_iter().chain(ceilings))
}

fn other_version(frame: &Frame<'_>, machine: &Testbed, timing: &KernelTiming) -> Result<Value> {
    let version = timing.version.map_or("Version not stated".into(), |version| format!("Version {version}"));
    let caption = format!("{version}; {}", comparison::caption(machine, timing));
    Comparison::new(&timing.variants, caption, timing.unreliable).render(frame)
}

fn variant(variant: &Variant) -> VariantView {
    let source = |source: &Source| {
        let code = Value::safe_string(&highlight(Some(Language::Rust), &source.excerpt()?));
        Some(SourceView { path: source.path, code })
    };
    VariantView {
        name: variant.name,
        role: words::role(variant.role),
        changes: variant.changes,
        requires: variant.requires,
        sources: variant.sources.iter().filter_map(source).collect(),
    }
}

/// `LLNL AMG, ams.c, lines 3657 to 3682`
fn origin(origin: &Origin) -> String {
    let lines = origin.lines.iter().map(|lines| format!(", lines {} to {}", lines.start(), lines.end()));
    format!("{}, {}{}", origin.program, origin.file, lines.collect::<String>())
}

fn cited(frame: &Frame<'_>, kernel: &Kernel) -> Option<Cited> {
    let (report, links) = (frame.report(), &frame.site.measurements.links[frame.position]);
    let rows = links.rows_of(report, kernel);
    Some(Cited {
        share: frame.html(&text::percent(measure::share_of(report, &rows)?)),
        report: frame.link(&report.title, &frame.addresses().run(0)),
        rows: mentions(frame, &rows),
    })
}

fn related(frame: &Frame<'_>, kernel: &Kernel) -> Vec<Link> {
    let is_part =
        |whole: &Kernel, part: &Kernel| matches!(whole.kind, Kind::Program(parts) if parts.contains(&part.name));
    if let Kind::Pattern { rules, .. } = kernel.kind {
        let illustrated = RULES.iter().filter(|rule| rules.contains(&rule.id));
        return illustrated.map(|rule| frame.link(rule.title, &address::rule(rule.id))).collect();
    }
    let others = frame.site.measurements.shown().filter(|other| is_part(kernel, other) || is_part(other, kernel));
    others.map(|other| super::link(frame, other)).collect()
}
