//! What the analysis of a loop yields, as plain data. An `instruction` is always an address.

mod figures;
mod stream;

pub(crate) use figures::{Bottleneck, Figures};
use serde::{Deserialize, Serialize};
pub(crate) use stream::{Counter, Gather, Held, LINE_BYTES, Location, Operand, Quantity, Step, Stream, StreamKind};

/// One loop of the machine code. What it says leaves out the loops inside it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LoopFacts {
    /// Of its header.
    pub address: u64,
    /// The last branch that can end it, which debug information credits to the loop's own line.
    pub closing_branch: u64,
    /// Where its instructions lie, in order: from the first address of a pair up to the second.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ranges: Vec<(u64, u64)>,
    /// A position among the loops of its function, where a parent comes before its children.
    #[serde(skip)]
    pub parent: Option<usize>,
    /// It can be entered elsewhere than at its header.
    #[serde(skip_serializing_if = "is_default")]
    pub irreducible: bool,
    /// `None` where the compiler made one version only.
    #[serde(skip_serializing_if = "is_default")]
    pub version: Option<Version>,
    /// How many iterations of the source loop one iteration does, by vectors and by unrolling.
    #[serde(skip_serializing_if = "is_default")]
    pub unroll: Option<u32>,
    pub figures: Figures,
    /// The processor whose costs and vector length the figures assume.
    pub cpu: String,
    /// Nothing named the generation of the real one.
    #[serde(skip_serializing_if = "is_default")]
    pub cpu_is_guessed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub counter: Option<Counter>,
    #[serde(skip_serializing_if = "is_default")]
    pub streams: Vec<Stream>,
    #[serde(skip_serializing_if = "is_default")]
    pub reductions: Vec<Reduction>,
    #[serde(skip_serializing_if = "is_default")]
    pub divisions: Vec<Division>,
    #[serde(skip_serializing_if = "is_default")]
    pub calls: Vec<Call>,
    /// All but the test of its counter and the test that leads to `errno`.
    #[serde(skip_serializing_if = "is_default")]
    pub branches: Vec<Branch>,
    /// The instructions that convert between float and double.
    #[serde(skip_serializing_if = "is_default")]
    pub conversions: Vec<u64>,
    /// The instructions that are locked or otherwise atomic.
    #[serde(skip_serializing_if = "is_default")]
    pub atomics: Vec<u64>,
    /// How many instructions store to a slot of the stack.
    #[serde(skip_serializing_if = "is_default")]
    pub spills: u32,
    /// How many instructions load from one.
    #[serde(skip_serializing_if = "is_default")]
    pub reloads: u32,
    /// The instructions that do either.
    #[serde(skip_serializing_if = "is_default")]
    pub stack_accesses: Vec<u64>,
    /// It keeps all its variables on the stack, as code does that was built without optimization.
    #[serde(skip_serializing_if = "is_default")]
    pub unoptimized: bool,
    /// Beside a square root it keeps a call of `sqrt`, only so that a negative argument sets `errno`.
    #[serde(skip_serializing_if = "is_default")]
    pub errno_path: bool,
    /// The code before it tests whether its arrays overlap.
    #[serde(skip_serializing_if = "is_default")]
    pub overlap_check: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The part that a loop plays among those that the compiler made of one source loop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Version {
    Main,
    Peel,
    Remainder,
    /// Runs in place of the main loop, when a test at run time fails.
    Fallback,
}

/// A value that every iteration adds to, and that nothing else in the loop reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reduction {
    pub instruction: u64,
    pub kind: ReductionKind,
    pub float: bool,
    /// It keeps a partial result in each lane.
    pub packed: bool,
    /// Each iteration stores it, as a compiler must if the arrays may overlap it.
    pub in_memory: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReductionKind {
    Sum,
    Product,
    MinMax,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Division {
    pub instruction: u64,
    pub float: bool,
    /// The loops whose iterations leave the divisor as it is: 0 is this loop, 1 the one around it, and so on.
    pub unchanged_in: Vec<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    pub instruction: u64,
    /// `None` for a call through a pointer, and in a stripped file.
    pub name: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Branch {
    pub instruction: u64,
    pub depends_on: Dependence,
    /// One of its ways leaves the loop.
    pub exits: bool,
    /// The first instruction of each way.
    #[serde(default)]
    pub ways: Vec<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Dependence {
    /// It goes the same way in every iteration.
    Nothing,
    Counter,
    /// Values that the loop loads.
    Data,
    /// Other values that change, such as the result of a call.
    Computation,
}
