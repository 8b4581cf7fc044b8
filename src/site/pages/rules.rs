//! The list of rules, and a page for each: its explanation, and where it fired.

use rayon::prelude::*;
use serde::Serialize;
use tera::Value;

use crate::advice::{Group, RULES, Rule, RuleFindings};
use crate::book::address;
use crate::site::parts::findings::{example, mentions};
use crate::site::{Frame, Heading, Link, Site, kernels, markdown};
use crate::support::error::Result;
use crate::text::counted;

#[derive(Serialize)]
struct GroupView {
    title: &'static str,
    rules: Vec<Summary>,
}

#[derive(Serialize)]
struct Summary {
    link: Link,
    id: &'static str,
    summary: Value,
    fired: Option<String>,
}

#[derive(Serialize)]
struct RuleView {
    id: &'static str,
    group: &'static str,
    summary: Value,
    explanation: Value,
    examples: Vec<Value>,
    patterns: Option<Value>,
    fired: Vec<Firing>,
}

#[derive(Serialize)]
struct Firing {
    report: Link,
    gain: Option<Value>,
    subjects: Value,
}

pub(in crate::site) fn write(site: &Site<'_>) -> Result<()> {
    let frame = &site.frame(address::RULES)?;
    let groups = Group::ALL.map(|group| {
        let rules = RULES.iter().filter(|rule| rule.group == group).map(|rule| Summary {
            link: frame.link(rule.title, &address::rule(rule.id)),
            id: rule.id,
            summary: markdown::render_inline(rule.summary),
            fired: Some(firings(site, rule).count()).filter(|&count| count > 0).map(|count| counted(count, "report")),
        });
        GroupView { title: group.title(), rules: rules.collect() }
    });
    frame.write(address::RULES, "rules.html", Heading::new("Rules"), &groups)?;
    RULES.par_iter().enumerate().try_for_each(|(index, rule)| {
        let heading = Heading {
            title: rule.title.into(),
            crumbs: vec![frame.link("Rules", address::RULES)],
            neighbours: Heading::around(RULES, index, |rule| frame.link(rule.title, &address::rule(rule.id))),
        };
        frame.write(&address::rule(rule.id), "rule.html", heading, &view(frame, rule)?)
    })
}

fn view(frame: &Frame<'_>, rule: &'static Rule) -> Result<RuleView> {
    let fired = firings(frame.site, rule).map(|(position, run, found)| {
        let frame = frame.about_run(position, run);
        Firing {
            report: frame.link_to_plan(),
            gain: found.gain.filter(|gain| gain.high_s > 0.0).map(|gain| frame.html(&gain.text())),
            subjects: mentions(&frame, &found.subjects),
        }
    });
    Ok(RuleView {
        id: rule.id,
        group: rule.group.title(),
        summary: markdown::render_inline(rule.summary),
        explanation: markdown::render(&rule.explanation()),
        examples: rule.examples.iter().map(example).collect(),
        patterns: kernels::patterns(frame, rule)?,
        fired: fired.collect(),
    })
}

/// For each report in which the rule fires: its position, the first such run, and what was found there.
fn firings<'a>(site: &'a Site<'a>, rule: &'a Rule) -> impl Iterator<Item = (usize, usize, &'a RuleFindings)> {
    site.results.advice.iter().enumerate().filter_map(move |(position, runs)| {
        runs.iter().enumerate().find_map(|(run, advice)| {
            Some((position, run, advice.by_rule.iter().find(|found| found.rule.id == rule.id)?))
        })
    })
}
