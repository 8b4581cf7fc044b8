use proptest::prelude::*;
use proptest::sample::Index;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::*;
use crate::support::testing::seeded;

/// At a gate of 5 %.
fn fails(history: &[f64], new_s: f64) -> bool {
    let level = Level::latest(history).unwrap();
    new_s - level.median_s > level.reach_s.max(0.05 * level.median_s)
}

/// Up to three levels of five nights or more, with 1 % of noise and perhaps a bad night; and the latest level.
fn histories() -> impl Strategy<Value = (Vec<f64>, f64)> {
    let step = prop_oneof![0.25..0.9, 1.1..4.0];
    let levels = prop::collection::vec((step, prop::collection::vec(0.99..1.01, 5..11)), 1..4);
    (levels, prop::option::of((any::<Index>(), 1.1..10.0))).prop_map(|(levels, bad_night)| {
        let (mut times, mut level_s) = (Vec::new(), 40.0);
        for (step, nights) in levels {
            level_s *= step;
            times.extend(nights.iter().map(|noise| level_s * noise));
        }
        bad_night.into_iter().for_each(|(at, factor)| *at.get_mut(&mut times) *= factor);
        (times, level_s)
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn neither_steps_nor_a_bad_night_move_the_bar((history, level_s) in histories()) {
        prop_assert!(!fails(&history, 1.01 * level_s));
        prop_assert!(fails(&history, 1.08 * level_s));
    }

    #[test]
    fn a_gain_that_came_little_by_little_is_kept(nights in 10..31, fall in 0.01..0.03_f64) {
        let history: Vec<f64> = (0..nights).rev().map(|ago| 10.0 * (1.0 + fall).powi(ago)).collect();
        prop_assert!(!fails(&history, 10.0));
        prop_assert!(fails(&history, 10.0 * (1.06 + 2.0 * fall)));
    }

    #[test]
    fn any_times_have_a_level(times in prop::collection::vec(prop_oneof![Just(0.0), 0.0..1e6], 1..32)) {
        let level = Level::latest(&times).unwrap();
        prop_assert!(!level.runs.is_empty() && level.median_s.is_finite() && level.reach_s >= 0.0);
    }
}

#[test]
fn a_noisy_machine_seldom_fails_and_hides_no_large_slowdown() {
    let bell = prop::array::uniform3(-0.04..0.04).prop_map(|parts| 1.0 + parts.iter().sum::<f64>());
    let two_speeds = prop_oneof![0.997..1.003, 1.097..1.103];
    let mut runner = TestRunner::new(seeded(0));
    for (machine, noise) in [(0.92..1.08).boxed(), bell.boxed(), two_speeds.boxed()].into_iter().enumerate() {
        let nights = prop::collection::vec(noise, 21);
        let trials: Vec<Vec<f64>> = (0..300).map(|_| nights.new_tree(&mut runner).unwrap().current()).collect();
        let failures = |factor: f64| trials.iter().filter(|it| fails(&it[..20], factor * it[20])).count();
        let (unchanged, slowed) = (failures(1.0), failures(1.35));
        assert!(unchanged <= 9 && slowed >= 294, "machine {machine}: {unchanged} and {slowed} of 300 fail");
    }
}

#[test]
fn short_histories_have_levels_too() {
    for (history, level_s) in [
        (&[10.0][..], 10.0),
        (&[12.0, 4.0], 4.0),
        (&[43.0, 38.0], 38.0),
        (&[10.0, 30.0], 10.0),
        (&[10.0, 30.0, 10.0], 10.0),
        (&[40.0, 30.0, 20.0], 20.0),
        (&[12.0, 12.0, 12.0, 12.0, 4.0], 4.0),
        (&[10.0, 10.0, 10.0, 10.0, 30.0, 30.0], 10.0),
        (&[10.0, 10.0, 10.0, 10.0, 30.0, 30.0, 30.0], 30.0),
        (&[10.0, 30.0, 10.0, 10.0, 25.0, 10.0, 10.0, 10.0, 40.0, 10.0], 10.0),
    ] {
        assert!(!fails(history, level_s) && fails(history, 1.06 * level_s), "{history:?}");
    }
}

#[test]
fn jumps_are_the_changes_that_last() {
    let found = |times: &[f64]| super::jumps(&times.iter().copied().map(Some).collect::<Vec<_>>(), 0.1);
    assert_eq!(found(&[10.0, 10.1, 14.0, 9.9, 10.0, 12.0, 12.1, 11.9, 12.0, 8.0, 8.1]), [5, 9]);
    assert_eq!(found(&[10.0, 7.0, 4.0]), [1, 2]);
    assert!(found(&[10.0, 10.4, 9.7, 10.2, 9.6, 10.3, 9.9, 10.4]).is_empty());
    assert!(found(&[0.02, 0.02, 0.02, 0.06, 0.06, 0.06]).is_empty() && found(&[]).is_empty());
}
