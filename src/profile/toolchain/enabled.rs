//! The flags that a build has already, be it through another that implies them.

use super::{Cpu, Flags};

/// A flag that advice may name, the options that imply it, and those that undo it.
type Implied = (&'static str, &'static [&'static str], &'static [&'static str]);

const FLAGS: [Implied; 21] = [
    ("-O3", &["-Ofast", "-fast"], &[]),
    ("-fversion-loops-for-strides", &["-O3", "-Ofast"], &["-fno-version-loops-for-strides"]),
    ("-ffast-math", &["-Ofast"], &["-fno-fast-math"]),
    ("-fp-model=fast", &["-Ofast", "-fast"], &["-fp-model=precise", "-fp-model=strict"]),
    (
        "-freciprocal-math",
        &["-Ofast", "-ffast-math", "-funsafe-math-optimizations"],
        &["-fno-reciprocal-math", "-fno-fast-math", "-fno-unsafe-math-optimizations"],
    ),
    ("-fno-math-errno", &["-Ofast", "-ffast-math"], &["-fmath-errno", "-fno-fast-math"]),
    ("-fopenmp", &[], &["-fno-openmp"]),
    ("-fopenmp-simd", &["-fopenmp"], &["-fno-openmp-simd"]),
    ("-qopenmp-simd", &["-qopenmp", "-fiopenmp"], &["-qno-openmp-simd"]),
    ("-flto", &["-fltrans"], &["-fno-lto"]),
    ("-ipo", &["-fast", "-flto"], &["-no-ipo"]),
    ("-mprefer-vector-width=256", &[], &["-mprefer-vector-width"]),
    ("-mprefer-vector-width=512", &[], &["-mprefer-vector-width"]),
    ("-qopt-zmm-usage=high", &["-mprefer-vector-width=512"], &["-qopt-zmm-usage"]),
    ("-fveclib=libmvec", &[], &["-fveclib"]),
    ("-fveclib=ArmPL", &[], &["-fveclib"]),
    ("-fveclib=AMDLIBM", &[], &["-fveclib"]),
    ("-fsimdmath", &[], &["-fno-simdmath"]),
    ("-fimf-use-svml=true", &[], &["-fimf-use-svml"]),
    ("-qopt-streaming-stores=always", &[], &["-qopt-streaming-stores"]),
    ("-fnt-store", &[], &[]),
];

/// The default is a build of which nothing is known.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Enabled {
    flags: [bool; FLAGS.len()],
    /// The build allows the widest vectors of the processor that runs it.
    pub suits_cpu: bool,
}

impl Enabled {
    /// From a compiler's command line.
    pub(crate) fn of(record: &str, cpu: Option<&Cpu>) -> Self {
        let parsed = Flags::parse(record);
        // Only the last level counts, and any other option overrides it.
        let others = record.split_whitespace().filter(|word| !word.starts_with("-O"));
        let options: Vec<&str> = parsed.level.into_iter().chain(others).collect();
        let is_on = |(flag, implying, undoing): Implied| {
            let effect = |option: &&str| {
                let is = |name: &&str| name == option || option.split('=').next() == Some(*name);
                let is_set = is(&flag) || implying.iter().any(is);
                (is_set || undoing.iter().any(is)).then_some(is_set)
            };
            options.iter().rev().find_map(effect).unwrap_or(false)
        };
        Self { flags: FLAGS.map(is_on), suits_cpu: parsed.suit(cpu) }
    }

    /// Whether adding the flag would change nothing.
    pub(crate) fn has(&self, flag: &str) -> bool {
        let is_target = ["-march=", "-mcpu=", "-x"].iter().any(|option| flag.starts_with(option));
        (is_target && self.suits_cpu) || FLAGS.iter().zip(self.flags).any(|(known, is_on)| is_on && known.0 == flag)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flag_is_implied_until_a_later_option_undoes_it() {
        for (record, flag, expected) in [
            ("-Ofast", "-freciprocal-math", true),
            ("-Ofast -O2", "-freciprocal-math", false),
            ("-fno-fast-math -Ofast", "-freciprocal-math", false),
            ("-ffast-math -fmath-errno", "-fno-math-errno", false),
            ("-O2 -flto=auto", "-flto", true),
            ("-mprefer-vector-width=512 -mprefer-vector-width=256", "-mprefer-vector-width=512", false),
            ("-march=native", "-march=znver4", true),
            ("-march=x86-64", "-march=znver4", false),
        ] {
            assert_eq!(Enabled::of(record, Cpu::find("zen4")).has(flag), expected, "{flag} in {record}");
        }
    }
}
