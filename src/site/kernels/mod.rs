//! What was measured: the kernels' pages, and their sections on other pages.

mod charts;
mod comparison;
mod index;
mod page;
mod rule;
mod subject;

use rayon::prelude::*;
use serde::Serialize;
use tera::Value;

use self::comparison::Comparison;
pub(super) use self::rule::patterns;
pub(super) use self::subject::{MeasuredView, measured};
use super::navigation::{Document, Entry};
use super::{Frame, Heading, Link, Site};
use crate::book::address;
use crate::book::measurements::Measurements;
use crate::measure::catalog::{self, Kernel};
use crate::measure::timings::Timings;
use crate::support::error::Result;
use crate::text;
use crate::text::{Text, code};

const TITLE: &str = "Kernels";

#[derive(Serialize)]
struct Embedded {
    link: Link,
    comparisons: Vec<Value>,
    untimed: Option<Value>,
}

pub(super) fn write(site: &Site<'_>) -> Result<()> {
    let kernels: Vec<&Kernel> = site.measurements.shown().collect();
    if kernels.is_empty() {
        return Ok(());
    }
    let frame = &site.frame(address::KERNELS)?;
    frame.write(address::KERNELS, "kernels.html", Heading::new(TITLE), &index::view(frame, &kernels))?;
    kernels.par_iter().enumerate().try_for_each(|(index, kernel)| {
        let heading = Heading {
            title: kernel.title.into(),
            crumbs: vec![frame.link(TITLE, address::KERNELS)],
            neighbours: Heading::around(&kernels, index, |kernel| link(frame, kernel)),
        };
        frame.write(&address::kernel(kernel.name), "kernel.html", heading, &page::view(frame, kernel)?)
    })
}

pub(super) fn entries(measurements: &Measurements) -> Vec<Entry> {
    measurements.shown().take(1).map(|_| Entry::new(TITLE, address::KERNELS)).collect()
}

pub(super) fn documents(site: &Site<'_>) -> Vec<Document> {
    let document = |kernel: &Kernel| (kernel.title.into(), "kernel", address::kernel(kernel.name), kernel.name.into());
    site.measurements.shown().map(document).collect()
}

/// A kernel's timings on the first machine that has any, for a chapter.
pub(super) fn embed(frame: &Frame<'_>, name: &str) -> Result<Value> {
    let (measurements, kernel) = (frame.site.measurements, catalog::named(name)?);
    let compare = |session: &Timings| {
        let machine = &session.machine;
        let comparisons = session.of(kernel).map(|timing| {
            Comparison::new(&timing.variants, comparison::caption(machine, timing), timing.unreliable).render(frame)
        });
        comparisons.collect::<Result<Vec<_>>>()
    };
    let comparisons = measurements.first_session_of(kernel).map(compare).transpose()?.unwrap_or_default();
    let untimed = comparisons.is_empty().then(|| frame.html(&untimed(measurements, kernel)));
    frame.fragment("parts/kernel-embedded.html", &Embedded { link: link(frame, kernel), comparisons, untimed })
}

fn link(frame: &Frame<'_>, kernel: &Kernel) -> Link {
    frame.link(kernel.title, &address::kernel(kernel.name))
}

/// Why this build has no timing of a kernel, and how to get one.
fn untimed(measurements: &Measurements, kernel: &Kernel) -> Text {
    let mut skipped = measurements.local.iter().flat_map(|local| &local.skipped);
    let reason = skipped.find(|skip| skip.name == kernel.name).map(|skip| format!(", as {}", skip.reason));
    let command = code(format!("loopbook bench {}", kernel.name));
    text!("This build did not time it{}; {} does.", reason.unwrap_or_default(), command)
}
