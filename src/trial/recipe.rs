//! The changes that turn the user's program into a variant.

use std::path::{Path, PathBuf};

use super::patch::{self, FileTexts, Originals, UserPatch};
use super::results::{Aim, Trial};
use super::workshop::Variables;
use crate::advice::{Edit, FixKind};

pub(super) const FAST_MATH: &str = "-ffast-math";

/// The least that can be made or left out by itself.
#[derive(Debug, Clone, Default)]
pub(super) struct Tweak {
    pub title: String,
    pub fixes: Vec<FixKind>,
    pub aims: Vec<Aim>,
    /// An option and its value are one item.
    pub flags: Vec<String>,
    pub settings: Variables,
    /// Each with the path of its file. All were made for the same text.
    pub edits: Vec<(PathBuf, Edit)>,
    pub user_patch: Option<UserPatch>,
    pub assumes: Vec<String>,
    pub changes_rounding: bool,
    /// The same change with the rounding kept, for a program whose output allows no other.
    pub exact: Option<Box<Tweak>>,
    /// The position of the trial that took it into the best combination.
    pub trial: Option<usize>,
}

/// In the order in which they are made.
#[derive(Debug, Clone, Default)]
pub(super) struct Recipe(pub Vec<Tweak>);

impl Tweak {
    /// The same for the same change, also after the lines around it have moved.
    pub(super) fn identity(&self) -> String {
        let lines = |edit: &Edit| Vec::from_iter(edit.diff().iter().map(ToString::to_string));
        let edits = Vec::from_iter(self.edits.iter().map(|(path, edit)| (path, lines(edit))));
        let flags = if self.edits.is_empty() { &self.flags[..] } else { &[] };
        format!("{:?}", (flags, &self.settings, edits, &self.user_patch))
    }

    /// Becomes its exact form, if it has one.
    pub(super) fn keep_rounding(&mut self) {
        if let Some(exact) = self.exact.take() {
            (self.title, self.flags, self.changes_rounding) = (exact.title, exact.flags, false);
        }
    }

    pub(super) fn is_threaded(&self) -> bool {
        self.edits.iter().any(|(_, edit)| edit.is_threaded)
            || self.user_patch.as_ref().is_some_and(UserPatch::is_threaded)
    }

    pub(super) fn clashes_with(&self, other: &Self) -> bool {
        self.edits.iter().any(|(_, edit)| other.edits.iter().any(|(_, other)| edit.clashes_with(other)))
    }

    fn apply(&self, texts: &mut FileTexts, originals: &mut impl Originals) -> Result<(), String> {
        let paths: Vec<&Path> = distinct(self.edits.iter().map(|(path, _)| &**path));
        for path in paths {
            let edits: Vec<&Edit> = self.edits.iter().filter(|(own, _)| own == path).map(|(_, edit)| edit).collect();
            let before = originals.current(texts, path);
            let after = before.and_then(|before| patch::reworded(&before, |text| Edit::apply_all(&edits, text)));
            let after = after.ok_or_else(|| format!("{} does not have the lines that it changes.", path.display()))?;
            texts.insert(path.to_owned(), Some(after));
        }
        self.user_patch.iter().try_for_each(|patch| patch.apply(texts, originals))
    }
}

impl Recipe {
    pub(super) fn then(&self, next: &Self) -> Self {
        Self([&self.0[..], &next.0].concat())
    }

    pub(super) fn identity(&self) -> String {
        self.0.iter().map(Tweak::identity).collect()
    }

    pub(super) fn title(&self) -> String {
        Vec::from_iter(self.0.iter().map(|tweak| &*tweak.title)).join("; ")
    }

    pub(super) fn flags(&self) -> Vec<String> {
        distinct(self.0.iter().flat_map(|tweak| tweak.flags.iter().cloned()))
    }

    pub(super) fn settings(&self) -> Variables {
        let mut settings = Variables::new();
        for (name, value) in self.0.iter().flat_map(|tweak| &tweak.settings) {
            // The C library's tunables share one variable.
            settings.entry(name.clone()).and_modify(|all| *all += &format!(":{value}")).or_insert(value.clone());
        }
        settings
    }

    /// The speedup that makes up for its risk. A flag that changes rounding does so in the whole program.
    pub(super) fn price(&self) -> f64 {
        let price = |tweak: &Tweak| match tweak.changes_rounding && tweak.edits.is_empty() {
            true if tweak.flags.iter().any(|flag| flag == FAST_MATH) => 1.1,
            true if tweak.fixes != [FixKind::Flags] => 1.05,
            _ => 1.0,
        };
        self.0.iter().map(price).fold(1.0, f64::max)
    }

    /// The positions of the trials that its parts come from.
    pub(super) fn trials(&self) -> Vec<usize> {
        distinct(self.0.iter().filter_map(|tweak| tweak.trial))
    }

    /// The error is a sentence.
    pub(super) fn texts(&self, originals: &mut impl Originals) -> Result<FileTexts, String> {
        let mut texts = FileTexts::new();
        self.0.iter().try_for_each(|tweak| tweak.apply(&mut texts, originals)).map(|()| texts)
    }

    /// A trial of this recipe on top of `below`, with no patch or verdict yet.
    pub(super) fn trial_on(&self, below: &Self) -> Trial {
        let whole = below.then(self);
        Trial {
            title: self.title(),
            fixes: distinct(self.0.iter().flat_map(|tweak| &tweak.fixes).map(|fix| fix.id().to_owned())),
            user_patch: self.0.iter().find_map(|tweak| Some(tweak.user_patch.as_ref()?.name.clone())),
            aims: distinct(self.0.iter().flat_map(|tweak| tweak.aims.iter().cloned())),
            on_top_of: whole.trials(),
            flags: whole.flags(),
            settings: whole.settings(),
            assumes: distinct(whole.0.iter().flat_map(|tweak| tweak.assumes.iter().cloned())),
            changes_rounding: whole.0.iter().any(|tweak| tweak.changes_rounding),
            ..Trial::default()
        }
    }
}

/// Each once, where it first stands.
pub(super) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut kept, item| {
        if !kept.contains(&item) {
            kept.push(item);
        }
        kept
    })
}
