//! The code before and after a fix.

use super::{Fix, FixKind};
use crate::profile::Language;

/// A change in miniature. Each side compiles by itself, and the C ones also as C++.
#[derive(Debug)]
pub struct Example {
    /// The change that it shows.
    pub fix: FixKind,
    pub language: Language,
    pub before: &'static str,
    pub after: &'static str,
}

impl Example {
    pub(super) const fn c(fix: FixKind, before: &'static str, after: &'static str) -> Self {
        Self { fix, language: Language::C, before: before.trim_ascii(), after: after.trim_ascii() }
    }

    pub(super) const fn cpp(fix: FixKind, before: &'static str, after: &'static str) -> Self {
        Self { language: Language::Cpp, ..Self::c(fix, before, after) }
    }

    pub(super) const fn fortran(fix: FixKind, before: &'static str, after: &'static str) -> Self {
        Self { language: Language::Fortran, ..Self::c(fix, before, after) }
    }

    /// Of those that show the earliest of the advised changes, the first in a language, or else in C.
    pub(super) fn among(
        examples: &'static [Self],
        advised: &[Fix],
        language: Option<Language>,
    ) -> Option<&'static Self> {
        let mut fitting = advised.iter().flat_map(|fix| examples.iter().filter(|example| example.fix == fix.kind));
        fitting.clone().find(|example| Some(example.language) == language).or(fitting.next())
    }

    /// The changes that a timing beside some advice may be of: that of its example, or without one any that it advises.
    pub(super) fn shown<'a>(example: Option<&'a Self>, advised: &'a [FixKind]) -> &'a [FixKind] {
        example.map_or(advised, |example| std::slice::from_ref(&example.fix))
    }

    /// The language's name on a Markdown fence.
    pub(crate) fn fence(&self) -> &'static str {
        match self.language {
            Language::C => "c",
            Language::Cpp => "cpp",
            Language::Fortran => "fortran",
            Language::Rust => "rust",
        }
    }
}
