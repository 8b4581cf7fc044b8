//! The numbers that a chapter can quote.

use std::collections::HashSet;

use super::scope::{Scope, column};
use crate::advice::{Gain, Rule, RuleFindings};
use crate::book::chapters::Reference;
use crate::profile::metric::{self, COVERAGE, ELAPSED, THREADS};
use crate::profile::{Row, Subject};
use crate::support::error::{Error, Result};
use crate::text::{self, Basis, Text, counted, number};

const OWNERS: [&str; 5] = ["loop", "function", "loops", "item", "rule"];
/// The columns in which the binary copies of a loop or a function add up.
const OF_ALL_COPIES: [&str; 4] = ["elapsed", "coverage", "inclusive-coverage", "wall-share"];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    ["wall", "gain", "gain-share", "count"].into_iter().chain(metric::all().map(|metric| metric.id))
}

pub(super) fn quote(scope: &Scope<'_, '_>, reference: &Reference) -> Result<Text> {
    let word = reference.word.as_str();
    let usage = || Error::new(format!("`{word}` is not a figure of that")).help(usage(word));
    let of = reference.of.as_ref().map(|(kind, name)| (kind.as_str(), name.as_str()));
    let missing = || {
        scope.lacks(format!("`{word}` for {}", of.map_or("the run".into(), |(kind, name)| format!("{kind} {name}"))))
    };
    let figure = match (word, of) {
        _ if !reference.argument.is_empty() => return Err(usage()),
        (_, Some((kind, _))) if !OWNERS.contains(&kind) => {
            return Err(Error::new(format!("a `{kind}` has no figures")).suggest(kind, OWNERS));
        }
        ("gain" | "gain-share", of) if of.is_none_or(|(kind, _)| kind != "loops") => match (word, gain(scope, of)?) {
            ("gain", gain) => gain.map(Gain::text),
            (_, gain) => gain.zip(scope.frame.run().wall_s).map(|(gain, wall_s)| gain.share_of(wall_s)),
        },
        ("wall", None) => scope.frame.run().wall_s.map(text::seconds),
        (_, None) if word == THREADS.id => scope.frame.run().threads.map(|threads| text::amount(threads.into())),
        ("count", Some(("loops", ""))) => Some(counted(all_loops(scope).len(), "loop").into()),
        ("count", Some(("item", id))) => Some(scope.item(id)?.members.count().into()),
        ("count", Some(("rule", id))) => Some(fired(scope, id)?.members.count().into()),
        (_, Some(of)) => {
            let metric = column(word).map_err(|_| usage())?;
            let adds_up = [ELAPSED.id, COVERAGE.id].contains(&word);
            let rows = match of {
                (kind @ ("loop" | "function"), name) => {
                    let count = if OF_ALL_COPIES.contains(&word) { usize::MAX } else { 1 };
                    scope.copies(kind, name)?.into_iter().take(count).map(|copy| scope.frame.row(copy)).collect()
                }
                ("loops", "") if adds_up => all_loops(scope),
                ("rule", id) if adds_up => apart(scope, &fired(scope, id)?.subjects),
                _ => return Err(usage()),
            };
            let sum = rows.iter().filter_map(metric.read).reduce(|sum, value| sum + value);
            sum.map(|sum| Text::Figure(Basis::Profiled, number::with_unit(sum, metric.unit)))
        }
        _ => return Err(usage()),
    };
    figure.ok_or_else(missing)
}

fn usage(word: &str) -> String {
    let owners = match word {
        "wall" => return "write `{{#wall}}`, or `{{#wall in REPORT}}`".into(),
        "count" => "`of loops`, `of item ID` or `of rule ID`",
        "gain" | "gain-share" => "nothing, `of item ID`, `of rule ID`, `of loop FILE:LINE` or `of function NAME`",
        "elapsed" | "coverage" => "`of loop FILE:LINE`, `of function NAME`, `of loops` or `of rule ID`",
        _ => "`of loop FILE:LINE` or `of function NAME`",
    };
    format!("follow it with {owners}")
}

fn gain(scope: &Scope<'_, '_>, of: Option<(&str, &str)>) -> Result<Option<Gain>> {
    let advice = scope.frame.advice();
    Ok(match of {
        None => advice.plan.total(),
        Some(("item", id)) => Some(scope.item(id)?.gain),
        Some(("rule", id)) => fired(scope, id)?.gain,
        Some((kind, name)) => {
            let gain = |copy| match copy {
                Subject::Function(id) => advice.verdicts_within(scope.frame.report(), id).first()?.gain(),
                Subject::Loop(id) => advice.verdict(id)?.gain(),
            };
            scope.copies(kind, name)?.into_iter().filter_map(gain).reduce(|sum, gain| sum + gain)
        }
    })
}

pub(super) fn fired<'r>(scope: &Scope<'r, '_>, id: &str) -> Result<&'r RuleFindings> {
    let (rule, all) = (Rule::named(id)?, &scope.frame.advice().by_rule);
    let missing = || scope.lacks(format!("finding of rule `{id}`")).suggest(id, all.iter().map(|found| found.rule.id));
    all.iter().find(|found| found.rule.id == rule.id).ok_or_else(missing)
}

fn all_loops<'r>(scope: &Scope<'r, '_>) -> Vec<Row<'r>> {
    scope.rows(scope.frame.report().loop_ids())
}

/// Without the loops of the functions among them, whose seconds would count twice.
fn apart<'r>(scope: &Scope<'r, '_>, subjects: &[Subject]) -> Vec<Row<'r>> {
    let (report, all) = (scope.frame.report(), subjects.iter().collect::<HashSet<_>>());
    let is_counted =
        |subject: &Subject| subject.as_loop().is_some_and(|id| all.contains(&Subject::from(report[id].function)));
    scope.rows(subjects.iter().copied().filter(|subject| !is_counted(subject)))
}
