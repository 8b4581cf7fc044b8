//! What the property tests share.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

/// The same cases on every run. `PROPTEST_CASES` overrides their number.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Valid input, mutated and cut short.
pub(crate) fn damaged(valid: &'static str) -> impl Strategy<Value = String> {
    let noise = r#"[\n\r\t\x00 \\`*_<>\[\](){}#|!^&:="'é+-]{0,4}|\{\{#|\}\}|\n\n|<!--|\n---\n|[0-9]{1,22}"#;
    let edits = prop::collection::vec((any::<Index>(), 0..12_usize, noise, any::<Index>(), 0..3_usize), 0..8);
    (edits, prop::option::weighted(0.3, any::<Index>())).prop_map(move |(edits, cut)| {
        let mut text: Vec<char> = valid.chars().collect();
        for (at, removed, noise, from, copies) in edits {
            let at = at.index(text.len() + 1);
            let copied = valid.chars().skip(from.index(valid.len())).take(copies * copies * 6);
            text.splice(at..text.len().min(at + removed / 2), noise.chars().chain(copied));
        }
        text.truncate(cut.map_or(usize::MAX, |cut| cut.index(text.len() + 1)));
        text.into_iter().collect()
    })
}
