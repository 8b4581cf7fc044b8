//! The templates and assets: those built in, and the book's own, which replace or extend them.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;
use tera::{Context, ErrorKind, Tera};
use walkdir::WalkDir;

use super::Site;
use crate::book::{Project, address};
use crate::support::error::{Error, InFile, Result};
use crate::support::files;

/// Each file of `templates/`, by its path there.
pub const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/templates.rs"));

/// The name under which a book's template reaches the one that it replaces: `{% extends "builtin/loop.html" %}`.
const BUILT_IN_PREFIX: &str = "builtin/";

/// Files below this folder are copied to the site as they are.
const ASSETS: &str = "assets/";
/// In the order in which `base.html` links them.
const STYLESHEETS: [&str; 3] = ["assets/style.css", "assets/loop.css", "assets/report.css"];
const COLOUR_SWITCH: &str = "assets/theme.js";

pub(super) struct Theme {
    tera: Tera,
    folder: PathBuf,
    assets: BTreeMap<String, Cow<'static, [u8]>>,
    /// The assets that come from `additional-css`.
    styles: Vec<String>,
}

#[derive(Serialize)]
struct BookView<'a> {
    title: &'a str,
    description: Option<&'a str>,
    authors: &'a [String],
    language: &'a str,
    styles: &'a [String],
}

impl Theme {
    pub(crate) fn load(project: &Project) -> Result<Self> {
        let mut assets = BTreeMap::new();
        let mut templates = Vec::new();
        for &(name, text) in BUILT_IN {
            match name.starts_with(ASSETS) {
                true => drop(assets.insert(name.to_owned(), Cow::from(text.as_bytes()))),
                false => templates.push((format!("{BUILT_IN_PREFIX}{name}"), Cow::from(text))),
            }
        }
        for (name, path) in own_files(project)? {
            if name.starts_with(ASSETS) {
                assets.insert(name, files::read_bytes(&path)?.into());
            } else if name.ends_with(".html") {
                templates.push((name, files::read_text(&path)?.into()));
            }
        }
        let mut styles = Vec::new();
        for path in &project.config.output.html.additional_css {
            let name = format!("{ASSETS}extra/{}.css", address::segment(&path.with_extension("").to_string_lossy()));
            assets.insert(name.clone(), files::read_text(&project.root.join(path))?.into_bytes().into());
            styles.push(name);
        }

        let (mut tera, folder) = (Tera::new(), project.templates());
        tera.set_fallback_prefixes([BUILT_IN_PREFIX]).map_err(Error::new)?;
        tera.add_raw_templates(templates).map_err(|error| located(&error, &folder))?;
        let about = &project.config.book;
        let view = BookView {
            title: &about.title,
            description: about.description.as_deref(),
            authors: &about.authors,
            language: &about.language,
            styles: &styles,
        };
        tera.global_context().insert("book", &view);
        Ok(Self { tera, folder, assets, styles })
    }

    /// The stylesheets and those of `additional-css`, as one.
    pub(crate) fn styles(&self) -> String {
        let names = STYLESHEETS.into_iter().chain(self.styles.iter().map(String::as_str));
        names.map(|name| files::decode(&self.assets[name])).collect::<Vec<_>>().join("\n")
    }

    /// The script that applies and changes the reader's choice of light or dark.
    pub(crate) fn colour_switch(&self) -> String {
        files::decode(&self.assets[COLOUR_SWITCH]).into()
    }

    pub(crate) fn render(&self, template: &str, context: &Context) -> Result<String> {
        self.render_for(template, context, |html| Ok(String::from_utf8_lossy(html).into_owned()))
    }

    /// Renders into a buffer that each thread keeps: freeing one for every page makes the allocator tidy its heap.
    pub(crate) fn render_for<T>(
        &self,
        template: &str,
        context: &Context,
        take: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        thread_local!(static BUFFER: Cell<Vec<u8>> = Cell::default());
        let mut html = BUFFER.take();
        html.clear();
        self.tera.render_to(template, context, &mut html).map_err(|error| located(&error, &self.folder))?;
        let taken = take(&html);
        BUFFER.set(html);
        taken
    }
}

/// A warning for each of the book's templates that replaces none and that none uses, as after a slip in its name.
pub(crate) fn unused(project: &Project) -> Result<Vec<String>> {
    let own = own_files(project)?.into_iter().filter(|(name, _)| !name.starts_with(ASSETS) && name.ends_with(".html"));
    let own: Vec<_> = own.map(|(name, path)| Ok((name, files::read_text(&path)?, path))).collect::<Result<_>>()?;
    let built_in = || BUILT_IN.iter().map(|&(name, _)| name);
    // A component is used by its own name, not by its file's.
    let is_used = |name: &str, text: &str| {
        built_in().any(|known| known == name)
            || text.contains("endcomponent")
            || own.iter().any(|(other, text, _)| other != name && text.contains(name))
    };
    let warning = |(name, _, path): &(String, String, PathBuf)| {
        Error::new("no page uses this template").in_file(path).suggest(name, built_in()).to_string()
    };
    Ok(own.iter().filter(|(name, text, _)| !is_used(name, text)).map(warning).collect())
}

/// Points at the file and line of a template, where Tera knows them.
fn located(error: &tera::Error, folder: &Path) -> Error {
    match error.kind() {
        ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => {
            let name = report.filename();
            let file = if name.starts_with(BUILT_IN_PREFIX) { name.into() } else { folder.join(name) };
            Error::new(report.message()).in_file(file).at_line(report.span().start_line)
        }
        _ => Error::new(error).in_file(folder),
    }
}

/// The files of the book's own `templates/`, by their paths there.
fn own_files(project: &Project) -> Result<Vec<(String, PathBuf)>> {
    let folder = project.templates();
    if !project.is_configured() || !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut found = Vec::new();
    let real_folder = folder.canonicalize().in_file(&folder)?;
    let entries = WalkDir::new(&folder).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(files::is_visible) {
        let path = entry.map_err(Error::new)?.into_path();
        let name = files::relative(&path, &folder);
        // An editor's backups end so.
        if path.is_file() && !name.ends_with(['~', '#']) {
            // The folder itself may be a link to a theme that several books share.
            if !path.canonicalize().in_file(&path)?.starts_with(&real_folder) {
                project.refuse_outside(&path)?;
            }
            found.push((name, path));
        }
    }
    Ok(found)
}

pub(super) fn write_assets(site: &Site<'_>) -> Result<()> {
    // Tells GitHub Pages to publish the files as they are.
    (site.sink)(".nojekyll", b"")?;
    site.theme.assets.iter().try_for_each(|(name, contents)| (site.sink)(name, contents))
}
