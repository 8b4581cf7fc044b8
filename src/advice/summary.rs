//! A run in three sentences.

use super::context::{RunContext, ranked, total_coverage};
use super::rules::no_static_data;
use super::{Advice, Group, Rule, RuleFindings, Slice, Spent, WorkItem};
use crate::profile::library::is_nameless;
use crate::profile::{Row, Subject, WallSource};
use crate::text;
use crate::text::{Target, Text, counted, mention, percent, seconds};

/// A plan that is blind to this part of the run says so.
const LARGE_PART: f64 = 0.2;
const SMALLEST_NAMED_PERCENT: f64 = 5.0;

pub(super) fn of(context: RunContext, advice: &Advice) -> [Text; 3] {
    let Advice { results, plan, by_rule, breakdown: slices, .. } = advice;
    let Some(wall_s) = context.wall_s() else { return without_seconds(context, by_rule) };
    let first_step = match plan.items.first() {
        Some(WorkItem { clause, gain, trial: Some((_, result)), .. }) => {
            text!("{}, which saves {}. Measured on your program, it is {}", clause.clone(), gain.text(), result.clone())
        }
        Some(item) if item.gain.low_s < context.cut_off_s() => {
            text!("{}, which could save {} but may give nothing", item.clause.clone(), item.gain.text())
        }
        Some(item) => text!("{}, which would save {}", item.clause.clone(), item.gain.text()),
        None => Text::default(),
    };
    let is_untried = |(rule, _): &&(&Rule, _)| !advice.trials.iter().any(|trial| trial.answers_rule(results, rule));
    let mut urgent = results.diagnoses.iter().rev().filter(is_untried).map(|(_, diagnosis)| &diagnosis.wording.urgent);
    let (second, third) = match urgent.find(|sentence| !sentence.is_empty()) {
        Some(urgent) if first_step.is_empty() && has_cold_loops(context) => (urgent.clone(), no_plan(context, by_rule)),
        Some(urgent) if first_step.is_empty() => (urgent.clone(), first_target(context, wall_s)),
        Some(urgent) => (urgent.clone(), text!("{}; its first step is to {}.", worth(advice, wall_s), first_step)),
        None if first_step.is_empty() => (first_target(context, wall_s), no_plan(context, by_rule)),
        None => (text!("First, {}.", first_step), text!("{}{}.", worth(advice, wall_s), blind_spot(context, by_rule))),
    };
    [time_spent(context, wall_s, slices), second, third]
}

fn time_spent(context: RunContext, wall_s: f64, slices: &[Slice]) -> Text {
    let about = if context.run.wall_source == WallSource::Approximate { "about " } else { "" };
    let threads = context.run.threads.map(|threads| match threads {
        1 => " on one thread".into(),
        _ => text!(" on {} {}", threads, context.workers()),
    });
    let has_loops = context.has_loops();
    let has_serial_code =
        slices.iter().any(|slice| slice.spent == Spent::SerialCode && slice.percent >= SMALLEST_NAMED_PERCENT);
    let has_kernel = 100.0 * context.unsampled_kernel_s() / wall_s >= SMALLEST_NAMED_PERCENT;
    let named = slices.iter().filter(|slice| slice.percent >= SMALLEST_NAMED_PERCENT).map(|slice| {
        let place = match slice.spent {
            Spent::Loops => "in loops",
            Spent::ParallelLoops => "in parallel loops",
            Spent::SerialCode => "in code that leaves most threads idle",
            Spent::OutsideLoops if has_loops => "in the program's other code",
            Spent::OutsideLoops => "in the program's functions",
            Spent::Libraries if has_kernel => "in the kernel or in libraries",
            Spent::Libraries => "in libraries",
            Spent::Waiting if has_serial_code => "in other waiting",
            Spent::Waiting => "waiting",
            Spent::NotRunning => "not running",
            Spent::Unexplained => "that the report does not account for",
        };
        text!("{} {}", percent(slice.percent.round()), place)
    });
    let split = match slices.first() {
        Some(all)
            if all.spent == Spent::OutsideLoops && all.percent >= 100.0 - SMALLEST_NAMED_PERCENT && !has_loops =>
        {
            None
        }
        first => first.map(|_| text!(": {}", Text::list(named))),
    };
    let subject = if context.report.runs.len() > 1 {
        text!("The run {}", text::code(&context.run.name))
    } else {
        "The run".into()
    };
    text!("{} takes {}{}{}{}.", subject, about, seconds(wall_s), threads, split)
}

fn worth(Advice { plan, best_trials, .. }: &Advice, wall_s: f64) -> Text {
    let total = plan.total().unwrap_or_default();
    let of_cores = plan.items.iter().skip(1).find(|item| item.uses_more_cores());
    let of_cores = of_cores.map(|item| text!(" ({} of that comes from using idle cores)", item.gain.text()));
    let measured = plan.measured();
    let measured = (!measured.is_nothing() && !total.is_tried && best_trials.is_none())
        .then(|| text!("; {} of it is measured", measured.text()));
    let best = best_trials.clone().map(|result| text!("; the best combination that was tried is {}", result));
    let (gain, share) = (total.text(), total.share_of(wall_s));
    text!("The whole plan would save {}, or {} of the run{}{}{}", gain, share, of_cores, measured, best)
}

/// Hot loops that no rule could give a cause for.
fn blind_spot(context: RunContext, by_rule: &[RuleFindings]) -> Option<Text> {
    let entry = by_rule.iter().find(|entry| *entry.rule == no_static_data::RULE)?;
    let total_s: f64 = entry.subjects.iter().map(|&subject| context.cost_s(context.row(subject))).sum();
    let first = mention(context.report, entry.members.all.first()?.subject);
    let unjudged = Text::from("no analysis of their code").linked(Target::Rule(entry.rule.id));
    (total_s >= context.part_of_run_s(LARGE_PART)).then(|| {
        text!("; it leaves out {} of loops, led by {}, as the report has {}", seconds(total_s), first, unjudged)
    })
}

/// The longest piece of the program's own code if that is long, or else of any code.
fn first_target(context: RunContext, wall_s: f64) -> Text {
    let longest = |is_eligible: &dyn Fn(&Row) -> bool| {
        let rows = context.loops().chain(context.functions()).filter(|row| is_eligible(row) && !is_nameless(*row));
        ranked(rows, |row| context.cost_s(row)).into_iter().next().filter(|&(_, cost_s)| cost_s >= context.cut_off_s())
    };
    let is_at_work = |row: &Row| !context.library(row.subject).is_some_and(|library| library.is_idle());
    let own = longest(&|row| context.library(row.subject).is_none());
    match own.filter(|&(_, cost_s)| cost_s >= context.part_of_run_s(LARGE_PART)).or_else(|| longest(&is_at_work)) {
        Some((row, cost_s)) => {
            let (name, share) = (mention(context.report, row.subject), percent(100.0 * cost_s / wall_s));
            match context
                .library(row.subject)
                .and(context.report[context.report.function_of(row.subject)].module.as_ref())
            {
                Some(module) => text!(
                    "The first target is the use of {}, where {} takes {} or {} of the run.",
                    text::code(module),
                    name,
                    seconds(cost_s),
                    share
                ),
                None => text!("The first target is {}, with {} or {} of the run.", name, seconds(cost_s), share),
            }
        }
        None => "No function or loop takes enough of it to be a target.".into(),
    }
}

fn has_cold_loops(context: RunContext) -> bool {
    context.has_loops() && total_coverage(context.loops()) < 50.0
}

fn no_plan(context: RunContext, by_rule: &[RuleFindings]) -> Text {
    match blind_spot(context, by_rule) {
        _ if !context.has_loops() => "The report lists no loops, so no gain can be estimated.".into(),
        Some(blind_spot) => text!("The plan is empty{}.", blind_spot),
        None if has_cold_loops(context) => {
            "The loops hold little of the time, and no gain in them is worth listing.".into()
        }
        None => text!(
            "No rule finds a change worth {}, so a gain must come from doing less work.",
            seconds(context.cut_off_s())
        ),
    }
}

fn without_seconds(context: RunContext, by_rule: &[RuleFindings]) -> [Text; 3] {
    let (loops, functions) =
        (counted(context.report.loops.len(), "loop"), counted(context.report.functions.len(), "function"));
    let verdicts = by_rule.iter().filter(|entry| entry.rule.group == Group::Loop).take(3).map(|entry| {
        let count = entry.subjects.iter().filter(|subject| matches!(subject, Subject::Loop(_))).count();
        text!("{} ({})", Text::from(entry.rule.id).linked(Target::Rule(entry.rule.id)), counted(count, "loop"))
    });
    let verdicts = Text::list(verdicts);
    [
        text!("The report lists {} and {}, but not how long the run takes.", loops, functions),
        if verdicts.is_empty() {
            "No loop has a verdict.".into()
        } else {
            text!("The most common findings are {}.", verdicts)
        },
        "Without seconds nothing can be ranked: profile a run before changing any code.".into(),
    ]
}
