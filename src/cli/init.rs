//! `loopbook init`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueEnum};

use super::console::Console;
use crate::book;
use crate::book::config::{self, About};
use crate::site::scaffold::{self, NewFile};
use crate::support::error::{InFile, Result};
use crate::text::counted;

const EXAMPLES: &str = "\
Examples:
  loopbook init study --title \"Solver on Genoa\"   a new book in study/
  loopbook init --ci github                       add a workflow that publishes this book to GitHub Pages
  loopbook init --theme                           copy the templates into this book, to change them";

/// Start a book, or add to one; no file is overwritten
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Init {
    /// The book's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The title of a new book
    #[arg(long, default_value_t = About::default().title, value_parser = NonEmptyStringValueParser::new())]
    title: String,
    /// Also copy the built-in templates, stylesheet and scripts to templates/
    #[arg(long)]
    theme: bool,
    /// Also write a workflow that builds, gates and publishes the book
    #[arg(long, value_name = "SERVICE")]
    ci: Option<Service>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Service {
    Github,
}

impl Init {
    pub(crate) fn run(self, console: Console) -> Result<ExitCode> {
        let create = |file: &NewFile| -> Result<()> {
            let is_new = file.create()?;
            let (verb, reason) = if is_new { ("Wrote", "") } else { ("Kept", ", which exists") };
            console.say(format!("{verb} {}{reason}", file.path.display()));
            Ok(())
        };
        let is_book = self.dir.join(config::FILE_NAME).exists();
        if is_book {
            console.say(format!("Kept the book in {}, which exists", self.dir.display()));
        } else {
            scaffold::book(&self.dir, &self.title).iter().try_for_each(create)?;
        }
        if self.theme {
            self.copy_theme(console)?;
        }
        if let Some(Service::Github) = self.ci {
            create(&self.workflow(console)?)?;
            console.say("On GitHub, set the variable LOOPBOOK_SOURCE and the source of Pages, as that file describes.");
        }
        if !is_book {
            let (content, book) = (self.dir.join(About::default().src), self.dir.display());
            console.say(format!("Copy reports into {}, then run `loopbook serve {book} --open`.", content.display()));
        }
        Ok(ExitCode::SUCCESS)
    }

    fn copy_theme(&self, console: Console) -> Result<()> {
        let outcomes: Vec<bool> = scaffold::theme(&self.dir).iter().map(NewFile::create).collect::<Result<_>>()?;
        let new = outcomes.iter().filter(|&&is_new| is_new).count();
        console.say(format!(
            "Wrote {} to {}, and kept {}. Delete those that you do not change, so that upgrades reach them.",
            counted(new, "file"),
            self.dir.join(book::TEMPLATES).display(),
            outcomes.len() - new
        ));
        Ok(())
    }

    /// GitHub reads workflows only at the top of a repository, but nothing is written above the working folder.
    fn workflow(&self, console: Console) -> Result<NewFile> {
        let (book, here) = (self.dir.canonicalize().in_file(&self.dir)?, Path::new(".").canonicalize()?);
        let top = book.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&book);
        let inside = book.strip_prefix(top).expect("the top is an ancestor");
        if let Ok(top) = top.strip_prefix(&here) {
            return Ok(scaffold::github_workflow(top, inside));
        }
        if top != book {
            console.warn(format!(
                "move the workflow to {}, or GitHub will not run it",
                top.join(scaffold::WORKFLOW).display()
            ));
        }
        Ok(scaffold::github_workflow(&self.dir, inside))
    }
}
