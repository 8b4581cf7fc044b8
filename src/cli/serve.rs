//! `loopbook serve`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::Args;

use super::Publication;
use super::build::{self, Builder, Options};
use super::console::Console;
use crate::book::Book;
use crate::site::serve::{BuiltSite, Server, Watcher};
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

struct Session<'a> {
    command: &'a Serve,
    console: Console,
    builder: Builder<'a>,
    watcher: Watcher,
    /// Kept for as long as its reports stay the same: reading them is most of a build's time.
    book: Option<Book>,
    /// The warnings of the last build, with its site's digest or its error.
    last: Option<(Vec<String>, Result<u64>)>,
}

impl Serve {
    pub fn run(self, console: Console) -> Result<ExitCode> {
        if self.dest_dir.is_some() {
            console.warn("--dest-dir has no effect, since a preview writes no site; `loopbook build` does");
        }
        // A port that is taken must not cost a whole build.
        let listener = Server::bind(self.port)?;
        let (builder, watcher) = (Builder::new(&self.options, console), Watcher::new(&self.options.input.path));
        let mut session = Session { command: &self, console, builder, watcher, book: None, last: None };
        let site = session.build()?;
        let server = Server::start(listener, site, &session.book.as_ref().expect("it was built").root)?;
        console.output(|out| writeln!(out, "Serving {} until you press Ctrl-C.", server.url()))?;
        if self.options.open {
            build::open_in_browser(server.url(), console);
        }
        loop {
            let changed = session.watcher.wait(|duration| server.pause(duration))?;
            session.book.take_if(|book| changed.iter().any(|file| book.reports_may_depend_on(file)));
            server.show(session.build());
        }
    }
}

impl Session<'_> {
    /// A build that ends as the last one did says nothing. Otherwise a log of this command, kept among the
    /// watched files, would start one build after another.
    fn build(&mut self) -> Result<BuiltSite> {
        let mut warnings = Vec::new();
        let built = self.try_build(&mut warnings);
        let result = (warnings, built.as_ref().map(|(site, _)| site.digest()).map_err(Error::clone));
        if self.last.as_ref() != Some(&result) {
            result.0.iter().for_each(|warning| self.console.warn(warning));
            match &built {
                Ok((_, outcome)) => self.console.say(format_args!("{outcome}.")),
                Err(error) if self.last.is_some() => self.console.error(error),
                // The first build's error ends the command, which prints it.
                Err(_) => {}
            }
        }
        self.last = Some(result);
        built.map(|(site, _)| site)
    }

    fn try_build(&mut self, warnings: &mut Vec<String>) -> Result<(BuiltSite, String)> {
        let started = Instant::now();
        let book = match &mut self.book {
            Some(book) => book.read_prose().map(|()| book)?,
            none => none.insert(Book::open(&self.command.options.input.path)?),
        };
        Publication { public: self.command.public, site_url: Some("/".into()) }.apply(book);
        warnings.clone_from(&book.warnings);
        self.watcher.follow_sources(book);
        let (results, measurements) = build::examine(book, &mut |warning| warnings.push(warning.to_owned()))?;
        let site = BuiltSite::new()?;
        self.builder.render(&results, measurements, &|address, contents| site.add(address, contents))?;
        let outcome = build::outcome(book, &site.addresses(), started);
        Ok((site, outcome))
    }
}
