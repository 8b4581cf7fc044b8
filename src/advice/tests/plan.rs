//! Overlaps, work items and where the time goes.

use crate::advice::fixtures::*;
use crate::advice::{Advice, Spent};
use crate::profile::{FunctionId, LoopId};

fn total(advice: &Advice) -> String {
    advice.plan.total().unwrap().text().to_string()
}

fn titles(advice: &Advice) -> Vec<String> {
    advice.plan.items.iter().map(|item| item.title.to_string()).collect()
}

#[test]
fn fixes_to_one_loop_are_alternatives() {
    let advice = on(1).with(lasting(40.0).vector(100.0, 50.0, 2.0).strides(1.0, 1.0, 0.0, 0.0)).advice();
    assert_eq!(advice.findings(LoopId(0)).len(), 2);
    assert_eq!(total(&advice), "3.6 to 20.0 s");
    assert_says(&advice.plan.items[0].alternatives[0].text.to_string(), &["full vector width", "not on top"]);
}

#[test]
fn faster_code_works_on_what_balance_leaves() {
    // 2.5 to 10 s from balance; then up to 30 × (1 − 1/1.3) s, on three quarters of the time.
    assert_eq!(total(&on(16).with(scalar().balance(40.0 / 30.0)).advice()), "2.5 to 15.2 s");
}

#[test]
fn serial_code_outranks_a_hotter_loop() {
    let advice =
        on(64).with(lasting(20.0).vector(0.0, 25.0, 4.0)).unlisted("set_up").with(lasting(8.0).threads(1)).advice();
    assert_eq!(titles(&advice), ["Parallelize the serial code in set_up", "Find out why the code is scalar in solve"]);
    assert_eq!(advice.item_of(LoopId(0)).unwrap().id, advice.plan.items[1].id);
    assert_eq!(advice.item_of(FunctionId(1)).unwrap().id, advice.plan.items[0].id);
}

#[test]
fn a_rebuild_keeps_its_whole_gain_if_it_is_the_best_for_its_effort() {
    let generic = || on(1).changed(|run| run.flags = Some("GNU C17 12.2.0 -O3 -march=x86-64".into()));
    let small = || lasting(30.0).vector(0.0, 25.0, 4.0).contiguous();
    let advice = generic().with(small()).unlisted("b").with(small()).advice();
    let gains: Vec<_> = advice.plan.items.iter().map(|item| item.gain.text().to_string()).collect();
    assert_eq!(gains, ["up to 18.0 s", "1.9 to 10.5 s", "1.9 to 10.5 s"]);
    assert_says(&advice.summary[1].to_string(), &["First, check the build flags", "may give nothing"]);

    let advice = generic().with(small().work(32.0, 8.0, 8.0)).advice();
    assert_eq!(
        (titles(&advice), total(&advice)),
        (vec!["Vectorize the scalar code in solve".into()], "12.9 to 22.5 s".into())
    );
    assert!(!advice.summary[1].to_string().contains("nothing"));
}

#[test]
fn versions_of_a_source_loop_are_one_member_and_small_ones_are_folded() {
    let small = |line| lasting(1.0).vector(0.0, 25.0, 4.0).lines(line, line);
    let advice = on(1).with(scalar()).with(scalar()).with(small(30)).with(small(40)).advice();
    let members = &advice.plan.items[0].members;
    assert_eq!((members.count(), members.all[0].gain.text().to_string()), ("3 loops".into(), "up to 18.5 s".into()));
    let own_gains = [0, 1].map(|id| advice.verdict(LoopId(id)).unwrap().gain().unwrap());
    assert_eq!(members.shown().iter().map(|it| it.gain).collect::<Vec<_>>(), own_gains);
    assert_eq!(members.folded().to_string(), "and 2 smaller loops (up to 0.46 s)");
}

#[test]
fn one_change_in_many_functions_is_one_item() {
    let in_each =
        |spec: Spec| ["a", "b", "c"].iter().fold(on(1), |fixture, name| fixture.unlisted(name).with(spec.clone()));
    let narrow = in_each(lasting(30.0).vector(100.0, 50.0, 2.0)).advice();
    assert_eq!(titles(&narrow), ["Use the full vector width in a and 2 other functions"]);
    assert_eq!(in_each(lasting(30.0).vector(0.0, 25.0, 4.0)).advice().plan.items.len(), 3);
    assert_eq!(in_each(lasting(2.0).vector(0.0, 25.0, 4.0)).advice().plan.items.len(), 1);
}

#[test]
fn an_id_survives_new_times_lines_and_suffixes() {
    let old = on(1).unlisted("relax.lto_priv.0").with(scalar()).advice();
    let new = on(1)
        .unlisted("set_up")
        .with(scalar())
        .unlisted("relax")
        .with(lasting(20.0).vector(60.0, 50.0, 2.0).lines(90, 99));
    assert_eq!({ new }.advice().item_of(LoopId(1)).unwrap().id, old.plan.items[0].id);
}

#[test]
fn no_plan_saves_the_whole_run() {
    let advice = on(64).with(lasting(99.0).threads(1)).advice();
    assert_eq!(total(&advice), "48.7 to 95.0 s");
    assert_eq!(advice.plan.what_if().iter().map(|step| step.best_s.round()).collect::<Vec<_>>(), [100.0, 5.0]);
}

#[test]
fn waiting_for_serial_code_is_not_counted_twice() {
    let fixture = on(10).function("sweep", "app", lasting(60.0)).with(lasting(55.0));
    let fixture =
        fixture.function("set_up", "app", lasting(20.0).threads(1)).function("spin", "libomp.so", lasting(28.0));
    let slices: Vec<_> = { fixture }.advice().breakdown.iter().map(|it| (it.spent, it.seconds.round())).collect();
    let expected = [
        (Spent::ParallelLoops, 55.0),
        (Spent::SerialCode, 20.0),
        (Spent::Waiting, 10.0),
        (Spent::Unexplained, 10.0),
        (Spent::OutsideLoops, 5.0),
    ];
    assert!(slices.len() == 5 && expected.iter().all(|slice| slices.contains(slice)), "{slices:?}");
}

#[test]
fn an_id_survives_a_new_number_for_its_region() {
    let id =
        |name, first| on(1).unlisted(name).with(scalar().lines(first, first + 5)).advice().plan.items[0].id.clone();
    assert_eq!(id("relax._omp_fn.1", 10), id("relax._omp_fn.4", 70));
    assert_eq!(id("relax._omp_fn.1", 10), id("relax.omp_outlined.7", 10));
    assert_eq!(id(".omp_outlined..30", 10), id(".omp_outlined..34", 70));
    assert_ne!(id("relax._omp_fn.1", 10), id("relax", 10));
    assert_ne!(id("relax._omp_fn.1", 10), id("solve._omp_fn.1", 10));
}

#[test]
fn regions_that_only_their_numbers_tell_apart_are_one_item() {
    let two = |a, b, last| on(1).unlisted(a).with(scalar()).unlisted(b).with(scalar().lines(50, last)).advice();
    assert_eq!(two("relax._omp_fn.0", "relax._omp_fn.1", 70).plan.items.len(), 1);
    assert_eq!(two(".omp_outlined..3", ".omp_outlined..5", 55).plan.items.len(), 1);
    assert_eq!(two(".omp_outlined..3", ".omp_outlined..5", 70).plan.items.len(), 2);
}

#[test]
fn an_item_leads_with_what_is_still_open() {
    let mut fixture = on(1).with(scalar().contiguous()).with(lasting(20.0).vector(100.0, 50.0, 2.0).lines(30, 39));
    let mut advice = fixture.advice();
    assert_eq!(titles(&advice), ["Vectorize the scalar code in solve"]);
    advice.close(&fixture.report, |_| false, |_, member| member.subject == LoopId(0).into());
    assert_eq!(titles(&advice), ["Use the full vector width in solve"]);
    assert_says(&advice.plan.items[0].observation.to_string(), &["Loop 1 is vectorized"]);
    assert_says(&advice.summary[1].to_string(), &["full vector width", "1.8 to 10.0 s"]);
}

#[test]
fn an_item_says_why_it_counts_other_seconds_than_its_arithmetic() {
    let said = |mut fixture: Fixture| fixture.advice().plan.items[0].reconciliation.to_string();
    assert_eq!(said(on(1).with(scalar())), "");
    assert_says(
        &said(on(64).with(lasting(60.0).threads(1)).with(lasting(39.0).threads(1).lines(1, 2))),
        &["the plan counts"],
    );
}
