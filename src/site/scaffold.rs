//! The files that a new book starts from.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::book::{self, config};
use crate::site::theme;
use crate::support::error::{InFile, Result};
use crate::support::files;

/// Where GitHub looks for it, from the top of a repository.
pub(crate) const WORKFLOW: &str = ".github/workflows/loopbook.yml";

pub(crate) struct NewFile {
    pub path: PathBuf,
    text: String,
}

impl NewFile {
    /// Writes the file, unless anything has its name. Returns whether it did.
    pub(crate) fn create(&self) -> Result<bool> {
        let folder = self.path.parent().unwrap_or(&self.path);
        fs::create_dir_all(folder).in_file(folder)?;
        match File::create_new(&self.path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
            file => file.and_then(|mut file| file.write_all(self.text.as_bytes())).map(|()| true).in_file(&self.path),
        }
    }
}

/// A book that builds at once. Its configuration comes last, so that an attempt that fails can be made again.
pub(crate) fn book(root: &Path, title: &str) -> Vec<NewFile> {
    let fill = |text: &str, title: &str| text.replace("TITLE", title);
    let mut heading = String::new();
    crate::text::escape_markdown(&mut heading, title);
    let files = [
        ("content/README.md", fill(include_str!("../../scaffold/README.md"), &heading)),
        (".gitignore", include_str!("../../scaffold/gitignore").to_owned()),
        (config::FILE_NAME, fill(include_str!("../../scaffold/book.toml"), &toml::Value::from(title).to_string())),
    ];
    files.map(|(name, text)| NewFile { path: root.join(name), text }).into()
}

/// The built-in templates and assets, for the book to change.
pub(crate) fn theme(root: &Path) -> Vec<NewFile> {
    let copy =
        |&(name, text): &(&str, &str)| NewFile { path: root.join(book::TEMPLATES).join(name), text: text.into() };
    theme::BUILT_IN.iter().map(copy).collect()
}

/// The workflow of the repository at `top`, for the book at `book` in it.
pub(crate) fn github_workflow(top: &Path, book: &Path) -> NewFile {
    let book = files::relative(&Path::new(".").join(book), Path::new(""));
    // A JSON string is a YAML string too.
    let setting = format!("BOOK: {}", serde_json::Value::from(book));
    NewFile { path: top.join(WORKFLOW), text: include_str!("../../scaffold/github.yml").replace("BOOK: .", &setting) }
}
