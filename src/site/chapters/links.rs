//! Where the links and the images of a chapter lead.

use std::collections::BTreeMap;
use std::path::Path;

use percent_encoding::percent_decode_str;

use crate::book::chapters::{Chapter, is_markdown, locate};
use crate::book::{Book, Project, address, config, notes};
use crate::read::remarks;
use crate::site::Frame;
use crate::support::error::{Error, Result};
use crate::support::files;

const SCHEMES: [&str; 4] = ["https", "http", "mailto", "ftp"];

/// All that a link can name, by its path from `src`.
pub(super) struct Destinations<'a> {
    project: &'a Project,
    paths: BTreeMap<String, Kind<'a>>,
}

#[derive(Clone, Copy)]
enum Kind<'a> {
    Chapter(&'a Chapter),
    /// A position in the book. The link leads to its page: the file itself may hold private data.
    Report(usize),
    File(&'a Path),
}

pub(super) struct Destination<'a> {
    pub href: String,
    /// A file to copy into the site, with its address there.
    pub attachment: Option<(String, &'a Path)>,
}

impl<'a> Destinations<'a> {
    pub(crate) fn new(book: &'a Book) -> Self {
        let name = |file: &Path| files::relative(file, &book.project.src);
        let mut paths: BTreeMap<_, _> = book.others.iter().map(|file| (name(file), Kind::File(file))).collect();
        let reports = book.reports.iter().enumerate().rev();
        paths.extend(reports.map(|(position, report)| (name(&report.origin), Kind::Report(position))));
        paths.extend(book.chapters.all.iter().map(|chapter| (chapter.name.clone(), Kind::Chapter(chapter))));
        Self { project: &book.project, paths }
    }

    pub(crate) fn find(
        &self,
        frame: &Frame<'_>,
        from: &'a Chapter,
        link: &str,
        is_image: bool,
    ) -> Result<Destination<'a>> {
        if let Some(scheme) = scheme(link) {
            return remote(link, scheme, is_image);
        }
        let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
        let path = path.split('?').next().unwrap_or(path);
        let kind = if path.is_empty() { Kind::Chapter(from) } else { self.at(from, path)? };
        let (address, file) = match kind {
            Kind::File(file) => (self.attach(file, path)?, Some(file)),
            _ if is_image => return Err(Error::new(format!("`{link}` is not an image"))),
            Kind::Chapter(chapter) => (check_anchor(chapter, anchor).map(|()| chapter.address.clone())?, None),
            Kind::Report(position) if anchor.is_empty() => (frame.site.results.addresses[position].run(0), None),
            Kind::Report(_) => {
                let help = "link to a part of it with `{{#item ID}}` or `{{#loop FILE:LINE}}`";
                return Err(Error::new(format!("the report `{path}` has no headings")).help(help));
            }
        };
        let href = frame.href(&address) + if anchor.is_empty() { "" } else { "#" } + anchor;
        Ok(Destination { href, attachment: file.map(|file| (address, file)) })
    }

    fn at(&self, from: &Chapter, link: &str) -> Result<Kind<'a>> {
        let Some(path) = locate(&from.name, link) else {
            let cause = format!("`{link}` lies outside {}", self.project.config.book.src.display());
            return Err(Error::new(cause).help("move the file there, or link to it on the web"));
        };
        // As in mdBook, a chapter also goes by the name of its page, and a README by that of its folder.
        let folder = if path.is_empty() { String::new() } else { format!("{path}/") };
        let stem = path.strip_suffix(".html").unwrap_or(&path);
        let names = [path.clone(), format!("{stem}.md"), folder.clone() + "README.md", folder + "index.md"];
        names.iter().find_map(|name| self.paths.get(name).copied()).ok_or_else(|| {
            Error::new(format!("the book has no file `{path}`")).suggest(&path, self.paths.keys().map(String::as_str))
        })
    }

    /// The address of a file in the site, if it may be published.
    fn attach(&self, file: &Path, link: &str) -> Result<String> {
        if is_markdown(file) {
            return Err(Error::new(format!("`{link}` is not a chapter")).help("list it in SUMMARY.md"));
        } else if remarks::is_remark_file(file) || is_own_file(file) {
            let cause = format!("`{link}` is an input of the book and may hold private data, so it is not published");
            return Err(Error::new(cause).help("quote the lines that matter"));
        }
        self.project.refuse_outside(file)?;
        let name = address::segment(&files::relative(file, &self.project.src));
        let extension = file.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let is_plain = (1..10).contains(&extension.len()) && extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let suffix = if is_plain && !name.contains('.') { format!(".{extension}") } else { String::new() };
        Ok(format!("chapters/files/{name}{suffix}"))
    }
}

/// Whether a file is book.toml or the review notes, which lie in `src` when that is the book's own folder.
fn is_own_file(file: &Path) -> bool {
    [config::FILE_NAME, notes::FILE_NAME].iter().any(|name| file.ends_with(name))
}

/// Whatever has none is looked for among the book's files, so no other spelling of a script can pass.
fn scheme(link: &str) -> Option<&str> {
    let (scheme, _) = link.split_once(':')?;
    scheme.bytes().all(|byte| byte.is_ascii_alphabetic()).then_some(scheme)
}

fn remote(link: &str, scheme: &str, is_image: bool) -> Result<Destination<'static>> {
    if is_image {
        let cause = format!("the image `{link}` is not a file of the book, and the site must work offline");
        return Err(Error::new(cause).help("save it beside the chapter"));
    } else if !SCHEMES.iter().any(|known| scheme.eq_ignore_ascii_case(known)) {
        let help = format!("link to a file of the book, or use one of {}", SCHEMES.join(", "));
        return Err(Error::new(format!("a link cannot start with `{scheme}:`")).help(help));
    }
    Ok(Destination { href: link.to_owned(), attachment: None })
}

fn check_anchor(chapter: &Chapter, anchor: &str) -> Result<()> {
    let (anchor, anchors) = (percent_decode_str(anchor).decode_utf8_lossy(), &chapter.prose.anchors);
    if anchor.is_empty() || anchors.contains(&anchor) {
        return Ok(());
    }
    Err(Error::new(format!("`{}` has no heading `#{anchor}`", chapter.name)).suggest(&anchor, anchors.iter()))
}
