//! A branch depends on the data, and the processor often guesses it wrong.

use super::prelude::*;
use super::{address_arithmetic, branchy_loop, irregular_access};
use crate::profile::facts::{Branch, Dependence, StreamKind};

pub(crate) static RULE: Rule = Rule {
    id: "unpredictable-branch",
    title: "An unpredictable branch",
    group: Group::Loop,
    summary: "A branch depends on the data, and the processor often guesses it wrong.",
    examples: EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Replace the branch with arithmetic",
        when: "A branch in the loop tests data, and the samples pile up on it and on the first instruction of each of \
            its ways: by a quarter of the loop's time beyond their even share. It needs a recording.",
        why: "After a wrong guess the core starts again at the right way, which costs some 15 cycles.",
        fix: "Do the work of both ways and pick the result with arithmetic or a table, or sort the data so that the \
            test goes the same way for long. Compilers often turn `?:` back into a branch.",
        gain: "From three quarters of that excess, up to all the time at those instructions and half of the rest, in \
            which the core catches up.",
        risk: "The work of both ways is then always done, so it must be safe for every element.",
        check: "The loop has one path, and its samples are spread evenly.",
        ..Guide::EMPTY
    },
    logic: Logic::Row(RowLogic {
        stage: Stage::Cause {
            replaces: &[branchy_loop::RULE.id, irregular_access::RULE.id, address_arithmetic::RULE.id],
            unlocks: &[],
        },
        confidence: Confidence::Medium,
        columns: &[&PATHS, &CYCLES],
        sweeping: false,
        test,
        word,
    }),
};

const FROM_EXCESS: f64 = 0.25;
/// Fewer samples than this pile up by chance.
const ENOUGH_SAMPLES: f64 = 50.0;

/// The branches that test data, and the addresses where a wrong guess of them is paid for.
fn suspects(it: ReadLoop<'_>) -> (Vec<&Branch>, Vec<u64>) {
    let tests_data = |it: &&Branch| !it.exits && matches!(it.depends_on, Dependence::Data | Dependence::Computation);
    let branches: Vec<&Branch> = it.facts.branches.iter().filter(tests_data).collect();
    let mut addresses: Vec<u64> =
        branches.iter().flat_map(|it| it.ways.iter().copied().chain([it.instruction])).collect();
    // A scattered load waits for memory wherever it stands.
    let scattered = it
        .facts
        .streams
        .iter()
        .filter(|it| it.loads && !matches!(it.kind, StreamKind::Contiguous | StreamKind::Invariant));
    addresses.retain(|&address| scattered.clone().all(|stream| stream.instruction != address));
    addresses.sort_unstable();
    addresses.dedup();
    (branches, addresses)
}

/// The part of the loop's time that is spent at those addresses, and the part that an even spread does not explain.
fn shares(it: ReadLoop) -> Option<(f64, f64)> {
    let (sampled, (_, addresses)) = (&it.detail()?.instructions, suspects(it));
    let total_s: f64 = sampled.iter().map(|(_, seconds)| seconds).sum();
    let there = sampled.iter().filter(|(address, _)| addresses.binary_search(address).is_ok());
    let share = there.map(|(_, seconds)| seconds).sum::<f64>() / total_s;
    let even = addresses.len() as f64 / it.facts.figures.instructions.max(sampled.len() as f64);
    let is_sound = total_s >= ENOUGH_SAMPLES * it.input.context.run.sampling_period_s? && even < 1.0;
    is_sound.then_some((share, (share - even) / (1.0 - even)))
}

fn test(input: &RuleInput) -> Option<Estimate> {
    let (share, excess) = shares(ReadLoop::of(input)?).filter(|&(_, excess)| excess >= FROM_EXCESS)?;
    Some(Estimate::Part {
        of_s: input.row.elapsed_s()?,
        low: 0.75 * excess,
        high: share.midpoint(1.0),
        what: "of the run",
    })
}

fn word(input: &RuleInput) -> Wording {
    let Some(it) = ReadLoop::of(input) else { return Wording::default() };
    let lines = it.on_lines(suspects(it).0.iter().map(|branch| branch.instruction));
    let appends = it.facts.streams.iter().any(|stream| stream.stores && stream.kind == StreamKind::Irregular);
    let how = match appends {
        true => "store every element, and add the outcome of the test, 0 or 1, to the index",
        false => "work out both results, and pick one by multiplying with the outcome of the test or from a table",
    };
    Wording {
        observation: text!(
            "{} branches on its data{}, and spends {} of its time just there, as wrong guesses make it do.",
            input.it(),
            lines.clone(),
            shares(it).map(|(share, _)| percent((100.0 * share).round()))
        ),
        action: propose(&[Select], text!("Take the branch{} out: {}.", lines, how)),
        next: text!("A `?:` is often compiled to the same branch. If you can, sort the data by the test instead.")
            .into(),
        ..Wording::default()
    }
}

const EXAMPLES: &[Example] = &[Example::c(
    Select,
    r"
int keep(int n, const double *x, double *kept) {
  int m = 0;
  for (int i = 0; i < n; i++)
    if (x[i] > 0)
      kept[m++] = x[i];
  return m;
}",
    r"
int keep(int n, const double *x, double *kept) {
  int m = 0;
  for (int i = 0; i < n; i++) {
    kept[m] = x[i]; /* needs room for one more */
    m += x[i] > 0;
  }
  return m;
}",
)];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_only_where_the_samples_pile_up_behind_the_branch() {
        let sampled = |behind_s: f64| {
            let branch = Branch { instruction: BODY, depends_on: Dependence::Data, exits: false, ways: vec![2, 3] };
            let spec = read([stream(8, 0)]).facts(|it| it.branches = vec![branch]);
            let spec = spec.sampled(|it| it.instructions = vec![(2, behind_s), (9, 40.0 - behind_s)]);
            on(1).changed(|run| run.sampling_period_s = Some(0.001)).with(spec)
        };
        assert_says(&sampled(30.0).words(&RULE), &["data on line 11", "75 % of its time"]);
        assert!(!sampled(10.0).fires(&RULE));
    }
}
