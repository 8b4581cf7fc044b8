//! All that a book's pages show of kernels and timings.

mod advised;
mod attach;
mod timed;

use std::collections::BTreeSet;
use std::path::PathBuf;

use rayon::prelude::*;

pub(crate) use self::advised::advised_variant;
pub(crate) use self::attach::Attached;
pub(crate) use self::timed::timed;
use super::chapters::Chapters;
use super::{Project, pattern};
use crate::advice::{Advice, FixKind};
use crate::measure::catalog::{self, Kernel, Kind};
use crate::measure::link::{self, Links};
use crate::measure::machine::Testbed;
use crate::measure::run::{self, Event, Request};
use crate::measure::timings::{KernelTiming, Timings};
use crate::measure::{DEBUG_BUILD, Settings, import};
use crate::profile::Report;
use crate::support::error::{Error, InFile, Result};
use crate::support::files;

#[derive(Clone, Debug, Default)]
pub(crate) struct Measurements {
    /// For each report.
    pub links: Vec<Links>,
    /// The kernels that pages cite, in the catalog's order, each with its claim on the budget.
    pub cited: Vec<(&'static Kernel, f64)>,
    /// From this machine.
    pub local: Option<Timings>,
    /// From the files of `[kernels] timings`.
    pub elsewhere: Vec<Timings>,
    pub attached: Vec<Attached>,
    pub warnings: Vec<String>,
}

impl Measurements {
    /// Links rows to kernels and reads the timing files. It times nothing.
    pub(crate) fn gather(
        project: &Project,
        reports: &[Report],
        advice: &[Vec<Advice>],
        chapters: &Chapters,
    ) -> Result<Self> {
        let links: Vec<Links> = reports.par_iter().map(Links::new).collect();
        let mut measurements = Self { cited: cited(reports, &links, advice, chapters), links, ..Self::default() };
        measurements.read_attached(project, reports)?;
        measurements.read_elsewhere(project)?;
        Ok(measurements)
    }

    /// Times the cited kernels; `None` if this build of loopbook cannot.
    pub(crate) fn time(&self, settings: &Settings, progress: &mut dyn FnMut(Event)) -> Result<Option<Timings>> {
        if cfg!(debug_assertions) {
            progress(Event::Unable(DEBUG_BUILD));
            return Ok(None);
        }
        let &Settings { budget_seconds, threads, .. } = settings;
        run::run(&Request { kernels: self.cited.clone(), budget_seconds, threads, size: None }, progress).map(Some)
    }

    /// This machine's timings, then the others'.
    pub(crate) fn sessions(&self) -> impl Iterator<Item = &Timings> {
        self.local.iter().chain(&self.elsewhere)
    }

    pub(crate) fn first_session_of(&self, kernel: &Kernel) -> Option<&Timings> {
        self.sessions().find(|session| session.of(kernel).next().is_some())
    }

    /// The timings of this version of a kernel, this machine's first.
    pub(crate) fn timings_of(&self, kernel: &Kernel) -> impl Iterator<Item = (&Testbed, &KernelTiming)> {
        self.sessions().flat_map(|session| session.of(kernel).map(|timing| (&session.machine, timing)))
    }

    /// Whether the page of the rule with this id shows a timed pattern of one of these changes.
    pub(crate) fn illustrate(&self, rule: &str, fixes: &[FixKind]) -> bool {
        let makes_one = |kernel: &Kernel| fixes.iter().any(|fix| kernel.variants[1].fixes.contains(&fix.id()));
        let fits = |kernel| Kernel::illustrates(kernel, rule) && makes_one(kernel);
        self.sessions().next().is_some() && catalog::all().any(|it| fits(it) && self.first_session_of(it).is_some())
    }

    /// The kernels that have a page: those cited, and those in a timing file.
    pub(crate) fn shown(&self) -> impl Iterator<Item = &'static Kernel> {
        catalog::all().filter(|kernel| {
            let mut timed = self.elsewhere.iter().flat_map(|session| &session.kernels);
            self.cited.iter().any(|(cited, _)| cited.name == kernel.name)
                || timed.any(|timing| timing.name == kernel.name)
        })
    }

    fn read_attached(&mut self, project: &Project, reports: &[Report]) -> Result<()> {
        for entry in &project.config.measurements {
            let (attached, path) = (attach::attach(project, reports, entry)?, project.root.join(entry.path.get_ref()));
            let cautions = attached.results.cautions.iter();
            self.warnings.extend(cautions.map(|caution| format!("{}: {caution}", path.display())));
            if !attached.results.variants.is_empty() {
                self.attached.push(attached);
            }
        }
        Ok(())
    }

    fn read_elsewhere(&mut self, project: &Project) -> Result<()> {
        let mut paths: BTreeSet<PathBuf> = BTreeSet::new();
        for pattern in &project.config.kernels.timings {
            let blame = |error| project.blame(error, pattern.span());
            let found = pattern::expand(&project.root, pattern.get_ref()).map_err(blame)?;
            if found.is_empty() {
                self.warnings.push(blame(Error::new(format!("no timing file matches `{pattern}`"))).to_string());
            }
            paths.extend(found);
        }
        for path in paths {
            let timings = import::timings(&files::read_text(&path)?).in_file(&path)?;
            for unknown in timings.kernels.iter().filter(|timing| catalog::find(&timing.name).is_none()) {
                self.warnings.push(format!("{}: this loopbook has no kernel `{}`", path.display(), unknown.name));
            }
            self.elsewhere.push(timings);
        }
        Ok(())
    }
}

/// The files of `[kernels] timings`, as far as they can be read. [`Measurements::gather`] reports their faults.
pub(crate) fn stored_timings(project: &Project) -> Vec<Timings> {
    let mut measurements = Measurements::default();
    measurements.read_elsewhere(project).ok();
    measurements.elsewhere
}

/// The ports of the reports' rows, the programs made of them, the patterns of the rules that fire, and what
/// chapters name.
fn cited(
    reports: &[Report],
    links: &[Links],
    advice: &[Vec<Advice>],
    chapters: &Chapters,
) -> Vec<(&'static Kernel, f64)> {
    let fired: BTreeSet<&str> =
        advice.iter().flatten().flat_map(|advice| &advice.by_rule).map(|findings| findings.rule.id).collect();
    let largest_share = |kernel: &Kernel| {
        let reports = reports.iter().zip(links);
        let shares = reports.filter_map(|(report, links)| link::share_of(report, &links.rows_of(report, kernel)));
        shares.max_by(f64::total_cmp)
    };
    let claim = |kernel: &'static Kernel| match kernel.kind {
        // A port of a third of a run gets five times the time of a cold one.
        Kind::Port(_) => largest_share(kernel).map(|percent| 1.0 + 4.0 * (percent / 33.0).clamp(0.0, 1.0)),
        Kind::Program(parts) => {
            let is_cited =
                parts.iter().filter_map(|part| catalog::find(part)).any(|part| largest_share(part).is_some());
            is_cited.then(|| kernel.usual_weight())
        }
        Kind::Pattern { rules, .. } => rules.iter().any(|rule| fired.contains(rule)).then(|| kernel.usual_weight()),
    };
    let in_chapters: BTreeSet<&str> = chapters.kernels().collect();
    let claim = |kernel| claim(kernel).or_else(|| in_chapters.contains(kernel.name).then(|| kernel.usual_weight()));
    catalog::all().filter_map(|kernel| Some((kernel, claim(kernel)?))).collect()
}
