//! Short names for functions and loops.

use super::library::owner_of_unnamed;
use super::{Function, Language, Loop, Name, Report, Subject, fortran_name, shorten};

impl Function {
    /// A name that fits in a heading: `PdV_kernel(…)`, `relax, region 1`, `region at ams.c:3662`.
    pub(crate) fn title(&self) -> String {
        if let Some(owner) = self.is_unresolved().then(|| owner_of_unnamed(self)).flatten() {
            return owner;
        }
        let is_fortran = || self.place.as_ref().and_then(|it| Language::of_file(&it.file)) == Some(Language::Fortran);
        self.title_with(|symbol| {
            fortran_name::in_source(symbol, is_fortran).map_or_else(|| shorten(symbol), |it| shorten(&it))
        })
    }

    /// The same by its symbol alone. Its page's address comes from this.
    pub(crate) fn symbol_title(&self) -> String {
        self.title_with(shorten)
    }

    fn title_with(&self, spell: impl Fn(&str) -> String) -> String {
        let name = Name::of(&self.name);
        if !name.is_region() {
            return spell(self.name.split("#0x").next().unwrap_or(&self.name));
        }
        let parent = spell(name.family);
        let number = name.region.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty());
        match (parent.is_empty(), &self.place, number) {
            (true, Some(place), _) => format!("region at {}:{}", place.file_name(), place.first),
            (true, None, _) => shorten(&self.name),
            (false, _, Some(number)) => format!("{parent}, region {number}"),
            (false, _, None) => format!("{parent}, region"),
        }
    }
}

impl Loop {
    /// `Loop 220 at ams.c:3672-3675`.
    pub(crate) fn title(&self) -> String {
        match &self.place {
            Some(place) => format!("Loop {} at {place}", self.id),
            None => format!("Loop {}", self.id),
        }
    }
}

impl Report {
    /// A hash is cut to its first digits.
    pub(crate) fn short_commit(&self) -> Option<&str> {
        let commit = self.commit.as_deref()?;
        commit.get(..10).filter(|_| commit.bytes().all(|byte| byte.is_ascii_hexdigit())).or(Some(commit))
    }

    pub(crate) fn title_of(&self, subject: impl Into<Subject>) -> String {
        match subject.into() {
            Subject::Function(id) => self[id].title(),
            // Without lines, its number alone would tell a reader nothing.
            Subject::Loop(id) if self[id].place.is_none() => {
                format!("{} in {}", self[id].title(), self[self[id].function].title())
            }
            Subject::Loop(id) => self[id].title(),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::profile::{Function, FunctionKind, Place};

    #[test]
    fn titles_are_short_and_tell_regions_apart() {
        let place = Some(Place { file: "ls/ams.c".into(), first: 3662, last: 3682 });
        for (name, title) in [
            ("main", "main"),
            ("step(bool, grid::Field<double>&, grid::Fi...", "step(…)"),
            ("void mesh::flux<mesh::View<double**>, 3ul>(long) [clone ._omp_fn.0]", "mesh::flux<…>(…), region 0"),
            ("relax._omp_fn.12", "relax, region 12"),
            ("halo(int) [clone .extracted]", "halo(…), region"),
            (".omp_outlined..30#0x475180", "region at ams.c:3662"),
            ("grid::operator<<(std::ostream&, int)", "grid::operator<<(…)"),
            ("Kernel::operator()(int) const", "Kernel::operator()(…) const"),
            ("operator new(unsigned long)", "operator new(…)"),
        ] {
            assert_eq!(Function { name: name.into(), place: place.clone(), ..Function::default() }.title(), title);
        }
        let long = Function { name: "é".repeat(500), ..Function::default() };
        assert_eq!(long.title().chars().count(), 73);
    }

    #[test]
    fn fortran_has_the_names_of_its_source_and_keeps_the_addresses_of_its_symbols() {
        let function = |name: &str, file: &str| {
            let place = Some(Place { file: file.into(), first: 1, last: 2 });
            Function { name: name.into(), place, ..Function::default() }
        };
        let region = function("__physics_MOD_diffuse._omp_fn.0", "a.f90");
        assert_eq!(
            [region.title(), region.symbol_title()],
            ["physics::diffuse, region 0", "__physics_MOD_diffuse, region 0"]
        );
        assert_eq!(["a.F", "a.c"].map(|file| function("damp_", file).title()), ["damp", "damp_"]);
    }

    #[test]
    fn code_without_symbols_says_whose_it_is() {
        let title = |module: Option<&str>| {
            let (name, kind) = ("Unknown function".into(), FunctionKind::Unresolved);
            Function { name, kind, module: module.map(String::from), ..Function::default() }.title()
        };
        assert_eq!(
            [Some("libgomp.so.1.0.0"), Some("mca_btl_vader.so"), Some("libmesh.so.2"), None].map(title),
            ["OpenMP runtime (libgomp)", "MPI library (mca_btl_vader)", "unnamed code in libmesh", "Unknown function"]
        );
    }
}
