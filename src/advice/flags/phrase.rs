//! A request in words: for the compiler that is known, or else for each family.

use super::Action;
use super::spelling::Spelling;
use crate::profile::Language;
use crate::profile::toolchain::Compiler::{self, Clang, Gcc, Intel, IntelClassic};
use crate::profile::toolchain::Toolchain;
use crate::text;
use crate::text::Text;

impl Toolchain {
    /// A phrase that can follow "use" or "try": the flag or directive, or each family's when the compiler is unknown.
    ///
    /// `None` where there is no such thing, as with wider vectors on Arm, and where the build has it already.
    pub(crate) fn spell(&self, action: Action) -> Option<Text> {
        let phrase = match (self.spelling(action), self.compiler, self.language) {
            (Some(spelling), ..) => {
                let since = self.compiler.zip(spelling.since);
                let since = since.map(|(compiler, release)| text!(" ({} {} or later)", compiler.name(), release));
                text!("{}{}", spelling.text(), since)
            }
            (None, Some(_), _) | (None, _, Some(Language::Rust)) => return None,
            (None, None, _) => self.for_each_family(action)?,
        };
        Some(match (action, self.language) {
            // icc knows the keyword in both languages, but only on request.
            (Action::NoAlias, Some(Language::C | Language::Cpp) | None) if self.compiler == Some(IntelClassic) => {
                text!("`restrict` with `-restrict`, or {}", phrase)
            }
            (Action::NoAlias, Some(Language::Cpp)) => text!("`__restrict__` or {}", phrase),
            (Action::NoAlias, Some(Language::C) | None) => text!("`restrict` or {}", phrase),
            _ => phrase,
        })
    }

    fn for_each_family(&self, action: Action) -> Option<Text> {
        let families: &[Compiler] = if self.is_arm() { &[Gcc, Clang] } else { &[Gcc, Clang, Intel] };
        let mut groups: Vec<(Spelling, Vec<Text>)> = Vec::new();
        let mut is_universal = true;
        for &family in families {
            let spelling = Self { compiler: Some(family), ..*self }.spelling(action);
            is_universal &= spelling.as_ref().is_some_and(|spelling| spelling.since.is_none());
            let Some(mut spelling) = spelling else { continue };
            let since = spelling.since.take();
            let label = since.map_or(family.name().into(), |since| text!("{} {} or later", family.name(), since));
            match groups.iter_mut().find(|(other, _)| *other == spelling) {
                Some((_, labels)) => labels.push(label),
                None => groups.push((spelling, vec![label])),
            }
        }
        match groups.as_slice() {
            [] => None,
            [(spelling, _)] if is_universal => Some(spelling.text()),
            _ => {
                let labelled =
                    |(spelling, labels): (Spelling, _)| text!("{} ({})", spelling.text(), Text::join(labels, ", "));
                let has_choices = groups.iter().any(|(spelling, _)| spelling.words.contains(" or "));
                Some(Text::join(groups.into_iter().map(labelled), if has_choices { "; or " } else { " or " }))
            }
        }
    }
}
