//! Takes out of a report what its owner would not publish: paths, user names, host names and commands.

mod homes;
mod paths;
mod sources;
mod syntax;
#[cfg(test)]
mod tests;
mod texts;

use std::collections::HashSet;
use std::sync::Mutex;

use super::{Report, Run};
use paths::Cut;
use sources::Sources;
use texts::{Text, each_text};

/// Accounts and machines with these names point to nobody, and the words mean other things in a report.
const COMMON_NAMES: [&str; 12] =
    ["user", "root", "admin", "guest", "home", "localhost", "node", "test", "main", "src", "tmp", "build"];

/// Machines are often named after the processor that follows one of these.
const TARGET_OPTIONS: [&str; 3] = ["-march=", "-mtune=", "-mcpu="];

#[derive(Debug, Default)]
pub(crate) struct Private {
    users: HashSet<String>,
    hosts: HashSet<String>,
}

impl Private {
    pub(crate) fn add_host(&mut self, host: &str) {
        let short = host.split('.').next().unwrap_or(host);
        self.hosts.extend([host, short].into_iter().filter(|name| is_telling(name)).map(str::to_owned));
    }

    pub(crate) fn add_user(&mut self, user: &str) {
        self.users.extend(is_telling(user).then(|| user.to_owned()));
    }

    /// Notes the users whose home folders `text` names.
    pub(crate) fn learn_from(&mut self, text: &str) {
        self.users.extend(users_in(text));
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        self.users.extend(other.users);
        self.hosts.extend(other.hosts);
    }

    pub(crate) fn remove_from(mut self, report: &mut Report) {
        let users = Mutex::new(&mut self.users);
        each_text(report, &|text, _| {
            users_in(text).for_each(|user| _ = users.lock().expect("no thread panics with it").insert(user));
        });
        let sources = Sources::of(report);
        sources.paths().for_each(|path| self.learn_from(path));
        sources.shorten_in(report);
        name_runs(&mut report.runs);
        self.forget_names_of(report);
        each_text(report, &|text, kind| self.remove_from_text(text, &sources.root, kind));
        sources::each_file(report, &mut |file| {
            if let Some(slash) = file.rfind('/') {
                let name = file.split_off(slash);
                self.remove_names(file, Text::Label);
                file.push_str(&name);
            }
        });
    }

    /// Paths below `root` become relative to it.
    pub(crate) fn remove_from_prose(&self, text: &mut String, root: &str) {
        self.remove_from_text(text, root, Text::Prose);
    }

    pub(crate) fn remove_from_code(&self, text: &mut String) {
        self.remove_from_text(text, "", Text::Code);
    }

    fn remove_from_text(&self, text: &mut String, root: &str, kind: Text) {
        let cut = if kind == Text::Code { Cut::InCode } else { Cut::All };
        if let Some(short) = paths::shorten_all(text, root, cut) {
            *text = short;
        }
        self.remove_names(text, kind);
    }

    /// The words of this name of a function, a file or a module are nobody's.
    pub(crate) fn forget(&mut self, name: &str) {
        let stem = name.split('.').next().unwrap_or(name);
        for word in name.split(|c: char| !c.is_alphanumeric() && c != '_').chain([stem]) {
            self.users.remove(word);
            self.hosts.remove(word);
        }
    }

    /// A word that names a function, a file or a module means that wherever it stands outside a path.
    fn forget_names_of(&mut self, report: &mut Report) {
        if self.users.is_empty() && self.hosts.is_empty() {
            return;
        }
        let names = report.functions.iter().flat_map(|function| function.module.iter().chain([&function.name]));
        // A lambda's name may hold the path of its file.
        names.chain(&report.program).filter(|name| !name.contains(['/', '\\'])).for_each(|name| self.forget(name));
        sources::each_file(report, &mut |file| self.forget(file.rsplit('/').next().unwrap_or(file)));
    }

    fn remove_names(&self, text: &mut String, kind: Text) {
        const LONGEST_NAME: usize = 253;
        if matches!(kind, Text::Code | Text::Name) || (self.users.is_empty() && self.hosts.is_empty()) {
            return;
        }
        // A name may hold dots and dashes, so each run of words is looked up, the longest first.
        let in_word = |c: char| c.is_alphanumeric() || (c == '_' && kind != Text::Label);
        let (mut clean, mut copied, mut was_in_word) = (String::new(), 0, false);
        for (start, c) in text.char_indices() {
            let starts_word = !std::mem::replace(&mut was_in_word, in_word(c)) && in_word(c);
            if !starts_word || start < copied || TARGET_OPTIONS.iter().any(|option| text[..start].ends_with(option)) {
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
pub(crate) fn without_homes(text: &str) -> String {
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
