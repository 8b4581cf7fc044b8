//! The source of a loop's whole nest or of a function, linked to its assembly, with the findings on its lines.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use tera::Value;

use super::tree::Node;
use crate::advice::{Group, Verdict};
use crate::profile::library::Library;
use crate::profile::{Listing, Loop, Place, Report, Row, Subject, span};
use crate::site::Frame;
use crate::site::code::{
    Assembly, Excerpt, HEAD_WITHIN, InstructionMarks, LEAST_PERCENT, LineNote, Margins, ShownLine, ShownSource, Times,
};
use crate::text;
use crate::text::{Text, escape_html, number};

/// Of a longer loop around the page's own, only the head is shown.
const LONGEST_OUTER_LOOP: u32 = 80;
const DEEPEST_NEST: usize = 12;
const MOST_INLINED: usize = 3;
const MOST_NOTES: usize = 8;
/// Another loop's verdict that the plan does not list is noted if it may save this part of the page's time.
const NOTABLE_PART: f64 = 0.1;

#[derive(Serialize)]
pub(crate) struct OwnCode<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    source: Vec<Excerpt<'a>>,
    /// Why there is no source, and how to get it.
    #[serde(skip_serializing_if = "Option::is_none")]
    missing: Option<Value>,
    /// The hottest of its lines that the source leaves out, which are those of inlined code.
    #[serde(skip_serializing_if = "Option::is_none")]
    inlined: Option<String>,
    /// What the figures beside the lines are of: `line` or `loop`.
    #[serde(skip_serializing_if = "Option::is_none")]
    times: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    assembly: Option<Assembly>,
    #[serde(skip)]
    pub shown: ShownSource<'a>,
}

impl<'a> OwnCode<'a> {
    /// `inside` is the tree of the page's subject.
    pub(crate) fn new(frame: &Frame<'_>, inside: &[Node<'a>], verdicts: &[Verdict<'_>]) -> Self {
        let row = &inside[0].row;
        let (shown, times) = (gather(inside), Times::of(row));
        let instructions = &listing(row.report, row.subject).assembly;
        let (assembly, links) = (!instructions.is_empty())
            .then(|| Assembly::new(instructions, &shown, &marks(frame, inside, verdicts, times)))
            .unzip();
        if shown.is_empty() {
            let missing = Some(Value::safe_string(why_missing(frame, row)));
            return Self { source: Vec::new(), missing, inlined: None, times: times.map(|_| "line"), assembly, shown };
        }
        let margins = Margins {
            place: row.subject.as_loop().and_then(|id| row.report[id].place.as_ref()),
            times,
            loop_times: loop_times(inside, &shown),
            notes: notes(frame, inside, verdicts, &shown),
            links: links.unwrap_or_default(),
        };
        let times = times.map(|_| "line").or((!margins.loop_times.is_empty()).then_some("loop"));
        Self { source: shown.excerpts(&margins), missing: None, inlined: inlined(row, &shown), times, assembly, shown }
    }
}

pub(crate) fn listing(report: &Report, subject: Subject) -> &Listing {
    match subject {
        Subject::Loop(id) => &report[id].listing,
        Subject::Function(id) => &report[id].listing,
    }
}

/// The loops around a row, the nearest first.
pub(super) fn around<'a>(row: &Row<'a>) -> impl Iterator<Item = Row<'a>> + use<'a> {
    let (report, run) = (row.report, row.run);
    let parents = std::iter::successors(row.subject.as_loop(), move |&id| report[id].parent);
    parents.skip(1).take(DEEPEST_NEST).map(move |id| report.row(run, id))
}

fn loops<'a>(nodes: &[Node<'a>]) -> impl Iterator<Item = &'a Loop> {
    nodes.iter().filter_map(|node| Some(&node.row.report[node.row.subject.as_loop()?]))
}

fn gather<'a>(inside: &[Node<'a>]) -> ShownSource<'a> {
    let (row, mut shown) = (&inside[0].row, ShownSource::default());
    let (report, place) = (row.report, row.report.place(row.subject));
    let is_own_file = |file: &str| place.is_none_or(|place| place.file == file);
    let own = listing(report, row.subject).source.iter();
    let inner = loops(&inside[1..]).flat_map(|code| &code.listing.source);
    let first = own.clone().chain(inner).filter(|excerpt| is_own_file(&excerpt.file));
    first.chain(own).for_each(|excerpt| shown.add(excerpt, 0..=u32::MAX));

    // A report may hold only those lines of a loop that have instructions. Its function has those between them.
    let of_function = &report[report.function_of(row.subject)].listing.source;
    for outer in [*row].into_iter().chain(around(row)) {
        let Some(place) = report.place(outer.subject) else { continue };
        let is_whole = outer.subject == row.subject || place.last.saturating_sub(place.first) < LONGEST_OUTER_LOOP;
        let above = if around(&outer).next().is_none() { HEAD_WITHIN } else { 1 };
        let numbers = match is_whole {
            true => place.first.saturating_sub(above)..=place.last.saturating_add(2),
            false => place.first.saturating_sub(1)..=place.first,
        };
        let excerpts = listing(report, outer.subject).source.iter().chain(of_function);
        excerpts.filter(|it| it.file == place.file).for_each(|excerpt| shown.add(excerpt, numbers.clone()));
    }
    let nest =
        around(row).filter_map(|row| report.place(row.subject)).chain(loops(inside).filter_map(|it| it.place.as_ref()));
    let regions = loops(&inside[..1]).flat_map(|code| &code.regions);
    let known = span(nest.chain(place).chain(regions).filter(|it| is_own_file(&it.file)));
    known.filter(|_| place.is_some()).inspect(|known| shown.trim_around(known));
    shown
}

fn marks<'a>(
    frame: &Frame<'_>,
    inside: &[Node<'a>],
    verdicts: &[Verdict<'_>],
    times: Option<Times<'a>>,
) -> InstructionMarks<'a> {
    let (row, facts) = (&inside[0].row, |nodes| loops(nodes).filter_map(|code| code.facts.as_deref()));
    let left_out = if row.subject.as_loop().is_some() { &inside[1..] } else { &[] };
    let mut inner_loops: Vec<u64> = facts(left_out).map(|facts| facts.address).collect();
    inner_loops.sort_unstable();
    let flagged =
        verdicts.iter().take(1).flat_map(|verdict| frame.advice().mark(row.report, verdict.finding).instructions);
    InstructionMarks {
        times,
        spills: facts(inside).flat_map(|facts| facts.stack_accesses.iter().copied()).collect(),
        flagged: flagged.collect(),
        inner_loops,
        own_file: row.report.place(row.subject).map(Place::file_name),
    }
}

/// `3.1 %, most of it on vector.h:12 (2 %) and mesh.c:80 (0.6 %)`.
fn inlined(row: &Row<'_>, shown: &ShownSource<'_>) -> Option<String> {
    let (detail, sampled_s) = (row.timing()?.detail.as_deref()?, row.run.sampled_s.filter(|&it| it > 0.0)?);
    let hidden = detail.lines.iter().filter(|it| it.line > 0 && shown.line(Some(&it.file), it.line).is_none());
    let mut hidden: Vec<_> = hidden.map(|it| (100.0 * (it.seconds + it.called_s) / sampled_s, it)).collect();
    hidden.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (total, share) = (hidden.iter().map(|it| it.0).sum::<f64>(), |percent| number::fixed(percent, 1) + " %");
    let named = hidden.iter().take(MOST_INLINED).filter(|it| it.0 >= LEAST_PERCENT);
    let named = Text::list(named.map(|&(percent, it)| format!("{}:{} ({})", it.file, it.line, share(percent)).into()));
    (!named.is_empty()).then(|| format!("Another {} falls on inlined lines, such as {named}.", share(total)))
}

fn loop_times(inside: &[Node<'_>], shown: &ShownSource<'_>) -> HashMap<ShownLine, f64> {
    let row = &inside[0].row;
    let rows = inside.iter().map(|node| node.row).chain(around(row));
    let mut times = HashMap::new();
    for row in rows.filter(|row| row.subject.as_loop().is_some()) {
        let line = row.report.place(row.subject).and_then(|place| shown.line(Some(&place.file), place.first));
        let line = line.and_then(|first| shown.loop_head(first)).or_else(|| closing_head(&row, shown)).or(line);
        if let Some((line, percent)) = line.zip(row.coverage()) {
            *times.entry(line).or_default() += percent;
        }
    }
    times
}

/// The `for` that a loop's closing branch comes from. Its first line may be that of a function inlined into it.
fn closing_head(row: &Row<'_>, shown: &ShownSource<'_>) -> Option<ShownLine> {
    let branch = row.report[row.subject.as_loop()?].closing_branch()?;
    shown.line(branch.file.as_deref(), branch.line?).filter(|&line| shown.loop_head(line) == Some(line))
}

/// The page's own findings, which lead to their cards, then the verdicts on the rest of the nest that gain time.
fn notes(frame: &Frame<'_>, inside: &[Node<'_>], own: &[Verdict<'_>], shown: &ShownSource<'_>) -> Vec<LineNote> {
    let (row, advice) = (&inside[0].row, frame.advice());
    let others = inside[1..].iter().map(|node| node.row).chain(around(row));
    let mut others: Vec<_> = others.filter_map(|row| advice.verdict(row.subject)).collect();
    let high_s = |verdict: &Verdict<'_>| verdict.gain().map_or(0.0, |gain| gain.high_s);
    others.retain(|verdict| verdict.item.is_some() || high_s(verdict) > NOTABLE_PART * inside[0].seconds);
    others.sort_by(|a, b| b.item.is_some().cmp(&a.item.is_some()).then(high_s(b).total_cmp(&high_s(a))));

    let (mut seen, mut is_first) = (HashSet::new(), true);
    let note = |verdict: &Verdict<'_>| {
        let (subject, rule) = (verdict.finding.subject?, verdict.finding.rule);
        let (Place { file, first, .. }, mark) = (row.report.place(subject)?, advice.mark(row.report, verdict.finding));
        let is_about_loop = mark.instructions.is_empty() && subject.as_loop().is_some();
        let lines = mark.lines.iter().filter_map(|&number| shown.line(Some(file), number));
        let start = shown.line(Some(file), *first).map(|line| shown.loop_head(line).unwrap_or(line));
        let head = |line| shown.loop_head(line).filter(|&head| head == line).or(start);
        let lines: Vec<_> = lines.map(|line| head(line).filter(|_| is_about_loop).unwrap_or(line)).collect();
        seen.insert((*lines.first()?, rule.id)).then_some(())?;
        let is_leading = verdict.gain().is_none_or(|gain| !gain.is_nothing()) && std::mem::take(&mut is_first);
        // The flags concern every loop alike.
        (is_leading || rule.group != Group::Program || !is_about_loop).then_some(())?;
        let page = if subject == row.subject { String::new() } else { frame.link_to(subject).href };
        let mut html = format!("<a href=\"{page}#finding-{}\">", rule.id);
        escape_html(&mut html, rule.title);
        let gain = verdict.gain().filter(|gain| is_leading && gain.high_s >= 0.005);
        let gain = Text::from(gain.map(|gain| text!(" · {}", gain.text())));
        Some(LineNote { lines, html: format!("{html}</a>{}", frame.html(&gain)), is_leading })
    };
    // A lesser finding is worth a row among the user's lines only if the plan lists it.
    let own = own.iter().enumerate().filter(|(position, verdict)| *position == 0 || verdict.item.is_some());
    own.map(|(_, verdict)| verdict).chain(&others).filter_map(note).take(MOST_NOTES).collect()
}

/// As HTML, since most pages of a large site say this.
fn why_missing(frame: &Frame<'_>, row: &Row<'_>) -> &'static str {
    let (report, function) = (row.report, &row.report[row.report.function_of(row.subject)]);
    let has_lines = report.place(row.subject).is_some()
        || (row.subject.as_loop().is_none() && function.loops.iter().any(|&id| report[id].place.is_some()));
    match has_lines {
        _ if frame.site.results.book.is_public => "A public site leaves it out.",
        true if report.stated.source_paths.is_empty() => {
            "The report has no text for these lines. To see them, set <code>source-root</code> in book.toml to a checkout."
        }
        true => "Under the <code>source-root</code> in book.toml, no single file of that name has these lines.",
        false if function.in_kernel || Library::of(function, None).is_some() => "This is a library's code.",
        false => {
            "The report has no line numbers for it. Build with <code>-g</code>, and run <code>loopbook record</code>."
        }
    }
}
