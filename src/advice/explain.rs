//! Puts findings into words, on demand.

use super::context::{RunContext, total_coverage};
use super::estimate::Estimate;
use super::input::{RuleInput, link_to_source};
use super::real_clauses;
use super::results::{RuleResults, has_few_samples};
use super::wording::{Wording, prose, sentences};
use super::{Advice, Confidence, Explanation, Finding, Gain, Group, Overview};
use crate::profile::metric::{COVERAGE, ELAPSED, Metric};
use crate::profile::{Kind, Subject};
use crate::text;
use crate::text::{Text, counted, mention, percent, seconds};

static TIME_COLUMNS: [&Metric; 2] = [&COVERAGE, &ELAPSED];

/// The rule's own words. With `is_named` they name the subject, to stand away from its page.
pub(super) fn word(context: RunContext, results: &RuleResults, finding: &Finding, is_named: bool) -> Wording {
    let Some((logic, subject)) = finding.rule.row_logic().zip(finding.subject) else {
        return results.diagnosis(finding.rule).map(|diagnosis| diagnosis.wording.clone()).unwrap_or_default();
    };
    let verdict = results.on(subject).iter().map(|finding| finding.rule).find(|rule| rule.group == Group::Loop);
    let input = RuleInput { verdict: verdict.map(|rule| rule.id), is_named, ..RuleInput::new(context, subject) };
    let wording = real_clauses::fit(context, subject, (logic.word)(&input));
    let source = input.borrowed().filter(|_| logic.uses_strides()).map(|borrowed| {
        text!(
            "This report has no strides for it; those are from the same source lines in {}.",
            link_to_source(input.row.subject, borrowed)
        )
    });
    Wording { observation: sentences([wording.observation, source.into()]), ..wording }
}

/// `gain` is that of the finding's verdict.
pub(super) fn explain(
    context: RunContext,
    results: &RuleResults,
    finding: &Finding,
    gain: Option<Gain>,
) -> Explanation {
    let (rule, wording) = (finding.rule, word(context, results, finding, false));
    let toolchains = &context.facts.toolchains;
    let toolchain = finding.subject.map_or(toolchains.program(), |subject| toolchains.of(subject));
    let elapsed_s = finding.gain.and(finding.subject).and_then(|subject| context.row(subject).elapsed_s());
    let analyser = finding.subject.and_then(Subject::as_loop).map(|id| context.analyser(id));
    let caveats = sentences([wording.action.caveats(), wording.next.caveats()]);
    let further_fixes = super::own_range::text(context, finding, &wording.proposal());
    let (example, fixes) = (wording.example(rule.examples, toolchain.language), wording.fixes());
    Explanation {
        headline: rule.headline(&wording),
        observation: wording.observation,
        columns: rule.row_logic().map_or(&TIME_COLUMNS, |logic| logic.columns),
        stake: stake(context, finding, gain),
        arithmetic: sentences([
            finding.estimate.arithmetic(elapsed_s, analyser.into()),
            context.stretch_text(finding.worth()).into(),
            further_fixes,
        ]),
        overlap: overlap(finding, gain.unwrap_or_default()),
        confidence: confidence(context, finding),
        action: wording.action.text(),
        next: wording.next.text(),
        example,
        fixes,
        risk: sentences([prose(wording.risk.unwrap_or(rule.guide.risk)), caveats]),
        check: prose(rule.guide.check),
    }
}

/// Leads from the arithmetic of a finding to what the plan counts for it; empty if they agree.
pub(super) fn overlap(finding: &Finding, counted: Gain) -> Text {
    let differs = finding.worth() != counted && finding.worth().text().to_string() != counted.text().to_string();
    differs.then(|| text!("Other changes shorten the same seconds, so the plan counts {}.", counted.text())).into()
}

fn stake(context: RunContext, finding: &Finding, gain: Option<Gain>) -> Text {
    let Some((gain, wall_s)) = gain.zip(context.wall_s()) else {
        let has_remedy = finding.estimate != Estimate::Nothing;
        return has_remedy.then(|| "The report has no time for it, so the gain is unknown.".into()).into();
    };
    let waits_for_threads = finding.rule.group == Group::Loop
        && finding.subject.is_some_and(|subject| context.is_bottleneck(context.row(subject)));
    match finding.estimate {
        Estimate::Nothing => Text::default(),
        _ if finding.waits_for.is_some() => text!(
            "First {}. This change then completes that one's gain; alone it may gain nothing, or do harm.",
            finding.waits_for.map(|first| first.guide.clause().into())
        ),
        _ if gain.is_nothing() => "There is nothing to gain from it here.".into(),
        _ if gain.high_s < context.cut_off_s() => {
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

fn confidence(context: RunContext, finding: &Finding) -> Text {
    let logic = finding.rule.row_logic();
    let is_borrowed = logic.is_some_and(|logic| logic.uses_strides())
        && finding.subject.is_some_and(|subject| RuleInput::new(context, subject).borrowed().is_some());
    let grounds = match (logic.map_or(finding.confidence, |logic| logic.confidence), finding.rule.group) {
        _ if is_borrowed => "read from the machine code of another build",
        (Confidence::High, _) => "the profile shows it directly",
        (Confidence::Medium, Group::Loop) => "read from the machine code, which does not show what the caches do",
        (Confidence::Medium, _) => "the time is measured, but not its cause",
        (Confidence::Low, _) => "inferred from indirect evidence, so read the source first",
    };
    let doubt = has_few_samples(context, finding.subject).then(|| "; and it rests on few samples".into());
    text!("Confidence is {}: {}{}.", finding.confidence.name(), grounds, doubt)
}

pub(super) fn overview(context: RunContext, advice: &Advice, subject: Subject) -> Overview {
    let row = context.row(subject);
    let is_sampled = [row.coverage(), row.longest_s()].iter().flatten().any(|&figure| figure > 0.0);
    let verdict = advice.verdict(subject).map(|verdict| verdict.finding);
    let headline = match (verdict, subject) {
        (Some(finding), _) => finding.rule.headline(&word(context, &advice.results, finding, false)),
        (None, Subject::Loop(id)) if context.inner_coverage(id) > row.coverage().unwrap_or(0.0) => {
            "Its inner loops take the time".into()
        }
        (None, _) if !is_sampled && context.report.kind != Kind::Static => "No measurable time in this run".into(),
        (None, Subject::Loop(id)) if context.report[id].has_inner_loops() => {
            "An outer loop, with no verdict of its own".into()
        }
        (None, Subject::Loop(_)) => "No rule that is switched on applies".into(),
        (None, Subject::Function(id)) => function_headline(context, advice, id),
    };
    let standing = match row.elapsed_s().filter(|&elapsed_s| is_sampled && elapsed_s > 0.0) {
        Some(elapsed_s) => standing(context, subject, elapsed_s),
        None if context.report.kind == Kind::Static => "The report analyses this code without running it.".into(),
        None if row.coverage() > Some(0.0) => text!("It holds {} of the samples.", row.coverage().map(percent)),
        None if row.timing().is_some() => "Its own code drew too few samples to show a time.".into(),
        None => "The report gives no time for it in this run.".into(),
    };
    let reach = super::reach::of(context, advice, subject).into();
    Overview { headline, standing: sentences([standing, inner_loops(context, subject)]), reach }
}

fn function_headline(context: RunContext, advice: &Advice, id: crate::profile::FunctionId) -> Text {
    let loops = &context.report[id].loops;
    let best = advice.verdicts_within(context.report, id).first().map(|verdict| verdict.finding);
    let in_loops = total_coverage(loops.iter().map(|&id| context.row(id)));
    let is_mostly_outside = context.is_listed(id) && context.row(id).coverage() > Some(4.0 * in_loops);
    match best.and_then(|finding| Some((finding, finding.subject?))) {
        _ if context.library(id).is_some() => "Library code: only its callers can change its cost".into(),
        _ if loops.is_empty() => "The report lists no loop in it".into(),
        _ if is_mostly_outside => "Most of its time lies outside its listed loops".into(),
        Some((finding, subject)) => {
            text!("{} ({})", finding.rule.title, mention(context.report, subject))
        }
        None => "No gain can be estimated for its loops".into(),
    }
}

fn standing(context: RunContext, subject: Subject, elapsed_s: f64) -> Text {
    let opening = match subject {
        Subject::Loop(id) if context.report[id].has_inner_loops() => "Its own code lasts".into(),
        Subject::Function(id) if !context.report[id].listed => {
            text!("The report has {} of it, lasting", counted(context.report[id].loops.len(), "loop"))
        }
        _ => Text::from("It lasts"),
    };
    let share = context.wall_s().map(|wall_s| text!(", {} of the run", percent(100.0 * elapsed_s / wall_s)));
    let threads = context.row(subject).timing().and_then(|timing| timing.threads).zip(context.run.threads);
    let threads = threads.filter(|&(_, all)| all > 1).map(|(own, all)| {
        let workers = context.workers();
        if own < all { text!(", on {} of {} {}", own, all, workers) } else { text!(", on all {} {}", all, workers) }
    });
    let called_s = subject.as_loop().map(|id| super::usage::with_calls_s(context, context.row(id), None));
    let called = called_s.filter(|&called_s| called_s >= elapsed_s / 2.0);
    let called = called.map(|called_s| text!(" What it calls takes {} more.", seconds(called_s)));
    text!("{} {}{}{}.{}", opening, seconds(elapsed_s), share, threads, called)
}

fn inner_loops(context: RunContext, subject: Subject) -> Text {
    match subject {
        Subject::Loop(id) if context.inner_coverage(id) >= 0.005 => {
            text!("The loops inside it hold {} of the samples.", percent(context.inner_coverage(id)))
        }
        _ => Text::default(),
    }
}
