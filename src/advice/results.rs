//! Applies the rules to one run.

use std::ops::Range;

use super::context::{RunContext, RunFacts};
use super::estimate::Estimate;
use super::input::RuleInput;
use super::rule::{Diagnosis, Logic, RowLogic, Stage};
use super::rules::hidden_regular_access;
use super::{Confidence, Example, Finding, Group, RULES, Rule, Settings, TimedPort, causes};
use crate::profile::{FunctionId, Report, Subject};

/// Less time than this on a row, or ten times as much in a run, is a handful of samples.
const FEW_SAMPLES_S: f64 = 0.1;

/// All that the rules found.
#[derive(Debug)]
pub(super) struct RuleResults {
    /// In order of slot: the functions, the loops, then the whole run.
    pub findings: Vec<Finding>,
    /// Where each slot's findings start.
    starts: Vec<usize>,
    functions: usize,
    pub diagnoses: Vec<(&'static Rule, Diagnosis)>,
}

impl RuleResults {
    pub(crate) fn new(report: &Report, facts: &mut RunFacts, settings: &Settings) -> Self {
        let mut findings = Vec::with_capacity(2 * report.loops.len());
        for function in report.function_ids() {
            facts.thread_gain_s += apply_to_function(RunContext::new(report, facts), function, &mut findings);
        }
        facts.hidden_regular_loops = findings.iter().filter(|it| *it.rule == hidden_regular_access::RULE).count();

        let context = RunContext::new(report, facts);
        let diagnose = |&rule: &&'static Rule| match rule.logic {
            Logic::Run(diagnose) if !settings.disable.contains(&rule) => Some((rule, diagnose(context)?)),
            _ => None,
        };
        let diagnoses: Vec<_> = RULES.iter().filter_map(diagnose).collect();
        for (rule, Diagnosis { parts, confidence, .. }) in &diagnoses {
            let found = |&(subject, estimate): &_| finding(context, rule, subject, estimate, *confidence);
            findings.extend(parts.iter().map(found));
        }
        // Only now, so that the loops of a rule that is switched off do not fall to the next one.
        findings.retain(|finding| !settings.disable.contains(&finding.rule));

        let mut results =
            Self { findings: Vec::new(), starts: Vec::new(), functions: report.functions.len(), diagnoses };
        let whole_run = report.functions.len() + report.loops.len();
        let slot = |finding: &Finding| finding.subject.map_or(whole_run, |subject| results.slot(subject));
        findings.sort_by_cached_key(slot);
        let mut starts = vec![0; whole_run + 2];
        findings.iter().for_each(|finding| starts[slot(finding) + 1] += 1);
        (1..starts.len()).for_each(|slot| starts[slot] += starts[slot - 1]);
        (results.findings, results.starts) = (findings, starts);
        results
    }

    /// Its position among the functions and then the loops.
    pub(crate) fn slot(&self, subject: Subject) -> usize {
        match subject {
            Subject::Function(id) => id.0,
            Subject::Loop(id) => self.functions + id.0,
        }
    }

    /// Where a subject's findings lie in `findings`.
    pub(crate) fn span(&self, subject: impl Into<Subject>) -> Range<usize> {
        let slot = self.slot(subject.into());
        self.starts[slot]..self.starts[slot + 1]
    }

    pub(crate) fn on(&self, subject: impl Into<Subject>) -> &[Finding] {
        &self.findings[self.span(subject)]
    }

    pub(crate) fn diagnosis(&self, rule: &Rule) -> Option<&Diagnosis> {
        self.diagnoses.iter().find(|(other, _)| *other == rule).map(|(_, diagnosis)| diagnosis)
    }
}

/// Applies the rules to a function and its loops, and returns the most that the thread rules can save there.
fn apply_to_function(context: RunContext, function: FunctionId, findings: &mut Vec<Finding>) -> f64 {
    let first = findings.len();
    for &id in &context.report[function].loops {
        // Each loop of a comparison belongs to one run; a loop that no run lists goes with the first.
        if context.run.timing(id).is_some() || context.report.first_row(id).run_position() == context.facts.run {
            apply_to_row(RuleInput::new(context, id.into()), findings);
        }
    }
    let of_loops = thread_gain_s(&findings[first..]);
    // A function is uneven by way of its loops, if any of them is.
    if !context.is_listed(function) || (of_loops > 0.0 && !context.row(function).is_under_threaded()) {
        return of_loops;
    }
    let first = findings.len();
    apply_to_row(RuleInput::new(context, function.into()), findings);
    thread_gain_s(&findings[first..]).max(of_loops)
}

fn thread_gain_s(findings: &[Finding]) -> f64 {
    findings.iter().filter(|finding| finding.rule.group == Group::Threads).map(|finding| finding.worth().high_s).sum()
}

fn apply_to_row(mut input: RuleInput, findings: &mut Vec<Finding>) {
    let mut own = Vec::new();
    let is_read = input.code().is_some_and(|code| code.facts.is_some());
    let is_outer = input.code().map(|code| code.has_inner_loops());
    for &rule in RULES {
        let Some(logic) = rule.row_logic() else { continue };
        let applies = match logic.stage {
            Stage::Threads => true,
            Stage::Cause { .. } => is_read && input.context.library(input.row.subject).is_none(),
            Stage::AnyVerdict => is_outer.is_some() && input.verdict.is_none(),
            Stage::Verdict => is_outer == Some(false) && input.verdict.is_none(),
            Stage::Beside => is_outer == Some(false),
        };
        let Some(estimate) = applies.then(|| (logic.test)(&input)).flatten() else { continue };
        let is_borrowed = logic.uses_strides() && input.borrowed().is_some();
        let confidence = if is_borrowed { logic.confidence.lowered() } else { logic.confidence };
        let estimate = with_port(&input, rule, logic, estimate);
        own.push(finding(input.context, rule, Some(input.row.subject), estimate, confidence));
        if !matches!(logic.stage, Stage::Threads | Stage::Cause { .. }) {
            input.verdict.get_or_insert(rule.id);
        }
    }
    causes::settle(&mut own);
    // Too few threads come before the verdict on the code, and imbalance after it.
    if own.first().is_some_and(|finding| finding.rule.group == Group::Threads) && !input.row.is_under_threaded() {
        let has_remedy = own.get(1).is_some_and(|verdict| verdict.estimate != Estimate::Nothing);
        own.rotate_left(usize::from(has_remedy));
    }
    findings.append(&mut own);
}

/// Takes in what the rule's first step gave on a port of the loop, if that was timed.
fn with_port(input: &RuleInput, rule: &Rule, logic: &RowLogic, estimate: Estimate) -> Estimate {
    let port = input.context.facts.ports.get(&input.row.subject).and_then(|ports| {
        let wording = (logic.word)(input);
        let example = wording.example(rule.examples, input.toolchain.language);
        TimedPort::making(ports, Example::shown(example, &wording.fixes()))
    });
    port.map_or(estimate, |port| estimate.ported(port.speedups))
}

fn finding(
    context: RunContext,
    rule: &'static Rule,
    subject: Option<Subject>,
    estimate: Estimate,
    confidence: Confidence,
) -> Finding {
    let elapsed_s = subject.and_then(|subject| context.row(subject).elapsed_s());
    let gain = context
        .wall_s()
        .and_then(|_| estimate.gain(elapsed_s))
        .map(|gain| context.stretched(gain).at_most(context.ceiling_s()));
    let confidence = if has_few_samples(context, subject) { confidence.lowered() } else { confidence };
    Finding { rule, subject, gain, confidence, estimate, waits_for: None }
}

pub(super) fn has_few_samples(context: RunContext, subject: Option<Subject>) -> bool {
    let row = subject.map(|subject| context.row(subject));
    // A finding on threads stands for a whole nest.
    let longest_s = row.and_then(|row| row.inclusive().max_s.filter(|_| row.is_under_threaded()).or(row.longest_s()));
    longest_s.is_some_and(|s| s < FEW_SAMPLES_S) || context.profiled_s().is_some_and(|s| s < 10.0 * FEW_SAMPLES_S)
}
