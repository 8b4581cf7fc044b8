//! Whether one pass through a loop is over before threads could share it.

use super::ReadLoop;
use crate::advice::context::RunContext;
use crate::advice::input::RuleInput;
use crate::profile::LoopId;

/// Waking a team of threads and waiting for it takes 1 to 2 µs, which two threads win back only from about this length.
const SHAREABLE_FROM_NS: f64 = 5000.0;
/// A loop whose footprint is at most this many times the bytes of one pass goes over the same data each time.
const SAME_DATA_WITHIN: f64 = 2.0;

/// One pass through a loop that is too short to share.
#[derive(Debug, Clone, Copy)]
pub(crate) struct BriefPass {
    pub most_ns: f64,
    /// Every pass writes the same elements, so the loops around its call cannot be shared in its place.
    pub repeats_itself: bool,
}

impl RunContext<'_> {
    /// `None` also where the samples and the code do not show the length of a pass.
    pub(crate) fn brief_pass(self, id: LoopId) -> Option<BriefPass> {
        let most_ns = self.pass_ns(id).filter(|&ns| ns < SHAREABLE_FROM_NS)?;
        let input = RuleInput::new(self, id.into());
        let repeats_itself = ReadLoop::innermost(&input).is_some_and(|it| {
            let footprint = it.observed().and_then(|it| it.footprint).filter(|it| !it.is_partial);
            let of_pass = it.trips().map(|trips| trips * it.walks().iter().filter_map(|it| it.step).sum::<f64>());
            footprint.zip(of_pass).is_some_and(|(all, of_pass)| all.bytes as f64 <= SAME_DATA_WITHIN * of_pass)
        });
        Some(BriefPass { most_ns, repeats_itself })
    }

    /// The most that one pass takes, with the loops inside it that ran.
    fn pass_ns(self, id: LoopId) -> Option<f64> {
        let input = RuleInput::new(self, id.into());
        let it = ReadLoop::of(&input).filter(|it| it.facts.calls.is_empty())?;
        let most_seen = it.observed().and_then(|it| it.trips).map(|trips| trips.most as f64 * it.unroll());
        let trips = most_seen.or_else(|| it.trips())?;
        let inner = it.code.children.iter().filter(|&&child| self.run.timing(child).is_some());
        let inner_ns: f64 = inner.map(|&child| self.pass_ns(child)).sum::<Option<f64>>()?;
        Some(trips * (it.change(it.cost(), it.cost()).most_ns() + inner_ns))
    }
}
