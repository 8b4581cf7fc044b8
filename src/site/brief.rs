//! The plan on one page that needs no other file, so that it can be mailed or printed.

use serde::Serialize;
use tera::{Context, Value};

use super::parts::plan::Gist;
use super::theme::Theme;
use crate::advice::WorkItem;
use crate::book::results::BookResults;
use crate::book::site_url;
use crate::book::trials::checks;
use crate::support::error::Result;
use crate::text::{Text, counted};
use crate::trial::results::Trials;

/// With more, a run no longer fits on a sheet of paper.
const MOST_ITEMS: usize = 3;

#[derive(Serialize)]
struct Run<'a> {
    title: String,
    href: Option<String>,
    summary: Vec<Value>,
    notices: Vec<[Value; 2]>,
    items: Vec<Item<'a>>,
    /// How many work items the brief leaves out.
    more: Option<String>,
    /// What the best combination of trials measured, and how to make it.
    best: Option<[Value; 2]>,
    not_worth_doing: Vec<[Value; 2]>,
}

#[derive(Serialize)]
struct Item<'a> {
    #[serde(flatten)]
    gist: Gist<'a>,
    review: Option<Value>,
    /// What its trial checked, and its patch where the site is published.
    checks: Option<Value>,
    patch: Option<String>,
}

/// Covers the first `most_runs` runs of each report. It links into the site if `site-url` is a whole address.
pub(crate) fn render(results: &BookResults<'_>, most_runs: usize) -> Result<String> {
    let runs =
        results.advice.iter().enumerate().flat_map(|(position, runs)| {
            (0..runs.len().min(most_runs)).map(move |run| describe(results, position, run))
        });
    let mut context = Context::new();
    context.insert("has_trials", &!results.book.trials.is_empty());
    context.insert("runs", &runs.collect::<Vec<_>>());
    Theme::load(&results.book.project)?.render("brief.html", &context)
}

fn describe<'a>(results: &'a BookResults<'_>, position: usize, run: usize) -> Run<'a> {
    let (report, advice) = (&results.book.reports[position], &results.advice[position][run]);
    let href = |page: String| site_url::absolute(results.book.project.config.output.html.site_url.as_deref(), &page);
    let html = |text: &Text| Value::safe_string(&text.html(&|target| href(results.address_of(position, run, target))));
    let trials = results.book.trials.get(&(position, run));
    let trial = |item: &WorkItem| item.trial.as_ref().zip(trials).map(|(&(at, _), all)| (at, &all.stored));
    let patch = |(at, all): (usize, &Trials)| {
        let trial = Some(&all.trials[at]).filter(|trial| trial.patch.as_ref().is_some_and(|it| !it.is_empty()))?;
        href(results.addresses[position].patch(run, &trial.patch_name(at)))
    };
    let item = |item: &'a WorkItem| Item {
        checks: trial(item).map(|(at, all)| html(&checks(&all.trials[at], all))),
        patch: trial(item).and_then(patch),
        gist: Gist::new(&advice.plan, item, html),
        review: results.review.of_item(position, item).map(|note| html(&note.summary())),
    };
    let items = &advice.plan.items;
    Run {
        title: match report.runs.len() {
            1 => report.title.clone(),
            _ => format!("{}, run {}", report.title, report.runs[run].name),
        },
        href: href(results.addresses[position].run(run)),
        summary: advice.summary.iter().map(html).collect(),
        notices: advice.notices.iter().map(|it| [html(&it.headline), html(&it.observation)]).collect(),
        items: items.iter().take(MOST_ITEMS).map(item).collect(),
        more: (items.len() > MOST_ITEMS).then(|| counted(items.len() - MOST_ITEMS, "more work item")),
        best: trials.and_then(|all| Some([html(&all.changes.best.as_ref()?.1), html(&all.combination()?.1)])),
        not_worth_doing: advice.not_worth_doing.iter().map(|it| [html(&it.idea), html(&it.reason)]).collect(),
    }
}
