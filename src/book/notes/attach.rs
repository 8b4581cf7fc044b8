//! Finds what each note is about in one report, though ids have changed and lines have moved since it was written.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::Note;
use crate::advice::{Advice, Gain, Identity, Rule, source_of};
use crate::profile::matching::Outline;
use crate::profile::symbol::source_name;
use crate::profile::{Lookup, LoopId, Name, Place, Report, Subject};
use crate::support::error::{Error, Result};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    Item(String),
    Rule(&'static str),
    /// Of a source loop, the hottest version.
    Subject(Subject),
}

impl Topic {
    pub(crate) fn of(report: &Report, subject: Subject) -> Self {
        Self::Subject(source_of(report, subject))
    }
}

/// What a note is about in one report.
#[derive(Debug, Clone)]
pub(crate) struct Attachment {
    /// A position in the book.
    pub report: usize,
    pub topic: Topic,
    /// `None` if it is in no plan.
    pub stake: Option<Stake>,
    /// For an item that is gone from the plan, its loops and functions, which other items now hold.
    pub heirs: Vec<Subject>,
}

/// Where the advice speaks of a topic, and what it expects of it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stake {
    /// The position of the first run that does.
    pub run: usize,
    pub gain: Gain,
}

pub(super) struct Finder<'a> {
    report: &'a Report,
    stakes: HashMap<Topic, Stake>,
    heirs: HashMap<Topic, Vec<Subject>>,
    lookup: OnceCell<Lookup<'a>>,
    outline: OnceCell<Outline<'a>>,
}

impl<'a> Finder<'a> {
    /// Nothing in `advice` may be closed yet.
    pub(crate) fn new(report: &'a Report, advice: &[Advice]) -> Self {
        let planned: HashSet<&String> = advice.iter().flat_map(|it| &it.plan.items).map(|item| &item.id).collect();
        let (mut stakes, mut heirs) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for (run, advice) in advice.iter().enumerate() {
            let rules = advice.by_rule.iter().map(|found| (Topic::Rule(found.rule.id), found.gain.unwrap_or_default()));
            let items = advice.plan.items.iter().map(|item| (Topic::Item(item.id.clone()), item.gain));
            let members = advice.plan.items.iter().flat_map(|item| &item.members.all);
            let moved = members.clone().filter_map(|member| {
                let id = member.other_home.map(Identity::name).filter(|id| !planned.contains(id))?;
                heirs.entry(Topic::Item(id.clone())).or_default().push(member.subject);
                Some((Topic::Item(id), member.gain))
            });
            let subjects = members.flat_map(|member| {
                let function = member.subject.as_loop().map(|id| report[id].function.into());
                function.into_iter().chain([member.subject]).map(|subject| (Topic::of(report, subject), member.gain))
            });
            for (topic, gain) in rules.chain(items).chain(moved).chain(subjects) {
                let stake = stakes.entry(topic).or_insert(Stake { run, gain: Gain::default() });
                if stake.run == run {
                    stake.gain = stake.gain + gain;
                }
            }
        }
        Self { report, stakes, heirs, lookup: OnceCell::new(), outline: OnceCell::new() }
    }

    pub(crate) fn attach(&self, note: &Note, position: usize) -> Result<Attachment> {
        let topic = match note {
            Note { item: Some(id), .. } => self.planned(Topic::Item(id.to_lowercase()), note)?,
            Note { rule: Some(id), .. } => self.planned(Topic::Rule(Rule::named(id)?.id), note)?,
            Note { r#loop: Some(name), function, .. } => {
                let function = function.as_deref().map(source_name);
                Topic::of(self.report, self.find_loop(name, function.as_deref())?.into())
            }
            Note { function, .. } => {
                let name = function.as_deref().unwrap_or_default();
                let renamed = |missing| self.outline().find_function(name, None).map(|(id, _)| id).ok_or(missing);
                Topic::Subject(self.lookup().find_function(name).or_else(renamed)?.into())
            }
        };
        let heirs = self.heirs.get(&topic).cloned().unwrap_or_default();
        Ok(Attachment { report: position, stake: self.stakes.get(&topic).copied(), topic, heirs })
    }

    fn planned(&self, topic: Topic, note: &Note) -> Result<Topic> {
        if self.stakes.contains_key(&topic) {
            return Ok(topic);
        }
        let missing = Error::new(format!("the advice on report `{}` has no {}", self.report.name, note.about()));
        let Topic::Item(id) = &topic else { return Err(missing) };
        let planned = self.stakes.keys().filter(|topic| !self.heirs.contains_key(topic));
        let ids = planned.filter_map(|topic| if let Topic::Item(id) = topic { Some(id.as_str()) } else { None });
        Err(missing.suggest(id, ids.collect::<BTreeSet<_>>()))
    }

    fn find_loop(&self, name: &str, function: Option<&str>) -> Result<LoopId> {
        let Some(function) = function else { return self.lookup().find_loop(name) };
        let report = self.report;
        let as_written = || {
            let id = self.lookup().find_loop(name)?;
            let elsewhere = || Error::new(format!("loop `{name}` of report `{}` is not in `{function}`", report.name));
            Name::of(function).may_be(&Name::of(&report[report[id].function].name)).then_some(id).ok_or_else(elsewhere)
        };
        match lines(name) {
            None => as_written(),
            Some(place) if place.first < place.last => self.follow(function, &place).map_or_else(as_written, Ok),
            // It may be the first line of a longer loop.
            Some(place) => as_written().or_else(|missing| self.follow(function, &place).ok_or(missing)),
        }
    }

    /// The loop that lay at `place`. A note may leave out the function's arguments and the number of its region.
    fn follow(&self, function: &str, place: &Place) -> Option<LoopId> {
        let (report, written) = (self.report, Name::of(function));
        let length = |place: &Place| place.last.saturating_sub(place.first);
        let is_as_long = |&id: &LoopId| report[id].place.as_ref().map(length) == Some(length(place));
        let find_in = |function: &str| {
            let (id, _) = self.outline().find_loop(function, place)?;
            // A loop of another length may have moved onto these lines, and the noted one further on.
            (is_as_long(&id) || !report[report[id].function].loops.iter().any(is_as_long)).then_some(id)
        };
        find_in(function).or_else(|| {
            let names = report.functions.iter().map(|function| function.name.as_str());
            let spellings = names.filter(|name| !written.family.is_empty() && Name::of(name).stem() == written.stem());
            let found: BTreeSet<LoopId> = spellings.filter_map(find_in).collect();
            found.first().copied().filter(|_| found.len() == 1)
        })
    }

    fn lookup(&self) -> &Lookup<'a> {
        self.lookup.get_or_init(|| Lookup::new(self.report))
    }

    fn outline(&self) -> &Outline<'a> {
        self.outline.get_or_init(|| Outline::new(self.report))
    }
}

/// `ams.c:3672-3675`, or `ams.c:3672` for a loop of one line.
fn lines(name: &str) -> Option<Place> {
    let (file, lines) = name.rsplit_once(':')?;
    let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
    let place = Place { file: file.to_owned(), first: first.parse().ok()?, last: last.parse().ok()? };
    (place.first <= place.last).then_some(place)
}

/// How to name a loop so that the next profile finds it, if the note does not.
pub(super) fn lasting_name(report: &Report, id: LoopId, note: &Note) -> Option<String> {
    let place = report[id].place.as_ref()?;
    let written = note.r#loop.as_deref().and_then(lines).filter(|written| written.file_name() == place.file_name());
    let is_lasting =
        note.function.is_some() && written.is_some_and(|it| it.last > it.first || place.last == place.first);
    let function = toml::Value::from(report[report[id].function].name.as_str());
    (!is_lasting).then(|| format!("write `loop = \"{place}\"` and `function = {function}`"))
}
