//! One request in the flags and directives of one compiler.

use crate::profile::toolchain::Enabled;
use crate::text::{Text, code};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Spelling {
    /// A template of [`Text`], with a placeholder for each of the next three that is given, in their order.
    pub(super) words: &'static str,
    /// A line for the source.
    pub directive: Option<&'static str>,
    /// For the command line, with spaces between them: those that the directive needs, if there is one.
    pub(super) flags: Option<String>,
    /// What does the same in place of those two.
    pub(super) other_flags: Option<&'static str>,
    /// The compiler's first release that takes it.
    pub(super) since: Option<&'static str>,
}

pub(super) fn flags(flags: impl Into<String>) -> Spelling {
    Spelling { words: "{}", flags: Some(flags.into()), ..Spelling::default() }
}

pub(super) fn directive(directive: &'static str) -> Spelling {
    Spelling { words: "{}", directive: Some(directive), ..Spelling::default() }
}

impl Spelling {
    /// The directive needs these flags.
    pub(super) fn with(self, flags: &str) -> Self {
        Self { words: "{} with {}", flags: Some(flags.into()), ..self }
    }

    pub(super) fn or(self, other_flags: &'static str, words: &'static str) -> Self {
        Self { other_flags: Some(other_flags), words, ..self }
    }

    pub(super) fn worded(self, words: &'static str) -> Self {
        Self { words, ..self }
    }

    pub(super) fn since(self, since: Option<&'static str>) -> Self {
        Self { since, ..self }
    }

    /// What is left to ask of a build that has some flags already.
    pub(super) fn beyond(self, enabled: Enabled) -> Option<Self> {
        if self.other_flags.is_some_and(|flag| enabled.has(flag)) {
            return None;
        }
        let Some(flags) = &self.flags else { return Some(self) };
        let missing: Vec<&str> = flags.split(' ').filter(|flag| !enabled.has(flag)).collect();
        // A library to link with does nothing by itself.
        if missing.iter().any(|flag| !flag.starts_with("-l")) {
            return Some(Self { flags: Some(missing.join(" ")), ..self });
        }
        let words = if self.other_flags.is_some() { "{}, or {}" } else { "{}" };
        self.directive.map(|_| Self { words, flags: None, ..self })
    }

    /// The flags, as a program is given them.
    pub(crate) fn arguments(&self) -> Vec<String> {
        self.flags.iter().flat_map(|flags| flags.split(' ')).map(String::from).collect()
    }

    pub(super) fn text(&self) -> Text {
        let parts = [self.directive, self.flags.as_deref(), self.other_flags];
        Text::Template(self.words, parts.into_iter().flatten().map(code).collect())
    }
}
