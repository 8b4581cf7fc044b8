//! Source files: the list of them, and each with its loops marked on its lines.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use rayon::prelude::*;
use serde::Serialize;
use tera::Value;

use super::listing::{ListingPage, page_count};
use super::{ROWS_PER_PAGE, Tab, below_report, listing_frame, part_tabs};
use crate::book::address;
use crate::profile::metric::ELAPSED;
use crate::profile::{Place, Row};
use crate::site::code::{Lines, source_url};
use crate::site::parts::tables::Layout;
use crate::site::table::{Column, Table, TableRow};
use crate::site::{Frame, Heading, Site};
use crate::support::error::Result;
use crate::text::{counted, escape_html, number};

#[derive(Default)]
struct File<'a> {
    name: &'a str,
    address: String,
    /// In the order of their first lines.
    loops: Vec<(&'a Place, Row<'a>)>,
    lines: BTreeMap<u32, &'a str>,
    /// The seconds of its loops.
    seconds: Option<f64>,
}

#[derive(Serialize)]
struct FileView {
    count: String,
    unsampled: usize,
    /// The lines that links may lead to, and that have neither text nor a row here.
    other_lines: BTreeSet<u32>,
    source_url: Option<String>,
    parts: Vec<Tab>,
    table: Option<Table>,
    source: Option<Value>,
}

pub(super) fn write(site: &Site<'_>, position: usize, run: usize) -> Result<()> {
    let addresses = &site.results.addresses[position];
    if addresses.files().next().is_none() {
        return Ok(());
    }
    let (frame, first) = (&listing_frame(site, "files", position, run)?, addresses.listing("files", run));
    let files = gather(frame);
    files.par_iter().enumerate().try_for_each(|(rank, _)| write_file(frame, &files, rank))?;
    (0..page_count(files.len())).try_for_each(|part| {
        let table = list(frame, files.chunks(ROWS_PER_PAGE).nth(part).unwrap_or_default());
        let count = counted(files.len(), "file");
        let view = ListingPage { count, ..ListingPage::new(frame, "files", files.len(), part, table) };
        frame.write(&address::continued(&first, part), "files.html", below_report(frame, "Source files"), &view)
    })
}

/// The files that hold the run's loops, the hottest first.
fn gather<'a>(frame: &Frame<'a>) -> Vec<File<'a>> {
    let report = frame.report();
    let mut files: BTreeMap<&str, File<'a>> = BTreeMap::new();
    let loops = report.loop_ids().filter(|&id| frame.shows(id));
    for (id, place) in loops.filter_map(|id| Some((id, report[id].place.as_ref()?))) {
        let file = files.entry(&place.file).or_insert_with(|| {
            let address = frame.addresses().file(frame.run, &place.file).expect("it holds a loop of the run");
            File { name: &place.file, address: address.into(), ..File::default() }
        });
        file.loops.push((place, frame.row(id)));
    }
    for excerpt in report.listings().flat_map(|listing| &listing.source) {
        if let Some(file) = files.get_mut(excerpt.file.as_str()) {
            file.lines.extend(excerpt.lines.iter().map(|(number, text)| (*number, text.as_str())));
        }
    }
    let mut files: Vec<File<'a>> = files.into_values().collect();
    for file in &mut files {
        let part =
            |place: &Place, row: &Row<'_>| frame.file_parts().part_of(file.name, (place.first, row.subject.as_loop()));
        file.loops.sort_by_cached_key(|(place, row)| (place.first, part(place, row), std::cmp::Reverse(place.last)));
        file.seconds = file.loops.iter().filter_map(|(_, row)| row.elapsed_s()).reduce(|sum, seconds| sum + seconds);
    }
    files.sort_by(|a, b| b.seconds.unwrap_or(0.0).total_cmp(&a.seconds.unwrap_or(0.0)));
    files
}

fn list(frame: &Frame<'_>, files: &[File<'_>]) -> Table {
    let rows = files.iter().map(|file| {
        let mut cells = TableRow::default();
        cells.link(&frame.link(file.name, &file.address));
        cells.number("", &file.seconds.map_or(number::MISSING.into(), |seconds| number::fixed(seconds, 2)));
        cells.number("", &file.loops.len().to_string());
        cells
    });
    let columns = vec![
        Column::text("file", "File").hinted("as the report names it"),
        Column::metric(frame, &ELAPSED),
        Column::number("loops", "Loops", "").hinted("the binary loops that start in it"),
    ];
    Table { label: "Source files".into(), controls: "flat", columns, groups: vec![rows.collect()] }
}

fn write_file(frame: &Frame<'_>, files: &[File<'_>], rank: usize) -> Result<()> {
    let file = &files[rank];
    let rows: Vec<Row<'_>> = file.loops.iter().map(|&(_, row)| row).filter(|row| !row.is_unsampled()).collect();
    let (layout, source) = (Layout::brief(frame, &rows), annotate(frame, file));
    let (first, parts) = (&file.address, frame.file_parts());
    let unsampled = file.loops.len() - rows.len();
    let mut later = &file.loops[..];
    source.iter().enumerate().try_for_each(|(part, html)| {
        let is_here = |line: u32, code| parts.part_of(file.name, (line, code)) == part;
        let loops;
        (loops, later) =
            later.split_at(later.partition_point(|(place, row)| is_here(place.first, row.subject.as_loop())));
        let lines = loops.iter().map(|(place, _)| place.first);
        let mut other_lines: BTreeSet<u32> =
            lines.filter(|&line| is_here(line, None) && !file.lines.contains_key(&line)).collect();
        let rows = loops.iter().filter(|(_, row)| !row.is_unsampled()).map(|(place, row)| {
            let cells = layout.row(row);
            if other_lines.remove(&place.first) { cells.with_anchor(&format!("L{}", place.first)) } else { cells }
        });
        let rows: Vec<TableRow> = rows.collect();
        let view = FileView {
            count: counted(file.loops.len(), "loop"),
            unsampled,
            other_lines,
            source_url: source_url(frame.report(), file.name, file.loops[0].0.first),
            parts: part_tabs(frame, first, source.len(), part),
            table: (!rows.is_empty()).then(|| layout.table("Its loops, by line", vec![rows])),
            source: (!html.is_empty()).then(|| Value::safe_string(html)),
        };
        let neighbours = Heading::around(files, rank, |file| frame.link(file.name, &file.address));
        let mut heading = Heading { neighbours, ..below_report(frame, file.name) };
        heading.crumbs.push(frame.link("Source files", &frame.addresses().listing("files", frame.run)));
        frame.write(&address::continued(first, part), "file.html", heading, &view)
    })
}

/// The known lines of a file, with a note above the first line of each loop that took time, in page-sized parts.
fn annotate(frame: &Frame<'_>, file: &File<'_>) -> Vec<String> {
    let mut parts = vec![String::new(); frame.file_parts().count(file.name)];
    let mut lines = Lines::of_file(file.name);
    let mut loops = file.loops.iter().filter(|(_, row)| !row.is_unsampled()).peekable();
    let mut marked_until = 0;
    for (&number, text) in &file.lines {
        let html = &mut parts[frame.file_parts().part_of(file.name, (number, None))];
        lines.leave_gap(html, number);
        while let Some((place, row)) = loops.next_if(|(place, _)| place.first <= number) {
            marked_until = marked_until.max(place.last);
            note(html, frame, row);
        }
        lines.push(html, number, text, number <= marked_until);
    }
    parts
}

fn note(html: &mut String, frame: &Frame<'_>, row: &Row<'_>) {
    let link = frame.link_to(row.subject);
    let verdict = frame.advice().verdict(row.subject).map(|verdict| verdict.finding.rule.title.to_owned());
    write!(html, "<span class=\"line note\"><a href=\"{}\">", link.href).expect("a string takes any text");
    escape_html(html, &link.label);
    html.push_str("</a>");
    for part in [row.elapsed_s().map(number::seconds), verdict].into_iter().flatten() {
        escape_html(html, &format!(" · {part}"));
    }
    html.push_str("\n</span>");
}
