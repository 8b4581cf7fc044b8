//! How a book's reports relate: comparisons, series, and the same code in each.

mod borrow;
mod series;

use std::collections::{HashMap, HashSet};

use toml::Spanned;

pub(crate) use self::series::{Series, read_timings};
use super::Project;
use super::config::{CompareEntry, SameEntry};
use crate::book::trials;
use crate::profile::matching::{Matching, Tracks};
use crate::profile::{Kind, Lookup, Report, Subject};
use crate::read::Found;
use crate::support::error::{Error, Result};

#[derive(Debug, Default)]
pub(crate) struct Relations {
    /// Those of book.toml, then one for each report that has several runs or repetitions.
    pub comparisons: Vec<Lineup>,
    pub series: Vec<Series>,
    pub tracks: Tracks,
    /// For each loop with a borrowed analysis, the loop that lent it. Both come with their report's position.
    pub lenders: HashMap<(usize, Subject), (usize, Subject)>,
    /// Code that `[[same]]` declares the same, each with its report's position.
    declared: Vec<[(usize, Subject); 2]>,
}

/// The runs that one page compares.
#[derive(Debug)]
pub(crate) struct Lineup {
    pub name: String,
    pub title: String,
    /// The positions of a report and of its run. The others are compared with the first.
    pub runs: Vec<(usize, usize)>,
    /// It comes from book.toml or from trials, so its first run is the one before a change.
    pub is_declared: bool,
}

impl Relations {
    /// Of each series, only the latest report stays in `found`. Loops there borrow the strides that they lack.
    pub(super) fn new(project: &Project, found: &mut Found) -> Result<Self> {
        let series = series::read_all(project, found)?;
        let resolver = NameResolver { project, reports: &found.reports };
        let mut relations = Self { series, comparisons: resolver.lineups()?, ..Self::default() };
        for couple in trials::before_and_after(&found.trials, &found.reports) {
            relations.add_lineup_of_trials(couple, &found.reports);
        }
        for entry in &project.config.same {
            relations.declared.extend(resolver.declared(entry)?);
        }
        let compared = relations.comparisons.iter().flat_map(|it| it.runs.iter().map(|run| [it.runs[0].0, run.0]));
        let couples: Vec<_> = relations.declared.iter().map(|[a, b]| [a.0, b.0]).chain(compared).collect();
        let reports: Vec<&Report> = found.reports.iter().collect();
        let tracks = Tracks::new(&reports, &couples, |couple, matching| relations.amend(couple, matching));
        Ok(Self { lenders: borrow::lend(&mut found.reports, &tracks), tracks, ..relations })
    }

    /// Unless book.toml compares the two already.
    fn add_lineup_of_trials(&mut self, couple: [usize; 2], reports: &[Report]) {
        let ([before, after], runs) = (couple.map(|at| &reports[at]), couple.map(|at| (at, 0)).to_vec());
        let name = format!("{}-vs-{}", before.name, after.name);
        if self.comparisons.iter().all(|lineup| lineup.runs != runs && lineup.name != name) {
            let title = format!("{} vs {}", before.title, after.title);
            self.comparisons.push(Lineup { name, title, runs, is_declared: true });
        }
    }

    /// The series whose latest report is at this position.
    pub(crate) fn series_of(&self, position: usize) -> Option<&Series> {
        self.series.iter().find(|series| series.latest == Some(position))
    }

    /// Applies `[[same]]` to a matching between the reports at these positions.
    pub(crate) fn amend(&self, reports: [usize; 2], matching: &mut Matching) {
        for [old, new] in self.declared.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            if [old.0, new.0] == reports {
                matching.declare(old.1, new.1);
            }
        }
    }
}

/// Looks up what book.toml names.
struct NameResolver<'a> {
    project: &'a Project,
    reports: &'a [Report],
}

impl NameResolver<'_> {
    fn lineups(&self) -> Result<Vec<Lineup>> {
        let own = self.reports.iter().enumerate().filter(|(_, it)| it.runs.len() > 1 || it.kind == Kind::Stability);
        let own: Vec<Lineup> = own.map(|(position, report)| own_lineup(position, report)).collect();
        let mut names: HashSet<String> = own.iter().map(|lineup| lineup.name.clone()).collect();
        let mut lineups = Vec::new();
        for entry in &self.project.config.compare {
            let lineup = self.lineup(entry)?;
            if !names.insert(lineup.name.clone()) {
                let error = Error::new(format!("two comparisons are named `{}`", lineup.name));
                return Err(self.project.blame(error.help("give this one another `name`"), entry.reports.span()));
            }
            lineups.push(lineup);
        }
        lineups.extend(own);
        Ok(lineups)
    }

    fn lineup(&self, entry: &CompareEntry) -> Result<Lineup> {
        let names = entry.reports.get_ref();
        let runs: Vec<(usize, usize)> = names.iter().map(|name| self.find_run(name)).collect::<Result<_>>()?;
        if runs.len() < 2 || runs.iter().collect::<HashSet<_>>().len() < runs.len() {
            let error = Error::new("a comparison needs two reports or more, each named once");
            return Err(self
                .project
                .blame(error.help("write `reports = [\"before\", \"after\"]`"), entry.reports.span()));
        }
        let joined = |with: &str| names.iter().map(|name| name.get_ref().as_str()).collect::<Vec<_>>().join(with);
        let title = entry.title.clone().or_else(|| entry.name.clone()).unwrap_or_else(|| joined(" vs "));
        Ok(Lineup { name: entry.name.clone().unwrap_or_else(|| joined("-vs-")), title, runs, is_declared: true })
    }

    /// `report`, which means its first run, or `report/run`.
    fn find_run(&self, name: &Spanned<String>) -> Result<(usize, usize)> {
        let wanted = name.get_ref().trim();
        let position = |name: &str| self.reports.iter().position(|report| report.name == name);
        let found = match (position(wanted), wanted.split_once('/').and_then(|(it, run)| Some((position(it)?, run)))) {
            (Some(position), _) => Ok((position, 0)),
            (None, Some((position, run))) => {
                let names = || self.reports[position].runs.iter().map(|run| run.name.as_str());
                let unknown = || Error::new(format!("this report has no run `{run}`")).suggest(run, names());
                names().position(|name| name == run).map(|run| (position, run)).ok_or_else(unknown)
            }
            (None, None) => Err(Error::new(format!("the book has no report `{wanted}`"))
                .suggest(wanted, self.reports.iter().map(|report| report.name.as_str()))),
        };
        found.map_err(|error| self.project.blame(error, name.span()))
    }

    fn declared(&self, entry: &SameEntry) -> Result<Vec<[(usize, Subject); 2]>> {
        let (reports, names) = (entry.reports.get_ref(), [&entry.loops[..], &entry.functions[..]].concat());
        if reports.len() < 2 || names.len() != reports.len() || !(entry.loops.is_empty() || entry.functions.is_empty())
        {
            let error = Error::new("[[same]] needs two `reports` or more, and as many `loops` or else `functions`");
            return Err(self
                .project
                .blame(error.help("name the code once for each report, in their order"), entry.reports.span()));
        }
        let find = |(report, name): (&Spanned<String>, &Spanned<String>)| {
            let (position, _) = self.find_run(report)?;
            let lookup = Lookup::new(&self.reports[position]);
            let subject = match entry.loops.is_empty() {
                true => lookup.find_function(name.get_ref()).map(Subject::from),
                false => lookup.find_loop(name.get_ref()).map(Subject::from),
            };
            Ok((position, subject.map_err(|error| self.project.blame(error, name.span()))?))
        };
        let found: Vec<(usize, Subject)> = reports.iter().zip(&names).map(find).collect::<Result<_>>()?;
        Ok(found.iter().enumerate().flat_map(|(at, &a)| found[at + 1..].iter().map(move |&b| [a, b])).collect())
    }
}

fn own_lineup(position: usize, report: &Report) -> Lineup {
    let what = if report.kind == Kind::Stability { "stability" } else { "its runs" };
    Lineup {
        name: report.name.clone(),
        title: format!("{}: {what}", report.title),
        runs: (0..report.runs.len()).map(|run| (position, run)).collect(),
        is_declared: false,
    }
}
