//! `loopbook completions`.

use std::process::ExitCode;

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Cli;
use super::console::Console;
use crate::support::error::Result;

const EXAMPLES: &str = "\
Examples:
  loopbook completions bash > ~/.local/share/bash-completion/completions/loopbook
  loopbook completions zsh > ~/.zfunc/_loopbook
  loopbook completions fish > ~/.config/fish/completions/loopbook.fish";

/// Print a script that completes loopbook's commands in a shell
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Completions {
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self, console: Console) -> Result<ExitCode> {
        // Given a closed pipe, the generator would panic.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "loopbook", &mut script);
        console.output(|out| out.write_all(&script))?;
        Ok(ExitCode::SUCCESS)
    }
}
