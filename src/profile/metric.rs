//! The numeric columns that the site shows, each with its entry in the glossary.

use super::Row;

/// A loop with a lower vectorization ratio is scalar in practice.
pub(crate) const SCALAR_BELOW: f64 = 30.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Seconds,
    Percent,
    Factor,
    Count,
}

impl Unit {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Seconds => "s",
            Self::Percent => "%",
            Self::Factor => "×",
            Self::Count => "",
        }
    }
}

#[derive(Debug)]
pub(crate) struct Metric {
    /// Its anchor in the glossary.
    pub id: &'static str,
    pub label: &'static str,
    pub unit: Unit,
    /// Digits after the point in a table's column.
    pub decimals: usize,
    /// What it is, in a few plain words.
    pub gist: &'static str,
    /// How it is defined and how it misleads.
    pub meaning: &'static str,
    pub read: fn(&Row<'_>) -> Option<f64>,
}

/// Each metric is a static, so its address tells it from the others.
impl PartialEq for Metric {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// Measured while the program ran.
pub(crate) static PROFILED: [&Metric; 11] = [
    &ELAPSED,
    &COVERAGE,
    &LONGEST,
    &THREADS,
    &BALANCE,
    &GFLOPS,
    &INCLUSIVE_COVERAGE,
    &INCLUSIVE_LONGEST,
    &WALL_SHARE,
    &DEVIATION,
    &EFFICIENCY,
];

/// Read from the machine code.
pub(crate) static ANALYSED: [&Metric; 22] = [
    &VECTORIZATION,
    &VECTOR_WIDTH,
    &FULLY_VECTORIZED,
    &FP_VECTORIZED,
    &NO_SCALAR_INTEGER,
    &FP_ONLY,
    &STRIDE_CONSTANT,
    &STRIDE_UNIT,
    &STRIDE_FIXED,
    &STRIDE_UNKNOWN,
    &STRIDE_INDIRECT,
    &ARRAY_ACCESS,
    &PATHS,
    &CYCLES,
    &DIVIDER_CYCLES,
    &RECURRENCE_CYCLES,
    &INSTRUCTIONS,
    &CALLS,
    &FLOP,
    &BYTES_LOADED,
    &BYTES_STORED,
    &INTENSITY,
];

pub(crate) fn all() -> impl Iterator<Item = &'static Metric> + Clone {
    PROFILED.into_iter().chain(ANALYSED)
}

pub(crate) static ELAPSED: Metric = Metric {
    id: "elapsed",
    label: "Elapsed",
    unit: Unit::Seconds,
    decimals: 2,
    gist: "of the run spent here",
    meaning: "The seconds of the run that a row lasts: the slowest thread's time divided by the imbalance, or all \
        of that time when most threads stand idle. loopbook sorts by it, \
        because coverage buries serial code. A loop's figure leaves out its inner loops; a function's \
        includes its loops.",
    read: |row| row.elapsed_s(),
};

pub(crate) static COVERAGE: Metric = Metric {
    id: "coverage",
    label: "Coverage",
    unit: Unit::Percent,
    decimals: 2,
    gist: "of all threads' samples",
    meaning: "The share of the samples taken on all threads. With 64 threads, a second on one thread weighs a 64th \
        of a second on all of them, so serial code looks far smaller than it is. Called functions are never \
        included.",
    read: |row| row.coverage(),
};

pub(crate) static LONGEST: Metric = Metric {
    id: "slowest-thread",
    label: "Slowest thread",
    unit: Unit::Seconds,
    decimals: 2,
    gist: "on the thread that stayed longest",
    meaning: "MAQAO's Max Time Over Threads: the largest total that one thread spent in the row. The maxima of two \
        rows may come from different threads, so they do not add up.",
    read: |row| row.share().max_s,
};

pub(crate) static THREADS: Metric = Metric {
    id: "threads",
    label: "Threads",
    unit: Unit::Count,
    decimals: 0,
    gist: "were sampled here",
    meaning: "The threads, over all processes, with at least one sample in the row. A short parallel loop is \
        missed by some threads, so a low count means something only when the row lasts long.",
    read: |row| row.timing()?.threads.map(f64::from),
};

pub(crate) static BALANCE: Metric = Metric {
    id: "imbalance",
    label: "Imbalance",
    unit: Unit::Factor,
    decimals: 2,
    gist: "slowest thread against the mean",
    meaning: "MAQAO's Speedup If Perfect Load Balancing. Threads that never ran the row are left out of the mean, \
        so serial code reads 1. On a cold row it is sampling noise, and it reads 0 when the mean rounds to \
        nothing. Judge it by the seconds between the slowest thread and the mean.",
    read: |row| row.timing()?.load_balance_speedup,
};

pub(crate) static GFLOPS: Metric = Metric {
    id: "gflops",
    label: "GFLOP/s",
    unit: Unit::Count,
    decimals: 1,
    gist: "all threads together",
    meaning: "Billions of floating-point operations per second while in the row. Take it as an order of magnitude, \
        and only on hot rows. Zero is fair evidence that the row does no floating-point work.",
    read: |row| row.timing()?.gflops,
};

pub(crate) static INCLUSIVE_COVERAGE: Metric = Metric {
    id: "inclusive-coverage",
    label: "Inclusive coverage",
    unit: Unit::Percent,
    decimals: 2,
    gist: "with the loops inside",
    meaning: "Coverage with nested loops counted in. Some reports write 0 here beside a positive exclusive \
        coverage; loopbook leaves such a figure out and says so on the report's page.",
    read: |row| row.subject.as_loop().and(row.inclusive().coverage),
};

pub(crate) static INCLUSIVE_LONGEST: Metric = Metric {
    id: "inclusive-slowest-thread",
    label: "Inclusive slowest thread",
    unit: Unit::Seconds,
    decimals: 2,
    gist: "with the loops inside",
    meaning: "The slowest thread's time with nested loops counted in.",
    read: |row| row.subject.as_loop().and(row.inclusive().max_s),
};

pub(crate) static WALL_SHARE: Metric = Metric {
    id: "wall-share",
    label: "Coverage in seconds",
    unit: Unit::Seconds,
    decimals: 2,
    gist: "coverage rescaled, not a duration",
    meaning: "MAQAO's Time w.r.t. Wall Time: coverage multiplied by the busiest thread's active time. It \
        understates serial rows and overstates parallel ones.",
    read: |row| row.share().wall_s,
};

pub(crate) static DEVIATION: Metric = Metric {
    id: "deviation",
    label: "Deviation",
    unit: Unit::Seconds,
    decimals: 2,
    gist: "spread between threads",
    meaning: "The sample standard deviation of the threads' times in the row.",
    read: |row| row.timing()?.time_deviation_s,
};

pub(crate) static EFFICIENCY: Metric = Metric {
    id: "efficiency",
    label: "MAQAO efficiency",
    unit: Unit::Count,
    decimals: 2,
    gist: "against the first run",
    meaning: "MAQAO's scaling efficiency. It rests on coverage and on a thread count that includes idle runtime \
        threads, so it can exceed 1. loopbook judges scaling from elapsed times.",
    read: |row| row.timing()?.efficiency,
};

pub(crate) static VECTORIZATION: Metric = Metric {
    id: "vectorization",
    label: "Vectorized",
    unit: Unit::Percent,
    decimals: 0,
    gist: "of instructions are packed",
    meaning: "MAQAO's Vectorization Ratio: the share of the instructions that could work on vectors and do. \
        Gathers and shuffles count, so a high figure does not prove fast code. Under 30 % the loop is scalar \
        in practice.",
    read: |row| row.analysis()?.vectorization_ratio,
};

pub(crate) static VECTOR_WIDTH: Metric = Metric {
    id: "vector-width",
    label: "Vector width",
    unit: Unit::Percent,
    decimals: 1,
    gist: "of the widest register is used",
    meaning: "MAQAO's Vector Length Use. It is never 0: one double fills 12.5 % of a 512-bit register and 25 % of \
        a 256-bit one. A fully vectorized loop at 25 % is 128-bit code on a 512-bit machine.",
    read: |row| row.analysis()?.vector_length_use,
};

pub(crate) static FULLY_VECTORIZED: Metric = Metric {
    id: "if-fully-vectorized",
    label: "If fully vectorized",
    unit: Unit::Factor,
    decimals: 2,
    gist: "at best, with data in L1",
    meaning: "The speedup if every instruction ran at full width. Like the other speedups it is an upper bound \
        that assumes data in the L1 cache and ignores whether the change is legal. It is often just the \
        number of lanes; a loop that waits for memory gains little of it. The speedups are alternatives: \
        never multiply them.",
    read: |row| row.analysis()?.fully_vectorized_speedup,
};

pub(crate) static FP_VECTORIZED: Metric = Metric {
    id: "if-fp-vectorized",
    label: "If FP vectorized",
    unit: Unit::Factor,
    decimals: 2,
    gist: "at best, with data in L1",
    meaning: "The speedup if floating-point arithmetic ran at full width and loads and stores stayed as they are. \
        It is 1 when there is no such arithmetic, or when it is not the bottleneck.",
    read: |row| row.analysis()?.fp_vectorized_speedup,
};

pub(crate) static NO_SCALAR_INTEGER: Metric = Metric {
    id: "if-no-scalar-integer",
    label: "If no scalar integer",
    unit: Unit::Factor,
    decimals: 2,
    gist: "at best, with data in L1",
    meaning: "The speedup if scalar integer and address instructions cost nothing. In a loop without floating- \
        point work those instructions are the work, and the figure means little.",
    read: |row| row.analysis()?.no_scalar_integer_speedup,
};

pub(crate) static FP_ONLY: Metric = Metric {
    id: "if-fp-only",
    label: "If FP only",
    unit: Unit::Factor,
    decimals: 2,
    gist: "at best, with data in L1",
    meaning: "The speedup if only the floating-point arithmetic were left.",
    read: |row| row.analysis()?.fp_only_speedup,
};

pub(crate) static STRIDE_CONSTANT: Metric = Metric {
    id: "stride-0",
    label: "Stride 0",
    unit: Unit::Count,
    decimals: 1,
    gist: "streams stay at one address",
    meaning: "Memory streams whose address does not move: an accumulator, a stack slot, a pointer loaded again. \
        Stride columns count streams, not bytes or time. A fraction is a mean over the paths of a body that \
        branches. NA means not analysed, which is not the same as regular.",
    read: |row| Some(row.analysis()?.strides?.constant),
};

pub(crate) static STRIDE_UNIT: Metric = Metric {
    id: "stride-1",
    label: "Stride 1",
    unit: Unit::Count,
    decimals: 1,
    gist: "streams step to the next element",
    meaning: "Streams that walk through contiguous elements, as a[i] does. An index array is itself such a stream.",
    read: |row| Some(row.analysis()?.strides?.unit),
};

pub(crate) static STRIDE_FIXED: Metric = Metric {
    id: "stride-n",
    label: "Stride n",
    unit: Unit::Count,
    decimals: 1,
    gist: "streams skip a fixed distance",
    meaning: "Streams that move by a constant larger than one element: a field in an array of structs, or a column \
        of a fixed-size array.",
    read: |row| Some(row.analysis()?.strides?.fixed),
};

pub(crate) static STRIDE_UNKNOWN: Metric = Metric {
    id: "stride-unknown",
    label: "Stride unknown",
    unit: Unit::Count,
    decimals: 1,
    gist: "streams step by a run-time value",
    meaning: "Streams whose step is held in a register, as in a[i * lda] or a Fortran assumed-shape array. The \
        step may well be 1.",
    read: |row| Some(row.analysis()?.strides?.unknown),
};

pub(crate) static STRIDE_INDIRECT: Metric = Metric {
    id: "stride-indirect",
    label: "Stride indirect",
    unit: Unit::Count,
    decimals: 1,
    gist: "streams use a loaded or computed address",
    meaning: "Streams whose address MAQAO cannot follow. That does not prove an index array: several of them with \
        no stride 1 point to addresses computed from a collapsed index.",
    read: |row| Some(row.analysis()?.strides?.indirect),
};

pub(crate) static ARRAY_ACCESS: Metric = Metric {
    id: "array-access",
    label: "Array access efficiency",
    unit: Unit::Percent,
    decimals: 0,
    gist: "a score made from the strides",
    meaning: "Strides 0 and 1 count in full, stride n three quarters, unknown strides half, and indirect ones \
        nothing.",
    read: |row| row.analysis()?.array_access_efficiency,
};

pub(crate) static PATHS: Metric = Metric {
    id: "paths",
    label: "Paths",
    unit: Unit::Count,
    decimals: 0,
    gist: "through the loop's body",
    meaning: "Control-flow paths through one iteration. The static figures are plain means over them: a path that \
        never runs weighs as much as the usual one.",
    read: |row| row.analysis()?.paths,
};

pub(crate) static CYCLES: Metric = Metric {
    id: "cycles",
    label: "Cycles",
    unit: Unit::Count,
    decimals: 1,
    gist: "per iteration, with data in L1",
    meaning: "The cost of one iteration of the binary loop, which may be many iterations of the source, with all \
        data in L1 and every branch predicted.",
    read: |row| row.analysis()?.cycles,
};

pub(crate) static DIVIDER_CYCLES: Metric = Metric {
    id: "divider-cycles",
    label: "Divider cycles",
    unit: Unit::Count,
    decimals: 1,
    gist: "spent on division and square root",
    meaning: "How long the divider is busy in one iteration. It sets the pace when it is close to the loop's \
        cycles.",
    read: |row| row.analysis()?.divider_cycles,
};

pub(crate) static RECURRENCE_CYCLES: Metric = Metric {
    id: "recurrence-cycles",
    label: "Recurrence cycles",
    unit: Unit::Count,
    decimals: 1,
    gist: "waiting for the last iteration",
    meaning: "The longest chain of dependencies from one iteration to the next. It sets the pace when it is close \
        to the loop's cycles.",
    read: |row| row.analysis()?.recurrence_cycles,
};

pub(crate) static INSTRUCTIONS: Metric = Metric {
    id: "instructions",
    label: "Instructions",
    unit: Unit::Count,
    decimals: 0,
    gist: "per iteration",
    meaning: "Machine instructions in one iteration of the binary loop.",
    read: |row| row.analysis()?.instructions,
};

pub(crate) static CALLS: Metric = Metric {
    id: "calls",
    label: "Calls",
    unit: Unit::Count,
    decimals: 1,
    gist: "per iteration",
    meaning: "Call instructions in one iteration. The time of the function called is listed under that function.",
    read: |row| row.analysis()?.calls,
};

pub(crate) static FLOP: Metric = Metric {
    id: "flop",
    label: "FLOP",
    unit: Unit::Count,
    decimals: 0,
    gist: "per iteration",
    meaning: "Floating-point operations in one iteration of the binary loop.",
    read: |row| row.analysis()?.flop,
};

pub(crate) static BYTES_LOADED: Metric = Metric {
    id: "bytes-loaded",
    label: "Bytes loaded",
    unit: Unit::Count,
    decimals: 0,
    gist: "per iteration",
    meaning: "Bytes read in one iteration, from any level of memory, stack included.",
    read: |row| row.analysis()?.bytes_loaded,
};

pub(crate) static BYTES_STORED: Metric = Metric {
    id: "bytes-stored",
    label: "Bytes stored",
    unit: Unit::Count,
    decimals: 0,
    gist: "per iteration",
    meaning: "Bytes written in one iteration, register spills included.",
    read: |row| row.analysis()?.bytes_stored,
};

pub(crate) static INTENSITY: Metric = Metric {
    id: "intensity",
    label: "FLOP per byte",
    unit: Unit::Count,
    decimals: 2,
    gist: "loaded or stored",
    meaning: "Arithmetic intensity as the L1 cache sees it. Main memory sees fewer bytes, so the intensity that \
        matters for bandwidth is higher.",
    read: |row| row.analysis()?.intensity(),
};
