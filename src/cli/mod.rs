//! The command line: one file for each subcommand. All printing and all exit codes are here.

mod advise;
mod bench;
mod build;
mod check;
mod clean;
mod completions;
mod console;
mod diff;
mod explain;
mod export;
mod init;
mod record;
mod serve;
mod try_fixes;
mod try_report;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use self::console::Console;
use crate::book::{Book, public, site_url};
use crate::support::error::Result;

const EXAMPLES: &str = "\
Examples:
  loopbook record -o profile -- ./app input.dat   a recording of your program, and the top of its plan
  loopbook try --build make --run ./app           the flags and the patch that make it faster, measured
  loopbook build maqao_2026-03-02_10-15/ --open   a site from one report, with no configuration
  loopbook advise loops.txt                       the plan for a pasted table, in the terminal
  loopbook init study --ci github                 a book, with a workflow that publishes it
  loopbook build --public                         the book in this folder, without source or assembly

Exit status: 0 success; 1 a failed gate or check; 2 bad usage, configuration or input.";

/// Turns a program's profile into a site that says what to optimize first.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print only results, warnings and errors
    #[arg(short, long, global = true)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Record(record::Record),
    Try(try_fixes::Try),
    Init(init::Init),
    Build(build::Build),
    Serve(serve::Serve),
    Check(check::Check),
    Advise(advise::Advise),
    Explain(explain::Explain),
    Export(export::Export),
    Bench(bench::Bench),
    Diff(diff::Diff),
    Clean(clean::Clean),
    Completions(completions::Completions),
}

/// The argument that most subcommands share.
#[derive(Args)]
struct Input {
    /// A folder with a book.toml; or any report, folder of reports or archive
    #[arg(default_value = ".")]
    path: PathBuf,
}

impl Input {
    fn open(&self, console: Console) -> Result<Book> {
        let book = Book::open(&self.path)?;
        book.warnings.iter().for_each(|warning| console.warn(warning));
        Ok(book)
    }
}

/// Who will read the result, and where.
#[derive(Args)]
struct Publication {
    /// Leave out source text, assembly, and all of each review note but its status
    #[arg(long)]
    public: bool,
    /// Where the site is published, for links into it [default: the book's site-url]
    #[arg(long, value_name = "URL", value_parser = site_url::checked)]
    site_url: Option<String>,
}

impl Publication {
    fn apply(self, book: &mut Book) {
        if self.public {
            public::redact(book);
        }
        if self.site_url.is_some() {
            book.project.config.output.html.site_url = self.site_url;
        }
    }
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let console = Console { quiet: cli.quiet };
    let outcome = match cli.command {
        Command::Record(command) => command.run(console),
        Command::Try(command) => command.run(console),
        Command::Build(command) => command.run(console),
        Command::Check(command) => command.run(console),
        Command::Advise(command) => command.run(console),
        Command::Explain(command) => command.run(console),
        Command::Export(command) => command.run(console),
        Command::Bench(command) => command.run(console),
        Command::Diff(command) => command.run(console),
        Command::Init(command) => command.run(console),
        Command::Serve(command) => command.run(console),
        Command::Clean(command) => command.run(console),
        Command::Completions(command) => command.run(console),
    };
    outcome.unwrap_or_else(|error| {
        console.error(&error);
        ExitCode::from(2)
    })
}
