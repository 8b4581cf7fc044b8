//! A step of a series in words: what moved, and what changed in it.

use super::account::Mention;
use super::parts::GapPart;
use super::wording::standing;
use super::{Change, Comparison, Figures, Side, Status, what_changed};
use crate::profile::Subject;
use crate::profile::matching::Pair;
use crate::text;
use crate::text::{Basis, Text, seconds};

/// A second function is named if its change is at least this part of the first one's.
const RUNNER_UP: f64 = 0.3;

impl Comparison<'_> {
    /// What follows a date and a comma. `None` if nothing changes beyond noise.
    pub(crate) fn shift(&self, mention: Mention<'_>) -> Option<Text> {
        let parts = self.parts();
        let moved = parts.iter().filter(|part| part.figures.is_significant());
        let large = moved.filter(|part| part.delta_s().abs() >= RUNNER_UP * parts[0].delta_s().abs());
        let code = Text::join(large.take(2).map(|part| self.movement(part, mention)), ", and ");
        let wall = match self.wall.status() {
            Status::Slower | Status::Faster => Some(text!(
                "wall time {} ({})",
                course(&self.wall),
                Text::Figure(Basis::Profiled, standing(&self.wall))
            )),
            _ => None,
        };
        let sentence = match (wall, code.is_empty()) {
            (None, true) => return None,
            (None, false) => text!("{}.{}", code, self.wall.ratio().map(|_| text!(" Wall time stays within noise."))),
            (Some(wall), true) => text!("{}, though no one function changes by more than noise.", wall),
            (Some(wall), false) => text!("{}: {}.", wall, code),
        };
        let conditions = self.conditions.warnings().into_iter().chain(self.conditions.build_note());
        Some(Text::join([sentence].into_iter().chain(self.offset(&parts)).chain(conditions), " "))
    }

    /// Of the part's chief loop or, if that has no lines or no counterpart, of its functions.
    fn movement(&self, part: &GapPart<'_>, mention: Mention<'_>) -> Text {
        let notes = |notes: Vec<String>| (!notes.is_empty()).then(|| text!(" ({})", notes.join("; ")));
        let function = self.name_part(part, mention);
        if let Some(chief) = self.chief_loop(part).filter(|it| it.figures.ratio().is_some()) {
            let ((side, subject), causes) = (self.locate(chief), notes(what_changed(self, chief)));
            return text!(
                "the loop at {} in {} {}{}",
                mention(&side, subject),
                function,
                course(&chief.figures),
                causes
            );
        }
        let mut causes = what_changed(self, &part.functions[0].own);
        let inside = self.hottest_loops(part).map(|loops| what_changed(self, &loops)).unwrap_or_default();
        let inside: Vec<String> = inside.into_iter().filter(|cause| !causes.contains(cause)).collect();
        causes.extend((!inside.is_empty()).then(|| format!("in its hottest loop, {}", inside.join("; "))));
        text!("{} {}{}", function, course(&part.figures), notes(causes))
    }

    /// The part's hottest loop on each side, as if they had been matched.
    fn hottest_loops(&self, part: &GapPart<'_>) -> Option<Change> {
        let hottest = |side: &Side<'_>, copies: fn(&Pair) -> &[Subject]| {
            let time = |it: &&Subject| side.row(**it).elapsed_s().unwrap_or(0.0);
            part.loops().flat_map(|it| copies(&it.pair)).max_by(|a, b| time(a).total_cmp(&time(b))).copied()
        };
        let (old, new) = (hottest(&self.old, |pair| &pair.old)?, hottest(&self.new, |pair| &pair.new)?);
        Some(Change { pair: Pair { old: vec![old], new: vec![new], certainty: None }, figures: Figures::default() })
    }
}

fn course(figures: &Figures) -> Text {
    match (figures.old_s, figures.new_s) {
        (Some(old_s), Some(new_s)) => text!("goes from {} to {}", seconds(old_s), seconds(new_s)),
        (Some(old_s), None) => text!("is gone, with its {}", seconds(old_s)),
        (None, new_s) => text!("is new, with {}", seconds(new_s.unwrap_or(0.0))),
    }
}
