//! The book's own prose: which files are chapters, in which order, and what they hold.

mod anchors;
mod front_matter;
mod headings;
mod piece;
mod prose;
mod raw_html;
mod reference;
mod summary;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(crate) use self::anchors::{Anchors, words};
pub(crate) use self::piece::Piece;
pub(crate) use self::prose::{OPTIONS, Prose};
pub(crate) use self::reference::Reference;
use super::{LineStarts, Project, address};
use crate::profile::Report;
use crate::read;
use crate::support::error::{Error, InFile, Result};
use crate::support::files;

const SUMMARY: &str = "summary.md";
const INTRODUCTIONS: [&str; 2] = ["readme.md", "index.md"];

#[derive(Debug, Default)]
pub(crate) struct Chapters {
    pub all: Vec<Chapter>,
    /// The table of contents, in reading order.
    pub contents: Vec<Line>,
    /// What is wrong in SUMMARY.md. It stops a build, but not the commands that show no chapter.
    pub faults: Vec<Error>,
}

#[derive(Debug)]
pub(crate) struct Chapter {
    pub file: PathBuf,
    /// Its path from `src`, with `/` between the parts.
    pub name: String,
    pub address: String,
    pub prose: Prose,
}

/// An entry of the table of contents.
#[derive(Debug, PartialEq)]
pub(crate) struct Line {
    pub label: String,
    pub depth: usize,
    /// A position in [`Chapters::all`]; `None` for a part's title or a draft.
    pub chapter: Option<usize>,
}

/// Markdown files by their path from `src`.
type Sources<'a> = BTreeMap<String, MarkdownFile<'a>>;

#[derive(Clone, Copy)]
struct MarkdownFile<'a> {
    file: &'a Path,
    /// A report was read from its tables.
    is_report: bool,
}

impl Chapters {
    /// Among `others`, the files of `src` that are more than a report.
    pub(super) fn find(project: &Project, others: &[PathBuf], reports: &[Report]) -> Result<Self> {
        let mut sources = Sources::new();
        for file in others.iter().filter(|file| is_markdown(file)) {
            let source = MarkdownFile { file, is_report: reports.iter().any(|report| report.origin == *file) };
            if sources.insert(files::relative(file, &project.src), source).is_some() {
                let twin = Error::new("another chapter has the same name in another encoding").in_file(file);
                return Err(twin.help("rename one of them"));
            }
        }
        let summary = named(&sources, SUMMARY).and_then(|name| sources.remove(&name));
        let introduction = INTRODUCTIONS.iter().find_map(|name| named(&sources, name));

        let mut chapters = Self::default();
        match summary {
            Some(summary) => chapters.follow(project, summary.file, &sources)?,
            None => {
                for (name, &source) in &sources {
                    let chapter = chapters.add(project, name, source, None)?;
                    let label = chapters.all[chapter].prose.title.clone();
                    chapters.contents.push(Line { label, depth: 0, chapter: Some(chapter) });
                }
            }
        }
        let home = match introduction {
            Some(name) => {
                Some(chapters.position(&name).map_or_else(|| chapters.add(project, &name, sources[&name], None), Ok)?)
            }
            None => summary.and(chapters.all.first()).map(|_| 0),
        };
        if let Some(home) = home {
            chapters.all[home].address = address::HOME.into();
        }
        Ok(chapters)
    }

    /// Takes the chapters that SUMMARY.md lists.
    fn follow(&mut self, project: &Project, summary: &Path, sources: &Sources<'_>) -> Result<()> {
        let (entries, faults) = summary::parse(&files::read_text(summary)?);
        self.faults.extend(faults);
        if entries.is_empty() && self.faults.is_empty() && sources.keys().any(|name| !is_introduction(name)) {
            self.faults.push(Error::new("this lists no chapter").help("list them, or delete it to publish them all"));
        }
        for summary::Entry { line, label, depth, link } in entries {
            let mut chapter = None;
            if !link.is_empty() {
                let name = locate("", &link).unwrap_or(link);
                match (sources.get(&name), self.position(&name)) {
                    (Some(&source), None) => chapter = Some(self.add(project, &name, source, Some(&label))?),
                    (Some(_), Some(_)) => {
                        let twice = Error::new(format!("`{name}` is listed twice"));
                        self.faults.push(twice.help("remove one of the entries").at_line(line));
                    }
                    (None, _) => {
                        let missing = Error::new(format!("there is no chapter `{name}`"));
                        self.faults.push(missing.suggest(&name, sources.keys().map(String::as_str)).at_line(line));
                    }
                }
            }
            self.contents.push(Line { label, depth, chapter });
        }
        self.faults.iter_mut().for_each(|fault| fault.file = Some(summary.to_owned()));
        self.faults.sort_by_key(|fault| fault.line);
        Ok(())
    }

    fn add(&mut self, project: &Project, name: &str, source: MarkdownFile<'_>, label: Option<&str>) -> Result<usize> {
        let MarkdownFile { file, is_report } = source;
        project.refuse_outside(file).in_file(file)?;
        let text = unix_lines(&files::read_text(file)?);
        let tables = if is_report { read::table_rows(&text) } else { Vec::new() };
        let stem = name.strip_suffix(".md").unwrap_or(name);
        let untitled = if is_introduction(name) { &project.config.book.title } else { label.unwrap_or(stem) };
        self.all.push(Chapter {
            file: file.to_owned(),
            name: name.to_owned(),
            address: format!("chapters/{}.html", address::segment(stem)),
            prose: Prose::parse(&text, tables, untitled).in_file(file)?,
        });
        Ok(self.all.len() - 1)
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.all.iter().position(|chapter| chapter.name == name)
    }

    /// The kernels that chapters link to or show the timings of, known or not.
    pub(crate) fn kernels(&self) -> impl Iterator<Item = &str> {
        let references = self.all.iter().flat_map(|chapter| chapter.prose.references());
        let about_kernels = references.filter(|reference| ["kernel", "timings"].contains(&reference.word.as_str()));
        about_kernels.map(|reference| reference.argument.as_str())
    }
}

impl Chapter {
    pub(crate) fn is_home(&self) -> bool {
        self.address == address::HOME
    }
}

pub(crate) fn is_markdown(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("md") || extension.eq_ignore_ascii_case("markdown")
}

fn is_introduction(name: &str) -> bool {
    INTRODUCTIONS.iter().any(|other| name.eq_ignore_ascii_case(other))
}

fn named(sources: &Sources<'_>, in_any_case: &str) -> Option<String> {
    sources.keys().find(|name| name.eq_ignore_ascii_case(in_any_case)).cloned()
}

fn unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The path from `src` that a link in the chapter `from` leads to; `None` if it leaves `src`.
pub(crate) fn locate(from: &str, link: &str) -> Option<String> {
    let bytes: Vec<u8> = percent_encoding::percent_decode_str(link).collect();
    let link = files::decode_name(&bytes);
    let mut parts: Vec<&str> = if link.starts_with('/') { Vec::new() } else { from.split('/').collect() };
    parts.pop();
    for part in link.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
