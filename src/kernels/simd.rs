//! The SIMD instruction sets that this CPU has.
//!
//! A kernel takes a [`Level`] and calls [`dispatch!`] *inside* each rayon closure, with everything
//! below it `#[inline(always)]`: a closure does not inherit CPU features from a dispatch around it.

pub(crate) use fearless_simd::{Level, dispatch};

/// The widest instruction set of this CPU.
pub fn best() -> Level {
    Level::new()
}

/// Every instruction set of this CPU, narrowest first.
#[cfg(all(test, target_arch = "x86_64"))]
pub(crate) fn levels() -> Vec<Level> {
    let best = best();
    let levels = [
        best.as_sse2().map(Level::Sse2),
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_avx2().map(Level::Avx2),
        best.as_avx512().map(Level::Avx512),
    ];
    levels.into_iter().flatten().collect()
}

/// Every instruction set of this CPU, narrowest first.
#[cfg(all(test, not(target_arch = "x86_64")))]
pub(crate) fn levels() -> Vec<Level> {
    vec![best()]
}

/// The name that vendors give to an instruction set.
pub fn name(level: Level) -> &'static str {
    match level {
        #[cfg(target_arch = "x86_64")]
        Level::Sse2(_) => "SSE2",
        #[cfg(target_arch = "x86_64")]
        Level::Sse4_2(_) => "SSE4.2",
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(_) => "AVX2",
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(_) => "AVX-512",
        #[cfg(target_arch = "aarch64")]
        Level::Neon(_) => "NEON",
        _ => "scalar",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_level_is_the_last() {
        let names: Vec<_> = levels().into_iter().map(name).collect();
        assert_eq!(names.last(), Some(&name(best())));
    }
}
