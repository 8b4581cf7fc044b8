//! Short names for functions and loops.

use super::{Function, Loop, Name, Report, Subject, shorten};

impl Function {
    /// A name that fits in a heading: `PdV_kernel(…)`, `relax, region 1`, `region at ams.c:3662`.
    pub(crate) fn title(&self) -> String {
        let name = Name::of(&self.name);
        if !name.is_region() {
            return shorten(self.name.split("#0x").next().unwrap_or(&self.name));
        }
        let parent = shorten(name.family);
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
            Subject::Loop(id) => self[id].title(),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::profile::{Function, Place};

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
}
