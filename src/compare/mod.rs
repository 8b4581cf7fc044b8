//! What changed between runs, and whether that is enough to fail a build.

mod account;
mod baseline;
mod causes;
mod change;
mod code;
mod comparison;
mod conditions;
mod gate;
mod json;
mod kernels;
mod level;
mod meter;
mod noise;
mod outcome;
mod parts;
mod runs;
pub(crate) mod scaling;
mod shift;
mod side;
pub(crate) mod summary;
#[cfg(test)]
mod tests;
mod wall;
pub(crate) mod wording;

pub(crate) use self::baseline::Baseline;
pub(crate) use self::causes::{LEAST_POINTS, what_changed};
pub(crate) use self::change::{Change, FunctionChange};
pub(crate) use self::comparison::Comparison;
pub(crate) use self::conditions::Conditions;
pub(crate) use self::gate::Gate;
pub(crate) use self::level::jumps;
pub(crate) use self::noise::{FLOOR_S, Figures, Status};
pub(crate) use self::outcome::{Credit, FindingChange, Outcome, changed_findings, outcomes};
pub(crate) use self::side::Side;
