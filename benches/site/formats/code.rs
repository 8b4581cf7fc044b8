//! What a report says about one loop's code, at the sizes that real reports have.

use crate::profile::{Function, Loop};

/// CQA's names for the cells of [`Loop::analysis`] that it has too, in its files and on a loop's page.
const COLUMNS: [(usize, &str, &str); 7] = [
    (0, "Vec. ratio (%): all", "Vectorization ratio all"),
    (1, "Vec. eff. ratio (%): all", "Vector-efficiency ratio all"),
    (5, "stride_0", "Stride 0"),
    (6, "stride_1", "Stride 1"),
    (7, "stride_n", "Stride n"),
    (8, "stride_unknown", "Stride unknown"),
    (9, "stride_indirect", "Stride indirect"),
];

#[derive(Clone, Copy)]
pub(crate) enum Medium {
    File,
    Page,
}

/// CQA's figures, by name. Most are ones that loopbook passes over.
pub(crate) fn figures(code: &Loop, medium: Medium) -> Vec<(String, String)> {
    let count = match medium {
        Medium::File => 300,
        Medium::Page => 70,
    };
    let known = COLUMNS.iter().map(|&(cell, in_file, on_page)| {
        (if matches!(medium, Medium::File) { in_file } else { on_page }.to_owned(), code.analysis()[cell].clone())
    });
    known.chain((0..count).map(|unit| (format!("Cycles on unit {unit} of the core"), format!("{unit}.50")))).collect()
}

/// The title, text and workaround of each of CQA's remarks.
pub(crate) fn remarks(code: &Loop) -> Vec<[String; 3]> {
    let [width, speedup] = [1, 4].map(|cell| &code.analysis()[cell]);
    let vectorization = format!(
        "Only {width}% of vector register length is used. You can lower the cost of an iteration from {speedup} to 1.00 cycles."
    );
    let others = (1..6).map(|kind| (format!("Instructions of kind {kind}"), "Some of them are slow here. ".repeat(6)));
    let all = [("Vectorization".to_owned(), vectorization)].into_iter().chain(others);
    all.map(|(title, text)| [title, text, "Try another layout of the data, or another compiler. ".repeat(4)]).collect()
}

/// Its heading, then its numbered lines.
pub(crate) fn source(function: &Function, &Loop { first, last, .. }: &Loop) -> impl Iterator<Item = String> {
    let heading = [format!("/project/{}: {first} - {last}", function.file), "-".repeat(80), String::new()];
    let is_fortran = function.file.ends_with(".f90");
    let line = move |line: usize| {
        let opened = function.loops.iter().find(|code| code.first == line).map(|code| ["i", "j", "k"][code.depth]);
        let text = match (opened, function.loops.iter().any(|code| code.last == line), is_fortran) {
            (Some(index), _, false) => format!("for (int {index} = 0; {index} < n; {index}++) {{"),
            (Some(index), _, true) => format!("do {index} = 1, n"),
            (_, true, false) => "}".into(),
            (_, true, true) => "end do".into(),
            (.., false) => format!("if (x[i + {line}] > 0.5) y[i] += a * x[i]; /* clip */"),
            (.., true) => format!("if (x(i + {line}) > 0.5) y(i) = y(i) + a * x(i) ! clip"),
        };
        format!("{line}:     {text}")
    };
    heading.into_iter().chain((first..=last).map(line))
}

/// Addresses and instructions.
pub(crate) fn assembly() -> impl Iterator<Item = (String, String)> {
    (0..60).map(|at| (format!("{:#x}", 4096 + at), format!("VMULPD\t{at:#x}(%RAX),%YMM1,%YMM2")))
}
