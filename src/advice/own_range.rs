//! The range of each further fix that a rule proposes. The first one has the rule's.

use super::context::RunContext;
use super::estimate::Estimate;
use super::input::RuleInput;
use super::proposal::Proposal;
use super::{Finding, FixKind, Gain, Group, PlannedFix, TimedPort};
use crate::text;
use crate::text::{Text, code};

/// What such a fix would save on the finding's row; `None` if it is a way to the rule's own gain.
fn of(context: RunContext, finding: &Finding, kind: FixKind) -> Option<Gain> {
    use FixKind::*;
    let input = finding.subject.filter(|_| finding.rule.group == Group::Loop).map(|it| RuleInput::new(context, it));
    let elapsed_s = input.as_ref().and_then(|input| input.row.elapsed_s());
    let port = input.as_ref().and_then(|input| context.facts.ports.get(&input.row.subject));
    let port = port.and_then(|ports| TimedPort::making(ports, &[kind]));
    let part_of_rule = match kind {
        // These ease the cost that the first fix removes.
        Allocator | PinThreads => 0.5,
        // A rebuild may be needed as well, but gains nothing for sure while the first fix is not made.
        Flags => return Some(Gain::new(0.0, finding.worth().high_s)),
        // The rule's trigger does not show that these apply.
        SinglePrecision | SmallerData | Locality | StreamingStores | SimplifyIndex | Split | Fuse | ThreadCount => 1.0,
        _ => return finding.estimate.ported(port?.speedups).gain(elapsed_s),
    };
    let worked_out = input.and_then(|input| Estimate::Change(input.change_by(kind)?).gain(elapsed_s));
    let of_rule = match finding.estimate {
        // What the first fix gave on a port says nothing of this one.
        Estimate::Ported { expected, .. } => Estimate::speedup(expected).gain(elapsed_s)?,
        _ => finding.worth(),
    };
    let own = worked_out.unwrap_or(Gain::new(0.0, part_of_rule * of_rule.high_s));
    let timed = port.and_then(|port| Estimate::speedup(port.speedups).gain(elapsed_s)).unwrap_or(own);
    Some(Gain::new(own.low_s.min(timed.low_s), own.high_s.max(timed.high_s)))
}

/// `fixes` come rule by rule, each with the gain of its rule in the work item.
pub(super) fn assign(context: RunContext, fixes: &mut [PlannedFix]) {
    for of_rule in fixes.chunk_by_mut(|one, next| one.finding.rule == next.finding.rule) {
        for PlannedFix { fix, finding, gain, .. } in of_rule.iter_mut().skip(1) {
            // The rule's largest finding stands for its others.
            if let Some(own) = of(context, finding, fix.kind).filter(|_| !finding.worth().is_nothing()) {
                *gain = own.scaled(gain.high_s / finding.worth().high_s).at_most(context.ceiling_s());
            }
        }
    }
}

/// Sentences for the arithmetic of a finding; empty if all its fixes lead to one gain.
pub(super) fn text(context: RunContext, finding: &Finding, proposal: &Proposal) -> Text {
    let differs = |gain: &Gain| gain.text().to_string() != finding.worth().text().to_string();
    let own = |kind: FixKind| {
        let gain = of(context, finding, kind).filter(|_| !finding.worth().is_nothing()).filter(differs)?;
        let saving = if gain.is_nothing() { "nothing".into() } else { gain.text() };
        Some(text!("The further fix {} would save {} by itself.", code(kind.id()), saving))
    };
    Text::join(proposal.fixes().iter().skip(1).filter_map(|fix| own(fix.kind)), " ")
}

#[cfg(test)]
mod tests {
    use crate::advice::fixtures::*;

    #[test]
    fn a_rebuild_that_follows_another_fix_promises_nothing_by_itself() {
        let mut fixture = on(1).with(read([stream(8, 0)]).facts(|it| it.errno_path = true));
        let advice = fixture.advice();
        let finding = &advice.findings(crate::profile::LoopId(0))[0];
        let context = super::RunContext::new(&fixture.report, &advice.facts);
        let rebuild = super::of(context, finding, super::FixKind::Flags).unwrap();
        assert!(finding.worth().low_s > 0.0 && rebuild.low_s == 0.0 && rebuild.high_s == finding.worth().high_s);
    }

    #[test]
    fn a_fix_that_only_eases_a_cost_promises_less_than_one_that_removes_it() {
        let mut fixture = on(1).function("_int_malloc", "libc.so.6", lasting(10.0));
        let advice = fixture.advice();
        let item = &advice.plan.items[0];
        let ranges: Vec<_> = item.fixes.iter().map(|it| format!("{} {}", it.fix.kind.id(), it.gain.text())).collect();
        assert_eq!(ranges, ["reuse-memory 2.0 to 8.0 s", "allocator up to 4.0 s"]);
        assert_says(
            &advice.explain(&fixture.report, &item.lead).arithmetic.to_string(),
            &["allocator would save up to 4"],
        );
    }
}
