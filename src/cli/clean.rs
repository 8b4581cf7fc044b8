//! `loopbook clean`.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::Input;
use super::console::Console;
use crate::book::Project;
use crate::site::{output, pipeline};
use crate::support::error::{Error, InFile, Result};
use crate::text::counted;

const EXAMPLES: &str = "\
Examples:
  loopbook clean             the site of the book in this folder
  loopbook clean -d public   a site that was built with `-d public`";

/// Delete the files of a built site, and no others
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Clean {
    #[command(flatten)]
    input: Input,
    /// Where the site is [default: the book's build-dir, or ./book]
    #[arg(short, long, value_name = "DIR")]
    dest_dir: Option<PathBuf>,
}

impl Clean {
    pub(crate) fn run(self, console: Console) -> Result<ExitCode> {
        // A mistyped book would pass for reports without one, and cost this folder its site.
        fs::metadata(&self.input.path).in_file(&self.input.path)?;
        let project = Project::open(&self.input.path)?;
        let folder = self.dest_dir.unwrap_or_else(|| project.build_dir());
        if folder.join(output::MARKER).is_file() {
            let files = counted(pipeline::open_output(&project, &[], &folder)?.clean()?, "file");
            let rest = if folder.exists() { ", and kept what loopbook did not write" } else { "" };
            console.say(format!("Removed {files} from {}{rest}.", folder.display()));
        } else if folder.exists() && fs::read_dir(&folder).in_file(&folder)?.next().is_some() {
            let error = Error::new("loopbook wrote no site here, so it deletes nothing");
            return Err(error.in_file(folder).help("name the site's folder with --dest-dir"));
        } else {
            console.say(format!("There is no site in {}.", folder.display()));
        }
        Ok(ExitCode::SUCCESS)
    }
}
