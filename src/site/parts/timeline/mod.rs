//! The threads of a recording over time: when they work together, when one works alone, and when they wait.

mod schedule;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Serialize;
use tera::Value;

use self::schedule::{Schedule, State, ThreadSchedule, runs_of};
use crate::profile::{FunctionId, Report};
use crate::site::Frame;
use crate::site::chart::{Chart, Hint, Ink, Lane, Lanes, Stretch};
use crate::text;
use crate::text::{Text, mention, number, percent, seconds};

/// With more threads, neighbours share a lane.
const MOST_LANES: usize = 24;
const MOST_COLUMNS: usize = 128;
/// A shorter part of the run is not named.
const LEAST_STRETCH: f64 = 0.04;
/// A function is named for a time in which it does this part of the work.
const LEADING_SHARE: f64 = 0.3;
/// A thread that waits for less of the run is not named.
const LEAST_WAITING: f64 = 0.05;

/// From the bottom of a lane up.
const STATES: [(State, Ink, &str); 4] = [
    (State::Serial, Ink::Red, "Working alone"),
    (State::Working, Ink::Blue, "Working"),
    (State::Waiting, Ink::Pink, "Waiting for other threads"),
    (State::Mpi, Ink::Green, "In MPI"),
];

#[derive(Serialize)]
pub(crate) struct TimelineView {
    summary: Option<Value>,
    chart: Chart,
}

pub(crate) fn view(frame: &Frame<'_>) -> Option<TimelineView> {
    let schedule = &Schedule::new(frame.report(), frame.run())?;
    let chart = Lanes {
        description: "What each thread does, from the start of the run to its end".into(),
        axis_title: "Seconds from the start".into(),
        end: schedule.moments() as f64 * schedule.moment_s,
        stretches: stretches(frame, schedule),
        lanes: lanes(schedule),
    };
    let occurs = |state| schedule.during(0..schedule.moments()).any(|moment| moment.state == state);
    let keys = STATES.into_iter().filter(|&(state, ..)| occurs(state)).map(|(_, ink, label)| (ink, label.into()));
    let summary = Some(summary(frame.report(), schedule)).filter(|summary| !summary.is_empty());
    Some(TimelineView { summary: summary.map(|it| frame.html(&it)), chart: chart.draw()?.with_legend(keys) })
}

/// The moments of each column.
fn columns(schedule: &Schedule) -> impl Iterator<Item = Range<usize>> {
    let (moments, count) = (schedule.moments(), schedule.moments().min(MOST_COLUMNS));
    (0..count).map(move |column| column * moments / count..(column + 1) * moments / count)
}

/// The part of these threads' time that they spend in a state.
fn share(threads: &[ThreadSchedule], moments: Range<usize>, is_wanted: impl Fn(State) -> bool) -> f64 {
    let all = threads.iter().flat_map(|thread| thread.moments[moments.clone()].iter().flatten());
    all.filter(|it| is_wanted(it.state)).map(|it| it.share).sum::<f64>() / (threads.len() * moments.len()) as f64
}

fn lanes(schedule: &Schedule) -> Vec<Lane> {
    let lane = |label: String, threads: &[ThreadSchedule], is_total| {
        let part = |state, moments| share(threads, moments, |own| own == state);
        let parts = STATES.map(|(state, _, name)| (name, (100.0 * part(state, 0..schedule.moments())).round()));
        let parts = parts
            .iter()
            .filter(|part| part.1 > 0.0)
            .map(|(name, part)| format!(". {name}: {}", number::percent(*part)));
        let layers = STATES.map(|(state, ink, _)| (ink, columns(schedule).map(|it| part(state, it)).collect()));
        let hint = Hint { text: label.clone() + &parts.collect::<String>(), href: None };
        Lane { label, hint, is_total, layers: layers.into() }
    };
    let all = &schedule.threads;
    let total = (all.len() > 2).then(|| lane(format!("All {} threads", number::grouped(all.len())), all, true));
    total
        .into_iter()
        .chain(groups(schedule).into_iter().map(|it| lane(name(schedule, it.clone()), &all[it], false)))
        .collect()
}

/// The threads of each lane. A lane holds threads of one rank, or whole ranks.
fn groups(schedule: &Schedule) -> Vec<Range<usize>> {
    let ranks = runs_of(&schedule.threads.iter().map(|thread| thread.rank).collect::<Vec<_>>());
    if ranks.len() > MOST_LANES {
        let neighbours = ranks.chunks(ranks.len().div_ceil(MOST_LANES).next_power_of_two());
        return neighbours.map(|ranks| ranks[0].1.start..ranks[ranks.len() - 1].1.end).collect();
    }
    let split = |(_, own): &(Option<u32>, Range<usize>)| {
        let (size, end) = (own.len().div_ceil(MOST_LANES / ranks.len()).next_power_of_two(), own.end);
        own.clone().step_by(size).map(move |start| start..end.min(start + size))
    };
    ranks.iter().flat_map(split).collect()
}

/// `Thread 3`, `Ranks 0–7` or `Rank 1, threads 1–4`. Threads count from 1 in each rank, in the order of their first samples.
fn name(schedule: &Schedule, threads: Range<usize>) -> String {
    let (all, last) = (&schedule.threads, threads.end - 1);
    let numbered = |noun: &str, first: usize, last: usize| match first == last {
        true => format!("{noun} {first}"),
        false => format!("{noun}s {first}–{last}"),
    };
    let rank = all[last].rank;
    let own = all.partition_point(|it| it.rank < rank)..all.partition_point(|it| it.rank <= rank);
    let within = |noun| numbered(noun, threads.start - own.start + 1, last - own.start + 1);
    match all[threads.start].rank.zip(rank) {
        None => within("Thread"),
        Some((first, rank)) if first < rank || own == threads => numbered("Rank", first as usize, rank as usize),
        Some((_, rank)) => format!("Rank {rank}, {}", within("thread")),
    }
}

/// The functions that do much of the work, the largest first. Each moment counts alike, however many threads work in it.
fn chiefs(schedule: &Schedule, moments: Range<usize>) -> Vec<FunctionId> {
    let mut shares = BTreeMap::new();
    for at in moments {
        let working = || schedule.during(at..at + 1).filter(|it| it.state.is_work());
        let threads = working().count() as f64;
        working().for_each(|it| *shares.entry(it.function).or_insert(0.0) += 1.0 / threads);
    }
    let whole: f64 = shares.values().sum();
    let mut large: Vec<(FunctionId, f64)> =
        shares.into_iter().filter(|&(_, share)| share >= LEADING_SHARE * whole).collect();
    large.sort_by(|a, b| b.1.total_cmp(&a.1));
    large.into_iter().map(|(function, _)| function).collect()
}

fn stretches(frame: &Frame<'_>, schedule: &Schedule) -> Vec<Stretch> {
    let columns: Vec<Range<usize>> = columns(schedule).collect();
    // A column's neighbours vote too, so that a stray sample does not break a stretch.
    let around = |at: usize| columns[at.saturating_sub(1)].start..columns[(at + 1).min(columns.len() - 1)].end;
    let leaders: Vec<_> = (0..columns.len()).map(|at| chiefs(schedule, around(at)).first().copied()).collect();
    let long =
        runs_of(&leaders).into_iter().filter(|(_, run)| run.len() as f64 >= LEAST_STRETCH * columns.len() as f64);
    let stretch = |(function, run): (Option<FunctionId>, Range<usize>)| {
        let (link, moments) = (frame.link_to(function?), columns[run.start].start..columns[run.end - 1].end);
        let [from, to] = [moments.start, moments.end].map(|at| at as f64 * schedule.moment_s);
        let part = |state| share(&schedule.threads, moments.clone(), |own| own == state);
        let ink = if part(State::Serial) > part(State::Working) { Ink::Red } else { Ink::Blue };
        let text = format!("{}: from {} to {}", link.label, number::seconds(from), number::seconds(to));
        Some(Stretch { from, to, label: link.label, ink, hint: Hint { text, href: Some(link.href) } })
    };
    long.filter_map(stretch).collect()
}

fn summary(report: &Report, schedule: &Schedule) -> Text {
    let whole = 0..schedule.moments();
    let serial = schedule.longest_serial_phase().filter(|it| it.len() as f64 >= LEAST_STRETCH * whole.len() as f64);
    let serial = serial.map(|moments| {
        let [from, to] = [moments.start, moments.end].map(|at| seconds(at as f64 * schedule.moment_s));
        let functions = chiefs(schedule, moments).into_iter().map(|it| mention(report, it));
        let function = Some(Text::list(functions)).filter(|it| !it.is_empty()).map(|it| text!(", chiefly in {}", it));
        text!("The longest serial phase lasts from {} to {}{}.", from, to, function)
    });
    let idle = |at: usize| (at, 1.0 - share(&schedule.threads[at..=at], whole.clone(), State::is_work));
    let mut idle: Vec<(usize, f64)> = (0..schedule.threads.len()).map(idle).collect();
    idle.sort_by(|a, b| a.1.total_cmp(&b.1));
    let part = |share: f64| percent((100.0 * share).round());
    let waiting = match idle[..] {
        [(_, least), .., (at, most)] if most - least >= LEAST_WAITING => text!(
            "{} spends {} of the run waiting, asleep or in the kernel, against {} for the busiest thread.",
            name(schedule, at..at + 1),
            part(most),
            part(least)
        ),
        [(_, least), _, ..] if least >= LEAST_WAITING => {
            text!("Every thread spends about {} of the run waiting, asleep or in the kernel.", part(least))
        }
        [_, _, ..] => text!("All threads work for nearly the whole run."),
        _ => Text::default(),
    };
    Text::join([serial.into(), waiting], " ")
}
