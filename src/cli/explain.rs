//! `loopbook explain`.

use std::process::ExitCode;

use clap::Args;

use super::console::Console;
use crate::advice::{Group, RULES, Rule};
use crate::support::error::Result;
use crate::text::document::wrapped;

/// Describe a rule of the advice, or list them all
#[derive(Args)]
pub(super) struct Explain {
    /// A rule's id, such as sparse-gather
    rule: Option<String>,
}

impl Explain {
    pub(crate) fn run(self, console: Console) -> Result<ExitCode> {
        let page = match self.rule {
            Some(id) => page(Rule::named(&id)?),
            None => Group::ALL.map(list).join("\n"),
        };
        console.output(|out| out.write_all(page.as_bytes()))?;
        Ok(ExitCode::SUCCESS)
    }
}

fn list(group: Group) -> String {
    let rules = RULES.iter().filter(|rule| rule.group == group);
    format!("{}\n{}", group.title(), rules.map(|rule| format!("  {:<24}{}\n", rule.id, rule.title)).collect::<String>())
}

/// Markdown, wrapped so that it also reads well as it is.
fn page(rule: &Rule) -> String {
    let prose = format!("# {} ({})\n\n{}\n\n{}", rule.title, rule.id, rule.summary, rule.explanation());
    let prose = prose.lines().map(|line| wrapped(line, "", if line.starts_with("- ") { "  " } else { "" }));
    let examples = rule.examples.iter().map(|example| {
        let (language, before, after) = (example.fence(), example.before, example.after);
        format!("\nBefore:\n\n```{language}\n{before}\n```\n\nAfter:\n\n```{language}\n{after}\n```\n")
    });
    let heading = (!rule.examples.is_empty()).then(|| "\n## Examples\n".to_owned());
    prose.chain(heading).chain(examples).collect()
}
