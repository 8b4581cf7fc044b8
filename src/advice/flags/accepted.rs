//! Passes everything that advice can print to the real compilers.

use std::collections::BTreeSet;
use std::process::Command;

use super::Action;
use crate::profile::Language::{self, C, Cpp, Fortran, Rust};
use crate::profile::toolchain::Compiler::*;
use crate::profile::toolchain::{Architecture, CPUS, Compiler, Toolchain};

const HOST: Architecture = if cfg!(target_arch = "aarch64") { Architecture::Arm } else { Architecture::X86 };

struct Driver(&'static str, Compiler, Language);

#[test]
#[ignore = "needs gcc, g++, gfortran and clang"]
fn compilers_accept_every_flag_and_directive() {
    let drivers = [
        Driver("gcc", Gcc, C),
        Driver("g++", Gcc, Cpp),
        Driver("gfortran", Gcc, Fortran),
        Driver("clang", Clang, C),
        Driver("clang++", Clang, Cpp),
        Driver("rustc", Clang, Rust),
    ];
    check(&drivers);
}

#[test]
#[ignore = "needs icx, icpx, ifx and flang"]
fn intel_and_flang_take_every_flag_and_directive() {
    check(&[
        Driver("icx", Intel, C),
        Driver("icpx", Intel, Cpp),
        Driver("ifx", Intel, Fortran),
        Driver("flang", Clang, Fortran),
    ]);
}

fn check(drivers: &[Driver]) {
    let mut faults = Vec::new();
    for driver in drivers {
        let nonsense = ["-fno-such-option", "#pragma omp nonsense"];
        assert!(nonsense.iter().all(|code| driver.compile(code, HOST).is_err()), "{} takes anything", driver.0);
        let installed = driver.release();
        for (code, since, architecture) in driver.printed() {
            match (driver.compile(&code, architecture), since <= installed) {
                (Err(complaint), true) => faults.push(format!("{} refuses {code}: {complaint}", driver.0)),
                (Ok(()), false) => faults.push(format!("{} takes {code} before release {since:?}", driver.0)),
                _ => {}
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn numbers(release: &str) -> Vec<u32> {
    release.trim().split('.').map_while(|number| number.parse().ok()).collect()
}

impl Driver {
    fn release(&self) -> Vec<u32> {
        let option = if self.1 == Gcc { "-dumpfullversion" } else { "-dumpversion" };
        numbers(&String::from_utf8_lossy(&Command::new(self.0).arg(option).output().unwrap().stdout))
    }

    /// Each piece of code in the advice for this compiler, with the first release that the advice says takes it.
    fn printed(&self) -> BTreeSet<(String, Vec<u32>, Architecture)> {
        let &Self(_, compiler, language) = self;
        // Clang compiles for any architecture.
        let cpus = CPUS.iter().filter(|cpu| cpu.architecture == HOST || (compiler == Clang && language != Rust));
        let mut printed = BTreeSet::new();
        for cpu in cpus.map(Some).chain([None]) {
            let architecture = cpu.map_or(HOST, |cpu| cpu.architecture);
            let toolchain = Toolchain {
                compiler: Some(compiler),
                language: Some(language),
                architecture: Some(architecture),
                cpu,
                ..Toolchain::default()
            };
            for text in Action::ALL.into_iter().filter_map(|action| toolchain.spell(action)) {
                let markdown = text.markdown(&|_| None);
                let release = markdown.strip_suffix(" or later)").and_then(|text| text.rsplit(' ').next());
                let since = numbers(release.unwrap_or_default());
                let codes = markdown.split('`').skip(1).step_by(2);
                printed.extend(codes.map(|code| (code.to_owned(), since.clone(), architecture)));
            }
        }
        printed
    }

    fn compile(&self, code: &str, architecture: Architecture) -> Result<(), String> {
        let &Self(program, compiler, language) = self;
        let folder = tempfile::tempdir().unwrap();
        let (name, source) = source(language, if code.starts_with('-') { "" } else { code });
        std::fs::write(folder.path().join(name), source).unwrap();
        let mut command = Command::new(program);
        command.arg(name).current_dir(&folder);
        match (language, compiler) {
            (Rust, _) => command.args(["--crate-type=staticlib", "--emit=metadata"]),
            (Fortran, Clang) => command.args(["-c", "-O2", "-fopenmp"]),
            (Fortran, Intel) => command.args(["-c", "-O2", "-qopenmp"]),
            (_, Intel) => command.args(["-c", "-O2", "-Wall", "-qopenmp"]),
            _ => command.args(["-c", "-O2", "-Wall", "-fopenmp"]),
        };
        if architecture != HOST {
            command.arg(if HOST == Architecture::X86 { "--target=aarch64-linux" } else { "--target=x86_64-linux" });
        }
        if code.starts_with('-') {
            command.args(code.split(' ').filter(|option| !option.starts_with("-l")));
        }
        let output = command.output().unwrap_or_else(|error| panic!("{program}: {error}"));
        let complaint = String::from_utf8_lossy(&output.stderr).into_owned();
        // An unknown directive draws only a warning.
        if output.status.success() && !complaint.to_lowercase().contains("warning") { Ok(()) } else { Err(complaint) }
    }
}

/// A function with `code` where it belongs: on an argument, on the function, or before the loop.
fn source(language: Language, code: &str) -> (&'static str, String) {
    let only_if = |fits: bool| if fits { code } else { "" };
    let (is_keyword, is_declaration) = (!code.contains(' '), code.contains("declare"));
    let (keyword, declaration) = (only_if(is_keyword), only_if(is_declaration));
    let directive = only_if(!is_keyword && !is_declaration);
    let c = format!(
        "{declaration}\ndouble twice(double x) {{ return 2 * x; }}\n\
         double f(int n, double *{keyword} a) {{\n  double sum = 0;\n{directive}\n  for (int i = 0; i < n; i++) {}\n  \
         return sum;\n}}\n",
        if code.contains("reduction") { "sum += a[i];" } else { "a[i] = twice(a[i]);" }
    );
    let attribute = if keyword.is_empty() { String::new() } else { format!(", {keyword}") };
    let fortran = format!(
        "subroutine name(n, a, total)\n{declaration}\n  integer :: n, i\n  real(8){attribute} :: a(:)\n  real(8) :: total\n\
         {}\n  do i = 1, n\n    total = total + a(i)\n  end do\nend subroutine\n",
        directive.replace("#pragma ", "!$")
    );
    match language {
        C => ("loop.c", c),
        Cpp => ("loop.cpp", c),
        Fortran => ("loop.f90", fortran),
        Rust => ("sum.rs", format!("{directive}\npub fn f(a: &[f64]) -> f64 {{ a.iter().sum() }}\n")),
    }
}
