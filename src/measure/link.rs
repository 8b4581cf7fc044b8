//! Links the rows of a report to the ports that stand for them.
//!
//! A row with source lines must lie in a port's lines. Since anybody may have a `vector.c`, its function must
//! also be the upstream program's: by name or, for a region that the compiler left nameless, by the company it keeps.

use std::collections::{BTreeMap, BTreeSet};

use super::catalog::{self, Kernel, Origin, Role, Variant};
use crate::profile::{Function, FunctionId, Place, Report, Subject};

/// The port of each loop and function of one report.
#[derive(Clone, Debug, Default)]
pub struct Links(BTreeMap<Subject, &'static Kernel>);

#[derive(Clone, Copy)]
struct Port {
    kernel: &'static Kernel,
    origin: &'static Origin,
}

impl Links {
    pub fn new(report: &Report) -> Self {
        let ports = ports();
        let named: Vec<Option<Port>> = report.functions.iter().map(|function| by_name(&ports, function)).collect();
        let by_lines = |place: &Place| ports.iter().copied().find(|port| holds(port.origin, place));
        let at_lines: Vec<Option<Port>> = report.loops.iter().map(|code| by_lines(code.place.as_ref()?)).collect();
        let programs = recognize(&named, &at_lines);
        let is_upstream = |function: FunctionId, port: &Port| match named[function.0] {
            Some(own) => own.origin.program == port.origin.program,
            None => identifier(&report[function]).is_empty() && programs.contains(port.origin.program),
        };

        let mut links = BTreeMap::new();
        for id in report.loop_ids() {
            let function = report[id].function;
            let port = match report[id].place {
                Some(_) => at_lines[id.0].filter(|port| is_upstream(function, port)),
                None => named[function.0],
            };
            links.extend(port.map(|port| (id.into(), port.kernel)));
        }
        for id in report.function_ids() {
            let function = &report[id];
            let hottest_loop = function
                .loops
                .iter()
                .max_by(|&&a, &&b| coverage(report, a.into()).total_cmp(&coverage(report, b.into())));
            let kernel = match (hottest_loop, &function.place) {
                (Some(&hottest), _) => links.get(&hottest.into()).copied(),
                (None, Some(place)) => by_lines(place).filter(|port| is_upstream(id, port)).map(|port| port.kernel),
                (None, None) => named[id.0].map(|port| port.kernel),
            };
            links.extend(kernel.map(|kernel| (id.into(), kernel)));
        }
        Self(links)
    }

    pub fn port_of(&self, subject: impl Into<Subject>) -> Option<&'static Kernel> {
        self.0.get(&subject.into()).copied()
    }

    /// The advised variants of a row's port that change this row, and not only other loops of the port.
    /// A function, or a loop without lines, may hold any of those.
    pub(crate) fn variants_changing(
        &self,
        report: &Report,
        subject: Subject,
    ) -> impl Iterator<Item = &'static Variant> {
        let place = subject.as_loop().and_then(|id| report[id].place.as_ref());
        let changes = move |variant: &&Variant| {
            let is_listed = |place: &Place| {
                variant.lines.iter().any(|(file, lines)| place.file_name() == *file && lines.contains(&place.first))
            };
            variant.role == Role::Advised && (variant.lines.is_empty() || place.is_none_or(is_listed))
        };
        self.port_of(subject).into_iter().flat_map(|kernel| kernel.variants).filter(changes)
    }

    /// The rows that a port stands for, hottest first: its loops, or its functions where the report has none.
    pub(crate) fn rows_of(&self, report: &Report, kernel: &Kernel) -> Vec<Subject> {
        let linked = self.0.iter().filter(|(_, port)| port.name == kernel.name).map(|(&subject, _)| subject);
        let is_leaf = |subject: &Subject| !matches!(subject, &Subject::Function(id) if !report[id].loops.is_empty());
        let mut rows: Vec<Subject> = linked.filter(is_leaf).collect();
        rows.sort_by(|&a, &b| coverage(report, b).total_cmp(&coverage(report, a)));
        rows
    }
}

/// The percentage of a run that these rows hold together, in the run where it is largest. `None` without rows.
pub(crate) fn share_of(report: &Report, rows: &[Subject]) -> Option<f64> {
    let in_run = |run| rows.iter().map(|&row| report.row(run, row).coverage().unwrap_or(0.0)).reduce(|sum, c| sum + c);
    report.runs.iter().filter_map(in_run).max_by(f64::total_cmp)
}

fn coverage(report: &Report, subject: Subject) -> f64 {
    report.first_row(subject).coverage().unwrap_or(0.0)
}

fn ports() -> Vec<Port> {
    catalog::all().flat_map(|kernel| kernel.origins().iter().map(move |origin| Port { kernel, origin })).collect()
}

fn holds(origin: &Origin, place: &Place) -> bool {
    origin.lines.iter().any(|lines| lines.contains(&place.first)) && place.file_name() == origin.file
}

/// The name without arguments and the compiler's suffixes; empty for `.omp_outlined.`.
fn identifier(function: &Function) -> &str {
    function.name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default()
}

fn by_name(ports: &[Port], function: &Function) -> Option<Port> {
    let name = identifier(function);
    let matches = |pattern: &&str| pattern.strip_suffix('*').map_or(name == *pattern, |start| name.starts_with(start));
    ports.iter().copied().find(|port| port.origin.functions.iter().any(matches))
}

/// The programs of which the report names a function, or holds ported lines in two files.
fn recognize(named: &[Option<Port>], at_lines: &[Option<Port>]) -> BTreeSet<&'static str> {
    let files: BTreeSet<_> = at_lines.iter().flatten().map(|port| (port.origin.program, port.origin.file)).collect();
    let in_two_files = |program: &&str| files.iter().filter(|file| file.0 == *program).count() >= 2;
    let by_files = files.iter().map(|file| file.0).filter(in_two_files);
    named.iter().flatten().map(|port| port.origin.program).chain(by_files).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::{Loop, Run};

    /// The port of each function, which holds one loop unless its line is 0.
    fn linked(rows: &[(&str, &str, u32)]) -> Vec<&'static str> {
        let mut report = Report { runs: vec![Run::default()], ..Report::default() };
        for (index, &(name, file, line)) in rows.iter().enumerate() {
            report.functions.push(Function { name: name.into(), ..Function::default() });
            let place = Some(Place { file: file.into(), first: line, last: line });
            report.loops.extend((line > 0).then(|| Loop { function: FunctionId(index), place, ..Loop::default() }));
        }
        report.link();
        let links = Links::new(&report);
        report.function_ids().map(|id| links.port_of(id).map_or("", |kernel| kernel.name)).collect()
    }

    #[test]
    fn links_by_file_and_line() {
        let relax = "hypre_ParCSRRelaxThreads._omp_fn.1";
        let rows = [(relax, "parcsr_ls/ams.c", 3672), (relax, "ams.c", 100), (relax, "teams.c", 3672)];
        assert_eq!(linked(&rows), ["l1_jacobi", "", ""]);
    }

    #[test]
    fn links_by_whole_function_name_where_there_are_no_lines() {
        let names =
            ["hypre_CSRMatrixMatvecT._omp_fn.3", "PdV_kernel(bool)", "hypre_ParCSRRelax_Cheby", "my_PdV_kernel"];
        assert_eq!(linked(&names.map(|name| (name, "", 0))), ["spmv_t", "pdv", "", ""]);
    }

    #[test]
    fn somebody_elses_file_of_the_same_name_is_not_linked() {
        assert_eq!(linked(&[("my_axpy", "vector.c", 452), (".omp_outlined..2", "vector.c", 452)]), ["", ""]);
        assert_eq!(linked(&[("my_axpy", "vector.c", 452), ("hypre_SeqVectorAxpy", "vector.c", 452)]), ["", "blas1"]);
    }

    #[test]
    fn a_nameless_region_is_linked_once_its_program_is_recognized() {
        let region = (".omp_outlined..16", "vector.c", 452);
        assert_eq!(linked(&[region, (".omp_outlined.", "ams.c", 3672)]), ["blas1", "l1_jacobi"]);
        assert_eq!(linked(&[region, ("hypre_CSRMatrixMatvecT", "", 0)]), ["blas1", "spmv_t"]);
        assert_eq!(linked(&[region, ("PdV_kernel", "PdV.cpp", 69)]), ["", "pdv"]);
    }
}
