//! Puts findings into words, on demand.

use super::case::Case;
use super::estimate::Estimate;
use super::judge::{Judgement, has_few_samples};
use super::rule::Wording;
use super::scene::{Scene, total_coverage};
use super::{Advice, Confidence, Example, Explanation, Finding, Gain, Group, Overview};
use crate::model::metric::{COVERAGE, ELAPSED, Metric};
use crate::model::{Evidence, Kind, Subject};
use crate::text;
use crate::text::{Target, Text, counted, mention, percent, seconds};

static TIME_COLUMNS: [&Metric; 2] = [&COVERAGE, &ELAPSED];

/// Joins the parts that are not empty.
pub(super) fn sentences<const N: usize>(parts: [Text; N]) -> Text {
    Text::join(parts, " ")
}

/// Words with code in backticks.
pub(super) fn prose(words: &'static str) -> Text {
    if words.is_empty() { Text::default() } else { Text::Template(words, Vec::new()) }
}

/// The rule's own words. With `is_named` they name the subject, to stand away from its page.
pub(super) fn word(scene: Scene, judgement: &Judgement, finding: &Finding, is_named: bool) -> Wording {
    let Some((logic, subject)) = finding.rule.row_logic().zip(finding.subject) else {
        return judgement.diagnosis(finding.rule).map(|diagnosis| diagnosis.wording.clone()).unwrap_or_default();
    };
    let verdict = judgement.on(subject).iter().map(|finding| finding.rule).find(|rule| rule.group == Group::Loop);
    let case = Case { verdict, is_named, ..Case::new(scene, subject) };
    let wording = (logic.word)(&case);
    let source = case.evidence().filter(|_| logic.uses_strides()).map(|evidence| {
        text!(
            "This report has no strides for it; those are from the same source lines in {}.",
            link_to_evidence(evidence)
        )
    });
    Wording { observation: sentences([wording.observation, source.into()]), caveats: case.tools.caveats(), ..wording }
}

/// `amg-aocc, loop 220`, with a link.
pub(super) fn link_to_evidence(evidence: &Evidence) -> Text {
    let label = text!("{}, loop {}", evidence.report_name.clone(), evidence.source_id);
    label.linked(Target::Elsewhere { report: evidence.report, run: 0, subject: evidence.source.into() })
}

/// `gain` is that of the finding's verdict.
pub(super) fn explain(scene: Scene, judgement: &Judgement, finding: &Finding, gain: Option<Gain>) -> Explanation {
    let (rule, wording) = (finding.rule, word(scene, judgement, finding, false));
    let tools = finding.subject.map_or(scene.survey.tools.program(), |subject| scene.survey.tools.of(subject));
    let elapsed_s = finding.gain.and(finding.subject).and_then(|subject| scene.row(subject).elapsed_s());
    Explanation {
        headline: wording.headline_for(rule),
        observation: wording.observation,
        columns: rule.row_logic().map_or(&TIME_COLUMNS, |logic| logic.columns),
        stake: stake(scene, finding, gain),
        arithmetic: finding.estimate.arithmetic(elapsed_s),
        overlap: overlap(finding, gain.unwrap_or_default()),
        confidence: confidence(scene, finding),
        action: wording.action,
        next: wording.next,
        example: Example::among(wording.examples.unwrap_or(rule.examples), tools.language),
        risk: sentences([prose(wording.risk.unwrap_or(rule.guide.risk)), wording.caveats]),
        check: prose(rule.guide.check),
    }
}

/// Leads from the arithmetic of a finding to what the plan counts for it; empty if they agree.
pub(super) fn overlap(finding: &Finding, counted: Gain) -> Text {
    let differs = finding.worth() != counted && finding.worth().text().to_string() != counted.text().to_string();
    differs.then(|| text!("Other changes shorten the same seconds, so the plan counts {}.", counted.text())).into()
}

fn stake(scene: Scene, finding: &Finding, gain: Option<Gain>) -> Text {
    let Some((gain, wall_s)) = gain.zip(scene.wall_s()) else {
        let has_remedy = finding.estimate != Estimate::Nothing;
        return has_remedy.then(|| "The report has no time for it, so the gain is unknown.".into()).into();
    };
    let waits_for_threads = finding.rule.group == Group::Loop
        && finding.subject.is_some_and(|subject| scene.is_bottleneck(scene.row(subject)));
    match finding.estimate {
        Estimate::Nothing => Text::default(),
        _ if gain.is_nothing() => "There is nothing to gain from it here.".into(),
        _ if gain.high_s < scene.cut_off_s() => {
            text!("The change would save {} here: by itself, not worth the work.", gain.text())
        }
        _ if waits_for_threads => {
            text!(
                "The change would save {}, but far less once all threads share the loop, which comes first.",
                gain.text()
            )
        }
        _ => text!("The change would save {} here, or {} of the run.", gain.text(), gain.share_of(wall_s)),
    }
}

fn confidence(scene: Scene, finding: &Finding) -> Text {
    let logic = finding.rule.row_logic();
    let is_borrowed = logic.is_some_and(|logic| logic.uses_strides())
        && finding.subject.is_some_and(|subject| Case::new(scene, subject).evidence().is_some());
    let grounds = match (logic.map_or(finding.confidence, |logic| logic.confidence), finding.rule.group) {
        _ if is_borrowed => "read from the machine code of another build",
        (Confidence::High, _) => "the profile shows it directly",
        (Confidence::Medium, Group::Loop) => "read from the machine code, which does not show what the caches do",
        (Confidence::Medium, _) => "the time is measured, but not its cause",
        (Confidence::Low, _) => "inferred from indirect evidence, so read the source first",
    };
    let doubt = has_few_samples(scene, finding.subject).then(|| "; and it rests on few samples".into());
    text!("Confidence is {}: {}{}.", finding.confidence.name(), grounds, doubt)
}

pub(super) fn overview(scene: Scene, advice: &Advice, subject: Subject) -> Overview {
    let row = scene.row(subject);
    let is_sampled = [row.coverage(), row.longest_s()].iter().flatten().any(|&figure| figure > 0.0);
    let verdict = advice.verdict(subject).map(|verdict| verdict.finding);
    let headline = match (verdict, subject) {
        (Some(finding), _) => word(scene, &advice.judgement, finding, false).headline_for(finding.rule),
        (None, Subject::Loop(id)) if scene.inner_coverage(id) > row.coverage().unwrap_or(0.0) => {
            "Its inner loops take the time".into()
        }
        (None, _) if !is_sampled && scene.report.kind != Kind::Static => "No measurable time in this run".into(),
        (None, Subject::Loop(id)) if scene.report[id].has_inner_loops() => {
            "An outer loop, with no verdict of its own".into()
        }
        (None, Subject::Loop(_)) => "No rule that is switched on applies".into(),
        (None, Subject::Function(id)) => function_headline(scene, advice, id),
    };
    let standing = match row.elapsed_s().filter(|&elapsed_s| is_sampled && elapsed_s > 0.0) {
        Some(elapsed_s) => standing(scene, subject, elapsed_s),
        None if scene.report.kind == Kind::Static => "The report analyses this code without running it.".into(),
        None if row.coverage() > Some(0.0) => text!("It holds {} of the samples.", row.coverage().map(percent)),
        None if row.timing().is_some() => "Its own code drew too few samples to show a time.".into(),
        None => "The report gives no time for it in this run.".into(),
    };
    Overview { headline, standing: sentences([standing, inner_loops(scene, subject)]) }
}

fn function_headline(scene: Scene, advice: &Advice, id: crate::model::FunctionId) -> Text {
    let loops = &scene.report[id].loops;
    let best = advice.verdicts_within(scene.report, id).first().map(|verdict| verdict.finding);
    let in_loops = total_coverage(loops.iter().map(|&id| scene.row(id)));
    let is_mostly_outside = scene.is_listed(id) && scene.row(id).coverage() > Some(4.0 * in_loops);
    match best.and_then(|finding| Some((finding, finding.subject?))) {
        _ if scene.library(id).is_some() => "Library code: only its callers can change its cost".into(),
        _ if loops.is_empty() => "The report lists no loop in it".into(),
        _ if is_mostly_outside => "Most of its time lies outside its listed loops".into(),
        Some((finding, subject)) => {
            text!("{} ({})", finding.rule.title, mention(scene.report, subject))
        }
        None => "No gain can be estimated for its loops".into(),
    }
}

fn standing(scene: Scene, subject: Subject, elapsed_s: f64) -> Text {
    let opening = match subject {
        Subject::Loop(id) if scene.report[id].has_inner_loops() => "Its own code lasts".into(),
        Subject::Function(id) if !scene.report[id].listed => {
            text!("The report has {} of it, lasting", counted(scene.report[id].loops.len(), "loop"))
        }
        _ => Text::from("It lasts"),
    };
    let share = scene.wall_s().map(|wall_s| text!(", {} of the run", percent(100.0 * elapsed_s / wall_s)));
    let threads = scene.row(subject).timing().and_then(|timing| timing.threads).zip(scene.run.threads);
    let threads = threads.filter(|&(_, all)| all > 1).map(|(own, all)| {
        let workers = scene.workers();
        if own < all { text!(", on {} of {} {}", own, all, workers) } else { text!(", on all {} {}", all, workers) }
    });
    text!("{} {}{}{}.", opening, seconds(elapsed_s), share, threads)
}

fn inner_loops(scene: Scene, subject: Subject) -> Text {
    match subject {
        Subject::Loop(id) if scene.inner_coverage(id) >= 0.005 => {
            text!("The loops inside it hold {} of the samples.", percent(scene.inner_coverage(id)))
        }
        _ => Text::default(),
    }
}
