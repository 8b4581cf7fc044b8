//! The bundled numerical kernels. They do no timing and no I/O.

pub mod amg;
pub(crate) mod hydro;
pub(crate) mod patterns;
pub mod random;
pub mod simd;
