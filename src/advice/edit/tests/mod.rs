//! Edits on small programs. A comment with `HOT` marks the line of the loop that the advice is about.
//! On that line, `calls NAME` stands for the function that samples would show.

mod arithmetic;
mod calls;
mod directives;
mod lines;
mod memory;
mod order;
mod programs;

use super::hunk::Edit;
use super::select::rewrites;
use crate::advice::FixKind;
use crate::advice::syntax::ParsedSource;
use crate::profile::Language;
use crate::profile::toolchain::{Compiler, Toolchain};

fn edits(file: &str, text: &str, kind: FixKind) -> Vec<Edit> {
    edits_on_line(file, text, text.lines().position(|line| line.contains("HOT")).unwrap() as u32 + 1, kind)
}

fn edits_on_line(file: &str, text: &str, line: u32, kind: FixKind) -> Vec<Edit> {
    let source = ParsedSource::new(file, 1, text.lines()).unwrap();
    let hot = source.root.all().filter(|it| it.is_loop() && source.first_line_of(it) == line).last();
    let toolchain =
        Toolchain { compiler: Some(Compiler::Gcc), language: Language::of_file(file), ..Toolchain::default() };
    let callee = text.lines().nth(line as usize - 1).and_then(|it| it.split_once("calls ")?.1.split(';').next());
    let all = rewrites(&source, hot.unwrap_or_else(|| panic!("no loop in\n{text}")), kind, toolchain, None, callee);
    all.into_iter().filter_map(|it| it.finish(file)).collect()
}

/// The lines that the best edit adds, without their indentation and the mark; empty if there is no edit.
fn added(file: &str, text: &str, kind: FixKind) -> String {
    let edits = edits(file, text, kind);
    let lines = edits.iter().take(1).flat_map(|it| &it.hunks).flat_map(|it| &it.new);
    Vec::from_iter(lines.map(|line| line.replace("// HOT", "").replace("! HOT", "").trim().to_owned())).join("\n")
}

fn in_c(statements: &str) -> String {
    format!(
        "void f(int n, int m, double a[n][m], double b[n][m], double *x, double *y, int *map, double h) {{\n\
         int i, j, k;\ndouble s, t;\n{statements}\n}}\n"
    )
}

fn in_fortran(statements: &str) -> String {
    format!(
        "subroutine f(n, m, a, b, x, y, h)\ninteger :: n, m, i, j, k\nreal(8) :: a(n, m), b(n, m), x(n), y(m), h, s, t\n\
         {statements}\nend subroutine\n"
    )
}

fn looped(body: &str) -> String {
    format!("for (i = 1; i < n; i++) {{ // HOT\n{body}\n}}")
}

fn c(statements: &str, kind: FixKind) -> String {
    added("f.c", &in_c(statements), kind)
}

fn fortran(statements: &str, kind: FixKind) -> String {
    added("f.f90", &in_fortran(statements), kind)
}
