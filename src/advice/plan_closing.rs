//! Takes the work that a review has closed out of a plan.

use std::collections::{HashMap, HashSet};

use super::context::RunContext;
use super::planner::Planner;
use super::{Advice, Member, WorkItem, source_of, summary};
use crate::profile::Report;

impl Advice {
    /// Moves closed items to [`Plan::closed`](super::Plan::closed), and words the others anew without their closed members.
    pub(crate) fn close(
        &mut self,
        report: &Report,
        is_closed: impl Fn(&WorkItem) -> bool,
        is_member_closed: impl Fn(&WorkItem, &Member) -> bool,
    ) {
        let context = RunContext::new(report, &self.facts);
        let planner = Planner { context, results: &self.results, gains: &self.gains };
        let plan = &mut self.plan;
        let ids: Vec<String> = plan.all_items().map(|item| item.id.clone()).collect();
        for item in std::mem::take(&mut plan.items) {
            let members = item.members.all.iter().filter(|member| is_member_closed(&item, member));
            let closed: HashSet<_> = members.map(|member| source_of(report, member.subject)).collect();
            if is_closed(&item) || (!closed.is_empty() && closed.len() == item.members.all.len()) {
                plan.closed.push(item);
            } else if closed.is_empty() || item.trial.is_some() {
                plan.items.push(item);
            } else {
                let is_open = |&index: &usize| {
                    self.results.findings[index].subject.is_none_or(|it| !closed.contains(&source_of(report, it)))
                };
                let open = planner.item(item.id, item.scope, item.batch.into_iter().filter(is_open).collect());
                plan.items.push(WorkItem { members: item.members, ..open });
            }
        }
        plan.items.sort_by(WorkItem::rank);

        let positions: HashMap<&String, usize> = plan.all_items().map(|item| &item.id).zip(0..).collect();
        let known = self.items.iter_mut().chain(&mut self.items_of_findings).flatten();
        known.for_each(|position| *position = positions[&ids[*position]]);
        self.summary = summary::of(context, self);
        if self.plan.items.is_empty() && !self.plan.closed.is_empty() {
            self.summary[2] = "The review has closed every item of the plan.".into();
        }
    }
}
