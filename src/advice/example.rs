//! The code before and after a fix.

use crate::profile::Language;

/// A change in miniature. Each side compiles by itself, and the C ones also as C++.
#[derive(Debug)]
pub struct Example {
    pub language: Language,
    pub before: &'static str,
    pub after: &'static str,
}

impl Example {
    pub(super) const fn c(before: &'static str, after: &'static str) -> Self {
        Self { language: Language::C, before: before.trim_ascii(), after: after.trim_ascii() }
    }

    pub(super) const fn cpp(before: &'static str, after: &'static str) -> Self {
        Self { language: Language::Cpp, ..Self::c(before, after) }
    }

    pub(super) const fn fortran(before: &'static str, after: &'static str) -> Self {
        Self { language: Language::Fortran, ..Self::c(before, after) }
    }

    /// The first in a language, or else the one in C.
    pub(super) fn among(examples: &'static [Self], language: Option<Language>) -> Option<&'static Self> {
        examples.iter().find(|example| Some(example.language) == language).or(examples.first())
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
