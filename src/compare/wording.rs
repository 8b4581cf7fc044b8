//! A comparison in sentences, for pages, terminals and pull requests alike.

use super::{Change, Comparison, Figures, FunctionChange, Side, Status};
use crate::profile::{Kind, Subject};
use crate::text;
use crate::text::{Text, code, counted, number, seconds};

/// `+1.20 s`, `−0.35 s`.
pub(crate) fn signed_seconds(delta_s: f64) -> String {
    format!("{} s", signed(number::seconds(delta_s.abs()).trim_end_matches(" s"), delta_s))
}

/// The size of a change with its sign, unless it shows as nothing.
pub(crate) fn signed(size: &str, delta: f64) -> String {
    match size {
        _ if size.starts_with('<') || !size.contains(|c| ('1'..='9').contains(&c)) => "0".to_owned(),
        _ => format!("{}{size}", if delta > 0.0 { '+' } else { '−' }),
    }
}

/// `+20 %` for a ratio of 1.2, `3.1×` from double on.
pub(crate) fn relative(ratio: f64) -> String {
    let percent = 100.0 * (ratio - 1.0);
    let size = number::fixed(percent.abs(), usize::from(percent.abs() < 9.95 || percent < -99.0));
    if ratio >= 2.0 { number::factor(ratio) } else { format!("{} %", signed(&size, percent)) }
}

/// `+20 %`, `new` or `gone`.
pub(crate) fn standing(figures: &Figures) -> String {
    match figures.status() {
        Status::New => "new".to_owned(),
        Status::Gone => "gone".to_owned(),
        _ => figures.ratio().map_or_else(|| number::MISSING.to_owned(), relative),
    }
}

impl Comparison<'_> {
    /// What the old run and the new one are called.
    pub(crate) fn labels(&self) -> [String; 2] {
        match [self.old.label(&self.new), self.new.label(&self.old)] {
            [old, new] if old == new => ["the old run".to_owned(), "the new run".to_owned()],
            labels => labels,
        }
    }

    pub(crate) fn mention(&self, change: &Change) -> Text {
        let (side, subject) = self.locate(change);
        side.mention(subject)
    }

    /// The gap in wall time, in one sentence.
    pub(crate) fn headline(&self) -> Text {
        let [old, new] = self.labels();
        let old = match self.old_runs {
            1 if self.old.report.kind == Kind::Stability => format!("the median of {old}"),
            1 if self.has_history => format!("{old}, the latest level of the history"),
            1 => old,
            runs => format!("the median of {}", counted(runs, "run")),
        };
        let (Some(old_s), Some(new_s)) = (self.wall.old_s, self.wall.new_s) else {
            return text!("The wall time of {} or of {} is unknown.", new, old);
        };
        let gap = seconds((new_s - old_s).abs());
        let verdict = match self.wall.status() {
            Status::Slower => text!("{} longer ({})", gap, standing(&self.wall)),
            Status::Faster => text!("{} less ({})", gap, standing(&self.wall)),
            _ => text!("the same within noise ({})", seconds(self.wall.noise_s)),
        };
        text!("Wall time is {} for {} against {} for {}: {}.", seconds(new_s), new, seconds(old_s), old, verdict)
    }

    /// What a reader must know before trusting the figures.
    pub(crate) fn notices(&self) -> Vec<Text> {
        let mut notices = self.conditions.warnings();
        notices.extend(self.conditions.build_note());
        notices.extend((self.old.states_wall() != self.new.states_wall() && self.wall.ratio().is_some()).then(|| {
            text!(
                "One report gives only a lower bound of its wall time, so both runs count as long as their busiest \
                 thread ran. I/O and sleeps are not compared."
            )
        }));
        if self.old.lists_functions() != self.new.lists_functions() {
            notices.push(match self.sums_loops {
                true => {
                    text!("Only one of the reports lists functions, so each function counts as the sum of its loops.")
                }
                false => {
                    text!("One report lists only functions and the other only loops, whose sums fall short of them.")
                }
            });
        }
        notices
    }

    /// What a gate cannot see between two tables.
    pub(super) fn note_on_tables(&self) -> Option<Text> {
        (!self.old.states_wall() && !self.new.states_wall())
            .then(|| text!("The reports give only lower bounds of wall time, so I/O and sleeps are not judged."))
    }

    pub(super) fn working(&self) -> impl Iterator<Item = &FunctionChange> {
        self.functions.iter().filter(|function| function.is_timed() && !self.is_waiting(&function.own))
    }

    /// A loop with its function, or a function with its lines: enough to find it in an editor.
    pub(crate) fn describe(&self, change: &Change) -> Text {
        let (side, subject) = self.locate(change);
        match (subject.as_loop(), side.report.place(subject)) {
            (Some(_), _) => {
                let function =
                    |side: &Side<'_>, copies: &[Subject]| copies.first().map(|&it| side.report.function_of(it).into());
                let functions = [function(&self.old, &change.pair.old), function(&self.new, &change.pair.new)];
                let (home, function) = self.better_named(functions);
                text!("{} in {}", side.mention(subject), home.mention(function))
            }
            (None, Some(place)) if !side.name(subject).contains(place.file_name()) => {
                text!("{} at {}", side.mention(subject), code(format!("{}:{}", place.file_name(), place.first)))
            }
            (None, _) => side.mention(subject),
        }
    }
}
