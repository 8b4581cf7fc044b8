//! What `maqao cqa` prints, in the wording of its older releases.

use super::*;

fn text(remarks: &[(&str, &str)]) -> String {
    let sections = "Section 1: Function: norm\n=====\n\nSection 1.1.1: Binary loop #9\n=====\n\n\
        The loop is defined in /src/norm.c:4-6\n\n";
    remarks.iter().fold(sections.to_owned(), |text, (title, body)| format!("{text}{title}\n-----\n{body}\n\n"))
}

#[test]
fn older_sentences_give_the_vectorization() {
    for (status, ratio, length) in [
        (
            "not vectorized (all SSE/AVX instructions are used in scalar mode).\nOnly 12% of vector length is used.",
            0,
            12,
        ),
        ("vectorized (all SSE/AVX instructions are used in vector mode) but on 50% vector length.", 100, 50),
        ("fully vectorized (all SSE/AVX instructions are used in vector mode and on full vector length).", 100, 100),
        (
            "vectorized (60% of SSE/AVX instructions are used in vector mode).\nOnly 70% of vector length is used.",
            60,
            70,
        ),
    ] {
        let report = report_of(text(&[("Vectorization status", &format!("Your loop is {status}"))]));
        let analysis = &report.loops[0].analysis;
        assert_eq!(
            (analysis.vectorization_ratio, analysis.vector_length_use),
            (Some(ratio.into()), Some(length.into()))
        );
    }
}

#[test]
fn tables_and_bottlenecks_are_read_and_instructions_are_not() {
    let report = report_of(text(&[
        ("Bottlenecks", "The divide/square root unit is a bottleneck.\n - reading data (load units are a bottleneck)"),
        ("ASM code", "Instruction | Nb FU\n-----\nVSQRTSD %XMM0 | 1"),
        ("Cycles summary", "Front-end : 2.00\nDIV/SQRT  : 8.00-14.00\nData deps.: 4.00\nOverall L1: 8.00-14.00"),
        ("Vectorization ratios", "INT\nall    : 0%\nFP\nall    : 50%\nINT+FP\nall    : 40%\nload   : 10%"),
        ("Vector efficiency ratios", "all    : 30%"),
    ]));
    let analysis = &report.loops[0].analysis;
    assert_eq!(analysis.bottlenecks.as_deref(), Some("divide/square root unit, load units"));
    assert_eq!([analysis.cycles, analysis.divider_cycles, analysis.recurrence_cycles], [14.0, 14.0, 4.0].map(Some));
    assert_eq!([analysis.vectorization_ratio, analysis.vector_length_use], [40.0, 30.0].map(Some));
    assert!(!format!("{:?}", report.loops[0].listing).contains("VSQRTSD"));
}

#[test]
fn an_unknown_wording_draws_a_warning() {
    let sandbox = sandbox();
    let found = read::find(&sandbox.write("a.txt", text(&[("SIMD", "None.")])).path("a.txt"), Options::default());
    let warnings = found.unwrap().warnings;
    assert!(matches!(&warnings[..], [only] if only.contains("a.txt: found no vectorization") && only.contains("=csv")));
}
