//! What changed between runs, and whether that is enough to fail a build.

mod baseline;
mod causes;
mod change;
mod comparison;
mod conditions;
mod gate;
mod json;
mod kernels;
mod level;
mod meter;
mod noise;
mod outcome;
mod runs;
pub mod scaling;
mod side;
pub mod summary;
#[cfg(test)]
mod tests;
mod wall;
pub mod wording;

pub use self::baseline::Baseline;
pub use self::causes::what_changed;
pub use self::change::{Change, FunctionChange};
pub use self::comparison::{Comparison, Step};
pub use self::conditions::{Conditions, Difference};
pub use self::gate::Gate;
pub use self::noise::{FLOOR_S, Figures, Status};
pub use self::outcome::{Credit, FindingChange, Outcome, changed_findings, outcomes};
pub use self::side::Side;
