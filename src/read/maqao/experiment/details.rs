//! The files about single loops and functions. A page is opened for what the smaller files beside it do not hold.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::layout::{Layout, list};
use super::{advice, data};
use crate::profile::{Analysis, Function, Listing, Loop, LoopId, Place, Remark};
use crate::read::machine_code::LoopStarts;
use crate::read::maqao::builder::{Builder, Fill};
use crate::read::maqao::html::details::Details;
use crate::read::maqao::table::{Header, TextRow, cut_off, over_paths};
use crate::read::maqao::{html, listing};
use crate::support::error::{Error, InFile, Result};
use crate::support::files;

type Files = BTreeMap<String, PathBuf>;

struct Folders {
    cqa: Files,
    asm: Files,
    sources: Files,
    loop_pages: Files,
    function_pages: Files,
}

pub(crate) fn read(layout: &Layout, builder: &mut Builder) -> Result<LoopStarts> {
    let pages = |name| layout.page(name).map(|folder| list(&folder)).unwrap_or_default();
    let [cqa, asm, sources] = ["cqa", "asm", "sources"].map(|name| layout.static_files(name));
    let folders = Folders { cqa, asm, sources, loop_pages: pages("loops"), function_pages: pages("functions") };

    let of_loop = |code: &Loop| folders.of_loop(code, &builder.file_stems(code.module.as_deref(), code.id));
    let loops: Vec<_> = builder.report.loops.par_iter().map(of_loop).collect();
    let functions: Vec<_> = builder
        .function_pages
        .par_iter()
        .map(|(id, stem)| (*id, folders.of_function(&builder.report[*id], stem)))
        .collect();

    let mut starts = LoopStarts::new();
    for (index, (code, found)) in builder.report.loops.iter_mut().zip(loops).enumerate() {
        let Found { analysis, start, listing, warnings } = found?;
        starts.extend(start.map(|start| (LoopId(index), start)));
        code.analysis.fill(analysis.unwrap_or_default());
        code.listing.fill(listing);
        code.analysis.calls.fill(calls(&code.listing.remarks));
        builder.damage.extend(warnings);
    }
    for (id, found) in functions {
        let Found { listing, warnings, .. } = found?;
        builder.report[id].listing.fill(listing);
        builder.damage.extend(warnings);
    }
    folders.sources.get("compilation_options.csv").map_or(Ok(()), |path| read_flags(path, builder))?;
    Ok(starts)
}

/// Only newer CSV files count the functions that a loop calls, but CQA's remark always lists them.
fn calls(remarks: &[Remark]) -> Option<f64> {
    let listed = remarks.iter().find(|remark| remark.title == "CALL instructions")?.details.as_ref()?;
    Some(listed.lines().filter(|line| line.contains(" occurrences")).count() as f64)
}

/// The first file named by one of the `patterns`, with one of the `stems` for its `*`.
fn find<'a>(files: &'a Files, stems: &[String], patterns: &[&str]) -> Option<&'a PathBuf> {
    stems.iter().find_map(|stem| patterns.iter().find_map(|pattern| files.get(&pattern.replace('*', stem))))
}

impl Folders {
    fn of_loop(&self, code: &Loop, stems: &[String]) -> Result<Found> {
        let text = |files, patterns| find(files, stems, patterns).map(|path| files::read_text(path)).transpose();
        let table = find(&self.cqa, stems, &["*_cqa.csv"]);
        let mut found = table.map_or(Ok(Found::default()), |path| read_analysis(path))?;
        found.listing.source = listing::source(&text(&self.sources, &["src_*.txt"])?.unwrap_or_default());
        found.listing.assembly = listing::assembly(&text(&self.asm, &["*.csv", "*.asm"])?.unwrap_or_default());
        // No figure depends on the remarks, and the page has them too.
        match find(&self.cqa, stems, &["*_text.json", "*_text.lua"]).map(|path| data::value(path)) {
            Some(Ok(file)) => found.listing.remarks = advice::remarks(&file),
            Some(Err(error)) => found.warnings.push(error),
            None => {}
        }
        if let Some(path) = find(&self.loop_pages, stems, &["*.html"]) {
            found.add_loop_page(path, code).in_file(path)?;
        }
        Ok(found)
    }

    fn of_function(&self, function: &Function, stem: &str) -> Result<Found> {
        let mut found = Found::default();
        if let Some(path) = self.function_pages.get(&format!("{stem}.html")) {
            let text = files::read_text(path)?;
            found.warnings.extend(html::check_complete(&text).in_file(path).err());
            found.add_code(&Details::new(&text), function.place.iter()).in_file(path)?;
        }
        Ok(found)
    }
}

/// What the files about one loop or function hold.
#[derive(Default)]
struct Found {
    analysis: Option<Analysis>,
    start: Option<u64>,
    listing: Listing,
    warnings: Vec<Error>,
}

impl Found {
    fn add_loop_page(&mut self, path: &Path, code: &Loop) -> Result<()> {
        let text = files::read_text(path)?;
        let (page, whole) = (Details::new(&text), html::check_complete(&text).in_file(path));
        if self.analysis.is_none() {
            self.analysis = Some(whole.and_then(|()| page.analysis())?);
        } else {
            self.warnings.extend(whole.err());
        }
        if self.listing.remarks.is_empty() {
            self.listing.remarks = page.remarks()?;
        }
        self.add_code(&page, code.place.iter().chain(&code.regions))
    }

    fn add_code<'a>(&mut self, page: &Details, places: impl Iterator<Item = &'a Place>) -> Result<()> {
        let listing = &mut self.listing;
        if listing.source.is_empty() {
            listing.source = page.source()?;
        }
        if listing.assembly.is_empty() {
            let mut files: Vec<&str> = places.map(|place| place.file.as_str()).collect();
            files.extend(listing.source.iter().map(|excerpt| excerpt.file.as_str()));
            listing.assembly = page.assembly(&files)?;
        }
        listing.call_chains = page.call_chains()?;
        Ok(())
    }
}

fn read_analysis(path: &Path) -> Result<Found> {
    data::with_rows(path, |rows| {
        let Some((header, paths)) = rows.split_first() else {
            return Ok(Found { analysis: Some(Analysis::default()), ..Found::default() });
        };
        // Only the row of a path that cannot be analysed stops early.
        let is_short = |row: &&TextRow| row.cells.len() < header.filled().count();
        if let Some(last) = paths.last().filter(is_short).filter(|last| !last.filled().any(|cell| cell == "false")) {
            return Err(last.blame(cut_off()));
        }
        let start = position(header, "addr").zip(paths.first()).map(|(position, row)| row.cell(position));
        Ok(Found {
            analysis: Some(over_paths(&Header::plain(header), paths)?),
            start: start.and_then(|start| u64::from_str_radix(start.trim_start_matches("0x"), 16).ok()),
            ..Found::default()
        })
    })
}

fn position(header: &TextRow, title: &str) -> Option<usize> {
    (0..header.cells.len()).find(|&position| header.cell(position) == title)
}

/// `module;src_file;score;issue;opts`, for the functions to which the tree gives no options.
fn read_flags(path: &Path, builder: &mut Builder) -> Result<()> {
    data::with_rows(path, |rows| {
        let Some((header, rows)) = rows.split_first() else { return Ok(()) };
        let [Some(module), Some(file), Some(options)] =
            ["module", "src_file", "opts"].map(|title| position(header, title))
        else {
            return Ok(());
        };
        let flags: HashMap<_, _> =
            rows.iter().map(|row| ((row.cell(module), row.cell(file)), row.cell(options))).collect();
        for function in &mut builder.report.functions {
            let key = function.module.as_deref().zip(function.place.as_ref().map(|place| place.file_name()));
            let found =
                key.and_then(|key| flags.get(&key)).filter(|flags| !flags.is_empty()).map(|&flags| flags.to_owned());
            function.flags.fill(found);
        }
        Ok(())
    })
}
