//! The page of each loop and of each function, in each run.

use rayon::prelude::*;
use serde::Serialize;
use tera::Value;

use super::{below_report, listing_frame};
use crate::advice::Verdict;
use crate::profile::{CompilerRemark, LoopId, Place, Row, Subject};
use crate::site::code::source_url;
use crate::site::kernels::MeasuredView;
use crate::site::parts::figures::{Figures, Labels};
use crate::site::parts::findings::{Card, EditView, edits};
use crate::site::parts::listing::{ListingView, Names};
use crate::site::parts::machine_code::MachineCodeView;
use crate::site::parts::memory::MemoryView;
use crate::site::parts::nest::NestView;
use crate::site::parts::own_code::{OwnCode, listing};
use crate::site::parts::sampled::SampledView;
use crate::site::parts::tables::{Layout, across_runs, hottest_first};
use crate::site::parts::tree::{Node, tree};
use crate::site::parts::worth::Worth;
use crate::site::table::Table;
use crate::site::{Frame, Heading, Link, Site, compare, kernels, review};
use crate::support::error::Result;

/// Longer lists are cut: the report's listings hold everything.
const MOST_REGIONS: usize = 20;
const MOST_LOOPS: usize = 200;
const MOST_FINDINGS: usize = 8;

/// What the pages of loops and of functions both show. Here and in its parts, what a page lacks is left out unless
/// docs/themes.md promises it: handing a field to a template is much of the cost of a small page.
#[derive(Serialize)]
struct View<'a, Own> {
    headline: Value,
    standing: Value,
    reach: Value,
    /// The run that the figures come from, when the report has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<Link>,
    #[serde(skip_serializing_if = "Option::is_none")]
    item: Option<Link>,
    #[serde(skip_serializing_if = "Option::is_none")]
    notes: Option<Value>,
    module: Option<&'a str>,
    file: Option<Link>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source_url: Option<String>,
    findings: Vec<Card>,
    worth: Worth,
    measured: MeasuredView,
    code: OwnCode<'a>,
    figures: Figures,
    #[serde(skip_serializing_if = "Option::is_none")]
    sampled: Option<SampledView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    runs: Option<Table>,
    #[serde(skip_serializing_if = "Option::is_none")]
    elsewhere: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    listing: Option<ListingView<'a>>,
    own: Own,
}

#[derive(Serialize)]
struct LoopView<'a> {
    function: Link,
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    machine_code: Option<MachineCodeView<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    regions: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nest: Option<NestView<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    memory: Option<MemoryView>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    compiler_remarks: Vec<CompilerRemarkView<'a>>,
}

#[derive(Serialize)]
struct CompilerRemarkView<'a> {
    compiler: &'static str,
    line: u32,
    message: &'a str,
    nearby: bool,
}

#[derive(Serialize)]
struct FunctionView<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    flags: Option<&'a str>,
    /// It has no row of its own in the report.
    summed: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    loop_findings: Vec<LoopFinding>,
    /// Those of the first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    edits: Vec<EditView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    loops: Option<Table>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unsampled: Vec<Link>,
    more_loops: usize,
}

#[derive(Serialize)]
struct LoopFinding {
    link: Link,
    title: &'static str,
    gain: Value,
}

/// What the pages of one report's loops, or of its functions, share.
struct Pages<'a> {
    frame: Frame<'a>,
    labels: Labels,
    names: Names<'a>,
    /// Hottest first, which is the order of previous and next.
    rows: Vec<Row<'a>>,
}

pub(super) fn write_loops(site: &Site<'_>, position: usize, run: usize) -> Result<()> {
    let report = &site.results.book.reports[position];
    let pages = Pages::new(site, position, run, "loops", report.loop_ids().map(Subject::from))?;
    pages.in_report_order().try_for_each(|(rank, row)| {
        let Subject::Loop(id) = row.subject else { return Ok(()) };
        pages.write(rank, "loop.html", |inside, code| loop_view(&pages.frame, id, inside, code))
    })
}

pub(super) fn write_functions(site: &Site<'_>, position: usize, run: usize) -> Result<()> {
    let report = &site.results.book.reports[position];
    let pages = Pages::new(site, position, run, "functions", report.function_ids().map(Subject::from))?;
    let write =
        |(rank, _)| pages.write(rank, "function.html", |inside, code| function_view(&pages.frame, inside, code));
    pages.in_report_order().try_for_each(write)
}

impl<'a> Pages<'a> {
    fn new(
        site: &'a Site<'a>,
        position: usize,
        run: usize,
        kind: &str,
        subjects: impl Iterator<Item = Subject>,
    ) -> Result<Self> {
        let frame = listing_frame(site, kind, position, run)?;
        let report = frame.report();
        let rows = hottest_first(subjects.filter(|&subject| frame.has_page(subject)).map(|subject| frame.row(subject)));
        Ok(Self { labels: Labels::new(&frame)?, names: Names::new(report), rows, frame })
    }

    /// Each row with its rank. In this order, pages read a large report as it lies in memory.
    fn in_report_order(&self) -> impl ParallelIterator<Item = (usize, &Row<'a>)> {
        let mut ranked: Vec<_> = self.rows.iter().enumerate().collect();
        ranked.sort_unstable_by_key(|(_, row)| row.subject);
        ranked.into_par_iter()
    }

    /// `own` takes the subject's tree and its code.
    fn write<Own: Serialize>(
        &self,
        rank: usize,
        template: &str,
        own: impl Fn(&[Node<'a>], &OwnCode<'a>) -> Own,
    ) -> Result<()> {
        let (frame, row) = (&self.frame, &self.rows[rank]);
        let (report, addresses, advice, subject) = (row.report, frame.addresses(), frame.advice(), row.subject);
        let (place, overview) = (report.place(subject), advice.overview(report, subject));
        let (item, verdicts, inside) = (advice.item_of(subject), advice.verdicts(subject), tree(frame, row));
        let code = OwnCode::new(frame, &inside, &verdicts);
        let mut shown_edits = Vec::new();
        let card = |verdict: &Verdict<'_>| {
            let edits =
                if code.shown.is_empty() { Vec::new() } else { edits(frame, verdict.finding, &mut shown_edits) };
            Card::of_verdict(frame, verdict, item).with_edits(edits)
        };
        let findings: Vec<Card> = verdicts.iter().map(card).collect();
        let advised = match subject {
            Subject::Function(id) => advice.verdicts_within(report, id),
            Subject::Loop(_) => verdicts,
        };
        let view = View {
            headline: frame.html(&overview.headline),
            standing: frame.html(&overview.standing),
            reach: frame.html(&overview.reach),
            run: (report.runs.len() > 1).then(|| frame.link(&row.run.name, &addresses.run(frame.run))),
            item: item.map(|item| frame.link_to_item(item)),
            notes: review::notes_on(frame, subject)?,
            module: report[report.function_of(subject)].module.as_deref(),
            file: frame.link_to_source(subject),
            source_url: place.and_then(|place| source_url(report, &place.file, place.first)),
            worth: Worth::new(frame, subject, advised.first()),
            measured: kernels::measured(frame, subject, &Vec::from_iter(advised.iter().map(|it| it.finding)))?,
            figures: self.labels.figures(row, findings.first().map_or(&[], |card| card.metrics)),
            findings,
            runs: across_runs(frame, subject),
            elsewhere: compare::elsewhere(frame, subject)?,
            listing: ListingView::new(frame, &self.names, listing(report, subject)),
            sampled: SampledView::new(frame, row),
            own: own(&inside, &code),
            code,
        };
        frame.write(&addresses.in_run(frame.run, subject), template, self.heading(rank), &view)
    }

    fn heading(&self, rank: usize) -> Heading {
        let (frame, subject) = (&self.frame, self.rows[rank].subject);
        let mut heading = below_report(frame, frame.link_to(subject).label);
        heading.crumbs.push(match subject {
            Subject::Loop(_) => frame.link("Loops", &frame.addresses().listing("loops", frame.run)),
            Subject::Function(_) => frame.link("Functions", &frame.addresses().listing("functions", frame.run)),
        });
        Heading { neighbours: Heading::around(&self.rows, rank, |row| frame.link_to(row.subject)), ..heading }
    }
}

fn loop_view<'a>(frame: &Frame<'_>, id: LoopId, inside: &[Node<'a>], own: &OwnCode<'_>) -> LoopView<'a> {
    let row = &inside[0].row;
    let (report, code) = (row.report, &row.report[id]);
    LoopView {
        function: frame.link_to(code.function),
        level: code.level.map(|level| level.name()),
        machine_code: MachineCodeView::new(report, code),
        regions: code.regions.iter().take(MOST_REGIONS).map(Place::to_string).collect(),
        nest: NestView::new(frame, id, inside),
        memory: MemoryView::new(frame, row, id, &own.shown),
        compiler_remarks: code.compiler_remarks.iter().take(MOST_LOOPS).map(compiler_remark).collect(),
    }
}

fn compiler_remark(remark: &CompilerRemark) -> CompilerRemarkView<'_> {
    CompilerRemarkView { compiler: remark.compiler, line: remark.line, message: &remark.message, nearby: remark.nearby }
}

fn function_view<'a>(frame: &Frame<'_>, inside: &[Node<'a>], own: &OwnCode<'_>) -> FunctionView<'a> {
    let (row, nodes) = (&inside[0].row, &inside[1..]);
    let id = row.report.function_of(row.subject);
    let function = &row.report[id];
    let verdicts = frame.advice().verdicts_within(row.report, id).into_iter().filter_map(|verdict| {
        let finding = verdict.finding;
        Some((finding, finding.subject?.as_loop()?, verdict.gain().filter(|gain| gain.high_s >= 0.005)?))
    });
    let verdicts: Vec<_> = verdicts.take(MOST_FINDINGS).collect();
    let loop_findings = verdicts.iter().map(|&(finding, subject, gain)| LoopFinding {
        link: frame.link_to(subject),
        title: finding.rule.title,
        gain: frame.html(&gain.text()),
    });
    let first = verdicts.first().filter(|_| !own.shown.is_empty());
    let shown = nodes.iter().take(MOST_LOOPS);
    let (sampled, unsampled): (Vec<&Node<'_>>, Vec<_>) = shown.partition(|node| node.was_sampled);
    let layout = Layout::brief(frame, &sampled.iter().map(|node| node.row).collect::<Vec<_>>());
    let rows = sampled.iter().map(|node| layout.row(&node.row).at_depth(node.depth - 1));
    FunctionView {
        name: &function.name,
        flags: function.flags.as_deref(),
        summed: !function.listed,
        loop_findings: loop_findings.collect(),
        edits: first.map(|(finding, ..)| edits(frame, finding, &mut Vec::new())).unwrap_or_default(),
        loops: (!sampled.is_empty()).then(|| layout.table("Its loops", vec![rows.collect()])),
        unsampled: unsampled.iter().map(|node| frame.link_to(node.row.subject)).collect(),
        more_loops: nodes.len().saturating_sub(MOST_LOOPS),
    }
}
