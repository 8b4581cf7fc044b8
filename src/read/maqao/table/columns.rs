//! The one table of column names: every spelling that MAQAO has used, in pages and in CSV files.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use crate::read::maqao::number::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Field {
    LoopId,
    FunctionNumber,
    /// A function's name or, in a tree, a loop's label.
    Name,
    Module,
    Location,
    SourceFile,
    SourceLines,
    Level,
    Flags,
    Coverage(Scope),
    WallTime(Scope),
    MaxTime(Scope),
    CoverageDeviation(Scope),
    TimeDeviation(Scope),
    MeanTime,
    /// Over the repetitions of a stability report.
    MedianCoverage,
    MedianWallTime,
    LeastMaxTime,
    MedianMaxTime,
    MeanMaxTime,
    GreatestMaxTime,
    Threads,
    Balance,
    Gflops,
    Efficiency,
    Categories,
    VectorizationRatio,
    VectorLengthUse,
    NoScalarIntegerSpeedup,
    FpVectorizedSpeedup,
    FullyVectorizedSpeedup,
    FpOnlySpeedup,
    Stride0,
    Stride1,
    StrideN,
    StrideUnknown,
    StrideIndirect,
    ArrayAccess,
    Paths,
    PathId,
    Cycles,
    CyclesIfNoScalarInteger,
    CyclesIfFpVectorized,
    CyclesIfFullyVectorized,
    CyclesIfFpOnly,
    DividerCycles,
    RecurrenceCycles,
    Instructions,
    Calls,
    Flop,
    FlopOf(Operation),
    BytesLoaded,
    BytesStored,
    Bottlenecks,
    Version,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Add,
    Multiply,
    FusedMultiplyAdd,
    Divide,
    SquareRoot,
    Reciprocal,
    ReciprocalSquareRoot,
}

/// Whether a figure counts the loops inside its row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Scope {
    Exclusive,
    Inclusive,
    /// Inclusive for a function, and for a loop if an exclusive column stands beside it.
    Unstated,
}

use Field::*;
use Operation::*;
use Scope::*;

/// In lower case and without units.
const COLUMNS: &[(Field, &[&str])] = &[
    (LoopId, &["loop id", "loop_id", "id", "asm loop id", "assembly loop id"]),
    (FunctionNumber, &["function_id"]),
    (Name, &["name", "source function", "function", "function name", "function_name"]),
    (Module, &["module"]),
    (Location, &["source location", "source_info", "source info", "source"]),
    (SourceFile, &["source file"]),
    (SourceLines, &["source lines"]),
    (Level, &["level"]),
    (Flags, &["compilation options", "comp_str"]),
    (Coverage(Unstated), &["coverage", "cov", "time_p", "time average (%)"]),
    (Coverage(Exclusive), &["exclusive coverage", "coverage excluding loops", "exc_time_p"]),
    (Coverage(Inclusive), &["inclusive coverage", "inc_time_p"]),
    (WallTime(Unstated), &["time", "time w.r.t. wall time", "time_s", "time average"]),
    (WallTime(Exclusive), &["exclusive time w.r.t. wall time", "exc_time_s"]),
    (WallTime(Inclusive), &["inclusive time w.r.t. wall time", "inc_time_s"]),
    (MaxTime(Unstated), &["max time over threads", "time_s_max", "time max"]),
    (MaxTime(Exclusive), &["max exclusive time over threads", "exc_time_s_max"]),
    (MaxTime(Inclusive), &["max inclusive time over threads", "max inc. time over threads", "inc_time_s_max"]),
    (CoverageDeviation(Unstated), &["deviation (coverage)", "cov_deviation"]),
    (CoverageDeviation(Exclusive), &["exc_cov_deviation"]),
    (CoverageDeviation(Inclusive), &["inc_cov_deviation"]),
    (TimeDeviation(Unstated), &["deviation (walltime)", "deviation (time)", "time_deviation"]),
    (TimeDeviation(Exclusive), &["exc_time_deviation"]),
    (TimeDeviation(Inclusive), &["inc_time_deviation"]),
    (MeanTime, &["time_s_avg", "exc_time_s_avg"]),
    (MedianCoverage, &["med (coverage)"]),
    (MedianWallTime, &["med (time w.r.t. wall time)"]),
    (LeastMaxTime, &["min (max time over threads)"]),
    (MedianMaxTime, &["med (max time over threads)"]),
    (MeanMaxTime, &["avg (max time over threads)"]),
    (GreatestMaxTime, &["max (max time over threads)"]),
    (Threads, &["nb threads", "nb_threads"]),
    (Balance, &["speedup if perfect load balancing", "speedup if perfectly load balanced"]),
    (Gflops, &["gflops"]),
    (Efficiency, &["efficiency"]),
    (Categories, &["categories", "cats"]),
    (
        VectorizationRatio,
        &["vectorization ratio", "vect. ratio", "vectorization ratio all", "packed ratio all", "vec. ratio (%): all"],
    ),
    (
        VectorLengthUse,
        &[
            "vector length use",
            "vectorization efficiency",
            "vector-efficiency ratio all",
            "vec eff ratio all",
            "vec. eff. ratio (%): all",
        ],
    ),
    (NoScalarIntegerSpeedup, &["speedup if no scalar integer", "cqa speedup if no scalar integer", "speedup if clean"]),
    (
        FpVectorizedSpeedup,
        &["speedup if fp vectorized", "speedup if fp arith vectorized", "cqa speedup if fp arith vectorized"],
    ),
    (FullyVectorizedSpeedup, &["speedup if fully vectorized", "cqa speedup if fully vectorized"]),
    (FpOnlySpeedup, &["speedup if fp only"]),
    (Stride0, &["stride 0", "stride_0"]),
    (Stride1, &["stride 1", "stride_1"]),
    (StrideN, &["stride n", "stride_n"]),
    (StrideUnknown, &["stride unknown", "stride_unknown"]),
    (StrideIndirect, &["stride indirect", "stride_indirect"]),
    (ArrayAccess, &["array access efficiency"]),
    (Paths, &["number of paths", "nb paths"]),
    (PathId, &["path id"]),
    (Cycles, &["cqa cycles", "cycles l1", "[l1] nb cycles: max"]),
    (CyclesIfNoScalarInteger, &["cycles l1 if clean", "[l1] nb cycles if clean: max"]),
    (CyclesIfFpVectorized, &["cycles l1 if fp arith vectorized", "[l1] nb cycles if fp arith vectorized: max"]),
    (CyclesIfFullyVectorized, &["cycles l1 if fully vectorized", "[l1] nb cycles if fully vectorized: max"]),
    (CyclesIfFpOnly, &["cycles l1 if only fp", "[l1] nb cycles if only fp: max"]),
    (DividerCycles, &["cycles div sqrt max", "div/sqrt cycles"]),
    (RecurrenceCycles, &["recmii", "inter-iter dependencies cycles", "recmii (cycles): max"]),
    (Instructions, &["nb instructions", "nb insns", "nb instr."]),
    (Calls, &["call count"]),
    (Flop, &["nb total fp operations"]),
    (FlopOf(Add), &["nb flop add-sub", "nb flop: add-sub"]),
    (FlopOf(Multiply), &["nb flop mul", "nb flop: mul"]),
    (FlopOf(FusedMultiplyAdd), &["nb flop fma", "nb flop: fma"]),
    (FlopOf(Divide), &["nb flop div", "nb flop: div"]),
    (FlopOf(SquareRoot), &["nb flop sqrt", "nb flop: sqrt"]),
    (FlopOf(Reciprocal), &["nb flop rcp", "nb flop: rcp"]),
    (FlopOf(ReciprocalSquareRoot), &["nb flop rsqrt", "nb flop: rsqrt"]),
    (BytesLoaded, &["bytes loaded"]),
    (BytesStored, &["bytes stored"]),
    (Bottlenecks, &["bottlenecks"]),
    (Version, &["unroll loop type", "unroll/vectorization loop type"]),
];

const UNITS: [&str; 4] = ["[tid]", "(%)", "(s)", "(% app. time)"];

static BY_NAME: LazyLock<HashMap<&str, Field>> =
    LazyLock::new(|| COLUMNS.iter().flat_map(|&(field, names)| names.iter().map(move |&name| (name, field))).collect());

impl Field {
    /// The values that a numeric column can hold; `None` for text.
    pub(crate) fn range(self) -> Option<Range> {
        match self {
            LoopId | FunctionNumber | Name | Module | Location | SourceFile | SourceLines | Level | Flags => None,
            Categories | PathId | Bottlenecks | Version => None,
            Coverage(_) | MedianCoverage | VectorizationRatio => Some(Range::Percent),
            WallTime(_) | MaxTime(_) | TimeDeviation(_) | MeanTime | MedianWallTime => Some(Range::Seconds),
            LeastMaxTime | MedianMaxTime | MeanMaxTime | GreatestMaxTime => Some(Range::Seconds),
            Threads => Some(Range::Count),
            _ => Some(Range::Ratio),
        }
    }

    pub(crate) fn is_per_run(self) -> bool {
        let has_scope =
            matches!(self, Coverage(_) | WallTime(_) | MaxTime(_) | CoverageDeviation(_) | TimeDeviation(_));
        has_scope || matches!(self, Threads | Balance | Gflops | Efficiency | Categories)
    }
}

/// A header with single spaces between its words.
fn tidy(header: &str) -> Cow<'_, str> {
    let header = header.trim();
    let is_tidy = header.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) && !header.contains("  ");
    if is_tidy { header.into() } else { header.split_whitespace().collect::<Vec<_>>().join(" ").into() }
}

fn without_units(lower: &str) -> &str {
    UNITS.iter().fold(lower, |text, unit| text.strip_suffix(unit).unwrap_or(text).trim_end())
}

fn field_named(lower: &str) -> Option<Field> {
    BY_NAME.get(lower).or_else(|| BY_NAME.get(without_units(lower))).copied()
}

/// The field of a header that names no run.
pub(crate) fn recognize_plain(header: &str) -> Option<Field> {
    field_named(&tidy(header).to_ascii_lowercase())
}

/// The field that a header names, and the run's name if that stands in it: `Coverage run_0 (%)`, `(2T) Efficiency`.
pub(crate) fn recognize(header: &str) -> Option<(Field, String)> {
    const LONGEST_NAME_IN_WORDS: usize = 6;
    let header = tidy(header);
    let lower = header.to_ascii_lowercase();
    if let Some(field) = field_named(&lower) {
        return Some((field, String::new()));
    }
    let bare = without_units(&lower);
    let per_run = |name: &str| BY_NAME.get(name).copied().filter(|field| field.is_per_run());
    if let Some((run, name)) = bare.strip_prefix('(').and_then(|rest| rest.rsplit_once(") ")) {
        return Some((per_run(name)?, header[1..=run.len()].to_owned()));
    }
    let spaces = bare.match_indices(' ').take(LONGEST_NAME_IN_WORDS);
    let (field, end) = spaces.filter_map(|(at, _)| Some((per_run(&bare[..at])?, at))).last()?;
    Some((field, header[end + 1..bare.len()].to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_run_inside_a_header() {
        for (header, field, run) in [
            ("Coverage (%)", Coverage(Unstated), ""),
            ("COVERAGE  Run_0 (%)", Coverage(Unstated), "Run_0"),
            ("Coverage Excluding Loops 4 ranks (%)", Coverage(Exclusive), "4 ranks"),
            ("Time w.r.t. Wall Time a/b (s)", WallTime(Unstated), "a/b"),
            ("Time Average (%)", Coverage(Unstated), ""),
            ("Time Max(s) [TID]", MaxTime(Unstated), ""),
            ("Deviation (coverage) é", CoverageDeviation(Unstated), "é"),
            ("(2T) Efficiency", Efficiency, "2T"),
        ] {
            assert_eq!(recognize(header), Some((field, run.to_owned())), "{header}");
        }
        assert_eq!(recognize("Module owner"), None);
        assert_eq!(recognize("(2T) Potential Speed-Up (%)"), None);
    }
}
