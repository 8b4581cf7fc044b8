//! Accounts for the gap between two runs, in sentences.

use super::parts::GapPart;
use super::wall::Clock;
use super::wording::{signed_seconds, standing};
use super::{Change, Comparison, Side, Status};
use crate::profile::Subject;
use crate::text;
use crate::text::{Basis, Text, counted, factor, seconds};

const MOST_NAMED: usize = 5;
/// A function leads if it holds this part of the gap.
const LEADING_SHARE: f64 = 0.4;
/// One ratio stands out from another if it is this many times as large.
const STANDS_OUT: f64 = 1.3;
/// What the functions gain or lose is told to be offset from this part of it on.
const LEAST_OFFSET: f64 = 0.15;

/// Names a function or a loop of one side.
pub(crate) type Mention<'m> = &'m dyn Fn(&Side<'_>, Subject) -> Text;

impl Comparison<'_> {
    /// Sentences on the functions that make up the gap, and on what goes the other way.
    pub(crate) fn account(&self) -> Vec<Text> {
        let parts = self.parts();
        let moved: Vec<&GapPart<'_>> = parts.iter().filter(|part| part.figures.is_significant()).collect();
        let mut sentences = match self.wall.status() {
            Status::Slower | Status::Faster => self.gap(&parts, moved),
            _ if moved.is_empty() => vec![text!("No function changes by more than noise.")],
            _ => vec![text!("Within that, time moves in {}.", self.listed(&moved))],
        };
        sentences.extend(self.offset(&parts));
        sentences.retain(|sentence| !sentence.is_empty());
        sentences
    }

    fn gap(&self, parts: &[GapPart<'_>], moved: Vec<&GapPart<'_>>) -> Vec<Text> {
        let gap_s = self.wall.delta_s();
        let (along, against): (Vec<_>, Vec<_>) = moved.into_iter().partition(|it| it.delta_s() * gap_s > 0.0);
        let mut sentences = match along.split_first() {
            _ if along.iter().map(|it| it.delta_s()).sum::<f64>() / gap_s < LEADING_SHARE
                && let Some(unseen) = self.unseen(parts) =>
            {
                vec![
                    unseen,
                    (!along.is_empty()).then(|| text!("The largest listed parts are {}.", self.listed(&along))).into(),
                ]
            }
            None => vec![text!("No one function changes by more than noise.")],
            Some((first, others)) if first.delta_s() / gap_s >= LEADING_SHARE => {
                let others =
                    (!others.is_empty()).then(|| text!("Next come {}.", self.listed(&others[..others.len().min(3)])));
                [Some(self.leader(first)), self.outlier(first), others].into_iter().flatten().collect()
            }
            Some(_) => vec![
                text!("No one function makes the gap. The largest parts are {}.", self.listed(&along)),
                self.hottest_part(parts),
            ],
        };
        let against: Vec<_> =
            against.into_iter().filter(|it| it.delta_s().abs() >= 0.02 * gap_s.abs()).take(3).collect();
        sentences.extend((!against.is_empty()).then(|| text!("Against the trend: {}.", self.listed(&against))));
        sentences
    }

    /// `f`, `f with its parallel regions`, or `f together with main`.
    pub(super) fn name_part(&self, part: &GapPart<'_>, mention: Mention<'_>) -> Text {
        let named = |change: &Change| {
            let (side, subject) = self.locate(change);
            mention(&side, subject)
        };
        let family = self.name_of(part.functions[0]).family;
        let parent = part.functions.iter().find(|it| !self.name_of(it).is_region());
        match (&part.functions[..], parent) {
            ([only], _) => named(&only.own),
            (all, Some(parent)) if all.iter().all(|it| self.name_of(it).family == family) => {
                text!("{} with its parallel region{}", named(&parent.own), if all.len() > 2 { "s" } else { "" })
            }
            ([first, second], _) => text!("{} together with {}", named(&first.own), named(&second.own)),
            (all, _) => text!("{} together with {}", named(&all[0].own), counted(all.len() - 1, "other function")),
        }
    }

    fn mention_part(&self, part: &GapPart<'_>) -> Text {
        self.name_part(part, &|side, subject| side.mention(subject))
    }

    fn listed(&self, parts: &[&GapPart<'_>]) -> Text {
        Text::list(parts.iter().take(MOST_NAMED).map(|part| {
            let is_one_sided = matches!(part.figures.status(), Status::New | Status::Gone);
            let fate = is_one_sided.then(|| text!(", {}", standing(&part.figures)));
            text!("{} ({}{})", self.mention_part(part), change(part.delta_s()), fate)
        }))
    }

    fn leader(&self, part: &GapPart<'_>) -> Text {
        let times = match part.figures.new_s.zip(part.figures.old_s) {
            Some((new_s, old_s)) => text!("{} against {}", seconds(new_s), seconds(old_s)),
            None => text!("it is {}", standing(&part.figures)),
        };
        let inner = self.chief_loop(part).map(|it| text!(", chiefly in the loop at {}", self.mention(it)));
        text!("{} accounts for {} ({}){}.", self.mention_part(part), seconds(part.delta_s().abs()), times, inner)
    }

    /// The loop that makes half of a part's change or more, if it has lines to be found by.
    pub(super) fn chief_loop<'c>(&self, part: &GapPart<'c>) -> Option<&'c Change> {
        let share = |change: &Change| change.figures.delta_s() / part.delta_s();
        // Among several functions, a loop without a counterpart has most likely just moved.
        let loops = part.loops().filter(|it| part.functions.len() == 1 || it.figures.ratio().is_some());
        let chief = loops.max_by(|a, b| share(a).total_cmp(&share(b))).filter(|it| share(it) >= 0.5)?;
        let (side, subject) = self.locate(chief);
        side.report.place(subject).map(|_| chief)
    }

    /// The change in the time for which no thread runs.
    fn idle_s(&self) -> f64 {
        let idle_s =
            |side: &Side<'_>| Some(side.run.wall_s? - side.run.profiled_s?).filter(|_| self.clock == Clock::Elapsed);
        idle_s(&self.new).zip(idle_s(&self.old)).map_or(0.0, |(new_s, old_s)| new_s - old_s)
    }

    /// Says so if the rows of the reports hold less than half of the gap.
    fn unseen(&self, parts: &[GapPart<'_>]) -> Option<Text> {
        let (gap_s, idle_s) = (self.wall.delta_s(), self.idle_s());
        (parts.iter().map(GapPart::delta_s).sum::<f64>() / gap_s < 0.5).then(|| match idle_s / gap_s >= 0.5 {
            true => text!(
                "{} of the gap is time in which no thread ran: look at I/O, sleeps and start-up.",
                seconds(idle_s.abs())
            ),
            false => text!("Most of the gap is {}.", self.waiting(gap_s)),
        })
    }

    /// Says so if wall time does not follow what the functions gain or lose together.
    pub(super) fn offset(&self, parts: &[GapPart<'_>]) -> Option<Text> {
        let listed_s: f64 = parts.iter().map(GapPart::delta_s).sum();
        let rest_s = self.wall.ratio().map(|_| self.wall.delta_s() - listed_s)?;
        let is_large = -rest_s / listed_s >= LEAST_OFFSET && rest_s.abs().min(listed_s.abs()) > self.wall.noise_s;
        let is_told = parts.iter().any(|part| part.figures.is_significant() && part.delta_s() * listed_s > 0.0);
        (is_large && is_told).then(|| {
            let cause = match self.idle_s() / rest_s >= 0.5 {
                true => text!("time in which no thread ran, such as I/O and sleeps"),
                false => self.waiting(rest_s),
            };
            let [listed, rest] = [listed_s, rest_s].map(|delta_s| seconds(delta_s.abs()));
            match listed_s < 0.0 {
                true => text!("In all, the functions gain {}, but {} more goes to {}.", listed, rest, cause),
                false => text!("In all, the functions lose {}, but {} less goes to {}.", listed, rest, cause),
            }
        })
    }

    /// What a change that no working function shows is spent on.
    fn waiting(&self, rest_s: f64) -> Text {
        let waiting = || self.functions.iter().map(|it| &it.own).filter(|it| self.is_waiting(it));
        let share = |change: &Change| change.figures.delta_s() / rest_s;
        match waiting().max_by(|a, b| share(a).total_cmp(&share(b))) {
            Some(chief) if waiting().map(share).sum::<f64>() >= 0.5 => {
                text!("waiting for other threads, chiefly in {}", self.mention(chief))
            }
            _ => text!("waiting, or code that the reports do not list"),
        }
    }

    /// Says so if a function slows down far more than the rest of the run does.
    fn outlier(&self, part: &GapPart<'_>) -> Option<Text> {
        let (own, wall) = (part.figures, self.wall);
        let rest = (wall.new_s? - own.new_s?) / Some(wall.old_s? - own.old_s?).filter(|&s| s > wall.noise_s)?;
        let ratio = own.ratio().filter(|&ratio| rest >= STANDS_OUT && ratio >= STANDS_OUT * rest)?;
        let may_be_hardware = self.conditions.machine.is_some() || !self.conditions.machines_are_known;
        let cause = match (may_be_hardware && self.conditions.threads.is_none(), self.new.run.threads) {
            (false, _) => "",
            (true, Some(1)) => " Between machines, that usually points to the memory bandwidth that one core can draw.",
            (true, _) => " Between machines, that usually points to memory bandwidth.",
        };
        Some(text!("It takes {} as long, where the rest takes {}.{}", factor(ratio), factor(rest), cause))
    }

    /// How little of the gap lies where a reader would look first.
    fn hottest_part(&self, parts: &[GapPart<'_>]) -> Text {
        let time = |part: &&GapPart<'_>| part.figures.new_s.unwrap_or(0.0);
        let hottest = parts.iter().max_by(|a, b| time(a).total_cmp(&time(b)));
        let hottest = hottest.filter(|it| Some(time(it)) >= self.wall.new_s.map(|wall_s| 0.25 * wall_s));
        let sentence = |it: &GapPart<'_>| {
            text!("The hottest function, {}, changes by only {}.", self.mention_part(it), change(it.delta_s()))
        };
        hottest.filter(|it| it.delta_s().abs() < 0.25 * self.wall.delta_s().abs()).map(sentence).into()
    }
}

fn change(delta_s: f64) -> Text {
    Text::Figure(Basis::Profiled, signed_seconds(delta_s))
}
