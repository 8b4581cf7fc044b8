//! Every change that the findings propose, whatever the plan makes of it, for a program that tries them.

use super::context::RunContext;
use super::{Advice, Finding, Fix, explain};
use crate::profile::Report;
use crate::profile::toolchain::Toolchain;

/// A finding, with its fixes in the order in which it proposes them.
pub(crate) struct Offer<'a> {
    pub finding: &'a Finding,
    pub fixes: Vec<Fix>,
    pub toolchain: Toolchain,
}

impl Advice {
    /// Those of the findings that may save `least_s` or more, the largest gain first.
    pub(crate) fn offers(&self, report: &Report, least_s: f64) -> Vec<Offer<'_>> {
        let context = RunContext::new(report, &self.facts);
        let mut findings: Vec<_> = self.results.findings.iter().filter(|it| it.worth().high_s >= least_s).collect();
        findings.sort_by(|a, b| a.worth().rank(b.worth()));
        let offer = |finding| Offer {
            finding,
            fixes: explain::word(context, &self.results, finding, false).proposal().fixes().to_vec(),
            toolchain: finding.subject.map_or(self.toolchain(), |subject| self.facts.toolchains.of(subject)),
        };
        findings.into_iter().map(offer).collect()
    }

    /// That of the code that takes most of the time.
    pub(crate) fn toolchain(&self) -> Toolchain {
        self.facts.toolchains.program()
    }
}
