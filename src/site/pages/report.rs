//! The front page of a run: the verdict, the plan, and what lies behind them.

use serde::Serialize;
use tera::Value;

use super::{Tab, run_tabs};
use crate::advice::{Advice, Slice};
use crate::book::address;
use crate::profile::{Kind, Report, Run, WallSource};
use crate::site::chart::Chart;
use crate::site::parts::charts::{breakdown_chart, ink};
use crate::site::parts::figures::categories;
use crate::site::parts::findings::mentions;
use crate::site::parts::flags::{self, BuildView};
use crate::site::parts::listing::{RemarkView, remarks};
use crate::site::parts::plan::{self, PlanView};
use crate::site::parts::tables::{Layout, hottest_first};
use crate::site::parts::timeline::{self, TimelineView};
use crate::site::parts::{Fact, facts, flame};
use crate::site::table::Table;
use crate::site::{Frame, Heading, Link, Site, compare};
use crate::support::error::Result;
use crate::text::number;

const MOST_FUNCTIONS: usize = 8;
const MOST_RANKS: usize = 256;

#[derive(Serialize)]
struct View<'a> {
    setting: Vec<String>,
    runs: Vec<Tab>,
    listings: Vec<Link>,
    summary: Vec<Value>,
    notices: Vec<NoticeView>,
    plan: PlanView<'a>,
    by_rule: Vec<RuleView>,
    not_worth_doing: Vec<[Value; 2]>,
    what_if: Option<Chart>,
    breakdown: Vec<SliceView>,
    breakdown_chart: Option<Chart>,
    flame: Option<Chart>,
    /// The flame graph shows calls, and not only functions with their loops.
    has_calls: bool,
    has_threads: bool,
    /// It is a binary with too many loops to give each a page.
    lacks_pages: bool,
    timeline: Option<TimelineView>,
    hottest: Option<Table>,
    build: BuildView,
    facts: Vec<Fact>,
    ranks: Vec<Fact>,
    producer: &'a str,
    global_metrics: Vec<Fact>,
    remarks: Vec<RemarkView<'a>>,
    /// Those on samples say how far to trust them.
    are_remarks_open: bool,
}

#[derive(Serialize)]
struct NoticeView {
    rule: Link,
    headline: Value,
    observation: Value,
    action: Value,
}

#[derive(Serialize)]
struct RuleView {
    rule: Link,
    gain: Value,
    confidence: &'static str,
    subjects: Value,
}

#[derive(Serialize)]
struct SliceView {
    ink: &'static str,
    label: &'static str,
    meaning: &'static str,
    seconds: String,
    percent: String,
}

pub(super) fn write(site: &Site<'_>, position: usize, run: usize) -> Result<()> {
    let addresses = &site.results.addresses[position];
    let frame = &site.run_frame(&addresses.run(0), position, run)?;
    frame.write(&addresses.run(run), "report.html", Heading::new(frame.link_to_plan().label), &view(frame))
}

fn view<'a>(frame: &Frame<'a>) -> View<'a> {
    let (report, addresses, run, advice) = (frame.report(), frame.addresses(), frame.run(), frame.advice());
    let notices = advice.notices.iter().map(|notice| NoticeView {
        rule: frame.link(notice.rule.id, &address::rule(notice.rule.id)),
        headline: frame.html(&notice.headline),
        observation: frame.html(&notice.observation),
        action: frame.html(&notice.action),
    });
    let listings = [("All loops", "loops", report.loops.len()), ("All functions", "functions", report.functions.len())];
    let listings = listings.into_iter().filter(|&(_, _, count)| count > 0);
    let listings = listings.map(|(label, kind, _)| frame.link(label, &addresses.listing(kind, frame.run)));
    let ranks = run.process_categories.iter().enumerate().take(MOST_RANKS).filter(|_| run.process_categories.len() > 1);
    let calls = run.sampling.as_ref().and_then(|sampling| flame::of_calls(frame, &sampling.call_tree));
    View {
        setting: setting(report, run),
        runs: run_tabs(frame, |run| addresses.run(run)),
        listings: listings.chain(compare::links(frame)).collect(),
        summary: advice.summary.iter().map(|sentence| frame.html(sentence)).collect(),
        notices: notices.collect(),
        plan: PlanView::new(frame, ""),
        by_rule: by_rule(frame, advice),
        not_worth_doing: advice
            .not_worth_doing
            .iter()
            .map(|it| [frame.html(&it.idea), frame.html(&it.reason)])
            .collect(),
        // One step is no curve, and measured steps have no band.
        what_if: plan::what_if(&advice.plan, "")
            .filter(|_| advice.plan.items.len() > 1 && advice.plan.items.iter().any(|item| item.trial.is_none())),
        breakdown: advice.breakdown.iter().map(slice_view).collect(),
        breakdown_chart: breakdown_chart(&advice.breakdown),
        has_calls: calls.is_some(),
        flame: calls.or_else(|| flame::of_run(frame)),
        has_threads: run.threads > Some(1) && !run.is_pure_mpi(),
        lacks_pages: report.kind == Kind::Static && report.loop_ids().any(|id| frame.shows(id) && !frame.has_page(id)),
        timeline: timeline::view(frame),
        hottest: hottest_functions(frame, run),
        build: flags::view(frame),
        facts: about(report, run),
        ranks: facts(ranks.map(|(rank, shares)| (format!("Process {rank}"), categories(shares)))),
        producer: &report.producer.name,
        global_metrics: facts(run.global_metrics.iter().map(|(label, value)| (label, Some(value.clone())))),
        remarks: remarks(&run.remarks),
        are_remarks_open: run.sampling.is_some(),
    }
}

/// A few words each on what ran, and on what.
pub(super) fn setting(report: &Report, run: &Run) -> Vec<String> {
    let cpu = report.stated.cpu.clone().or_else(|| run.machine.cpu.clone());
    [report.program.clone(), run.workers(), cpu, Some(report.format.clone())].into_iter().flatten().collect()
}

fn hottest_functions(frame: &Frame<'_>, run: &Run) -> Option<Table> {
    let report = frame.report();
    let mut rows = hottest_first(report.function_ids().map(|id| report.row(run, id)));
    rows.truncate(MOST_FUNCTIONS);
    rows.retain(|row| row.elapsed_s().is_some_and(|seconds| seconds > 0.0));
    (!rows.is_empty()).then(|| Layout::brief(frame, &rows).flat("The longest functions", &rows))
}

fn by_rule(frame: &Frame<'_>, advice: &Advice) -> Vec<RuleView> {
    let views = advice.by_rule.iter().filter_map(|found| {
        let gain = found.gain.filter(|gain| gain.high_s >= 0.005)?;
        Some(RuleView {
            rule: frame.link(found.rule.title, &address::rule(found.rule.id)),
            gain: frame.html(&gain.text()),
            confidence: found.confidence.name(),
            subjects: mentions(frame, &found.subjects),
        })
    });
    views.collect()
}

fn slice_view(slice: &Slice) -> SliceView {
    SliceView {
        ink: ink(slice.spent).class(),
        label: slice.spent.label(),
        meaning: slice.spent.meaning(),
        seconds: number::fixed(slice.seconds, 2) + " s",
        percent: number::fixed(slice.percent, 1) + " %",
    }
}

fn about(report: &Report, run: &Run) -> Vec<Fact> {
    let wall = run.wall_s.map(|wall_s| {
        let source = match run.wall_source {
            WallSource::Stated => "",
            WallSource::Recovered => ", worked out from the rows' times and coverages",
            WallSource::Approximate => ", roughly: worked out from rows too short to be precise",
        };
        number::seconds(wall_s) + source
    });
    let sampling = run.sampling.as_deref();
    facts([
        ("Program", report.program.clone()),
        ("Run", Some(run.name.clone()).filter(|name| !name.is_empty() && report.runs.len() > 1)),
        ("Wall time", wall),
        ("Busiest thread active", run.profiled_s.filter(|_| run.profiled_s != run.wall_s).map(number::seconds)),
        ("In the kernel, over all threads", sampling.and_then(|it| it.kernel_s).map(number::seconds)),
        ("All threads asleep", sampling.and_then(|it| it.asleep_s).map(number::seconds)),
        ("Samples", sampling.map(|it| number::grouped(it.samples as usize))),
        ("Threads that worked", run.threads.map(|threads| threads.to_string())),
        ("Processes", run.processes.map(|processes| processes.to_string())),
        ("Time by category", categories(&run.categories)),
        ("CPU", report.stated.cpu.clone().or_else(|| run.machine.cpu.clone())),
        ("Microarchitecture", run.machine.microarchitecture.clone()),
        ("Architecture", run.machine.architecture.clone()),
        ("Command", run.command.clone()),
        ("Commit", report.commit.clone()),
        ("Label", report.label.clone()),
        ("Profiled on", report.date.as_ref().map(|date| date.replacen('T', " ", 1).replacen('Z', " UTC", 1))),
        (&report.producer.name, report.producer.version.clone()),
        ("Read from", Some(report.format.clone())),
    ])
}
