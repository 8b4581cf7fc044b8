//! A made-up profile of any size, and MAQAO's tables of it.

use loopbook::kernels::random::Random;

const WALL_S: f64 = 75.0;
pub(crate) const THREADS: usize = 128;
const MODULES: [&str; 5] = ["app", "libgrid.so", "libsolve.so", "libflux.so", "libio.so"];
const VERBS: [&str; 8] = ["smooth", "restrict", "prolong", "exchange", "limit", "pack", "assemble", "integrate"];
const NESTS: [&[&str]; 3] = [&["Single"], &["Outermost", "Innermost"], &["Outermost", "InBetween", "Innermost"]];

/// The columns of each run, with `#` for its name.
pub(crate) const RUN_COLUMNS: [&str; 9] = [
    "Exclusive coverage # (%)",
    "Inclusive coverage # (%)",
    "Max Exclusive Time Over Threads # (s)",
    "Max Inclusive Time Over Threads # (s)",
    "Exclusive Time w.r.t. Wall Time # (s)",
    "Inclusive Time w.r.t. Wall Time # (s)",
    "Nb Threads #",
    "GFLOPS #",
    "Speedup If Perfect Load Balancing #",
];
pub(crate) const STATIC_COLUMNS: [&str; 10] = [
    "Vectorization Ratio (%)",
    "Vector Length Use (%)",
    "Speedup If No Scalar Integer",
    "Speedup If FP Vectorized",
    "Speedup If Fully Vectorized",
    "Stride 0",
    "Stride 1",
    "Stride n",
    "Stride Unknown",
    "Stride Indirect",
];

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub loops: usize,
    /// Each function holds from one loop nest to so many.
    pub most_nests: usize,
    /// Names are padded with template arguments to this length.
    pub name_length: usize,
    pub runs: usize,
    pub seed: u64,
}

impl Shape {
    pub(crate) fn usual(loops: usize) -> Self {
        Self { loops, most_nests: 4, name_length: 0, runs: 1, seed: 1 }
    }
}

pub(crate) struct Function {
    pub name: String,
    pub module: &'static str,
    pub file: String,
    pub loops: Vec<Loop>,
}

pub(crate) struct Loop {
    pub id: usize,
    /// 0 for an outermost loop.
    pub depth: usize,
    pub first: usize,
    pub last: usize,
    pub level: &'static str,
    /// In the order of `RUN_COLUMNS`, then of `STATIC_COLUMNS`.
    pub cells: Vec<String>,
}

/// Rows of cells, the header first.
pub(crate) type Table = Vec<Vec<String>>;

impl Function {
    pub(crate) fn coverage(&self) -> f64 {
        self.loops.iter().map(Loop::coverage).sum()
    }
}

impl Loop {
    pub(crate) fn coverage(&self) -> f64 {
        self.cells[0].parse().expect("the first cell is a number")
    }

    /// The cells of `STATIC_COLUMNS`.
    pub(crate) fn analysis(&self) -> &[String] {
        &self.cells[RUN_COLUMNS.len()..]
    }
}

pub(crate) fn seconds(coverage: f64) -> f64 {
    coverage * WALL_S / 100.0
}

/// Coverage falls with rank, as in real profiles, and sums to 95 %.
pub(crate) fn generate(shape: Shape) -> Vec<Function> {
    let mut random = Random::new(shape.seed);
    let harmonic: f64 = (1..=shape.loops).map(|rank| 1.0 / rank as f64).sum();
    let mut coverages: Vec<f64> = (1..=shape.loops).map(|rank| 95.0 / harmonic / rank as f64).collect();
    random.shuffle(&mut coverages);

    let (mut functions, mut next_line) = (Vec::new(), std::collections::HashMap::new());
    while !coverages.is_empty() {
        let verb = VERBS[random.below(VERBS.len())];
        let (name, extension) = name(verb, functions.len(), shape.name_length);
        let file = format!("{verb}_{}.{extension}", random.below(1 + shape.loops / 1000));
        let line: &mut usize = next_line.entry(file.clone()).or_insert(10);
        let mut loops = Vec::new();
        for _ in 0..shape.most_nests - random.below(4) {
            let depth = coverages.len().min(1 + random.below(3));
            let nest = coverages.split_off(coverages.len() - depth);
            let length = 8 + random.below(40);
            for (depth, level) in NESTS[depth.saturating_sub(1)].iter().enumerate().take(depth) {
                let (id, cells) = (coverages.len() + depth, cells(&mut random, &nest[depth..]));
                loops.push(Loop { id, depth, first: *line + 2 * depth, last: *line + length - depth, level, cells });
            }
            *line += length + 5;
        }
        functions.push(Function { name, module: MODULES[random.below(MODULES.len())], file, loops });
    }
    functions
}

fn name(verb: &str, number: usize, length: usize) -> (String, &'static str) {
    let template = |arguments: usize| {
        let arguments = "grid::View<double**, grid::Host>, ".repeat(arguments);
        (format!("void grid::{verb}_{number}<{arguments}3ul>(grid::Range<long> const&, double*)"), "cpp")
    };
    match number % 10 {
        _ if length > 0 => template(length / 34),
        0 => template(5),
        1 | 2 => (format!("{verb}_{number}._omp_fn.0"), "f90"),
        3 | 4 => (format!(".omp_outlined..{number}"), "c"),
        _ => (format!("{verb}_{number}"), "c"),
    }
}

/// The cells of a loop whose coverage comes first in `nest`, before those of its inner loops.
fn cells(random: &mut Random, nest: &[f64]) -> Vec<String> {
    let (own, total) = (nest[0], nest.iter().sum::<f64>());
    let (own_s, total_s) = (seconds(own), seconds(total));
    let balance = 1.0 + random.below(40) as f64 / 100.0;
    let times = [own, total, own_s * balance, total_s * balance, own_s, total_s].map(|value| format!("{value:.5}"));
    let ratio = [0, 0, 0, 5 + random.below(90), 100][random.below(5)] as f64;
    let width = 12.5 + ratio / 100.0 * [12.5, 37.5, 87.5][random.below(3)];
    let speedup = |random: &mut Random| (1.0 + random.below(3) as f64 * 0.6).min(100.0 / width);
    let (gflops, no_integer, fp) = (random.below(3) as f64 * 41.5, speedup(random), speedup(random));
    let rest = [THREADS as f64, gflops, balance, ratio, width, no_integer, fp, 100.0 / width];
    let strides = [(); 5].map(|()| [0.0, 0.0, 0.0, 1.0, 1.0, 2.0, 3.0][random.below(7)]);
    let rounded = rest.into_iter().chain(strides).map(|value| ((value * 100.0).round() / 100.0).to_string());
    times.into_iter().chain(rounded).collect()
}

/// Each loop with its function, and that function's number.
pub(crate) fn loops_of(functions: &[Function]) -> impl Iterator<Item = (usize, &Function, &Loop)> {
    (1..).zip(functions).flat_map(|(id, function)| function.loops.iter().map(move |code| (id, function, code)))
}

/// The loops index. Every run has the same figures.
pub(crate) fn loops_table(functions: &[Function], runs: usize) -> Table {
    let mut header = ["Loop id", "Source Location", "Source Function", "Level"].map(String::from).to_vec();
    header
        .extend(RUN_COLUMNS.iter().flat_map(|column| (0..runs).map(|run| column.replace('#', &format!("run_{run}")))));
    header.extend(STATIC_COLUMNS.map(String::from));
    let row = |(_, Function { name, module, file, .. }, code): (usize, &Function, &Loop)| {
        let Loop { id, first, last, level, cells, .. } = code;
        let (timings, analysis) = cells.split_at(RUN_COLUMNS.len());
        let start = [id.to_string(), format!("{module} - {file}:{first}-{last}"), name.clone(), level.to_string()];
        let timings = timings.iter().flat_map(|cell| std::iter::repeat_n(cell, runs));
        start.into_iter().chain(timings.chain(analysis).cloned()).collect()
    };
    [header].into_iter().chain(loops_of(functions).map(row)).collect()
}

/// The tree of functions and loops: a header, then each function with its loops below it.
pub(crate) fn tree_table(functions: &[Function]) -> Table {
    let header = ["Name", "Module", "Coverage run_0 (%)", "Time w.r.t. Wall Time run_0 (s)", "Nb Threads run_0"];
    let row = |name: String, module: &str, coverage: f64| {
        vec![name, module.into(), format!("{coverage:.5}"), format!("{:.5}", seconds(coverage)), THREADS.to_string()]
    };
    let mut table = vec![header.map(String::from).to_vec()];
    for function @ Function { name, module, file, loops } in functions {
        table.push(row(format!("►{name}+"), module, function.coverage()));
        for code @ Loop { id, first, last, level, .. } in loops {
            let (marker, fold) = if matches!(*level, "Single" | "Innermost") { ('○', "") } else { ('►', "+") };
            table.push(row(format!("{marker}Loop {id} - {file}:{first}-{last} - {module}{fold}"), "", code.coverage()));
        }
    }
    table
}
