//! A comparison in sentences, for pages, terminals and pull requests alike.

use super::wall::Clock;
use super::{Change, Comparison, Figures, FunctionChange, Side, Status};
use crate::profile::{Kind, Subject};
use crate::text;
use crate::text::{Basis, Text, code, counted, factor, number, seconds};

const MOST_NAMED: usize = 5;
/// A function leads if it holds this part of the gap.
const LEADING_SHARE: f64 = 0.4;
/// One ratio stands out from another if it is this many times as large.
const STANDS_OUT: f64 = 1.3;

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

    /// Sentences on the functions that make up the gap, and on those that go the other way.
    pub(crate) fn account(&self) -> Vec<Text> {
        let gap_s = self.wall.delta_s();
        let mut moved: Vec<&FunctionChange> =
            self.working().filter(|it| it.net_s().abs() > it.own.figures.noise_s).collect();
        moved.sort_by(|a, b| b.net_s().abs().total_cmp(&a.net_s().abs()));
        if !matches!(self.wall.status(), Status::Slower | Status::Faster) {
            return vec![match moved.is_empty() {
                true => text!("No function changes by more than noise."),
                false => text!("Within that, time moves in {}.", self.listed(&moved)),
            }];
        }
        let (along, against): (Vec<_>, Vec<_>) = moved.into_iter().partition(|it| it.net_s() * gap_s > 0.0);
        let mut sentences = match along.split_first() {
            _ if along.iter().map(|it| it.net_s()).sum::<f64>() / gap_s < LEADING_SHARE
                && let Some(unseen) = self.unseen() =>
            {
                vec![
                    unseen,
                    (!along.is_empty()).then(|| text!("The largest listed parts are {}.", self.listed(&along))).into(),
                ]
            }
            None => vec![text!("No one function changes by more than noise.")],
            Some((first, others)) if first.net_s() / gap_s >= LEADING_SHARE => {
                let others =
                    (!others.is_empty()).then(|| text!("Next come {}.", self.listed(&others[..others.len().min(3)])));
                [Some(self.leader(first)), self.outlier(first), others].into_iter().flatten().collect()
            }
            Some(_) => vec![
                text!("No one function makes the gap. The largest parts are {}.", self.listed(&along)),
                self.hottest_part(),
            ],
        };
        let against: Vec<_> = against.into_iter().filter(|it| it.net_s().abs() >= 0.02 * gap_s.abs()).take(3).collect();
        sentences.extend((!against.is_empty()).then(|| text!("Against the trend: {}.", self.listed(&against))));
        sentences.retain(|sentence| !sentence.is_empty());
        sentences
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

    fn listed(&self, functions: &[&FunctionChange]) -> Text {
        Text::list(functions.iter().take(MOST_NAMED).map(|function| {
            let figures = &function.own.figures;
            let delta = Text::Figure(Basis::Profiled, signed_seconds(function.net_s()));
            let fate = matches!(figures.status(), Status::New | Status::Gone).then(|| text!(", {}", standing(figures)));
            text!("{} ({}{})", self.mention(&function.own), delta, fate)
        }))
    }

    fn leader(&self, function: &FunctionChange) -> Text {
        let figures = function.own.figures;
        let times = match figures.new_s.zip(figures.old_s) {
            Some((new_s, old_s)) => text!("{} against {}", seconds(new_s), seconds(old_s)),
            None => text!("it is {}", standing(&figures)),
        };
        let inner = function.loops.first().filter(|it| it.figures.delta_s() / function.net_s() >= 0.5);
        let inner = inner.map(|it| text!(", chiefly in the loop at {}", self.mention(it)));
        let part = seconds(function.net_s().abs());
        text!("{} accounts for {} ({}){}.", self.mention(&function.own), part, times, inner)
    }

    /// Says so if the rows of the reports hold less than half of the gap.
    fn unseen(&self) -> Option<Text> {
        let gap_s = self.wall.delta_s();
        let idle_s =
            |side: &Side<'_>| Some(side.run.wall_s? - side.run.profiled_s?).filter(|_| self.clock == Clock::Elapsed);
        let idle_s = idle_s(&self.new).zip(idle_s(&self.old)).map_or(0.0, |(new_s, old_s)| new_s - old_s);
        let listed_s: f64 = self.working().map(FunctionChange::net_s).sum();
        (listed_s / gap_s < 0.5).then(|| match idle_s / gap_s >= 0.5 {
            true => text!(
                "{} of the gap is time in which no thread ran: look at I/O, sleeps and start-up.",
                seconds(idle_s.abs())
            ),
            false => text!("Most of the gap is waiting, or lies in code that the reports do not list."),
        })
    }

    /// Says so if a function slows down far more than the rest of the run does.
    fn outlier(&self, function: &FunctionChange) -> Option<Text> {
        let (own, wall) = (function.own.figures, self.wall);
        let rest = (wall.new_s? - own.new_s?) / Some(wall.old_s? - own.old_s?).filter(|&s| s > wall.noise_s)?;
        let ratio = own.ratio().filter(|&ratio| rest >= STANDS_OUT && ratio >= STANDS_OUT * rest)?;
        let may_be_hardware = self.conditions.machine.is_some() || !self.conditions.machines_are_known;
        let cause = match (may_be_hardware && self.conditions.threads.is_none(), self.new.run.threads) {
            (false, _) => "",
            (true, Some(1)) => " Between machines, that usually points to the memory bandwidth that one core can draw.",
            (true, _) => " Between machines, that usually points to memory bandwidth.",
        };
        let [ratio, rest] = [ratio, rest].map(|ratio| factor((ratio * 10.0).round() / 10.0));
        Some(text!("It takes {} as long, where the rest takes {}.{}", ratio, rest, cause))
    }

    /// How little of the gap lies where a reader would look first.
    fn hottest_part(&self) -> Text {
        let time = |function: &&FunctionChange| function.own.figures.new_s.unwrap_or(0.0);
        let hottest = self.working().max_by(|a, b| time(a).total_cmp(&time(b)));
        let hottest = hottest.filter(|it| Some(time(it)) >= self.wall.new_s.map(|wall_s| 0.25 * wall_s));
        let sentence = |it: &FunctionChange| {
            let delta = Text::Figure(Basis::Profiled, signed_seconds(it.net_s()));
            text!("The hottest function, {}, changes by only {}.", self.mention(&it.own), delta)
        };
        hottest.filter(|it| it.net_s().abs() < 0.25 * self.wall.delta_s().abs()).map(sentence).into()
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
