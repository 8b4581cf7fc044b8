//! `loopbook build`, and what `serve` shares with it.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::Args;

use super::console::Console;
use super::{Input, Publication, bench};
use crate::book::{Book, address};
use crate::profile::Listing;
use crate::site::archive::Archive;
use crate::site::pipeline::SiteBuilder;
use crate::support::error::{InFile, Result};
use crate::text::{Text, counted, number};

const EXAMPLES: &str = "\
Examples:
  loopbook build --open                        the book in this folder
  loopbook build maqao_run/ --no-kernels       one report, with no configuration and no timing
  loopbook build --public --site-url /solver/  a site for anyone to read, under a sub-path
  loopbook build --archive review.zip          the site as one file too";

/// Read the reports, time the kernels that their pages cite, and write the site
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Build {
    #[command(flatten)]
    options: Options,
    /// Where to write the site [default: the book's build-dir, or ./book]
    #[arg(short, long, value_name = "DIR")]
    dest_dir: Option<PathBuf>,
    #[command(flatten)]
    publication: Publication,
    /// Also save the site as one zip file
    #[arg(long, value_name = "FILE.zip")]
    archive: Option<PathBuf>,
}

/// What `build` and `serve` share.
#[derive(Args)]
pub(super) struct Options {
    #[command(flatten)]
    pub input: Input,
    /// Time no kernels
    #[arg(long)]
    no_kernels: bool,
    /// Show the site in a browser
    #[arg(short, long)]
    pub open: bool,
}

impl Options {
    pub(crate) fn builder(&self, console: Console) -> SiteBuilder {
        SiteBuilder::new(!self.no_kernels, bench::progress(console, "Pass --no-kernels to skip this."))
    }
}

impl Build {
    pub(crate) fn run(self, console: Console) -> Result<ExitCode> {
        let started = Instant::now();
        let archive = self.archive.as_deref().map(Archive::new).transpose()?;
        let mut book = self.options.input.open(console)?;
        self.publication.apply(&mut book);
        let folder = self.dest_dir.unwrap_or_else(|| book.project.build_dir());
        let files =
            self.options.builder(console).write(&book, &folder, archive, &mut |warning| console.warn(warning))?;

        let (outcome, home) = (outcome(&book, &files, started), folder.join(address::HOME));
        if self.options.open {
            open_in_browser(home.canonicalize().in_file(&home)?, console);
        }
        let archive = self.archive.map(|path| format!(" and {}", path.display())).unwrap_or_default();
        console.say(format!("{outcome}: {}{archive}", home.display()));
        // The process ends here, and freeing a large book row by row would only delay that.
        std::mem::forget(book);
        Ok(ExitCode::SUCCESS)
    }
}

/// How a build's last line begins.
pub(super) fn outcome(book: &Book, files: &[String], started: Instant) -> String {
    let pages = counted(files.iter().filter(|file| file.ends_with(".html")).count(), "page");
    format!("Built {pages} in {}, {}", number::seconds(started.elapsed().as_secs_f64()), private_parts(book))
}

/// Says which of the things that `--public` leaves out are in the site.
fn private_parts(book: &Book) -> String {
    let has = |part: fn(&Listing) -> bool| book.reports.iter().any(|report| report.listings().any(part));
    let parts = [
        ("source text", has(|listing| !listing.source.is_empty())),
        ("assembly", has(|listing| !listing.assembly.is_empty())),
        ("review notes", !book.notes.text.trim().is_empty()),
    ];
    match Text::list(parts.into_iter().filter(|&(_, is_there)| is_there).map(|(part, _)| part.into())) {
        none if none.is_empty() => "with no source text, assembly or review notes".into(),
        some => format!("with {some}"),
    }
}

/// A cluster's nodes have no browser, which is no reason to fail.
pub(super) fn open_in_browser(address: impl AsRef<OsStr>, console: Console) {
    if let Err(error) = open::that_detached(address) {
        console.warn(format_args!("cannot open a browser: {error}"));
    }
}
