//! A run on a busy machine, whose threads waited for a core. Less work then also means less of that waiting.

use super::Gain;
use super::context::RunContext;
use crate::text;
use crate::text::{Text, factor};

/// Less than this is the error of sampling.
const NOTICED_FROM: f64 = 1.05;

impl RunContext<'_> {
    /// The seconds that passed for each second that the busiest thread ran. Only a recording tells waiting from sleep.
    pub(crate) fn stretch(self) -> f64 {
        let stretch = || {
            let sampling = self.run.sampling.as_ref()?;
            Some((self.wall_s()? - sampling.asleep_s?) / (self.profiled_s()? + sampling.kernel_s?))
        };
        // Threads that take turns are each idle for a part of the run, which no busy machine is to blame for.
        let is_each_busy = || self.active_s() >= self.profiled_s().map(|busiest_s| busiest_s / 2.0);
        stretch().filter(|&it| it >= NOTICED_FROM && self.is_half_sampled() && is_each_busy()).unwrap_or(1.0)
    }

    fn is_half_sampled(self) -> bool {
        self.profiled_s() >= self.wall_s().map(|wall_s| wall_s / 2.0)
    }

    /// Only the high end grows, as the next run may have the machine to itself.
    pub(crate) fn stretched(self, gain: Gain) -> Gain {
        Gain::new(gain.low_s, gain.high_s * self.stretch())
    }

    /// A sentence for the arithmetic of a gain that has been stretched.
    pub(crate) fn stretch_text(self, stretched: Gain) -> Option<Text> {
        (self.stretch() > 1.0 && !stretched.is_nothing()).then(|| {
            text!(
                "The run took {} as long as its threads ran, probably as they waited for a core. That waiting shrinks \
                 with the work, which makes {}.",
                factor(self.stretch()),
                stretched.text()
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::advice::fixtures::*;
    use crate::advice::rules::scalar_fill;
    use crate::profile::Sampling;

    #[test]
    fn waiting_for_a_core_shrinks_with_the_work_and_sleep_does_not() {
        let gain = |asleep_s| {
            let sampling = Sampling { asleep_s: Some(asleep_s), kernel_s: Some(0.0), ..Sampling::default() };
            let slowed = on(1).changed(|run| (run.wall_s, run.sampling) = (Some(120.0), Some(sampling.into())));
            slowed.with(scalar().contiguous().work(0.0, 8.0, 8.0)).gain(&scalar_fill::RULE)
        };
        assert_eq!([gain(0.0), gain(20.0)], ["3.6 to 24.0 s", "3.6 to 20.0 s"]);
    }
}
