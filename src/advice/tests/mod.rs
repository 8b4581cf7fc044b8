//! What holds across the rules: the plan, the settings, borrowed strides, and any report at all.

mod examples;
mod fixes;
mod plan;
mod properties;

use std::collections::HashSet;

use super::fixtures::*;
use super::rules::{scalar_loop, serial_code, sparse_gather};
use super::{Group, RULES};
use crate::profile::{Analyser, BorrowedAnalysis, FunctionId, Kind, Level, LoopId, Run, Subject};
use crate::text::Target;

#[test]
fn every_rule_is_fully_described() {
    assert_eq!(RULES.iter().map(|rule| rule.id).collect::<HashSet<_>>().len(), RULES.len());
    for rule in RULES {
        let guide = &rule.guide;
        assert!([rule.summary, guide.when, guide.why, guide.fix].iter().all(|part| part.ends_with('.')), "{}", rule.id);
        let has_gain = !guide.gain.is_empty();
        assert!([guide.remedy, guide.check].iter().all(|part| part.is_empty() != has_gain), "{}", rule.id);
        assert!(rule.group != Group::Notice || !has_gain, "{}", rule.id);
    }
}

#[test]
fn the_loops_of_a_rule_that_is_switched_off_get_no_other_verdict() {
    let mut fixture = on(1).with(scalar().strides(2.0, 0.0, 0.0, 1.0).work(2.0, 20.0, 0.0));
    fixture.settings.disable = vec![&sparse_gather::RULE];
    let advice = fixture.advice();
    assert!(advice.findings(LoopId(0)).is_empty() && advice.plan.items.is_empty());
    assert_says(&advice.overview(&fixture.report, LoopId(0)).headline.to_string(), &["switched on"]);
}

#[test]
fn code_that_is_to_stay_serial_is_worth_tuning() {
    let fixture = || on(4).with(scalar().contiguous().threads(1));
    assert_eq!(fixture().gain(&scalar_loop::RULE), "0 s");
    let mut stays_serial = fixture();
    stays_serial.settings.disable = vec![&serial_code::RULE];
    assert_eq!(stays_serial.gain(&scalar_loop::RULE), "6.2 to 25.9 s");
}

fn borrowing(mut spec: Spec, source: Spec) -> Spec {
    let (report_name, analysis) = ("other".into(), source.code.analysis);
    spec.code.borrowed = Some(Box::new(BorrowedAnalysis { report_name, source_id: 220, analysis }));
    spec
}

#[test]
fn borrowed_strides_give_a_verdict_that_links_its_source() {
    let gather = || scalar().strides(2.0, 0.0, 0.0, 1.0).with(|it| it.fp_vectorized_speedup = Some(2.9));
    for own in [scalar(), lasting(40.0)] {
        let mut fixture = on(1).with(borrowing(own, gather()));
        let advice = fixture.advice();
        let finding = &advice.findings(LoopId(0))[0];
        assert_eq!((finding.rule.id, finding.confidence.name()), ("sparse-gather", "low"));
        let address = |target| (target == Target::LenderOf(Subject::Loop(LoopId(0)))).then(|| "there".to_owned());
        assert_says(
            &advice.explain(&fixture.report, finding).observation.markdown(&address),
            &["[other, loop 220](<there>)"],
        );
    }
    // Another build's vectorization says nothing of this one's, and a loop's own strides come first.
    assert_eq!(borrowing(lasting(40.0), scalar().contiguous()).verdict(), "no-static-data");
    assert_eq!(borrowing(scalar().contiguous(), gather()).verdict(), "scalar-loop");
}

#[test]
fn loops_without_a_finding_still_have_something_true_to_say() {
    let outer = lasting(0.5).level(Level::Outermost).lines(5, 20);
    let mut fixture = on(1).with(outer).with(scalar()).with(lasting(0.0).level(Level::Outermost).lines(30, 40));
    let advice = fixture.advice();
    let said = |id| {
        let overview = advice.overview(&fixture.report, LoopId(id));
        format!("{}. {}", overview.headline, overview.standing)
    };
    assert_says(&said(0), &["inner loops take the time", "own code lasts 0.50 s", "inside it hold 40 %"]);
    assert_says(&said(2), &["No measurable time", "too few samples"]);
}

#[test]
fn a_static_report_has_verdicts_and_no_gains() {
    let mut fixture = on(1).with(scalar().contiguous()).changed(|run| *run = Run::default());
    fixture.report.kind = Kind::Static;
    let advice = fixture.advice();
    let finding = &advice.findings(LoopId(0))[0];
    assert_eq!((finding.rule.id, finding.gain, advice.plan.total()), ("scalar-loop", None, None));
    assert_says(&advice.explain(&fixture.report, finding).stake.to_string(), &["unknown"]);
    assert_says(&advice.summary[1].to_string(), &["scalar-loop (1 loop)"]);
}

#[test]
fn sentences_name_whoever_made_the_analysis() {
    for (analyser, name) in [(Analyser::Producer, "Acme"), (Analyser::Loopbook, "loopbook")] {
        let mut fixture = on(8).with(scalar().strides(0.0, 0.0, 0.0, 0.0).with(|it| it.analyser = analyser));
        let advice = fixture.advice();
        let words = advice.explain(&fixture.report, &advice.findings(LoopId(0))[0]);
        let said = format!("{} {} {}", words.observation, words.arithmetic, advice.not_worth_doing[0].idea);
        assert_says(&said, &[&format!("{name} sees no address"), &format!("{name}'s 8×"), &format!("{name} shows")]);
    }
}

#[test]
fn a_report_without_loops_names_its_first_target() {
    let advice = on(1).function("set_up", "app", lasting(30.0)).function("spmv", "app", lasting(70.0)).advice();
    assert_says(&advice.summary[1].to_string(), &["first target is spmv", "70.0 s"]);
}

#[test]
fn a_cold_loop_does_not_give_a_hot_function_its_headline() {
    let headline = |loop_s| {
        let mut fixture = on(1).function("evaluate", "app", lasting(50.0)).with(lasting(loop_s).vector(0.0, 25.0, 4.0));
        fixture.advice().overview(&fixture.report, FunctionId(0)).headline.to_string()
    };
    assert_says(&headline(1.0), &["outside its listed loops"]);
    assert_says(&headline(40.0), &["Scalar, cause unknown (loop 0)"]);
}

#[test]
fn a_function_with_nothing_to_gain_shows_the_verdict_of_its_main_loop() {
    let verdict = |function_s| {
        let mut fixture = on(1).function("tuned", "app", lasting(function_s)).with(packed());
        let (advice, function) = (fixture.advice(), fixture.report[LoopId(0)].function);
        advice.verdict_and_gain(&fixture.report, function.into()).map(|(verdict, _)| verdict.finding.rule.id)
    };
    assert_eq!([verdict(41.0), verdict(90.0)], [Some(packed().verdict()), None]);
}
