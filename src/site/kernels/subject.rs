//! The measured before and after, on the page of a loop or a function.

use serde::Serialize;
use tera::Value;

use super::comparison::{self, Comparison};
use crate::advice::Finding;
use crate::book::measurements::Attached;
use crate::measure::catalog::{Kernel, Role, Variant};
use crate::measure::timings::KernelTiming;
use crate::measure::words;
use crate::profile::Subject;
use crate::site::table::{Column, Table, TableRow};
use crate::site::{Frame, Link};
use crate::support::error::Result;
use crate::text;
use crate::text::{Text, code};

#[derive(Default, Serialize)]
pub(crate) struct MeasuredView {
    #[serde(skip_serializing_if = "Option::is_none")]
    section: Option<Value>,
    /// What the port gains by the change that the page advises first.
    #[serde(skip_serializing_if = "Option::is_none")]
    port: Option<Value>,
}

#[derive(Serialize)]
struct Section {
    own: Vec<Own>,
    port: Option<Port>,
}

/// A measurement of the user's.
#[derive(Serialize)]
struct Own {
    title: String,
    comparison: Value,
}

#[derive(Serialize)]
struct Port {
    link: Link,
    /// Whether it times the advice on this page.
    relation: Value,
    outcome: Value,
    comparison: Option<Value>,
    changes: Vec<After>,
    machines: Option<Table>,
}

/// A variant other than the first.
#[derive(Serialize)]
struct After {
    name: &'static str,
    role: &'static str,
    result: Value,
    changes: &'static str,
    requires: Option<&'static str>,
}

/// `findings` are the page's, in its order.
pub(crate) fn measured(frame: &Frame<'_>, subject: Subject, findings: &[&Finding]) -> Result<MeasuredView> {
    let measurements = frame.site.measurements;
    let attached = measurements.attached.iter().filter(|own| (own.report, own.subject) == (frame.position, subject));
    let own = attached.map(|attached| own(frame, attached)).collect::<Result<Vec<_>>>()?;
    let kernel = measurements.links.get(frame.position).and_then(|links| links.port_of(subject));
    if own.is_empty() && kernel.is_none() {
        return Ok(MeasuredView::default());
    }
    let single = kernel.and_then(|kernel| kernel.variants.iter().find(|variant| variant.role == Role::Advised));
    let advises = |finding: &&Finding, variant: &Variant| {
        frame.advice().explain(frame.report(), finding).fixes.iter().any(|fix| variant.fixes.contains(&fix.id()))
    };
    let position = single.and_then(|variant| findings.iter().position(|finding| advises(finding, variant)));
    let relation = single.filter(|_| !findings.is_empty()).map(|variant| match position {
        Some(at) => {
            text!("Its variant {} makes the change that “{}” advises.", code(variant.name), findings[at].rule.title)
        }
        None => text!("Its variant {} makes another change than this page advises.", code(variant.name)),
    });
    let figure = kernel.zip(single).filter(|_| position == Some(0)).and_then(|(kernel, variant)| {
        let (_, timing) = measurements.timings_of(kernel).next().filter(|(_, timing)| timing.unreliable.is_none())?;
        Some(comparison::measured(comparison::timing_of(variant, timing)?.change_from(&timing.variants[0])))
    });
    let port = kernel.map(|kernel| port(frame, kernel, frame.html(&relation.into()))).transpose()?;
    let section = frame.fragment("parts/kernel-measured.html", &Section { own, port })?;
    Ok(MeasuredView { section: Some(section), port: figure.map(|figure| frame.html(&figure)) })
}

fn own(frame: &Frame<'_>, attached: &Attached) -> Result<Own> {
    let results = &attached.results;
    let is_single = results.variants.iter().any(|variant| variant.interval().is_none());
    let caveat = if is_single { " A time without an interval cannot tell a small change from noise." } else { "" };
    let caption = format!("Timed with {} on {}.{caveat}", results.tool, results.machine.describe());
    let comparison = Comparison::new(&results.variants, caption, results.unreliable).with_cautions(&results.cautions);
    Ok(Own {
        title: attached.title.clone().unwrap_or_else(|| "Your measurement".into()),
        comparison: comparison.in_full(frame, &results.variants, None).render(frame)?,
    })
}

fn port(frame: &Frame<'_>, kernel: &'static Kernel, relation: Value) -> Result<Port> {
    let measurements = frame.site.measurements;
    let timings: Vec<_> = measurements.timings_of(kernel).collect();
    let Some(&(machine, timing)) = timings.first() else {
        let outcome = frame.html(&super::untimed(measurements, kernel));
        return Ok(Port {
            link: super::link(frame, kernel),
            relation,
            outcome,
            comparison: None,
            changes: Vec::new(),
            machines: None,
        });
    };
    let rows = timings.iter().map(|&(machine, timing)| {
        let mut row = TableRow::default();
        comparison::summary_cells(row.text(&machine.describe()), kernel, Some(timing));
        row.number("", &timing.threads.to_string());
        row
    });
    let (first, last) = (Column::text("machine", "Machine"), Column::number("threads", "Threads", ""));
    let machines = (timings.len() > 1).then(|| Table {
        label: "The port on each machine".into(),
        columns: [first].into_iter().chain(comparison::summary_columns()).chain([last]).collect(),
        groups: vec![rows.collect()],
        ..Table::default()
    });
    let chart = Comparison::new(&timing.variants, comparison::caption(machine, timing), timing.unreliable);
    Ok(Port {
        link: super::link(frame, kernel),
        relation,
        outcome: frame.html(&comparison::outcome(kernel, timing)),
        comparison: Some(chart.with_cache_notes(frame, machine, timing).render(frame)?),
        changes: kernel.variants[1..].iter().filter_map(|variant| after(frame, variant, timing)).collect(),
        machines,
    })
}

fn after(frame: &Frame<'_>, variant: &Variant, timing: &KernelTiming) -> Option<After> {
    let (baseline, timed) = (&timing.variants[0], comparison::timing_of(variant, timing)?);
    let interval = timed.change_interval(baseline).map(|interval| text!(" ({})", interval));
    let conversion = timed.conversion(baseline).map(Text::from);
    let result = text!("{}{}. {}", comparison::measured(timed.change_from(baseline)), interval, conversion);
    Some(After {
        name: variant.name,
        role: words::role(variant.role),
        result: frame.html(&result),
        changes: variant.changes,
        requires: variant.requires,
    })
}
