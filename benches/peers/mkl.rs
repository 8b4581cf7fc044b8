//! The sparse product of Intel's oneMKL, through its interface with 32-bit indices.

use std::marker::PhantomData;
use std::ptr::null_mut;

use libloading::Library;
use loopbook::kernels::amg::csr::Csr;

use super::library::{self, Handle, call};

const ZERO_BASED: i32 = 0;
const NOT_TRANSPOSED: i32 = 10;

/// `matrix_descr` of a general matrix. MKL ignores the other two fields for that type.
#[repr(C)]
struct Description([i32; 3]);
const GENERAL: Description = Description([20, 40, 50]);

pub(crate) struct Mkl(&'static Library);

/// A handle on the arrays of a [`Csr`], which MKL reads in place.
pub(crate) struct Matrix<'a> {
    mkl: &'static Library,
    handle: Handle,
    shape: (usize, usize),
    arrays: PhantomData<&'a Csr>,
}

impl Mkl {
    pub(crate) fn load(threads: usize) -> Result<Self, String> {
        let mkl = library::open("MKL_LIBRARY", "libmkl_rt.so.2")?;
        // SAFETY: the signature is that of mkl_service.h.
        unsafe {
            let set_threads = mkl.get::<unsafe extern "C" fn(i32)>(b"MKL_Set_Num_Threads");
            set_threads.map_err(|error| error.to_string())?(threads as i32);
        }
        Ok(Self(mkl))
    }

    /// `inspected` lets MKL analyse the matrix and convert it, expecting many products.
    pub(crate) fn matrix<'a>(&self, a: &'a Csr, inspected: bool) -> Matrix<'a> {
        let (offsets, columns, values) = a.arrays();
        let mut handle = null_mut();
        // SAFETY: the signatures are those of mkl_spblas.h. The arrays outlive the handle, their
        // indices are below 2^31, and none of these functions writes to them.
        unsafe {
            call!(self.0, mkl_sparse_d_create_csr(
                &mut handle => *mut Handle, ZERO_BASED => i32, a.height() as i32 => i32, a.width() as i32 => i32,
                offsets.as_ptr() => *const u32, offsets[1..].as_ptr() => *const u32,
                columns.as_ptr() => *const u32, values.as_ptr() => *const f64,
            ));
            if inspected {
                call!(self.0, mkl_sparse_set_mv_hint(
                    handle => Handle, NOT_TRANSPOSED => i32, GENERAL => Description, 100_000 => i32,
                ));
                call!(self.0, mkl_sparse_optimize(handle => Handle));
            }
        }
        Matrix { mkl: self.0, handle, shape: (a.height(), a.width()), arrays: PhantomData }
    }
}

impl Matrix<'_> {
    pub(crate) fn multiply(&self, x: &[f64], y: &mut [f64]) {
        assert_eq!((y.len(), x.len()), self.shape);
        // SAFETY: the signature is that of mkl_spblas.h, and the vectors fit the matrix.
        unsafe {
            call!(self.mkl, mkl_sparse_d_mv(
                NOT_TRANSPOSED => i32, 1.0 => f64, self.handle => Handle, GENERAL => Description,
                x.as_ptr() => *const f64, 0.0 => f64, y.as_mut_ptr() => *mut f64,
            ));
        }
    }
}

impl Drop for Matrix<'_> {
    fn drop(&mut self) {
        // SAFETY: the handle is live, and is not used again.
        unsafe { call!(self.mkl, mkl_sparse_destroy(self.handle => Handle)) }
    }
}
