//! Each thread writes its own bytes, but they lie in the same cache line.

use super::dependency_bound;
use super::locked_update::TRANSFER_CYCLES;
use super::prelude::*;
use crate::advice::pace::{Change, LowEnd};
use crate::profile::SharedLines;

pub(crate) static RULE: Rule = Rule {
    id: "false-sharing",
    title: "Threads that share a cache line",
    group: Group::Loop,
    summary: "Each thread writes its own bytes, but they lie in the same cache line.",
    examples: EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Keep the threads' data apart",
        when: "The registers in the samples show that several threads write different bytes of the same cache lines at \
            about the same time. It needs a recording.",
        why: "Only one core at a time can write to a line of 64 bytes, so the line moves back and forth.",
        fix: "Work in a local variable and store it once after the loop, or pad each thread's part to 64 bytes.",
        gain: "From a speedup of 1.1, where a core merges its stores before the line moves, up to what the cycles \
            of an iteration give with and without those moves.",
        check: "The loop's time on each thread falls to what it is in a run with one thread.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Cause { replaces: &[dependency_bound::RULE.id], unlocks: &[] },
        confidence: Confidence::High,
        columns: &[&CYCLES],
        sweeping: false,
        test,
        word,
    }),
};

/// A core makes about this many stores to a line before another core takes it.
const MERGED_STORES: f64 = 8.0;

fn shared_lines(it: ReadLoop<'_>) -> Option<&SharedLines> {
    it.observed()?.shared_lines.as_ref().filter(|shared| shared.is_false)
}

fn test(input: &RuleInput) -> Option<Estimate> {
    let it = ReadLoop::of(input)?;
    let (others, alone) = (f64::from(shared_lines(it)?.threads.saturating_sub(1)), it.cost());
    let shared = Cost { cycles: alone.cycles + others * TRANSFER_CYCLES / MERGED_STORES / it.unroll(), ..alone };
    Some(Estimate::Change(Change { low_end: LowEnd::At(1.1), ..it.change(shared, alone) }))
}

fn word(input: &RuleInput) -> Wording {
    let Some((it, shared)) = ReadLoop::of(input).and_then(|it| Some((it, shared_lines(it)?))) else {
        return Wording::default();
    };
    let lines = it.on_lines(shared.instructions.iter().copied());
    Wording {
        observation: text!(
            "{} has {} threads store{} to their own bytes of {}.",
            input.it(),
            shared.threads,
            lines.clone(),
            counted(shared.lines as usize, "shared cache line")
        ),
        action: propose(
            &[PrivateCopies],
            text!(
                "Let each thread keep what it stores{} in a local variable, and store that once after the loop.",
                lines
            ),
        ),
        next: "Or pad each thread's part to a multiple of 64 bytes.".into(),
        ..Wording::default()
    }
}

const EXAMPLES: &[Example] = &[Example::c(
    PrivateCopies,
    r"
void count(int thread, int n, const int *x, int *hits) {
  for (int i = 0; i < n; i++)
    hits[thread] += x[i] > 0;
}",
    r"
void count(int thread, int n, const int *x, int *hits) {
  int own = 0;
  for (int i = 0; i < n; i++)
    own += x[i] > 0;
  hits[thread] += own;
}",
)];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_only_where_padding_would_part_the_threads() {
        let sharing = |is_false| {
            let shared_lines = Some(SharedLines { lines: 1, threads: 4, is_false, instructions: vec![BODY] });
            on(4).with(read([]).sampled(|it| it.observed.get_or_insert_default().shared_lines = shared_lines))
        };
        assert_says(&sharing(true).words(&RULE), &["4 threads store on line 11", "1 shared cache line"]);
        assert!(!sharing(false).fires(&RULE));
    }
}
