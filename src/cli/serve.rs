//! `loopbook serve`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use clap::Args;

use super::build::{self, Options};
use super::console::Console;
use crate::site::serve::{BuiltSite, Preview, Server};
use crate::support::error::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  loopbook serve --open                    the book in this folder, reloaded as you edit it
  loopbook serve maqao_run/ --no-kernels   one report, with no configuration and no timing
  loopbook serve -p 8000                   on a cluster; reach it with `ssh -L 8000:127.0.0.1:8000 NODE`";

/// Show the site on this machine without writing it, and reload it when a file changes
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Serve {
    #[command(flatten)]
    options: Options,
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(short, long, default_value_t = 3000)]
    port: u16,
    /// Show the site as `build --public` writes it
    #[arg(long)]
    public: bool,
    #[arg(short, long, hide = true)]
    dest_dir: Option<PathBuf>,
}

/// Says how each build of a preview went.
struct Reporter {
    console: Console,
    /// The warnings of the last build, with its site's digest or its error.
    last: Option<(Vec<String>, Result<u64>)>,
}

impl Serve {
    pub(crate) fn run(self, console: Console) -> Result<ExitCode> {
        if self.dest_dir.is_some() {
            console.warn("--dest-dir has no effect, since a preview writes no site; `loopbook build` does");
        }
        // A port that is taken must not cost a whole build.
        let listener = Server::bind(self.port)?;
        let path = &self.options.input.path;
        let mut preview = Preview::new(path, self.public, self.options.builder(console));
        // An edit can mend any fault but a mistyped path.
        if !path.exists() {
            preview.build(&mut |_| ())?;
        }
        let mut reporter = Reporter { console, last: None };
        let server = Server::start(listener, reporter.build(&mut preview))?;
        console.output(|out| writeln!(out, "Serving {} until you press Ctrl-C.", server.url()))?;
        if self.options.open {
            build::open_in_browser(server.url(), console);
        }
        loop {
            preview.wait(|duration| server.pause(duration))?;
            server.show(reporter.build(&mut preview));
        }
    }
}

impl Reporter {
    /// A build that ends as the last one did says nothing. Otherwise a log of this command, kept among the
    /// watched files, would start one build after another.
    fn build<'a>(&mut self, preview: &'a mut Preview) -> Result<(BuiltSite, &'a Path)> {
        let (started, mut warnings) = (Instant::now(), Vec::new());
        let built = preview.build(&mut |warning| warnings.push(warning.to_owned()));
        let result = (warnings, built.as_ref().map(|(site, _)| site.digest()).map_err(Error::clone));
        if self.last.as_ref() != Some(&result) {
            result.0.iter().for_each(|warning| self.console.warn(warning));
            match &built {
                Ok((site, book)) => self.console.say(build::outcome(book, &site.addresses(), started) + "."),
                Err(error) => self.console.error(error),
            }
        }
        self.last = Some(result);
        built.map(|(site, book)| (site, book.project.root.as_path()))
    }
}
