use proptest::prelude::*;

use super::*;
use crate::advice::Effort;
use crate::advice::fixtures::*;
use crate::profile::LoopId;

/// Two scalar loops of 40 s, in functions of their own.
fn two_loops() -> Fixture {
    let spec = |first| scalar().contiguous().work(32.0, 8.0, 8.0).lines(first, first + 5);
    on(1).unlisted("first").with(spec(10)).unlisted("second").with(spec(30))
}

fn edit(code: usize, payoff: Payoff) -> Tried {
    let advice = two_loops().advice();
    let kind = advice.plan.items[0].fixes[0].fix.kind;
    let title: Text = format!("Edit loop {code}").into();
    let subjects = vec![LoopId(code).into()];
    Tried { clause: title.clone(), title, payoff, kinds: vec![kind], subjects, is_edit: true, ..Tried::default() }
}

fn flags(saves: f64) -> Tried {
    Tried { title: "Add flags".into(), payoff: Payoff::Saves(saves), flags: vec!["-x".into()], ..Tried::default() }
}

fn in_best(tried: Tried) -> Tried {
    Tried { is_in_best: true, ..tried }
}

fn advised(all: Vec<Tried>, best: Option<f64>) -> Advice {
    let mut fixture = two_loops();
    let mut advice = fixture.advice();
    advice.add_trials(
        &fixture.report,
        &TriedChanges { all, best: best.map(|part| (part, "fast".into())), is_best_new: false },
    );
    advice
}

fn gains(advice: &Advice) -> Vec<String> {
    advice.plan.items.iter().map(|item| item.gain.text().to_string()).collect()
}

#[test]
fn a_measurement_takes_the_place_and_the_id_of_its_estimate_and_leaves_other_loops_alone() {
    let before = two_loops().advice();
    let after = advised(vec![in_best(edit(1, Payoff::Saves(0.3)))], Some(0.3));
    let [measured, other] = [1, 0].map(|code| after.item_of(LoopId(code)).unwrap());
    assert_eq!((&measured.id, measured.gain), (&before.item_of(LoopId(1)).unwrap().id, Gain::tried(30.0)));
    assert_eq!((measured.effort, &after.plan.items[0].id), (Effort::Ready, &measured.id));
    assert_eq!(other.gain, before.item_of(LoopId(0)).unwrap().gain);
    assert_eq!(after.verdict(LoopId(1)).unwrap().gain(), Some(Gain::tried(30.0)));
    assert_says(&Text::join(after.summary.clone(), " ").to_string(), &["saves 30.0 s. Measured on", "30.0 s of it is"]);
}

#[test]
fn a_fix_that_did_not_pay_leaves_the_plan_but_one_that_failed_keeps_its_estimate() {
    let advice = advised(vec![edit(0, Payoff::Nothing), edit(1, Payoff::Unknown)], None);
    assert!(advice.item_of(LoopId(0)).is_none());
    assert_eq!(gains(&advice), gains(&two_loops().advice())[..1]);
    assert_eq!(advice.not_worth_doing[0].idea.to_string(), "Edit loop 0.");
    assert!(advice.not_worth_doing.iter().all(|it| !it.idea.to_string().contains("Edit loop 1")));
}

#[test]
fn a_flag_that_changes_nothing_does_not_refute_the_edit() {
    let flag = Tried { is_edit: false, flags: vec!["-x".into()], ..edit(0, Payoff::NoChange) };
    assert_eq!(gains(&advised(vec![flag], None)), gains(&two_loops().advice()));
}

#[test]
fn the_parts_of_the_best_combination_share_what_it_saved() {
    let advice = advised(vec![in_best(flags(0.2)), in_best(edit(0, Payoff::Saves(0.3))), flags(0.1)], Some(0.4));
    let measured = advice.plan.items.iter().filter(|item| item.trial.is_some());
    let [edit, flags] = measured.collect::<Vec<_>>()[..] else { panic!("{:?}", gains(&advice)) };
    assert_eq!([edit.gain, flags.gain], [30.0, 10.0].map(Gain::tried));
    assert_eq!(flags.lead.rule.id, "measured-change");
    assert_says(&flags.reconciliation.to_string(), &["20.0 s", "adds 10.0 s"]);
}

#[test]
fn a_gain_on_the_whole_program_shrinks_every_estimate() {
    let [before, after] = [two_loops().advice(), advised(vec![in_best(flags(0.5))], Some(0.5))];
    let of_first = |advice: &Advice| advice.item_of(LoopId(0)).unwrap().gain;
    assert_eq!(of_first(&after), of_first(&before).scaled(0.5));
}

proptest! {
    #![proptest_config(crate::support::testing::seeded(100))]

    #[test]
    fn no_second_is_counted_twice(
        trials in prop::collection::vec((0..3_usize, 0.01..0.99, any::<bool>()), 0..5),
        best in 0.01..0.99,
    ) {
        let tried = |&(code, saves, is_in_best): &(usize, f64, bool)| {
            Tried { is_in_best, ..if code == 2 { flags(saves) } else { edit(code, Payoff::Saves(saves)) } }
        };
        let best = trials.iter().any(|trial| trial.2).then_some(best);
        let plan = advised(trials.iter().map(tried).collect(), best).plan;
        let (total, measured) = (plan.total().unwrap(), plan.measured());
        prop_assert!(total.high_s <= measured.high_s.max(95.0) + 1e-6 && total.high_s < 100.0);
        prop_assert!(measured.high_s + 1e-6 >= 100.0 * best.unwrap_or(0.0));
        prop_assert!(plan.items.iter().all(|item| item.gain.is_tried == item.trial.is_some()));
    }
}

#[test]
fn a_loop_that_was_timed_is_not_said_to_be_estimated() {
    let mut report = two_loops().report;
    report.link();
    for payoff in [Payoff::Saves(0.3), Payoff::Nothing] {
        let advice = advised(vec![edit(1, payoff)], None);
        let [untried, tried] = [0, 1].map(|code| advice.overview(&report, LoopId(code)).reach.to_string());
        assert!(untried.contains("reach") && tried.is_empty(), "{untried} / {tried}");
    }
}
