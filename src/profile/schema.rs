//! The shape of the JSON export, which is also a snapshot that reads back as a report.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::facts::LoopFacts;
use super::{
    Analyser, Analysis, ArgumentsHash, Category, Cause, CompilerRemark, Detail, FlagsVerdict, FunctionKind, Kind,
    Language, Level, Machine, Producer, Role, Sampling, Spread, Strides, Timing, WallSource,
};

/// Changes only when a field is removed or changes meaning.
pub(crate) const FORMAT: u32 = 1;

/// Named figures; those without a value are left out.
pub(crate) type Figures = BTreeMap<String, f64>;

/// A figure's name in [`Figures`] and its place in the model.
pub(crate) type Field<T> = (&'static str, fn(&mut T) -> &mut Option<f64>);

/// A row's `timing` holds those of these that have no field of their own in the row.
pub(crate) const TIMING: [Field<Timing>; 11] = [
    ("exclusive_coverage", |it| &mut it.exclusive.coverage),
    ("exclusive_wall_s", |it| &mut it.exclusive.wall_s),
    ("exclusive_max_s", |it| &mut it.exclusive.max_s),
    ("inclusive_coverage", |it| &mut it.inclusive.coverage),
    ("inclusive_wall_s", |it| &mut it.inclusive.wall_s),
    ("inclusive_max_s", |it| &mut it.inclusive.max_s),
    ("load_balance_speedup", |it| &mut it.load_balance_speedup),
    ("gflops", |it| &mut it.gflops),
    ("coverage_deviation", |it| &mut it.coverage_deviation),
    ("time_deviation_s", |it| &mut it.time_deviation_s),
    ("efficiency", |it| &mut it.efficiency),
];

pub(crate) const ANALYSIS: [Field<Analysis>; 13] = [
    ("no_scalar_integer_speedup", |it| &mut it.no_scalar_integer_speedup),
    ("fp_vectorized_speedup", |it| &mut it.fp_vectorized_speedup),
    ("fp_only_speedup", |it| &mut it.fp_only_speedup),
    ("array_access_efficiency", |it| &mut it.array_access_efficiency),
    ("paths", |it| &mut it.paths),
    ("cycles", |it| &mut it.cycles),
    ("divider_cycles", |it| &mut it.divider_cycles),
    ("recurrence_cycles", |it| &mut it.recurrence_cycles),
    ("instructions", |it| &mut it.instructions),
    ("calls", |it| &mut it.calls),
    ("flop", |it| &mut it.flop),
    ("bytes_loaded", |it| &mut it.bytes_loaded),
    ("bytes_stored", |it| &mut it.bytes_stored),
];

#[derive(Serialize, Deserialize)]
pub(crate) struct Export {
    pub format: u32,
    pub reports: Vec<ReportData>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ReportData {
    pub name: String,
    pub title: Option<String>,
    pub date: Option<String>,
    pub commit: Option<String>,
    pub label: Option<String>,
    pub kind: Kind,
    pub program: Option<String>,
    /// The producer's version again, if that is MAQAO.
    pub maqao_version: Option<String>,
    /// A snapshot without one is MAQAO's, and holds its words in place of kinds, roles and verdicts.
    pub producer: Option<Producer>,
    /// With `cpu` and `language`: what book.toml stated.
    pub compiler: Option<String>,
    pub cpu: Option<String>,
    pub language: Option<Language>,
    /// Functions refer to these by position.
    pub flags: Vec<String>,
    pub runs: Vec<RunData>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unmeasured_functions: Vec<FunctionData>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unmeasured_loops: Vec<LoopData>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RunData {
    pub name: String,
    pub wall_s: Option<f64>,
    pub threads: Option<u32>,
    /// The whole plan, with overlaps counted once.
    pub saved_s: Option<f64>,
    pub wall_source: WallSource,
    /// Only where it is not the wall time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profiled_s: Option<f64>,
    pub sampled_s: Option<f64>,
    pub sampling_period_s: Option<f64>,
    pub processes: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started_threads: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub configured_threads: Option<u32>,
    pub flags: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flags_verdict: Option<FlagsVerdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments_hash: Option<ArgumentsHash>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub modules: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub build_ids: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub code_hashes: BTreeMap<String, String>,
    pub global_metrics: Vec<(String, String)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub repetitions_s: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repetitions_range_s: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sampling: Option<Box<Sampling>>,
    pub machine: Machine,
    pub categories: Vec<Category>,
    pub functions: Vec<FunctionData>,
    pub loops: Vec<LoopData>,
    /// With `plan`: worked out again on reading.
    #[serde(skip_deserializing)]
    pub findings: Vec<FindingData>,
    #[serde(skip_deserializing)]
    pub plan: Vec<ItemData>,
    /// With `best_trial`: a summary. Trials are read back from their own file alone.
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    pub trials: Vec<TrialData>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub best_trial: Option<TrialData>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct FunctionData {
    pub key: String,
    pub name: String,
    pub module: Option<String>,
    /// With `time_s`: its loops included.
    pub coverage: Option<f64>,
    pub time_s: Option<f64>,
    pub threads: Option<u32>,
    #[serde(skip_deserializing)]
    pub page: String,
    /// Its position in the report, which settles ties.
    pub index: usize,
    /// It has no row of its own in the report.
    #[serde(skip_serializing_if = "Not::not")]
    pub summed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub kind: FunctionKind,
    #[serde(skip_serializing_if = "Not::not")]
    pub in_kernel: bool,
    /// Its file, and its first and last line.
    pub place: Option<(String, u32, u32)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flags: Option<usize>,
    pub timing: Figures,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<Category>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<Box<Spread>>,
    /// With `detail`: only from an input that holds the samples themselves.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub per_thread_s: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct LoopData {
    pub key: String,
    pub id: u32,
    /// Of its header in the ELF file, where we read its code.
    #[serde(skip_serializing_if = "Option::is_none", skip_deserializing)]
    pub address: Option<u64>,
    pub module: Option<String>,
    pub function: String,
    pub file: Option<String>,
    pub first_line: Option<u32>,
    pub last_line: Option<u32>,
    pub parent: Option<String>,
    pub level: Option<Level>,
    /// With `max_time_s`: without its inner loops.
    pub coverage: Option<f64>,
    pub max_time_s: Option<f64>,
    pub threads: Option<u32>,
    pub vectorization_ratio: Option<f64>,
    pub vector_length_use: Option<f64>,
    pub fully_vectorized_speedup: Option<f64>,
    pub load_balance_speedup: Option<f64>,
    pub strides: Option<Strides>,
    #[serde(skip_deserializing)]
    pub page: String,
    /// Its position in the report, which settles ties.
    pub index: usize,
    /// Only where `module` and `function` do not tell which function it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function_key: Option<String>,
    pub timing: Figures,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<Category>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<Box<Spread>>,
    /// With `detail`: only from an input that holds the samples themselves.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub per_thread_s: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
    #[serde(skip_serializing_if = "Figures::is_empty")]
    pub analysis: Figures,
    #[serde(skip_serializing_if = "is_default")]
    pub analyser: Analyser,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bottlenecks: Option<String>,
    /// The analyser's own word for `role`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub machine_code: Option<Box<LoopFacts>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<RemarkData>,
}

/// A compiler's remark without its message, which may quote the source.
#[derive(Serialize, Deserialize)]
pub(crate) struct RemarkData {
    pub compiler: String,
    pub line: u32,
    pub vectorized: bool,
    pub cause: Option<Cause>,
    pub nearby: bool,
}

impl From<&CompilerRemark> for RemarkData {
    fn from(&CompilerRemark { compiler, line, vectorized, cause, nearby, .. }: &CompilerRemark) -> Self {
        Self { compiler: compiler.to_owned(), line, vectorized, cause, nearby }
    }
}

#[derive(Serialize)]
pub(crate) struct FindingData {
    pub rule: &'static str,
    /// Keys, the largest gain first.
    pub loops: Vec<String>,
    pub functions: Vec<String>,
    pub saved_s: Option<f64>,
    pub saved_range_s: Option<[f64; 2]>,
    pub confidence: &'static str,
}

#[derive(Serialize)]
pub(crate) struct ItemData {
    pub id: String,
    pub title: String,
    #[serde(flatten)]
    pub finding: FindingData,
    pub fixes: Vec<FixData>,
    pub effort: &'static str,
    /// Its position in the run's `trials`, where the gain was measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trial: Option<usize>,
}

#[derive(Serialize)]
pub(crate) struct TrialData {
    pub title: String,
    pub fixes: Vec<String>,
    pub flags: Vec<String>,
    pub settings: BTreeMap<String, String>,
    pub has_patch: bool,
    pub on_top_of: Vec<usize>,
    pub verdict: serde_json::Value,
    pub speedup: serde_json::Value,
    pub is_reliable: bool,
}

#[derive(Serialize)]
pub(crate) struct FixData {
    pub fix: &'static str,
    pub rule: &'static str,
    pub saved_range_s: [f64; 2],
    pub flags: Vec<String>,
    pub directives: Vec<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
