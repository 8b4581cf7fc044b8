//! Adds the recordings of a job's ranks, one at a time, into one report.

use super::code::Code;
use super::detail::tallies;
use super::format::Recording;
use super::notes::note;
use super::run::{COLD_PERCENT, median_of, run};
use super::totals::Totals;
use crate::profile::{Kind, Remark, Report, Run, Subject};
use crate::support::error::{Error, Result};

#[derive(Default)]
pub(crate) struct Merger {
    /// What the first file says of the job, without its lists.
    first: Option<Recording>,
    files: u32,
    notes: Vec<Remark>,
    code: Code,
    runs: Vec<Totals>,
}

impl Merger {
    /// Threads appear in the order in which their ranks are added.
    pub(crate) fn add(&mut self, mut recording: Recording) -> Result<()> {
        let job = |recording: &Recording| recording.rank.map(|rank| rank.count);
        if self
            .first
            .as_ref()
            .is_some_and(|first| job(first) != job(&recording) || self.runs.len() != recording.runs.len())
        {
            return Err(
                Error::new("this file is of another job than the ranks beside it").help("give each job its own folder")
            );
        }
        let positions = self.code.add(&mut recording);
        self.runs.resize_with(recording.runs.len(), Totals::default);
        for (totals, run) in self.runs.iter_mut().zip(recording.runs.drain(..)) {
            totals.add(run, recording.rank.map(|rank| rank.index), &self.code, &positions);
        }
        for note in recording.notes.drain(..) {
            if !self.notes.iter().any(|known| known.title == note.title) {
                self.notes.push(note);
            }
        }
        self.files += 1;
        self.first.get_or_insert(recording);
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Report {
        let first = self.first.unwrap_or_default();
        if let Some(count) = first.rank.map(|rank| rank.count).filter(|&count| count > self.files) {
            let text = format!(
                "The recording holds {} of the job's {count} ranks, and its figures are of those alone.",
                self.files
            );
            self.notes.push(note(
                "Ranks are missing",
                text,
                "Copy all files into one folder; a rank that was killed leaves none.",
            ));
        }
        let mut chains = Vec::new();
        let mut runs = Vec::new();
        for repetitions in self.runs.chunk_by(|a, b| a.run.threads_asked == b.run.threads_asked) {
            let repeat = |totals: &Totals| {
                let tallies = tallies(&self.code, totals);
                let run = run(&self.code, totals, &tallies);
                let is_hot =
                    |subject| run.timing(subject).is_some_and(|it| it.inclusive.coverage >= Some(COLD_PERCENT));
                if std::ptr::eq(totals, &self.runs[self.runs.len() - 1]) {
                    chains.extend(
                        tallies
                            .iter()
                            .filter(|&(&it, _)| is_hot(it))
                            .map(|(&it, tally)| (it, tally.chains(&self.code))),
                    );
                }
                run
            };
            let mut run = median_of(repetitions.iter().map(repeat).collect());
            run.build_ids.clone_from(&first.build_ids);
            run.code_hashes.clone_from(&first.code_hashes);
            run.remarks.extend(self.notes.iter().cloned());
            run.sampling.iter_mut().for_each(|sampling| sampling.caches = first.caches);
            let name = repetitions[0].run.threads_asked.map(|threads| format!("threads_{threads}")).unwrap_or_default();
            runs.push(Run {
                name,
                machine: first.machine.clone(),
                arguments_hash: first.arguments_hash.clone(),
                ..run
            });
        }
        let kind = match (runs.len(), self.runs.len()) {
            (2.., _) => Kind::MultiRun,
            (_, 2..) => Kind::Stability,
            _ => Kind::Profile,
        };
        let Code { functions, loops, .. } = self.code;
        let mut report =
            Report { kind, program: first.program, date: first.date, functions, loops, runs, ..Report::default() };
        report.producer = first.producer;
        for (subject, chains) in chains {
            match subject {
                Subject::Function(id) => report[id].listing.call_chains = chains,
                Subject::Loop(id) => report[id].listing.call_chains = chains,
            }
        }
        report
    }
}
