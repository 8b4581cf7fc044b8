//! Which loop to share among the threads, if any can be, and how.

use crate::advice::rules::prelude::*;
use crate::profile::LoopId;
use crate::text::number;

/// Neither the loop nor one around it can be shared.
pub(crate) fn cannot_be_shared(context: RunContext, id: LoopId) -> bool {
    context.brief_pass(id).is_some_and(|pass| pass.repeats_itself)
}

pub(super) fn stays_serial(input: &RuleInput) -> bool {
    !input.context.is_pure_mpi() && input.loop_id().is_some_and(|id| cannot_be_shared(input.context, id))
}

/// A library's function, or one without loops, can be made parallel only by its callers.
pub(super) fn is_up_to_callers(input: &RuleInput) -> bool {
    let function = input.context.report.function_of(input.row.subject);
    input.context.library(function).is_some()
        || (input.context.has_loops() && input.context.report[function].loops.is_empty())
}

/// The loop that does most of the row's work, or makes most of the calls to it.
fn working_loop(input: &RuleInput) -> Option<LoopId> {
    let (context, function) = (input.context, input.context.report.function_of(input.row.subject));
    if is_up_to_callers(input) {
        return context.calling_loop(function);
    }
    let loops = context.report[function].loops.iter().map(|&id| context.row(id));
    input.loop_id().or_else(|| ranked(loops, |row| context.cost_s(row)).first()?.0.subject.as_loop())
}

/// Names the loop to share so that `working` runs on all threads, with the directive.
pub(crate) fn share_around(context: RunContext, working: LoopId) -> Proposal {
    if let Some((shared, pass)) = context.loop_to_share(working).and_then(|id| Some((id, context.brief_pass(id)?))) {
        let reason = text!(
            "One pass through {} lasts {} µs at most, which is too short to pay for waking threads.",
            context.locate(shared),
            number::rough(pass.most_ns / 1e3)
        );
        return match pass.repeats_itself {
            true => text!("Leave it on one thread. {} Each pass works on the same data as the last.", reason).into(),
            false => propose(
                &[Parallelize],
                text!("{} So share a loop around it or around its call, if its iterations are independent.", reason),
            ),
        };
    }
    let toolchain = context.facts.toolchains.of(working);
    let words = match context.loop_to_share(working) {
        Some(shared) => share(context, shared),
        None => text!(
            "Share {} among the threads, or else the first loop inside it whose iterations are independent.",
            context.locate(context.outwards(working).last().unwrap_or(working))
        ),
    };
    let shared = context.loop_to_share(working).or(context.outwards(working).last()).unwrap_or(working);
    let directive = toolchain.propose("Put {} before it.", Action::Parallel).for_loop(context, shared);
    in_order([propose(&[Parallelize], words), directive])
}

/// Says what the source shows for and against sharing a loop that divides the work.
fn share(context: RunContext, id: LoopId) -> Text {
    let (input, place) = (RuleInput::new(context, id.into()), context.locate(id));
    let it = ReadLoop::of(&input);
    if it.is_some_and(ReadLoop::is_array_statement) {
        return text!(
            "Write {} with `do`, since it is a statement on whole arrays, and share it among the threads.",
            place
        );
    }
    match it.and_then(ReadLoop::rewritten_arrays) {
        Some(arrays) => text!(
            "Share {} among the threads, if that is possible. Its iterations all write the same elements of {}, so \
             each thread needs its own copy. If one iteration hands those values to the next, it must stay serial.",
            place,
            arrays
        ),
        None if it.is_some_and(ReadLoop::is_independent) => {
            text!(
                "Share {} among the threads: it is the outermost one whose iterations work on different elements.",
                place
            )
        }
        None => text!(
            "Share {} among the threads, unless one iteration needs what another writes, which loopbook could not \
             rule out. It is the outermost one whose iterations work on different elements.",
            place
        ),
    }
}

/// How to put the idle threads to work.
pub(crate) fn share_out(input: &RuleInput) -> Wording {
    if input.context.is_pure_mpi() {
        let action = propose(&[Partition], "Give each process its part of this work.");
        return Wording { action, examples: Some(&[]), ..Wording::default() };
    }
    let (find, risk) = if is_up_to_callers(input) {
        (
            "Find the loop that calls it.",
            "A function that keeps state, as a random number generator does, needs a copy of it for each thread.",
        )
    } else {
        ("Take the outermost loop.", "A counter that runs from one iteration to the next must become a prefix sum.")
    };
    // Without the machine code, a report need not show which loop holds which.
    let action = match working_loop(input).filter(|&id| input.context.report[id].facts.is_some()) {
        Some(working) => share_around(input.context, working),
        None => in_order([
            propose(&[Parallelize], find),
            input.toolchain.propose("Share it among the threads with {}.", Action::Parallel),
        ]),
    };
    match stays_serial(input) {
        true => Wording { action, risk: Some(""), examples: Some(&[]), ..Wording::default() },
        false => Wording { action, risk: Some(risk), ..Wording::default() },
    }
}
