//! Figures that invite work which would not pay.

use super::context::RunContext;
use super::reach::HOT;
use super::results::RuleResults;
use super::{Finding, FutileIdea, Group, RULES, explain};
use crate::profile::Row;
use crate::text;
use crate::text::{factor, mention, seconds};

const STRIKING_IMBALANCE: f64 = 2.0;

pub(super) fn of(context: RunContext, results: &RuleResults) -> Vec<FutileIdea> {
    let elapsed_s = |finding: &Finding| finding.subject.and_then(|it| context.row(it).elapsed_s()).unwrap_or(0.0);
    let is_hot =
        |finding: &&Finding| finding.rule.group == Group::Loop && elapsed_s(finding) >= context.part_of_run_s(HOT);
    // Nobody would tune code that must first be made parallel.
    let is_shared = |finding: &&Finding| finding.subject.is_some_and(|it| !context.row(it).is_under_threaded());
    let hot: Vec<&Finding> = results.findings.iter().filter(is_hot).filter(is_shared).collect();
    let hottest_of =
        |rule| hot.iter().filter(|it| it.rule == rule).max_by(|a, b| elapsed_s(a).total_cmp(&elapsed_s(b)));
    let mut hottest: Vec<_> = RULES.iter().copied().filter_map(hottest_of).collect();
    hottest.sort_by(|a, b| elapsed_s(b).total_cmp(&elapsed_s(a)));

    let of_loops = hottest.into_iter().filter_map(|finding| explain::word(context, results, finding, true).futile);
    let of_run = results.diagnoses.iter().filter_map(|(_, diagnosis)| diagnosis.wording.futile.clone());
    of_loops
        .chain(of_run)
        .chain(noisy_balance(context))
        .map(|it| FutileIdea { idea: text!("{}.", it.idea), ..it })
        .collect()
}

/// The largest imbalance among the loops where it is worth nothing.
fn noisy_balance(context: RunContext) -> Option<FutileIdea> {
    let limit_s = context.wall_s().map(|_| context.cut_off_s())?;
    let figures = |row: Row| Some((row.subject, row.balance()?, row.longest_s()?));
    let (subject, balance, longest_s) = context
        .loops()
        .filter_map(figures)
        .filter(|&(_, balance, longest_s)| balance >= STRIKING_IMBALANCE && longest_s < limit_s)
        .max_by(|a, b| a.1.total_cmp(&b.1).then(a.2.total_cmp(&b.2)))?;
    Some(FutileIdea {
        idea: text!("Balancing {} for its imbalance of {}", mention(context.report, subject), factor(balance)),
        reason: text!(
            "Its slowest thread spends {} there, so perfect balance would save less than that.",
            seconds(longest_s)
        ),
    })
}
