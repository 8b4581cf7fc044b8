//! hypre on several MPI ranks. The benchmark starts itself under `mpirun` for each sample.

use std::process::Command;

use loopbook::kernels::amg::assemble;

use super::hypre::Hypre;
use super::race::timed;

/// The argument that makes the benchmark a rank.
pub(crate) const AS_RANK: &str = "--rank";

pub(crate) struct Sample {
    pub setup_s: f64,
    pub solve_s: f64,
    /// Of the solution. Ranks coarsen in their own way, so no more than that can be compared.
    pub sum: f64,
}

pub(crate) fn sample(edge: usize, ranks: usize) -> Result<Sample, String> {
    let mut mpirun = Command::new("mpirun");
    mpirun.args(["--allow-run-as-root", "--mca", "btl", "self,vader", "-n", &ranks.to_string()]);
    mpirun.env_remove("OMPI_MCA_ess_singleton_isolated").env_remove("OMPI_MCA_btl");
    let program = std::env::current_exe().map_err(|error| error.to_string())?;
    let output = mpirun.arg(program).args([AS_RANK, &edge.to_string()]).output().map_err(|error| error.to_string())?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let numbers: Vec<f64> = printed.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    if !output.status.success() || numbers.len() != 3 * ranks {
        return Err(String::from_utf8_lossy(&output.stderr).into_owned());
    }
    let column = |first: usize| numbers.iter().skip(first).step_by(3).copied();
    Ok(Sample { setup_s: column(0).fold(0.0, f64::max), solve_s: column(1).fold(0.0, f64::max), sum: column(2).sum() })
}

/// Each rank owns a slab of the grid, and prints its own part of a [`Sample`].
pub(crate) fn run_as_rank(edge: usize) -> Result<(), String> {
    let variable = |name| std::env::var(name).ok().and_then(|it| it.parse::<usize>().ok()).ok_or("it needs Open MPI");
    let (rank, ranks) = (variable("OMPI_COMM_WORLD_RANK")?, variable("OMPI_COMM_WORLD_SIZE")?);
    let (hypre, a) = (Hypre::load()?, assemble::in_place(edge));
    let matrix = hypre.matrix(&a, a.height() * rank / ranks..a.height() * (rank + 1) / ranks);
    // The other entrants have warmed their heap too.
    drop(matrix.set_up());
    hypre.wait_for_all_ranks();
    let (setup_s, solver) = timed(1, || matrix.set_up());
    hypre.wait_for_all_ranks();
    let (solve_s, mut x) = solver.solve();
    x.pop();
    println!("{setup_s} {solve_s} {}", x.iter().sum::<f64>());
    Ok(())
}
