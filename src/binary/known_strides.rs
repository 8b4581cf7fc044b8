//! Builds the loops in `tests/strides` in many ways, and compares the streams that are found with those in the source.

use std::path::Path;
use std::process::Command;

use rayon::prelude::*;

use super::elf::Elf;
use super::{Cpu, analyse};
use crate::profile::facts::{LoopFacts, Step, Stream, StreamKind};

const X86_FLAGS: [&str; 5] = [
    "-O0",
    "-O2",
    "-O3",
    "-O3 -march=haswell -funroll-loops",
    "-Ofast -march=skylake-avx512 -mprefer-vector-width=512",
];
const ARM_FLAGS: [&str; 4] = ["-O2", "-O3", "-O3 -march=armv8.2-a+sve", "-Ofast -march=armv8.4-a+sve"];
const COMPILERS: [(&str, &str, &[&str]); 5] = [
    ("gcc", "loops.c", &X86_FLAGS),
    ("clang", "loops.c", &X86_FLAGS),
    ("gfortran", "loops.f90", &X86_FLAGS),
    ("aarch64-linux-gnu-gcc", "loops.c", &ARM_FLAGS),
    ("clang --target=aarch64-linux-gnu", "loops.c", &ARM_FLAGS),
];

/// A stream in the words of the sources' comments, such as `load 8 by 8000 then 8`.
fn words(stream: &Stream) -> Vec<String> {
    let step = |step: &Step| match step {
        Step::Bytes(bytes) => bytes.to_string(),
        Step::RunTime(_) => "run-time".into(),
        Step::Indirect => "indirect".into(),
        Step::Irregular => "irregular".into(),
    };
    let is_next = |stride: i64| stride.unsigned_abs() == u64::from(stream.element);
    let stride = match (stream.kind, stream.stride) {
        (StreamKind::Contiguous, Some(stride)) if is_next(stride) => stride.to_string(),
        (StreamKind::Strided, Some(stride)) if !is_next(stride) => stride.to_string(),
        (StreamKind::RunTime, _) => "run-time".into(),
        (StreamKind::Indirect, _) => "indirect".into(),
        other => format!("{other:?}"),
    };
    let access = [["", "store"], ["load", "update"]][usize::from(stream.loads)][usize::from(stream.stores)];
    let outer = stream.outer_steps.iter().flat_map(|outer| ["then".to_owned(), step(outer)]);
    [access.into(), stream.element.to_string(), "by".into(), stride].into_iter().chain(outer).collect()
}

/// The streams that move. Two arrays that are walked alike count as one.
fn described(looped: &LoopFacts) -> Vec<Vec<String>> {
    looped.streams.iter().filter(|stream| stream.kind != StreamKind::Invariant).map(words).collect()
}

/// An expectation may leave out the loops furthest out.
fn agrees(expected: &str, looped: &LoopFacts) -> bool {
    let expected: Vec<Vec<String>> =
        expected.split("; ").map(|one| one.split(' ').map(String::from).collect()).collect();
    let found = described(looped);
    expected.iter().all(|wanted| found.iter().any(|stream| stream.starts_with(wanted)))
        && found.iter().all(|stream| expected.iter().any(|wanted| stream.starts_with(wanted)))
}

/// Each function's name, with the comment before it.
fn expectations(source: &str) -> impl Iterator<Item = (&str, &str)> {
    source.lines().zip(source.lines().skip(1)).filter_map(|(comment, heading)| {
        let expected = comment.strip_prefix("// ").or(comment.strip_prefix("! ")).filter(|it| it.contains(" by "))?;
        let heading = heading.split_once("function").map_or(heading, |(_, rest)| rest);
        Some((heading.split('(').next()?.rsplit(' ').next()?, expected))
    })
}

/// For each innermost loop of the machine code, what is wrong with it. A compiler makes several of one source loop.
fn faults(compiler: &str, source: &Path, flags: &str) -> Vec<Option<String>> {
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("loops.so");
    let command = format!("{compiler} {flags} -g -shared -fPIC -nostdlib -o");
    let mut arguments = command.split(' ');
    assert!(
        Command::new(arguments.next().unwrap()).args(arguments).arg(&library).arg(source).status().unwrap().success()
    );
    let elf = Elf::open(&library).unwrap();
    let cpu = Cpu::nearest(elf.architecture(), Some("Neoverse V1"));
    let mut faults = Vec::new();
    for (name, expected) in expectations(&std::fs::read_to_string(source).unwrap()) {
        let function = elf.functions().iter().find(|function| function.name().trim_end_matches('_') == name).unwrap();
        let loops = analyse(&elf.lower(function, cpu), &elf, cpu).unwrap();
        let is_innermost = |&(index, _): &(usize, _)| loops.iter().all(|other| other.parent != Some(index));
        let innermost: Vec<_> = loops.iter().enumerate().filter(is_innermost).map(|(_, looped)| looped).collect();
        // A compiler may add a version for when a stride that it does not know turns out to be one element.
        let has_general_version = innermost.iter().any(|looped| agrees(expected, looped));
        let for_unit_stride = expected.replace("8 by run-time", "8 by 8").replace("4 by run-time", "4 by 4");
        for looped in &innermost {
            let is_right = agrees(expected, looped) || has_general_version && agrees(&for_unit_stride, looped);
            let found: Vec<_> = described(looped).iter().map(|words| words.join(" ")).collect();
            let place = format!("{name} at {:#x}, {compiler} {flags}", looped.address);
            faults.push((!is_right).then(|| format!("{place}: {} (expected {expected})", found.join("; "))));
        }
        faults.extend(innermost.is_empty().then(|| Some(format!("{name}, {compiler} {flags}: no loop"))));
    }
    faults
}

#[test]
#[ignore = "needs GCC, Clang and gfortran for x86-64, and GCC for AArch64"]
fn compiled_loops_get_the_steps_of_their_source() {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/strides");
    let mut shares = Vec::new();
    for (compiler, source, flags) in COMPILERS {
        let faults: Vec<_> =
            flags.par_iter().flat_map(|flags| faults(compiler, &sources.join(source), flags)).collect();
        faults.iter().flatten().for_each(|fault| println!("{fault}"));
        shares.push((compiler, faults.iter().filter(|fault| fault.is_none()).count(), faults.len()));
    }
    let (right, all) = shares.iter().fold((0, 0), |sum, share| (sum.0 + share.1, sum.1 + share.2));
    println!("{right} of {all} loops are right: {shares:?}");
    assert!(all > 700 && 100 * right >= 95 * all);
}
