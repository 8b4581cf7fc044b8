//! What the change at the top of a page is worth: the estimate or, in its place, what `try` measured.

use serde::Serialize;
use tera::Value;

use super::trials::TrialCard;
use crate::advice::Verdict;
use crate::profile::Subject;
use crate::site::Frame;

#[derive(Serialize)]
pub(crate) struct Worth {
    #[serde(skip_serializing_if = "Option::is_none")]
    estimate: Option<Value>,
    /// The one that settles the verdict, or else the best that paid here.
    #[serde(skip_serializing_if = "Option::is_none")]
    trial: Option<TrialCard>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_settled: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    other_trials: Vec<TrialCard>,
}

impl Worth {
    pub(crate) fn new(frame: &Frame<'_>, subject: Subject, verdict: Option<&Verdict<'_>>) -> Self {
        let (advice, card) = (frame.advice(), |position| TrialCard::at(frame, position));
        let settling = verdict.and_then(|verdict| advice.tried(verdict.finding));
        let mut others = advice.trials_on(subject);
        let trials = frame.site.results.book.trials.get(&(frame.position, frame.run));
        let has_paid = |&position: &usize| trials.is_some_and(|trials| trials.changes.all[position].has_paid());
        let first = settling.or_else(|| others.first().copied().filter(has_paid));
        others.retain(|&position| Some(position) != first);
        let gain = verdict.and_then(Verdict::gain).filter(|gain| settling.is_none() && gain.high_s >= 0.005);
        let trial = first.and_then(card);
        Self {
            estimate: gain.map(|gain| frame.html(&gain.text())),
            is_settled: settling.is_some() && trial.is_some(),
            trial,
            other_trials: others.into_iter().filter_map(card).collect(),
        }
    }
}
