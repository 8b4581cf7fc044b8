//! hypre as Debian builds it: 32-bit indices, `double` values, Open MPI and no OpenMP.
//!
//! Every `unsafe` block calls functions with the signatures of hypre's headers, on live handles
//! and on arrays with an element for each row.

use std::ops::Range;
use std::ptr::{null, null_mut};

use libloading::Library;
use loopbook::kernels::amg::csr::Csr;
use loopbook::kernels::amg::l1_jacobi::System;
use loopbook::kernels::amg::solve::TOLERANCE;

use super::library::{self, Handle, call};
use super::race::timed;

const PARCSR: i32 = 5555;
const PMIS: i32 = 8;
const L1_JACOBI: i32 = 18;

/// The library, with MPI running.
pub(crate) struct Hypre {
    library: &'static Library,
    world: Handle,
}

/// A copy of this rank's rows of a square matrix in hypre's memory, with three vectors that fit it.
pub(crate) struct Matrix<'a> {
    hypre: &'a Hypre,
    rows: usize,
    a: Handle,
    vectors: [Vector; 3],
}

/// One vector, as the IJ interface and as the solvers know it.
struct Vector {
    ij: Handle,
    object: Handle,
}

/// Conjugate gradients with BoomerAMG, set up for one matrix.
pub(crate) struct Solver<'a> {
    matrix: &'a Matrix<'a>,
    pcg: Handle,
    amg: Handle,
}

impl Hypre {
    pub(crate) fn load() -> Result<Self, String> {
        let library = library::open("HYPRE_LIBRARY", "libHYPRE.so")?;
        // SAFETY: see the top of the file. In Open MPI, a communicator is the address of this symbol.
        unsafe {
            let world = library.get::<Handle>(b"ompi_mpi_comm_world").map_err(|_| "it must be built with Open MPI")?;
            call!(library, MPI_Init(null_mut() => Handle, null_mut() => Handle));
            call!(library, HYPRE_Init());
            Ok(Self { library, world: *world })
        }
    }

    pub(crate) fn matrix(&self, a: &Csr, own: Range<usize>) -> Matrix<'_> {
        let (offsets, columns, values) = a.arrays();
        let (columns, values) = (&columns[offsets[own.start] as usize..], &values[offsets[own.start] as usize..]);
        let count = |is_counted: &dyn Fn(usize) -> bool| -> Vec<i32> {
            own.clone().map(|row| a.columns(row).iter().filter(|&&it| is_counted(it as usize)).count() as i32).collect()
        };
        let [lengths, inside, outside] =
            [count(&|_| true), count(&|it| own.contains(&it)), count(&|it| !own.contains(&it))];
        let (first, last, height) = (own.start as i32, own.end as i32 - 1, own.len() as i32);
        let rows: Vec<i32> = (first..=last).collect();
        let (mut ij, mut object) = (null_mut(), null_mut());
        // SAFETY: see the top of the file.
        unsafe {
            call!(self.library, HYPRE_IJMatrixCreate(
                self.world => Handle, first => i32, last => i32, first => i32, last => i32, &mut ij => *mut Handle,
            ));
            call!(self.library, HYPRE_IJMatrixSetObjectType(ij => Handle, PARCSR => i32));
            call!(self.library, HYPRE_IJMatrixSetDiagOffdSizes(
                ij => Handle, inside.as_ptr() => *const i32, outside.as_ptr() => *const i32,
            ));
            call!(self.library, HYPRE_IJMatrixInitialize(ij => Handle));
            call!(self.library, HYPRE_IJMatrixSetValues(
                ij => Handle, height => i32, lengths.as_ptr() => *const i32, rows.as_ptr() => *const i32,
                columns.as_ptr() => *const u32, values.as_ptr() => *const f64,
            ));
            call!(self.library, HYPRE_IJMatrixAssemble(ij => Handle));
            call!(self.library, HYPRE_IJMatrixGetObject(ij => Handle, &mut object => *mut Handle));
        }
        Matrix { hypre: self, rows: own.len(), a: object, vectors: [(); 3].map(|()| self.vector(first, last)) }
    }

    pub(crate) fn wait_for_all_ranks(&self) {
        // SAFETY: see the top of the file.
        unsafe { call!(self.library, MPI_Barrier(self.world => Handle)) }
    }

    fn vector(&self, first: i32, last: i32) -> Vector {
        let (mut ij, mut object) = (null_mut(), null_mut());
        // SAFETY: see the top of the file.
        unsafe {
            call!(self.library, HYPRE_IJVectorCreate(
                self.world => Handle, first => i32, last => i32, &mut ij => *mut Handle,
            ));
            call!(self.library, HYPRE_IJVectorSetObjectType(ij => Handle, PARCSR => i32));
            call!(self.library, HYPRE_IJVectorInitialize(ij => Handle));
            call!(self.library, HYPRE_IJVectorAssemble(ij => Handle));
            call!(self.library, HYPRE_IJVectorGetObject(ij => Handle, &mut object => *mut Handle));
        }
        Vector { ij, object }
    }
}

impl Drop for Hypre {
    fn drop(&mut self) {
        // SAFETY: everything that uses MPI borrows `self`, and is gone.
        unsafe { call!(self.library, MPI_Finalize()) }
    }
}

impl Matrix<'_> {
    /// The seconds that one product takes, and the product.
    pub(crate) fn multiply(&self, x: &[f64], calls: u32) -> (f64, Vec<f64>) {
        let (x, y) = (self.write(0, x), self.write(1, x));
        // SAFETY: see the top of the file.
        let (seconds, ()) = timed(calls, || unsafe {
            call!(self.hypre.library, HYPRE_ParCSRMatrixMatvec(
                1.0 => f64, self.a => Handle, x => Handle, 0.0 => f64, y => Handle,
            ));
        });
        (seconds, self.read(1))
    }

    /// The seconds that one sweep takes, and u after all of them, starting from u = f.
    pub(crate) fn relax(&self, System { f, d }: System, calls: u32) -> (f64, Vec<f64>) {
        assert_eq!(d.len(), self.rows);
        let [f, u, spare] = [0, 1, 2].map(|vector| self.write(vector, f));
        // SAFETY: see the top of the file.
        let (seconds, ()) = timed(calls, || unsafe {
            call!(self.hypre.library, hypre_BoomerAMGRelax(
                self.a => Handle, f => Handle, null() => *const i32, L1_JACOBI => i32, 0 => i32, 1.0 => f64, 1.0 => f64,
                d.as_ptr() => *const f64, u => Handle, spare => Handle, null_mut() => Handle,
            ));
        });
        (seconds, self.read(1))
    }

    /// Builds the hierarchy with the settings of LLNL's AMG driver.
    pub(crate) fn set_up(&self) -> Solver<'_> {
        let Hypre { library, world } = *self.hypre;
        let [b, x, _] = &self.vectors;
        let (mut pcg, mut amg) = (null_mut(), null_mut());
        // SAFETY: see the top of the file.
        unsafe {
            call!(library, HYPRE_BoomerAMGCreate(&mut amg => *mut Handle));
            call!(library, HYPRE_BoomerAMGSetTol(amg => Handle, 0.0 => f64));
            call!(library, HYPRE_BoomerAMGSetMaxIter(amg => Handle, 1 => i32));
            call!(library, HYPRE_BoomerAMGSetCoarsenType(amg => Handle, PMIS => i32));
            call!(library, HYPRE_BoomerAMGSetPMaxElmts(amg => Handle, 8 => i32));
            call!(library, HYPRE_BoomerAMGSetNumSweeps(amg => Handle, 2 => i32));
            call!(library, HYPRE_BoomerAMGSetRelaxType(amg => Handle, L1_JACOBI => i32));
            call!(library, HYPRE_BoomerAMGSetAggNumLevels(amg => Handle, 1 => i32));
            call!(library, HYPRE_BoomerAMGSetRAP2(amg => Handle, 1 => i32));

            let address = |name: &[u8]| *library.get::<Handle>(name).expect("hypre has BoomerAMG");
            call!(library, HYPRE_ParCSRPCGCreate(world => Handle, &mut pcg => *mut Handle));
            call!(library, HYPRE_PCGSetTol(pcg => Handle, TOLERANCE => f64));
            call!(library, HYPRE_PCGSetTwoNorm(pcg => Handle, 1 => i32));
            call!(library, HYPRE_PCGSetPrecond(
                pcg => Handle, address(b"HYPRE_BoomerAMGSolve") => Handle, address(b"HYPRE_BoomerAMGSetup") => Handle,
                amg => Handle,
            ));
            call!(library, HYPRE_PCGSetup(pcg => Handle, self.a => Handle, b.object => Handle, x.object => Handle));
        }
        Solver { matrix: self, pcg, amg }
    }

    fn write(&self, vector: usize, values: &[f64]) -> Handle {
        assert_eq!(values.len(), self.rows);
        // SAFETY: see the top of the file. Without indices, hypre takes the rows in order.
        unsafe {
            call!(self.hypre.library, HYPRE_IJVectorSetValues(
                self.vectors[vector].ij => Handle, self.rows as i32 => i32, null() => *const i32,
                values.as_ptr() => *const f64,
            ));
        }
        self.vectors[vector].object
    }

    fn read(&self, vector: usize) -> Vec<f64> {
        let mut values = vec![f64::NAN; self.rows];
        // SAFETY: as in `write`.
        unsafe {
            call!(self.hypre.library, HYPRE_IJVectorGetValues(
                self.vectors[vector].ij => Handle, self.rows as i32 => i32, null() => *const i32,
                values.as_mut_ptr() => *mut f64,
            ));
        }
        values
    }
}

impl Solver<'_> {
    /// The number of points on each grid.
    pub(crate) fn grid_sizes(&self) -> Vec<f64> {
        let mut depths = vec![0; self.matrix.rows];
        // SAFETY: see the top of the file.
        unsafe {
            call!(self.matrix.hypre.library, HYPRE_BoomerAMGGetGridHierarchy(
                self.amg => Handle, depths.as_mut_ptr() => *mut i32,
            ));
        }
        let size = |grid| depths.iter().filter(|&&depth| depth >= grid).count() as f64;
        (0..).map(size).take_while(|&size| size > 0.0).collect()
    }

    /// The seconds to solve Ax = 1, and x followed by the number of iterations.
    pub(crate) fn solve(&self) -> (f64, Vec<f64>) {
        let Matrix { hypre, rows, a, .. } = *self.matrix;
        let (b, x) = (self.matrix.write(0, &vec![1.0; rows]), self.matrix.write(1, &vec![0.0; rows]));
        let mut iterations = 0;
        // SAFETY: see the top of the file.
        let (seconds, ()) = timed(1, || unsafe {
            call!(hypre.library, HYPRE_PCGSolve(self.pcg => Handle, a => Handle, b => Handle, x => Handle));
            call!(hypre.library, HYPRE_PCGGetNumIterations(self.pcg => Handle, &mut iterations => *mut i32));
        });
        (seconds, [self.matrix.read(1), vec![f64::from(iterations)]].concat())
    }
}

impl Drop for Solver<'_> {
    fn drop(&mut self) {
        // SAFETY: the handles are live, and are not used again.
        unsafe {
            call!(self.matrix.hypre.library, HYPRE_ParCSRPCGDestroy(self.pcg => Handle));
            call!(self.matrix.hypre.library, HYPRE_BoomerAMGDestroy(self.amg => Handle));
        }
    }
}
