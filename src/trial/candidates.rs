//! Turns the findings of a recording into changes to try, the most promising first.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;

use super::flags;
use super::patch::{self, FileTexts, Originals};
use super::recipe::{Recipe, Tweak, distinct};
use super::results::Aim;
use super::workshop::Workshop;
use crate::advice::{self, Advice, Edit, FixKind, Offer};
use crate::profile::Report;
use crate::text::counted;

/// A finding that saves less of the run is not looked at.
const LEAST_SHARE: f64 = 0.005;
/// A change that saves less of the run would not show in a timing by itself.
const LEAST_SHARE_ALONE: f64 = 0.03;
/// Each further way to the same gain is this much less likely to pay.
const DECAY: f64 = 0.7;
/// Their flags change code that no rule objects to, so they come last, whatever was found.
const GENERAL_FIXES: [FixKind; 3] = [FixKind::Vectorize, FixKind::Flags, FixKind::Unroll];

#[derive(Debug, Clone)]
pub(super) struct TrialCandidate {
    pub recipe: Recipe,
    /// It changes so much that all else is better tried after it.
    pub goes_alone: bool,
    /// The seconds that it may save, less for a long shot.
    promise_s: f64,
    most_s: f64,
}

impl TrialCandidate {
    /// Neither the user nor any finding led to it.
    pub(super) fn is_general(&self) -> bool {
        self.recipe.0.iter().all(|tweak| tweak.user_patch.is_none() && tweak.aims.is_empty())
    }

    /// The user or a finding asks for just this change, so it is worth a verdict even if that is dull.
    pub(super) fn is_asked_for(&self) -> bool {
        self.recipe.0.len() == 1 && !self.is_general()
    }
}

impl From<Tweak> for TrialCandidate {
    fn from(tweak: Tweak) -> Self {
        Self { recipe: Recipe(vec![tweak]), goes_alone: false, promise_s: 0.0, most_s: 0.0 }
    }
}

/// `texts` are the changed files of the variant that `report` records.
pub(super) fn of(
    report: &Report,
    rules: &advice::Settings,
    texts: &FileTexts,
    workshop: &mut Workshop,
) -> Vec<TrialCandidate> {
    let (Some(advice), Some(run)) = (advice::advise(report, rules).pop(), report.runs.last()) else {
        return Vec::new();
    };
    let wall_s = run.wall_s.unwrap_or_default();
    let offers = advice.offers(report, LEAST_SHARE * wall_s);
    let sources = SourceFinder { report, texts, workshop: RefCell::new(workshop), found: RefCell::default() };
    let ways: Vec<Vec<Tweak>> = offers.iter().map(|offer| ways_to(offer, &advice, &sources)).collect();

    let has_threads = run.threads > Some(1) && run.processes <= Some(1);
    let settings = |offer: &Offer| {
        let settings = offer.fixes.iter().flat_map(|fix| flags::settings_for_fix(fix.kind, has_threads));
        Vec::from_iter(settings.map(|tweak| Tweak { aims: aims(offer, report), ..tweak }))
    };

    let mut ranked = Vec::new();
    for (offer, ways) in offers.iter().zip(&ways) {
        let (mut promise_s, most_s) = gain_s(offer);
        // A setting does not travel with the program, so it comes last where an edit or a flag may save the same time.
        for way in if ways.is_empty() { settings(offer) } else { ways.clone() } {
            add(&mut ranked, TrialCandidate { promise_s, most_s, ..way.into() });
            promise_s *= DECAY;
        }
    }
    let combined = [same_edits(&offers, &ways), together(&offers, &ways)];
    combined.into_iter().flatten().for_each(|candidate| add(&mut ranked, candidate));
    ranked.retain(|candidate| candidate.most_s >= LEAST_SHARE_ALONE * wall_s);
    let target = flags::target(advice.toolchain()).map(|tweak| tweak.identity());
    ranked.iter_mut().for_each(|candidate| candidate.goes_alone = Some(candidate.recipe.identity()) == target);
    ranked.sort_by(|a, b| b.goes_alone.cmp(&a.goes_alone).then(b.promise_s.total_cmp(&a.promise_s)));

    let general = GENERAL_FIXES.into_iter().flat_map(|kind| flags::for_fix(kind, advice.toolchain()));
    for tweak in general {
        if !ranked.iter().any(|known| known.recipe.identity() == tweak.identity()) {
            ranked.push(Tweak { fixes: vec![FixKind::Flags], ..tweak }.into());
        }
    }
    let large = offers.iter().filter(|offer| gain_s(offer).1 >= LEAST_SHARE_ALONE * wall_s);
    large.flat_map(settings).for_each(|tweak| add(&mut ranked, tweak.into()));
    ranked
}

/// The middle and the top of its range.
fn gain_s(offer: &Offer) -> (f64, f64) {
    offer.finding.gain.map_or((0.0, 0.0), |gain| (gain.middle_s(), gain.high_s))
}

fn aims(offer: &Offer, report: &Report) -> Vec<Aim> {
    Vec::from_iter(offer.finding.subject.map(|subject| Aim::of(report, subject)))
}

/// Where several findings ask for the same change, their gains add up.
fn add(ranked: &mut Vec<TrialCandidate>, new: TrialCandidate) {
    let Some(known) = ranked.iter_mut().find(|known| known.recipe.identity() == new.recipe.identity()) else {
        return ranked.push(new);
    };
    known.promise_s += new.promise_s;
    known.most_s += new.most_s;
    for (known, new) in known.recipe.0.iter_mut().zip(new.recipe.0) {
        known.fixes = distinct(known.fixes.drain(..).chain(new.fixes));
        known.aims = distinct(known.aims.drain(..).chain(new.aims));
    }
}

/// The edits that carry a finding out, and then the flags.
fn ways_to(offer: &Offer, advice: &Advice, sources: &SourceFinder) -> Vec<Tweak> {
    let edits = advice.edits(sources.report, offer.finding, &|name| sources.find(name).map(|(_, text)| text));
    let edits = edits
        .into_iter()
        .filter(|edit| edit.kind != FixKind::Parallelize || sources.workshop.borrow().allows_threads());
    let edits = edits.filter_map(|edit| Some(of_edit(sources.find(&edit.file)?.0, edit)));
    let flags = offer.fixes.iter().flat_map(|fix| flags::for_fix(fix.kind, offer.toolchain));
    let mut ways: Vec<Tweak> = Vec::new();
    for way in edits.chain(flags).map(|tweak| Tweak { aims: aims(offer, sources.report), ..tweak }) {
        if !ways.iter().any(|known| known.identity() == way.identity()) {
            ways.push(way);
        }
    }
    ways
}

fn of_edit(path: PathBuf, edit: Edit) -> Tweak {
    let (words, line) = (edit.title.with_backticks(), edit.hunks[0].first);
    let (on_line, place) = (format!(" on line {line} "), format!(" at {}:{line}", path.display()));
    let mut title =
        words.split_once(&on_line).map_or(format!("{words}{place}"), |(start, end)| format!("{start}{place} {end}"));
    title.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
    Tweak {
        title,
        fixes: vec![edit.kind],
        flags: edit.flags.clone(),
        assumes: Vec::from_iter((!edit.assumes.is_empty()).then(|| edit.assumes.with_backticks())),
        changes_rounding: edit.changes_rounding,
        edits: vec![(path, edit)],
        ..Tweak::default()
    }
}

/// Those of the edits that do not clash with an earlier one, as one change, with their gains.
fn joined<'a>(edits: impl Iterator<Item = (&'a Offer<'a>, &'a Tweak)>) -> (Tweak, f64, f64) {
    let (mut all, mut promise_s, mut most_s) = (Tweak::default(), 0.0, 0.0);
    for (offer, tweak) in edits {
        let is_repeated =
            |(path, edit): &(PathBuf, Edit)| *path == tweak.edits[0].0 && edit.hunks == tweak.edits[0].1.hunks;
        if !all.clashes_with(tweak) && !all.edits.iter().any(is_repeated) {
            let Tweak { title, fixes, aims, flags, edits, assumes, changes_rounding, .. } = tweak.clone();
            all.title = if all.title.is_empty() { title } else { format!("{}; {title}", all.title) };
            all.fixes.extend(fixes);
            all.aims.extend(aims);
            all.flags.extend(flags);
            all.edits.extend(edits);
            all.assumes.extend(assumes);
            all.changes_rounding |= changes_rounding;
            (promise_s, most_s) = (promise_s + gain_s(offer).0, most_s + gain_s(offer).1);
        }
    }
    (all, promise_s, most_s)
}

fn first_edits<'a>(offers: &'a [Offer], ways: &'a [Vec<Tweak>]) -> impl Iterator<Item = (&'a Offer<'a>, &'a Tweak)> {
    offers.iter().zip(ways).filter_map(|(offer, ways)| Some((offer, ways.first().filter(|it| !it.edits.is_empty())?)))
}

/// One kind of edit in all the loops that want it, since each alone may be too small to time.
fn same_edits(offers: &[Offer], ways: &[Vec<Tweak>]) -> Vec<TrialCandidate> {
    let kinds = distinct(first_edits(offers, ways).map(|(_, tweak)| &tweak.fixes));
    let of_kind = |kind: &Vec<FixKind>| {
        let mut edits = first_edits(offers, ways).filter(|(_, tweak)| tweak.fixes == *kind).peekable();
        let first = edits.peek()?.1.title.clone();
        let (all, promise_s, most_s) = joined(edits);
        let others = Some(all.edits.len() - 1).filter(|&others| others > 0)?;
        let title = format!("{first}, and {} like it", counted(others, "edit"));
        Some(TrialCandidate { promise_s, most_s, ..Tweak { title, ..all }.into() })
    };
    kinds.into_iter().filter_map(of_kind).collect()
}

/// For each loop, the first way to each of its findings at once, since one fix may only unlock another.
fn together(offers: &[Offer], ways: &[Vec<Tweak>]) -> Vec<TrialCandidate> {
    let of_subject = |subject| {
        let is_there = |offer: &Offer| offer.finding.subject == subject;
        let (edits, ..) = joined(first_edits(offers, ways).filter(|(offer, _)| is_there(offer)));
        let own = || offers.iter().zip(ways).filter(|(offer, _)| is_there(offer));
        let flags = own().filter_map(|(_, ways)| ways.first().filter(|way| way.edits.is_empty()).cloned());
        let edit_count = edits.edits.len();
        let mut parts = Vec::from_iter((edit_count > 0).then_some(edits));
        for tweak in flags {
            if !parts.iter().any(|part| part.identity() == tweak.identity()) {
                parts.push(tweak);
            }
        }
        let (promise_s, most_s) = gain_s(own().next()?.0);
        let is_several = parts.len() > 1 || edit_count > 1;
        is_several.then_some(TrialCandidate {
            recipe: Recipe(parts),
            goes_alone: false,
            promise_s: DECAY * promise_s,
            most_s,
        })
    };
    distinct(offers.iter().map(|offer| offer.finding.subject)).into_iter().filter_map(of_subject).collect()
}

/// Finds the user's file behind a name in a report, which has only the end of its path.
struct SourceFinder<'a, 'b> {
    report: &'a Report,
    texts: &'a FileTexts,
    workshop: RefCell<&'a mut Workshop<'b>>,
    found: RefCell<HashMap<String, Option<(PathBuf, String)>>>,
}

impl SourceFinder<'_, '_> {
    /// Its path and its text. Of several with that name, it is the one with the most lines that the report quotes.
    fn find(&self, name: &str) -> Option<(PathBuf, String)> {
        let search = || {
            let mut workshop = self.workshop.borrow_mut();
            let paths = workshop.files_named(name);
            let excerpts = self.report.loops.iter().flat_map(|code| &code.listing.source).filter(|it| it.file == name);
            let quoted: Vec<_> = excerpts.flat_map(|excerpt| &excerpt.lines).collect();
            let read = |path: PathBuf| Some((patch::source_text(&workshop.current(self.texts, &path)?), path));
            let likeness = |(text, path): &(String, PathBuf)| {
                let lines: Vec<&str> = text.lines().collect();
                let same = quoted.iter().filter(|(number, line)| lines.get(*number as usize - 1) == Some(&&**line));
                (same.count(), std::cmp::Reverse(path.iter().count()))
            };
            paths.into_iter().filter_map(read).max_by_key(likeness).map(|(text, path)| (path, text))
        };
        self.found.borrow_mut().entry(name.into()).or_insert_with(search).clone()
    }
}
