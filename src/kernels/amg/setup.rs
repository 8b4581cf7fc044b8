//! The set-up phase: the hierarchy of grids, built from the matrix alone.

use std::sync::Arc;

use super::csr::{Csr, Graph};
use super::pmis::{self, Stage};
use super::splitting::Splitting;
use super::{ext_i, l1_norms, multipass, spgemm, strength, strength2, transpose};
use crate::kernels::simd::Level;

const MAX_GRIDS: usize = 25;
/// A grid with no more rows than this is solved by elimination.
pub(crate) const DIRECT_ROWS: usize = 9;

/// A variant of each kernel of the set-up.
#[derive(Clone, Copy)]
pub struct Setup {
    pub strength: fn(&Csr) -> Graph,
    pub pmis: fn(&Graph, Stage) -> Splitting,
    pub strength2: fn(&Graph, &Splitting) -> Graph,
    pub multipass: fn(&Csr, &Graph, &Splitting) -> Csr,
    pub ext_i: fn(&Csr, &Graph, &Splitting) -> Csr,
    pub transpose: fn(&Csr) -> Csr,
    pub spgemm: fn(&Csr, &Csr, &Csr) -> Csr,
    pub l1_norms: fn(Level, &Csr, &mut [f64]),
}

/// One level of the hierarchy.
#[derive(Debug, PartialEq)]
pub struct Grid {
    pub a: Arc<Csr>,
    pub norms: Vec<f64>,
    /// `None` on the coarsest grid.
    pub transfer: Option<Transfer>,
}

/// The way to the next coarser grid and back.
#[derive(Debug, PartialEq)]
pub struct Transfer {
    /// The interpolation.
    pub p: Csr,
    /// Its transpose, the restriction.
    pub r: Csr,
}

impl Setup {
    pub const AS_PROFILED: Self = Self {
        strength: strength::as_profiled,
        pmis: pmis::as_profiled,
        strength2: strength2::as_profiled,
        multipass: multipass::as_profiled,
        ext_i: ext_i::as_profiled,
        transpose: transpose::as_profiled,
        spgemm: spgemm::as_profiled,
        l1_norms: |_, a, norms| l1_norms::as_profiled(a, norms),
    };

    pub const TUNED: Self = Self {
        strength: strength::one_pass,
        pmis: pmis::tuned,
        strength2: strength2::one_pass,
        multipass: multipass::tuned,
        ext_i: ext_i::one_pass,
        transpose: transpose::banded,
        spgemm: spgemm::fused,
        l1_norms: l1_norms::vectorized,
    };

    /// The grids, finest first. Every row of `a` must start with its diagonal.
    pub fn hierarchy(&self, level: Level, a: Arc<Csr>) -> Vec<Grid> {
        let mut grids = Vec::new();
        let mut next = Some(a);
        while let Some(a) = next {
            let is_last = a.height() <= DIRECT_ROWS || grids.len() + 1 == MAX_GRIDS;
            let transfer = if is_last { None } else { self.transfer(&a, grids.is_empty()) };
            next = transfer.as_ref().map(|Transfer { p, r }| Arc::new((self.spgemm)(r, &a, p)));
            let mut norms = vec![0.0; a.height()];
            (self.l1_norms)(level, &a, &mut norms);
            grids.push(Grid { a, norms, transfer });
        }
        grids
    }

    /// Coarsens a grid, unless it yields no coarse point. Aggressive coarsening splits it twice.
    pub(crate) fn transfer(&self, a: &Csr, aggressive: bool) -> Option<Transfer> {
        let s = (self.strength)(a);
        let splitting = (self.pmis)(&s, Stage::First);
        if splitting.coarse.is_empty() {
            return None;
        }
        let p = if aggressive {
            (self.multipass)(a, &s, &self.thin(&s, splitting))
        } else {
            (self.ext_i)(a, &s, &splitting)
        };
        Some(Transfer { r: (self.transpose)(&p), p })
    }

    /// The second splitting of aggressive coarsening.
    pub(crate) fn thin(&self, s: &Graph, first: Splitting) -> Splitting {
        let second = (self.pmis)(&(self.strength2)(s, &first), Stage::Second);
        first.thinned(&second)
    }
}
