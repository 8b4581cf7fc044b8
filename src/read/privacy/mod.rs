//! Takes out of a report what its owner would not publish: paths, user names, host names and commands.

mod homes;
mod paths;
mod sources;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::sync::Mutex;

use rayon::prelude::*;

use super::Options;
use crate::model::{Category, Listing, Remark, Report, Run};
use paths::Cut;
use sources::Sources;

/// Accounts and machines with these names point to nobody, and the words mean other things in a report.
const COMMON_NAMES: [&str; 12] =
    ["user", "root", "admin", "guest", "home", "localhost", "node", "test", "main", "src", "tmp", "build"];

#[derive(Debug, Default)]
pub struct Private {
    users: HashSet<String>,
    hosts: HashSet<String>,
}

/// How much of a text may change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Text {
    /// A title or a file's name, in which `_` separates words.
    Label,
    /// Remarks, flags and symbols.
    Prose,
    /// Source code, where `a /b/c` divides and any word may be a variable: only paths through an account's folder go.
    Code,
}

impl Private {
    pub fn add_host(&mut self, host: &str) {
        let short = host.split('.').next().unwrap_or(host);
        self.hosts.extend([host, short].into_iter().filter(|name| is_telling(name)).map(str::to_owned));
    }

    /// Notes the users whose home folders `text` names.
    pub fn learn_from(&mut self, text: &str) {
        self.users.extend(users_in(text));
    }

    pub fn absorb(&mut self, other: Self) {
        self.users.extend(other.users);
        self.hosts.extend(other.hosts);
    }

    pub fn remove_from(mut self, report: &mut Report, options: Options) {
        let users = Mutex::new(&mut self.users);
        each_text(report, &|text, _| {
            users_in(text).for_each(|user| _ = users.lock().expect("no thread panics with it").insert(user));
        });
        let sources = Sources::of(report);
        sources.paths().for_each(|path| self.learn_from(path));
        sources.shorten_in(report);
        name_runs(&mut report.runs);
        each_text(report, &|text, kind| {
            let cut = if kind == Text::Code { Cut::InCode } else { Cut::All };
            if let Some(short) = paths::shorten_all(text, &sources.root, cut) {
                *text = short;
            }
            self.remove_names(text, kind);
        });
        sources::each_file(report, &mut |file| self.remove_names(file, Text::Label));
        if !options.commands {
            report.runs.iter_mut().for_each(|run| run.command = None);
        }
    }

    fn remove_names(&self, text: &mut String, kind: Text) {
        const LONGEST_NAME: usize = 253;
        if kind == Text::Code || (self.users.is_empty() && self.hosts.is_empty()) {
            return;
        }
        // A name may hold dots and dashes, so each run of words is looked up, the longest first.
        let in_word = |c: char| c.is_alphanumeric() || (c == '_' && kind != Text::Label);
        let (mut clean, mut copied, mut was_in_word) = (String::new(), 0, false);
        for (start, c) in text.char_indices() {
            let starts_word = !std::mem::replace(&mut was_in_word, in_word(c)) && in_word(c);
            if !starts_word || start < copied {
                continue;
            }
            let rest = text[start..].char_indices().chain([(text.len() - start, ' ')]).take(LONGEST_NAME);
            let mut found = None;
            for (end, c) in rest.filter(|&(_, c)| !in_word(c)) {
                found = self.stand_in(&text[start..start + end]).map(|word| (start + end, word)).or(found);
                if !matches!(c, '.' | '-' | '_') {
                    break;
                }
            }
            if let Some((end, word)) = found {
                clean.extend([&text[copied..start], word]);
                copied = end;
            }
        }
        if copied > 0 {
            *text = clean + &text[copied..];
        }
    }

    fn stand_in(&self, name: &str) -> Option<&'static str> {
        self.hosts.contains(name).then_some("host").or(self.users.contains(name).then_some("user"))
    }
}

/// Writes each account's folder in `text` as `~`.
pub fn without_homes(text: &str) -> String {
    paths::shorten_all(text, "", Cut::Homes).unwrap_or_else(|| text.to_owned())
}

fn users_in(text: &str) -> impl Iterator<Item = String> {
    paths::users(text).into_iter().filter(|name| is_telling(name)).map(str::to_owned)
}

fn is_telling(name: &str) -> bool {
    name.len() > 2 && !COMMON_NAMES.contains(&name) && name.contains(char::is_alphabetic)
}

/// Names a run after the last folder of its path, the last two where that is not enough, or else its position.
fn name_runs(runs: &mut [Run]) {
    let names = |count| runs.iter().map(|run| paths::tail(&run.name, count)).collect::<Vec<_>>();
    let is_enough = names(1).iter().collect::<HashSet<_>>().len() == runs.len();
    let names = names(if is_enough { 1 } else { 2 });
    for (index, (run, name)) in runs.iter_mut().zip(names).enumerate() {
        run.name = if name.is_empty() { format!("run_{index}") } else { name };
    }
}

/// Visits every string that came from the input, other than source files' names.
fn each_text(report: &mut Report, visit: &(dyn Fn(&mut String, Text) + Sync)) {
    let all = |kind, texts: &mut dyn Iterator<Item = &mut String>| texts.for_each(|text| visit(text, kind));
    all(Text::Label, &mut [&mut report.name, &mut report.title].into_iter().chain(&mut report.program));
    all(Text::Prose, &mut report.date.iter_mut().chain(&mut report.maqao_version));
    let of_remark = |remark: &mut Remark| {
        let texts = [&mut remark.title, &mut remark.text].into_iter();
        all(Text::Prose, &mut texts.chain(&mut remark.details).chain(&mut remark.workaround));
    };
    for run in &mut report.runs {
        let timings = run.functions.iter_mut().chain(&mut run.loops).flatten().map(|timing| &mut timing.categories);
        let categories = timings.chain(&mut run.process_categories).chain([&mut run.categories]).flatten();
        all(Text::Label, &mut categories.map(|Category { name, .. }| name).chain([&mut run.name]));
        let machine = [&mut run.machine.cpu, &mut run.machine.architecture, &mut run.machine.microarchitecture];
        all(Text::Prose, &mut machine.into_iter().flatten().chain(&mut run.flags).chain(&mut run.command));
        all(Text::Prose, &mut run.global_metrics.iter_mut().flat_map(|(label, value)| [label, value]));
        let mut modules: Vec<String> = std::mem::take(&mut run.modules).into_iter().collect();
        all(Text::Label, &mut modules.iter_mut());
        run.modules.extend(modules);
        run.remarks.iter_mut().for_each(of_remark);
    }
    let of_listing = |listing: &mut Listing| {
        all(Text::Code, &mut listing.source.iter_mut().flat_map(|excerpt| &mut excerpt.lines).map(|(_, line)| line));
        all(Text::Prose, &mut listing.assembly.iter_mut().map(|instruction| &mut instruction.text));
        for caller in listing.call_chains.iter_mut().flat_map(|chain| &mut chain.callers) {
            all(Text::Label, &mut caller.module.iter_mut());
            all(Text::Prose, &mut [&mut caller.name].into_iter());
        }
        listing.remarks.iter_mut().for_each(of_remark);
    };
    report.functions.par_iter_mut().for_each(|function| {
        all(Text::Label, &mut function.module.iter_mut().chain([&mut function.key]));
        all(Text::Prose, &mut function.flags.iter_mut().chain([&mut function.name]));
        of_listing(&mut function.listing);
    });
    report.loops.par_iter_mut().for_each(|code| {
        all(Text::Label, &mut code.module.iter_mut().chain([&mut code.key]));
        all(Text::Prose, &mut code.analysis.bottlenecks.iter_mut().chain(&mut code.analysis.version));
        of_listing(&mut code.listing);
    });
}
