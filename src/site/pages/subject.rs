//! The page of each loop and of each function, in each run.

use rayon::prelude::*;
use serde::Serialize;
use tera::Value;

use super::{below_report, listing_frame};
use crate::profile::{CompilerRemark, Listing, LoopId, Place, Row, Subject};
use crate::site::code::source_url;
use crate::site::parts::figures::{Figures, Labels};
use crate::site::parts::findings::Card;
use crate::site::parts::listing::{ListingView, Names};
use crate::site::parts::machine_code::MachineCodeView;
use crate::site::parts::sampled::SampledView;
use crate::site::parts::tables::{Layout, across_runs, hottest_first};
use crate::site::parts::tree::{Node, tree};
use crate::site::table::Table;
use crate::site::{Frame, Heading, Link, Site, compare, kernels, review};
use crate::support::error::Result;
use crate::text::number;

/// Longer lists are cut: the report's listings hold everything.
const MOST_RELATIVES: usize = 20;
const MOST_LOOPS: usize = 200;
const MOST_FINDINGS: usize = 8;

/// What the pages of loops and of functions both show.
#[derive(Serialize)]
struct View<'a, Own> {
    headline: Value,
    standing: Value,
    reach: Value,
    /// The run that the figures come from, when the report has several.
    run: Option<Link>,
    item: Option<Link>,
    notes: Option<Value>,
    module: Option<&'a str>,
    file: Option<Link>,
    source_url: Option<String>,
    findings: Vec<Card>,
    measured: Option<Value>,
    figures: Figures,
    sampled: Option<SampledView>,
    runs: Option<Table>,
    elsewhere: Option<Value>,
    listing: ListingView<'a>,
    own: Own,
}

#[derive(Serialize)]
struct LoopView<'a> {
    function: Link,
    level: Option<&'static str>,
    machine_code: Option<MachineCodeView<'a>>,
    regions: Vec<String>,
    relatives: Vec<Relative>,
    more_relatives: usize,
    compiler_remarks: Vec<CompilerRemarkView<'a>>,
}

#[derive(Serialize)]
struct Relative {
    relation: &'static str,
    link: Link,
    elapsed: Option<String>,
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
    flags: Option<&'a str>,
    /// It has no row of its own in the report.
    summed: bool,
    loop_findings: Vec<LoopFinding>,
    loops: Option<Table>,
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
        pages.write(rank, "loop.html", &report[id].listing, loop_view(&pages.frame, row, id))
    })
}

pub(super) fn write_functions(site: &Site<'_>, position: usize, run: usize) -> Result<()> {
    let report = &site.results.book.reports[position];
    let pages = Pages::new(site, position, run, "functions", report.function_ids().map(Subject::from))?;
    pages.in_report_order().try_for_each(|(rank, row)| {
        let listing = &report[report.function_of(row.subject)].listing;
        pages.write(rank, "function.html", listing, function_view(&pages.frame, row))
    })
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

    fn write(&self, rank: usize, template: &str, listing: &Listing, own: impl Serialize) -> Result<()> {
        let (frame, row) = (&self.frame, &self.rows[rank]);
        let (report, addresses, advice, subject) = (row.report, frame.addresses(), frame.advice(), row.subject);
        let (place, overview) = (report.place(subject), advice.overview(report, subject));
        let item = advice.item_of(subject);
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
            findings: advice.verdicts(subject).iter().map(|verdict| Card::of_verdict(frame, verdict, item)).collect(),
            measured: kernels::measured(frame, subject)?,
            figures: self.labels.figures(row),
            runs: across_runs(frame, subject),
            elsewhere: compare::elsewhere(frame, subject)?,
            listing: ListingView::new(frame, &self.names, listing, row),
            sampled: SampledView::new(frame, row),
            own,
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

fn loop_view<'a>(frame: &Frame<'_>, row: &Row<'a>, id: LoopId) -> LoopView<'a> {
    let (report, code) = (row.report, &row.report[id]);
    let versions = report.versions(id);
    let relatives = (code.parent.iter().map(|&parent| ("Outer loop", parent)))
        .chain(versions.iter().filter(|&&other| other != id).map(|&other| ("Same source loop", other)))
        .chain(code.children.iter().map(|&child| ("Inner loop", child)))
        .filter(|&(_, other)| frame.shows(other));
    let count = relatives.clone().count();
    let relatives = relatives.take(MOST_RELATIVES).map(|(relation, other)| Relative {
        relation,
        link: frame.link_to(other),
        elapsed: report.row(row.run, other).elapsed_s().map(number::seconds),
    });
    LoopView {
        function: frame.link_to(code.function),
        level: code.level.map(|level| level.name()),
        machine_code: MachineCodeView::new(report, code),
        regions: code.regions.iter().take(MOST_RELATIVES).map(Place::to_string).collect(),
        relatives: relatives.collect(),
        more_relatives: count.saturating_sub(MOST_RELATIVES),
        compiler_remarks: code.compiler_remarks.iter().take(MOST_LOOPS).map(compiler_remark).collect(),
    }
}

fn compiler_remark(remark: &CompilerRemark) -> CompilerRemarkView<'_> {
    CompilerRemarkView { compiler: remark.compiler, line: remark.line, message: &remark.message, nearby: remark.nearby }
}

fn function_view<'a>(frame: &Frame<'_>, row: &Row<'a>) -> FunctionView<'a> {
    let id = row.report.function_of(row.subject);
    let function = &row.report[id];
    let loop_findings = frame.advice().verdicts_within(row.report, id).into_iter().filter_map(|verdict| {
        let finding = verdict.finding;
        let (subject, gain) = (finding.subject?.as_loop()?, verdict.gain().filter(|gain| gain.high_s >= 0.005)?);
        Some(LoopFinding { link: frame.link_to(subject), title: finding.rule.title, gain: frame.html(&gain.text()) })
    });
    let nodes = &tree(frame, row)[1..];
    let shown = nodes.iter().take(MOST_LOOPS);
    let (sampled, unsampled): (Vec<&Node<'_>>, Vec<_>) = shown.partition(|node| node.was_sampled);
    let layout = Layout::brief(frame, &sampled.iter().map(|node| node.row).collect::<Vec<_>>());
    let rows = sampled.iter().map(|node| layout.row(&node.row).at_depth(node.depth - 1));
    FunctionView {
        name: &function.name,
        flags: function.flags.as_deref(),
        summed: !function.listed,
        loop_findings: loop_findings.take(MOST_FINDINGS).collect(),
        loops: (!sampled.is_empty()).then(|| layout.table("Its loops", vec![rows.collect()])),
        unsampled: unsampled.iter().map(|node| frame.link_to(node.row.subject)).collect(),
        more_loops: nodes.len().saturating_sub(MOST_LOOPS),
    }
}
