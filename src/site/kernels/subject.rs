//! The measured before and after, on the page of a loop or a function.

use serde::Serialize;
use tera::Value;

use super::comparison::{self, Comparison};
use crate::advice::Finding;
use crate::book::measurements::{Attached, advised_variant};
use crate::measure::catalog::{Kernel, Variant};
use crate::measure::machine::Testbed;
use crate::measure::timings::KernelTiming;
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
    /// The page advises changes and the port times none of them, so its figures must not stand beside that advice.
    is_folded: bool,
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

/// How the variants of a port stand to the advice on a page.
#[derive(Default)]
struct Advised {
    /// Those that make an advised change, each with the title of the first rule that advises it.
    variants: Vec<(&'static Variant, &'static str)>,
    /// That of the page's first finding.
    first: Option<&'static Variant>,
    /// Whether the page advises any change.
    has_advice: bool,
}

impl Advised {
    fn new(frame: &Frame<'_>, kernel: &Kernel, findings: &[&Finding]) -> Self {
        let (report, links) = (frame.report(), &frame.site.measurements.links[frame.position]);
        let mut advised = Self::default();
        for (rank, finding) in findings.iter().enumerate() {
            let words = frame.advice().explain(report, finding);
            advised.has_advice |= !words.fixes.is_empty();
            // The loops of one function may have several ports.
            let subject = finding.subject.filter(|&it| links.port_of(it).is_some_and(|port| port.name == kernel.name));
            let variant = subject.and_then(|subject| advised_variant(links, report, subject, words.shown_fixes()));
            if let Some(variant) = variant.filter(|variant| !advised.has(variant)) {
                advised.first = advised.first.or((rank == 0).then_some(variant));
                advised.variants.push((variant, finding.rule.title));
            }
        }
        advised
    }

    fn has(&self, variant: &Variant) -> bool {
        self.variants.iter().any(|(advised, _)| advised.name == variant.name)
    }

    fn is_untimed(&self) -> bool {
        self.has_advice && self.variants.is_empty()
    }

    fn relation(&self) -> Text {
        if self.is_untimed() {
            return "It has no variant that makes the advised change to these lines, so that change is not timed."
                .into();
        }
        let sentence = |&(variant, title): &(&Variant, &'static str)| {
            text!("Its variant {} makes the change that “{}” advises.", code(variant.name), title)
        };
        Text::join(self.variants.iter().map(sentence), " ")
    }

    fn outcome(&self, kernel: &Kernel, timing: &KernelTiming) -> Text {
        let advised = self.variants.iter().map(|&(variant, _)| {
            let again = code(format!("loopbook bench {}", kernel.name));
            comparison::result("On the whole port, the advised change", variant, timing)
                .unwrap_or_else(|| text!("These timings lack {}; {} times it.", code(variant.name), again))
        });
        let further = comparison::last_tuned(kernel).filter(|_| !self.is_untimed());
        Text::join(advised.chain(further.and_then(|it| comparison::result("The further step", it, timing))), " ")
    }
}

/// The first that has this variant, since a stored timing may be older than the variant; or else the first of all.
fn best_timing<'a>(
    frame: &Frame<'a>,
    kernel: &'a Kernel,
    variant: Option<&Variant>,
) -> Option<(&'a Testbed, &'a KernelTiming)> {
    let lacks_it = |timing| variant.is_some_and(|variant| comparison::timing_of(variant, timing).is_none());
    frame.site.measurements.timings_of(kernel).min_by_key(|&(_, timing)| lacks_it(timing))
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
    let advised = kernel.map(|kernel| Advised::new(frame, kernel, findings)).unwrap_or_default();
    let figure = kernel.zip(advised.first).and_then(|(kernel, variant)| {
        let (_, timing) = best_timing(frame, kernel, Some(variant)).filter(|(_, it)| it.unreliable.is_none())?;
        Some(comparison::measured(comparison::timing_of(variant, timing)?.change_from(&timing.variants[0])))
    });
    let port = kernel.map(|kernel| port(frame, kernel, &advised)).transpose()?;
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

fn port(frame: &Frame<'_>, kernel: &'static Kernel, advised: &Advised) -> Result<Port> {
    let (measurements, relation) = (frame.site.measurements, frame.html(&advised.relation()));
    let single = advised.variants.first().map(|&(variant, _)| variant);
    let timings: Vec<_> = measurements.timings_of(kernel).collect();
    let Some((machine, timing)) = best_timing(frame, kernel, single) else {
        let outcome = frame.html(&super::untimed(measurements, kernel));
        return Ok(Port {
            link: super::link(frame, kernel),
            relation,
            outcome,
            is_folded: false,
            comparison: None,
            changes: Vec::new(),
            machines: None,
        });
    };
    let rows = timings.iter().map(|&(machine, timing)| {
        let mut row = TableRow::default();
        comparison::summary_cells(row.text(&machine.describe()), kernel, single, Some(timing));
        row.number("", &timing.threads.to_string());
        row
    });
    let (first, last) = (Column::text("machine", "Machine"), Column::number("threads", "Threads", ""));
    let machines = (timings.len() > 1).then(|| Table {
        label: "The port on each machine".into(),
        columns: [first].into_iter().chain(comparison::summary_columns("Advised change")).chain([last]).collect(),
        groups: vec![rows.collect()],
        ..Table::default()
    });
    let chart = Comparison::new(&timing.variants, comparison::caption(machine, timing), timing.unreliable);
    let mut variants = Vec::from_iter(&kernel.variants[1..]);
    variants.sort_by_key(|variant| !advised.has(variant));
    Ok(Port {
        link: super::link(frame, kernel),
        relation,
        outcome: frame.html(&advised.outcome(kernel, timing)),
        is_folded: advised.is_untimed(),
        comparison: Some(chart.with_cache_notes(frame, machine, timing).render(frame)?),
        changes: variants.iter().filter_map(|variant| after(frame, variant, advised.has(variant), timing)).collect(),
        machines,
    })
}

fn after(frame: &Frame<'_>, variant: &Variant, is_advised: bool, timing: &KernelTiming) -> Option<After> {
    let (baseline, timed) = (&timing.variants[0], comparison::timing_of(variant, timing)?);
    let interval = timed.change_interval(baseline).map(|interval| text!(" ({})", interval));
    let conversion = timed.conversion(baseline).map(Text::from);
    let result = text!("{}{}. {}", comparison::measured(timed.change_from(baseline)), interval, conversion);
    Some(After {
        name: variant.name,
        role: if is_advised { "the advised change" } else { "a further step" },
        result: frame.html(&result),
        changes: variant.changes,
        requires: variant.requires,
    })
}
