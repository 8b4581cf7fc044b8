//! Times the AMG kernels beside hypre and MKL, in one process and interleaved.
//!
//! `cargo bench --bench peers -- [EDGE [THREADS [JOB...]]]`; docs/amg.md has the details.

mod peers {
    pub(crate) mod hypre;
    pub(crate) mod library;
    pub(crate) mod mkl;
    pub(crate) mod race;
    pub(crate) mod ranks;
}

use std::process::ExitCode;
use std::sync::Arc;

use loopbook::kernels::amg::csr::Csr;
use loopbook::kernels::amg::l1_jacobi::{self, System};
use loopbook::kernels::amg::runs::{Coefficients, Runs};
use loopbook::kernels::amg::setup::{Grid, Setup};
use loopbook::kernels::amg::solve::{Fused, Passes, Separate, solve};
use loopbook::kernels::amg::spmv::{self, Form};
use loopbook::kernels::amg::{assemble, l1_norms};
use loopbook::kernels::random::Random;
use loopbook::kernels::simd;
use peers::hypre::{self, Hypre};
use peers::mkl::Mkl;
use peers::race::{Race, timed};
use peers::ranks;

type Job = fn(&Field) -> Result<(), String>;

const JOBS: [(&str, Job); 5] =
    [("spmv", product), ("l1_jacobi", sweep), ("amg_setup", setup), ("amg_solve", solution), ("ranks", beside_ranks)];

/// Calls in one sample of a product or a sweep.
const CALLS: u32 = 5;

/// The matrix, and the peers that are installed.
struct Field<'a> {
    edge: usize,
    a: Arc<Csr>,
    hypre: Option<hypre::Matrix<'a>>,
    mkl: Option<Mkl>,
}

fn main() -> ExitCode {
    // `cargo bench` adds this flag, and `cargo test` does not.
    let (flags, arguments): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument == "--bench");
    if let [first, edge] = &arguments[..]
        && first == ranks::AS_RANK
    {
        return finish(ranks::run_as_rank(edge.parse().expect("the edge is a number")));
    }
    if flags.is_empty() {
        return ExitCode::SUCCESS;
    }
    // SAFETY: no other thread exists yet. The first keeps MKL's idle threads from spinning through
    // our samples, and the other two let Open MPI run one rank with no daemon and no network.
    unsafe {
        std::env::set_var("KMP_BLOCKTIME", "1");
        std::env::set_var("OMPI_MCA_ess_singleton_isolated", "1");
        std::env::set_var("OMPI_MCA_btl", "self");
    }
    finish(run(&arguments))
}

fn finish(outcome: Result<(), String>) -> ExitCode {
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(arguments: &[String]) -> Result<(), String> {
    let number = |position: usize, default, most| match arguments.get(position).map_or(Ok(default), |text| text.parse())
    {
        Ok(number) if (1..=most).contains(&number) => Ok(number),
        _ => Err(format!("`{}` is not a number from 1 to {most}; give EDGE THREADS JOB...", arguments[position])),
    };
    let (edge, threads) = (number(0, 100, assemble::MAX_EDGE)?, number(1, 1, 4096)?);
    let wanted = arguments.get(2..).unwrap_or_default();
    if let Some(unknown) = wanted.iter().find(|wanted| JOBS.iter().all(|(name, _)| name != wanted)) {
        return Err(format!("`{unknown}` is not one of the jobs {:?}", JOBS.map(|(name, _)| name)));
    }

    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| error.to_string())?;
    pool.install(|| {
        println!("{edge}^3 points, {threads} thread(s), {}", simd::name(simd::best()));
        let a = Arc::new(assemble::in_place(edge));
        // It has no threads, so on more cores it runs as ranks, in the job of that name.
        let hypre = (threads == 1).then(Hypre::load);
        let hypre = hypre.and_then(|hypre| hypre.inspect_err(|error| println!("without hypre: {error}")).ok());
        let mkl = Mkl::load(threads).inspect_err(|error| println!("without MKL: {error}")).ok();
        let field = Field { edge, hypre: hypre.as_ref().map(|hypre| hypre.matrix(&a, 0..a.height())), a, mkl };
        let mut jobs = JOBS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name));
        jobs.try_for_each(|(name, job)| {
            println!("\n{name}");
            job(&field)
        })
    })
}

/// y = Ax
fn product(Field { a, hypre, mkl, .. }: &Field) -> Result<(), String> {
    let x = &Random::new(1).vector(a.height(), -1.0, 1.0);
    let mut race = Race::default();
    if let Some(hypre) = hypre {
        race.peer("hypre", || hypre.multiply(x, CALLS));
    }
    for (name, inspected) in [("MKL", false), ("MKL, inspected", true)] {
        if let Some(matrix) = mkl.as_ref().map(|mkl| mkl.matrix(a, inspected)) {
            race.peer(name, move || repeated(x, |y| matrix.multiply(x, y)));
        }
    }
    race.ours("as-profiled", || repeated(x, |y| spmv::as_profiled(a, Form::Product, x, y)));
    for (name, coefficients) in [("runs", Coefficients::PerRow), ("constant-runs", Coefficients::Shared)] {
        let runs = Runs::new(simd::best(), a, coefficients);
        race.ours(name, move || repeated(x, |y| spmv::by_blocks(&runs, Form::Product, x, y)));
    }
    race.run(21, 1e-13)
}

/// Sweeps on Au = f, from u = f.
fn sweep(Field { a, hypre, .. }: &Field) -> Result<(), String> {
    let level = simd::best();
    let f = &Random::new(1).vector(a.height(), -1.0, 1.0);
    let mut norms = vec![0.0; a.height()];
    l1_norms::as_profiled(a, &mut norms);
    let system = System { f, d: &norms };
    let [runs, constant] = [Coefficients::PerRow, Coefficients::Shared].map(|values| Runs::new(level, a, values));
    let sweeps = |sweep: &dyn Fn(&mut Vec<f64>, &mut Vec<f64>)| {
        let mut spare = f.clone();
        repeated(f, |u| sweep(u, &mut spare))
    };

    let mut race = Race::default();
    if let Some(hypre) = hypre {
        race.peer("hypre", || hypre.relax(system, CALLS));
    }
    race.ours("as-profiled", || sweeps(&|u, old| l1_jacobi::as_profiled(a, system, u, old)));
    race.ours("runs", || sweeps(&|u, old| l1_jacobi::reformatted(level, &runs, system, u, old)));
    race.ours("constant-runs", || sweeps(&|u, spare| l1_jacobi::swapping(level, &constant, system, u, spare)));
    race.run(21, 1e-13)
}

/// The whole hierarchy. The result is the number of points on each grid.
fn setup(Field { a, hypre, .. }: &Field) -> Result<(), String> {
    let mut race = Race::default();
    if let Some(hypre) = hypre {
        race.peer("hypre", || {
            let (seconds, solver) = timed(1, || hypre.set_up());
            (seconds, solver.grid_sizes())
        });
    }
    for (name, setup) in [("as-profiled", Setup::AS_PROFILED), ("tuned", Setup::TUNED)] {
        race.ours(name, move || {
            let (seconds, grids) = timed(1, || setup.hierarchy(simd::best(), Arc::clone(a)));
            (seconds, grids.iter().map(|grid| grid.a.height() as f64).collect())
        });
    }
    race.run(5, 0.0)
}

type Convert = fn(&[Grid]) -> Box<dyn Passes + '_>;

const SOLVERS: [(&str, Convert); 4] = [
    ("as-profiled", |grids| Box::new(Separate::as_profiled(simd::best(), grids))),
    ("fused-runs", |grids| Box::new(Fused::new(simd::best(), grids, Coefficients::PerRow))),
    ("single-symmetric", |grids| Box::new(Fused::symmetric(simd::best(), grids))),
    ("constant-runs", |grids| Box::new(Fused::new(simd::best(), grids, Coefficients::Shared))),
];

/// To convergence, with the conversion of the matrix. The result is x, then the number of iterations.
fn solution(Field { a, hypre, .. }: &Field) -> Result<(), String> {
    let grids = &Setup::TUNED.hierarchy(simd::best(), Arc::clone(a));
    let b = &vec![1.0; a.height()];

    let mut race = Race::default();
    if let Some(solver) = hypre.as_ref().map(|hypre| hypre.set_up()) {
        race.peer("hypre", move || solver.solve());
    }
    for (name, convert) in SOLVERS {
        race.ours(name, move || {
            let (seconds, solution) = timed(1, || solve(&*convert(grids), b));
            (seconds, [solution.x, vec![solution.iterations as f64]].concat())
        });
    }
    race.run(5, 1e-9)
}

/// The set-up and then the solve, beside hypre on one rank for each of our threads. The result is the sum of x.
fn beside_ranks(&Field { edge, ref a, .. }: &Field) -> Result<(), String> {
    let count = rayon::current_num_threads();
    if count == 1 {
        println!("  It needs more than one thread.");
        return Ok(());
    }
    let theirs = |phase: fn(&ranks::Sample) -> f64| {
        let sample = ranks::sample(edge, count).unwrap_or_else(|error| panic!("hypre did not run: {error}"));
        (phase(&sample), vec![sample.sum])
    };
    let set_up = || Setup::TUNED.hierarchy(simd::best(), Arc::clone(a));
    let sum_by = |convert: Convert, grids: &[Grid]| solve(&*convert(grids), &vec![1.0; a.height()]).x.iter().sum();

    let mut race = Race::default();
    race.peer("hypre's set-up", || theirs(|it| it.setup_s));
    race.ours("tuned", || {
        let (seconds, grids) = timed(1, set_up);
        (seconds, vec![sum_by(SOLVERS[3].1, &grids)])
    });
    race.run(5, 1e-7)?;

    let (grids, mut race) = (&set_up(), Race::default());
    race.peer("hypre's solve", || theirs(|it| it.solve_s));
    for (name, convert) in SOLVERS {
        race.ours(name, move || timed(1, || vec![sum_by(convert, grids)]));
    }
    race.run(5, 1e-7)
}

/// Times calls on a vector that begins as a copy of `start`.
fn repeated(start: &[f64], mut call: impl FnMut(&mut Vec<f64>)) -> (f64, Vec<f64>) {
    let mut vector = start.to_vec();
    let (seconds, ()) = timed(CALLS, || call(&mut vector));
    (seconds, vector)
}
