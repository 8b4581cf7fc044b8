//! What a loop's remarks come to, and the fix that matches.

use super::FixKind;
use super::flags::Action;
use super::proposal::{Proposal, in_order, propose};
use crate::profile::toolchain::{Compiler, Toolchain};
use crate::profile::{Cause, CompilerRemark};
use crate::text;
use crate::text::{Text, code};

#[derive(Debug, Clone)]
pub(crate) struct CompilerVerdict {
    pub vectorized: bool,
    /// As in [`CompilerRemark::cause`].
    pub cause: Option<Cause>,
    /// A sentence that quotes the compiler.
    pub said: Text,
    /// On a miss without a cause, how to get one.
    pub proposal: Proposal,
}

/// A success outweighs misses, since compilers try several ways and report each that fails.
pub(crate) fn verdict(remarks: &[CompilerRemark], toolchain: Toolchain) -> Option<CompilerVerdict> {
    let rank = |remark: &&CompilerRemark| (!remark.vectorized, remark.cause.is_none(), remark.cause);
    let remark = remarks.iter().min_by_key(rank)?;
    let outcome = match (remark.vectorized, remark.cause) {
        (true, None) => text!("vectorized this loop"),
        (true, Some(_)) => text!("vectorized this loop, with a scalar version for when its arrays overlap"),
        (false, None) => text!("did not vectorize this loop"),
        (false, Some(cause)) => text!("did not vectorize this loop because {}", reason(cause)),
    };
    let place = if remark.nearby { ", just above it" } else { "" };
    let quote = code(&remark.message);
    let said = text!("{} says that it {} (line {}{}: {}).", remark.compiler, outcome, remark.line, place, quote);

    // The remarks show the compiler where the report does not.
    let author = Compiler::ALL.into_iter().find(|compiler| compiler.name() == remark.compiler);
    let toolchain = Toolchain { compiler: toolchain.compiler.or(author), ..toolchain };
    let request = |template| action(remark).map(|action| toolchain.propose(template, action)).into();
    let proposal = match remark.cause {
        Some(cause) => in_order([by_hand(cause, &remark.message), request("Use {}.")]),
        None => request("That does not tell why; {} prints more."),
    };
    Some(CompilerVerdict { vectorized: remark.vectorized, cause: remark.cause, said, proposal })
}

fn reason(cause: Cause) -> &'static str {
    match cause {
        Cause::Disabled => "a directive or an option forbids it",
        Cause::OuterLoop => "it holds other loops",
        Cause::Call => "it calls a function",
        Cause::UnknownTripCount => "the number of iterations is not known when it starts",
        Cause::ControlFlow => "of its branches",
        Cause::Dependence => "an iteration may need the result of an earlier one",
        Cause::Aliasing => "its reads and writes might overlap",
        Cause::FloatOrder => "that would reorder floating-point operations",
        Cause::UnsupportedAccess => "of the way that it addresses memory",
        Cause::UnsupportedOperation => "an operation or a type in it has no vector form on the target",
        Cause::CostModel => "it expects no gain",
    }
}

fn action(remark: &CompilerRemark) -> Option<Action> {
    let Some(cause) = remark.cause else { return (!remark.vectorized).then_some(Action::WhyInFull) };
    match cause {
        Cause::Call if calls_math(&remark.message) => Some(Action::VectorMath),
        Cause::Call => Some(Action::Inline),
        Cause::Aliasing => Some(Action::NoAlias),
        Cause::FloatOrder => Some(Action::Reorder),
        Cause::UnsupportedOperation => Some(Action::Target),
        Cause::CostModel => Some(Action::Simd),
        _ => None,
    }
}

fn calls_math(message: &str) -> bool {
    let is_math = |word: &str| {
        let name = word.trim_start_matches("__builtin_").trim_end_matches('f');
        ["sqrt", "exp", "log", "log10", "pow", "sin", "cos", "tan", "tanh", "atan", "atan2"].contains(&name)
    };
    message.contains("library call") || message.split([' ', '(']).any(is_math)
}

fn by_hand(cause: Cause, message: &str) -> Proposal {
    use FixKind::*;
    match cause {
        Cause::Disabled => propose(
            &[Vectorize],
            "Find out why vectorization was switched off here, and switch it on if the reason is gone.",
        ),
        Cause::OuterLoop => propose(
            &[Interchange],
            "Work on the inner loops, or swap the loops so that the long, contiguous one is innermost.",
        ),
        Cause::Call => propose(
            &[if calls_math(message) { CheaperMath } else { Inline }],
            "Move the call out of the loop, or give the compiler a way to vectorize it.",
        ),
        Cause::UnknownTripCount => {
            propose(&[Hoist, Select], "Copy the bound to a local variable, and take early exits out of the loop.")
        }
        Cause::ControlFlow => propose(
            &[Select],
            "Take early exits and invariant tests out of the loop; turn short branches into selects.",
        ),
        Cause::Dependence => propose(
            &[Split, Interchange],
            "If it does, forcing gives wrong results: move the dependent statement to a loop of its own, or vectorize along another index.",
        ),
        Cause::Aliasing => propose(
            &[NoAlias],
            "If no iteration touches what another writes, be it through an index that repeats, say so.",
        ),
        Cause::FloatOrder => propose(&[SimdReduction], "If the last digits may change, allow it."),
        Cause::UnsupportedAccess => {
            propose(&[StructOfArrays], "Lay the data out so that the loop walks it in order, with one array per field.")
        }
        Cause::UnsupportedOperation => {
            propose(&[Split, Flags], "Move that operation to a loop of its own, or build for a newer processor.")
        }
        Cause::CostModel => {
            propose(&[Vectorize], "It is often right, so time the loop before and after overruling it.")
        }
    }
}
