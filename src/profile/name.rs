//! What a function's name says, once the marks that compilers and linkers add are set aside.

/// What follows these tells one copy of a function from another.
const COPY_MARKS: [&str; 10] = [
    "#0x",
    ".lto_priv.",
    ".constprop.",
    ".isra.",
    ".part.",
    ".cold",
    ".llvm.",
    ".localalias",
    ".specialized.",
    ".__uniq.",
];

/// These follow the name of a parallel region's parent, if the compiler keeps it.
const REGION_MARKS: [&str; 5] = ["._omp_fn.", ".omp_outlined", ".extracted", ".DIR.OMP.", "_omp$parallel"];

/// The demangler puts each mark of a C++ function in brackets.
const CLONE: &str = " [clone ";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Name<'a> {
    /// The function as the source names it; for a parallel region, its parent. Empty for `.omp_outlined..30`.
    pub family: &'a str,
    /// `._omp_fn.1`; empty for an ordinary function.
    pub region: &'a str,
    /// The report shows only its start, so the same text may stand for several functions.
    pub is_cut: bool,
}

impl<'a> Name<'a> {
    pub(crate) fn of(name: &'a str) -> Self {
        let whole = name.strip_suffix("...").or_else(|| name.strip_suffix('…'));
        let name = whole.unwrap_or(name);
        let region = first_of(name, &REGION_MARKS);
        let family = &without_copy_marks(name)[..region.unwrap_or(name.len()).min(without_copy_marks(name).len())];
        Self {
            family: family.split(CLONE).next().unwrap_or(family),
            region: region.map_or("", |at| without_copy_marks(name[at..].split(']').next().unwrap_or_default())),
            is_cut: whole.is_some(),
        }
    }

    pub(crate) fn is_region(&self) -> bool {
        !self.region.is_empty()
    }

    /// Whether the name alone says which function this is. A region's number changes when another is added.
    pub(crate) fn is_telling(&self) -> bool {
        !self.is_cut && !self.is_region()
    }

    /// The family without its arguments, or a Fortran procedure without its module.
    pub(crate) fn stem(&self) -> &'a str {
        let name = self.family.rsplit("(anonymous namespace)::").next().unwrap_or(self.family);
        let name = name.split('(').next().unwrap_or(name);
        ["_MOD_", "_mp_"].iter().fold(name, |name, mark| name.rsplit(mark).next().unwrap_or(name)).trim_end_matches('_')
    }

    /// Whether nothing in the two names rules out that they hold the same code.
    pub(crate) fn may_be(&self, other: &Self) -> bool {
        let begins = |cut: &Self, whole: &Self| cut.is_cut && whole.family.starts_with(cut.family);
        self.family.is_empty()
            || other.family.is_empty()
            || self.stem() == other.stem()
            || begins(self, other)
            || begins(other, self)
    }
}

/// `f` for `f.lto_priv.0`, `f.constprop.1` and `f#0x4010`; `f._omp_fn.2` for `f._omp_fn.2.lto_priv.0`.
pub(crate) fn without_copy_marks(name: &str) -> &str {
    first_of(name, &COPY_MARKS).map_or(name, |at| name[..at].trim_end_matches(CLONE))
}

fn first_of(name: &str, marks: &[&str]) -> Option<usize> {
    let mut starts = name.match_indices(['.', '#', '_']).map(|(at, _)| at);
    starts.find(|&at| marks.iter().any(|mark| name[at..].starts_with(mark)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_are_set_aside() {
        for (name, family, region) in [
            ("relax", "relax", ""),
            ("relax.lto_priv.0", "relax", ""),
            ("relax._omp_fn.12.lto_priv.0", "relax", "._omp_fn.12"),
            ("relax.constprop.0._omp_fn.1", "relax", "._omp_fn.1"),
            ("step(int) [clone .isra.0] [clone .cold]", "step(int)", ""),
            ("step(int) [clone ._omp_fn.0] [clone .cold]", "step(int)", "._omp_fn.0"),
            ("halo(int) [clone .extracted]", "halo(int)", ".extracted"),
            ("halo.extracted.27", "halo", ".extracted.27"),
            (".omp_outlined..30#0x475180", "", ".omp_outlined..30"),
            ("log(char const*, ...)", "log(char const*, ...)", ""),
        ] {
            assert_eq!(Name::of(name), Name { family, region, is_cut: false }, "{name}");
        }
        assert_eq!(Name::of("step(int, Fi..."), Name { family: "step(int, Fi", region: "", is_cut: true });
    }

    #[test]
    fn names_of_the_same_code_may_differ() {
        let may_be = |a, b| Name::of(a).may_be(&Name::of(b));
        assert!(may_be("relax._omp_fn.1", ".omp_outlined..30"));
        assert!(may_be("__grid_MOD_sweep", "grid_mp_sweep_"));
        assert!(may_be("step(int)", "step(long)"));
        assert!(may_be("fill<std::vec...", "fill<std::vector<int>>(int)"));
        assert!(!may_be("fill<int>(int)", "fill<long>(long)"));
        assert!(!may_be("(anonymous namespace)::a(int)", "(anonymous namespace)::b(int)"));
    }
}
