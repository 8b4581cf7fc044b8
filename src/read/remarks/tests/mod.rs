mod properties;

use std::fs;
use std::path::{Path, PathBuf};

use super::{formats, join, paths};
use crate::advice::remarks::verdict;
use crate::profile::Cause::{self, *};
use crate::profile::toolchain::Toolchain;
use crate::profile::{Function, Level, Loop, Place, Report, Run};

const VECTORIZED: (bool, Option<Cause>) = (true, None);
const VERSIONED: (bool, Option<Cause>) = (true, Some(Aliasing));
const UNEXPLAINED: (bool, Option<Cause>) = (false, None);

const fn missed(cause: Cause) -> (bool, Option<Cause>) {
    (false, Some(cause))
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/remarks").join(name)
}

fn report(loops: &[(&str, u32, u32)]) -> Report {
    let code = |&(file, first, last): &(&str, u32, u32)| Loop {
        place: Some(Place { file: file.into(), first, last }),
        ..Loop::default()
    };
    let (functions, runs) = (vec![Function::default()], vec![Run::default()]);
    let mut report =
        Report { name: "run".into(), functions, loops: loops.iter().map(code).collect(), runs, ..Report::default() };
    report.link();
    report
}

/// The loops of `loops.c` in their order; the eighth holds the ninth.
fn loops_c() -> Report {
    let lines = [(5, 6), (10, 11), (15, 16), (21, 22), (28, 29), (34, 35), (39, 40), (44, 47), (47, 47), (52, 53)];
    let mut report = report(&lines.map(|(first, last)| ("loops.c", first, last)));
    report.loops[7].level = Some(Level::Outermost);
    report
}

fn joined(mut report: Report, files: &[PathBuf]) -> (Report, Vec<String>) {
    let warnings = join(std::slice::from_mut(&mut report), files, true).unwrap();
    (report, warnings)
}

fn joined_text(report: Report, contents: impl AsRef<[u8]>) -> (Report, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("build.log"), contents).unwrap();
    joined(report, &[folder.path().join("build.log")])
}

fn verdicts(report: &Report) -> Vec<Option<(bool, Option<Cause>)>> {
    let of = |code: &Loop| verdict(&code.compiler_remarks, Toolchain::default());
    report.loops.iter().map(|code| of(code).map(|verdict| (verdict.vectorized, verdict.cause))).collect()
}

#[track_caller]
fn assert_verdicts(file: PathBuf, expected: [(bool, Option<Cause>); 10]) {
    let (report, warnings) = joined(loops_c(), std::slice::from_ref(&file));
    let mut found = verdicts(&report);
    // What stops the search loop depends on the compiler's release, so only the saved output is held to it.
    if !file.starts_with(fixture("")) {
        found[4] = found[4].and(Some(expected[4]));
    }
    assert_eq!((found, warnings), (expected.map(Some).to_vec(), vec![]), "{}", file.display());
}

fn assert_gcc_and_clang(folder: &Path) {
    let [dependence, call, order, count, aliasing, branches] =
        [Dependence, Call, FloatOrder, UnknownTripCount, Aliasing, ControlFlow].map(missed);
    let clang = [VECTORIZED, dependence, call, order, count, aliasing, VECTORIZED, call, VECTORIZED, dependence];
    assert_verdicts(folder.join("clang.txt"), clang);
    assert_verdicts(folder.join("loops.opt.yaml"), clang);
    let gcc = [VECTORIZED, dependence, call, order, count, dependence, VERSIONED, branches, VECTORIZED, dependence];
    assert_verdicts(folder.join("gcc-internals.txt"), gcc);
    assert_verdicts(folder.join("loops.c.opt-record.json.gz"), gcc);
    let none = UNEXPLAINED;
    assert_verdicts(
        folder.join("gcc.txt"),
        [VECTORIZED, none, call, none, count, none, VERSIONED, branches, VECTORIZED, none],
    );
    let (fortran, _) = joined(report(&[("loops.f90", 6, 6), ("loops.f90", 9, 10)]), &[folder.join("gfortran.txt")]);
    assert_eq!(verdicts(&fortran), [Some(VECTORIZED), Some(dependence)]);
}

#[test]
fn each_loop_gets_its_cause_from_gcc_and_clang() {
    assert_gcc_and_clang(&fixture(""));
}

#[test]
#[ignore = "needs gcc, gfortran and clang"]
#[cfg(target_arch = "x86_64")]
fn compilers_accept_the_fixtures_and_say_the_same() {
    let folder = tempfile::tempdir().unwrap();
    for source in ["loops.c", "loops.f90"] {
        fs::copy(fixture(source), folder.path().join(source)).unwrap();
    }
    let status = std::process::Command::new("sh").arg(fixture("regenerate.sh")).current_dir(&folder).status();
    assert!(status.unwrap().success());
    assert_gcc_and_clang(folder.path());
}

#[test]
fn a_recent_clang_in_colour_keeps_the_second_line_of_a_message() {
    let (report, _) = joined(loops_c(), &[fixture("clang-22-colour.txt")]);
    assert_eq!(verdicts(&report), verdicts(&joined(loops_c(), &[fixture("clang.txt")]).0));
    let said = verdict(&report.loops[1].compiler_remarks, Toolchain::default()).unwrap().said.to_string();
    assert!(said.ends_with("data dependence. Memory location is the same as accessed at loops.c:11:16)."), "{said}");
}

#[test]
fn icx_gives_causes_and_its_paths_stay_out() {
    let [dependence, call, count] = [Dependence, Call, UnknownTripCount].map(missed);
    let expected =
        [VECTORIZED, dependence, call, dependence, count, dependence, VERSIONED, call, VECTORIZED, dependence];
    assert_verdicts(fixture("icx.optrpt"), expected);
    assert_eq!(
        joined(loops_c(), &[fixture("icx.optrpt")]).0.loops[1].compiler_remarks[0].message,
        "vector dependence: assumed FLOW dependence between a [ loops.c (11, 9) ] and a [ loops.c (11, 16) ]"
    );
}

#[test]
fn classic_intel_joins_on_the_first_location_and_passes_over_remainders() {
    let log = "LOOP BEGIN at /a/k.f90(3,5) inlined into /a/k.f90(20,2)
   remark #15344: loop was not vectorized: vector dependence prevents vectorization
   remark #15346: vector dependence: assumed ANTI dependence between x(i) (4:9) and y(i) (4:3)
LOOP END
LOOP BEGIN at /a/k.f90(20,2)
<Remainder loop for vectorization>
   remark #15335: remainder loop was not vectorized: vectorization possible but seems inefficient
   LOOP BEGIN
   LOOP END
LOOP END";
    let (report, _) = joined_text(report(&[("k.f90", 3, 4), ("k.f90", 20, 21)]), log);
    assert_eq!(verdicts(&report), [Some(missed(Aliasing)), None]);
}

#[test]
fn the_fix_is_spelled_for_the_compiler_that_spoke() {
    let fix = |file, position: usize| {
        let remarks = &joined(loops_c(), &[fixture(file)]).0.loops[position].compiler_remarks;
        verdict(remarks, Toolchain::default()).unwrap().proposal.text().to_string()
    };
    assert!(fix("clang.txt", 5).ends_with("Use restrict or #pragma clang loop vectorize(assume_safety)."));
    assert!(!fix("clang.txt", 1).contains("pragma"));
    assert_eq!(fix("gcc.txt", 1), "That does not tell why; -fopt-info-vec-missed-internals prints more.");
}

#[test]
fn logs_as_windows_and_build_tools_save_them_give_the_same() {
    for name in ["gcc.txt", "clang.txt", "loops.opt.yaml", "icx.optrpt"] {
        let clean = fs::read_to_string(fixture(name)).unwrap();
        let expected = verdicts(&joined(loops_c(), &[fixture(name)]).0);
        let windows = clean.replace("/home/me/My Code/", "").replace("loops.c", r"C:\Users\Zoé Roy\src\loops.c");
        let windows = format!("\u{feff}{}", windows.replace('\n', "\r\n"));
        let mut forms = vec![
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            windows.into_bytes(),
        ];
        if name.ends_with(".txt") {
            let each_line = |before: &str| clean.lines().flat_map(|line| [before, line, "\n"]).collect::<String>();
            forms
                .extend(["1>", "2026-03-01T10:00:00Z ", "\x1b[01m\x1b[K"].map(|before| each_line(before).into_bytes()));
            forms.push(("cc -c other.c\n".repeat(2000) + &clean).into_bytes());
        }
        for form in forms {
            let (report, _) = joined_text(loops_c(), form);
            assert_eq!(verdicts(&report), expected, "{name}");
            assert!(!format!("{:?}", report.loops).contains("Roy"));
        }
    }
}

#[test]
fn folders_leave_messages_and_arithmetic_stays() {
    for (message, kept) in [
        ("same as at /home/a b/k.c:3:1 and ../../me/k.h:4", "same as at k.c:3:1 and k.h:4"),
        (r"x [ C:\Program Files (x86)\k.h(3,1) ]", "x [ k.h(3,1) ]"),
        (r#"fail ("n", "/srv/me/k.c", 7);"#, r#"fail ("n", "k.c", 7);"#),
        (r"at \\host\share\k.c", "at k.c"),
        ("_3 = _1 / _2; gather/scatter; _4 /[ex] 8", "_3 = _1 / _2; gather/scatter; _4 /[ex] 8"),
    ] {
        assert_eq!(paths::without_folders(message), kept);
    }
}

fn success(at: &str) -> String {
    format!("{at}:3: optimized: loop vectorized using 32 byte vectors\n")
}

#[test]
fn a_file_is_matched_by_the_end_of_its_path_and_never_guessed() {
    let log = success("/ci/solve/util.c:5") + &success("/ci/mesh/util.c:9");
    let (exact, warnings) = joined_text(report(&[("solve/util.c", 5, 6), ("io/util.c", 5, 9)]), &log);
    assert_eq!((verdicts(&exact), warnings), (vec![Some(VECTORIZED), None], vec![]));

    let (bare, warnings) = joined_text(report(&[("util.c", 5, 6)]), &log);
    assert_eq!(verdicts(&bare), [None]);
    assert!(warnings[0].contains("`util.c` left out: they are about several files"), "{warnings:?}");

    let (twins, warnings) = joined_text(report(&[("a/util.c", 5, 6), ("b/util.c", 5, 6)]), success("util.c:5"));
    assert_eq!(verdicts(&twins), [None, None]);
    assert!(warnings[0].contains("the report has several files"), "{warnings:?}");

    let (one, _) = joined_text(report(&[("util.c", 5, 6)]), success("../src/util.c:5") + &success("/ci/src/util.c:5"));
    assert_eq!(verdicts(&one), [Some(VECTORIZED)]);
}

#[test]
fn a_header_goes_to_its_own_loop_alone() {
    // A main version and its tail; the next loop; one too far below a header; an outer loop whose inner one is cold.
    let mut report = report(&[("k.c", 5, 6), ("k.c", 6, 6), ("k.c", 7, 8), ("k.c", 23, 24), ("k.c", 30, 35)]);
    report.loops[4].level = Some(Level::Outermost);
    let (report, _) = joined_text(report, ["k.c:5", "k.c:20", "k.c:31"].map(success).concat());
    assert_eq!(verdicts(&report), [Some(VECTORIZED), Some(VECTORIZED), None, None, None]);
    assert_eq!([0, 1].map(|position| report.loops[position].compiler_remarks[0].nearby), [false, true]);
}

#[test]
fn a_reason_in_an_inlined_function_goes_to_the_loop_but_not_across_compilations() {
    let log = "/usr/include/vec.h:90:3: remark: loop not vectorized: cannot identify array bounds [-Rpass-analysis=x]
other.cpp:7:3: remark: loop not vectorized: call instruction cannot be vectorized [-Rpass-analysis=x]
k.cpp:5:3: remark: loop not vectorized [-Rpass-missed=x]";
    let mut report = report(&[("k.cpp", 5, 6), ("vec.h", 90, 90), ("vec.h", 90, 90)]);
    report.loops[1].regions = vec![Place { file: "k.cpp".into(), first: 5, last: 5 }];
    assert_eq!(verdicts(&joined_text(report, log).0), [Some(missed(Aliasing)), Some(missed(Aliasing)), None]);
}

#[test]
fn the_attempts_on_an_outer_loop_are_not_charged_to_its_inner_loop() {
    let log = "k.f90:6:9: missed:   not vectorized: complicated access pattern.
k.f90:4:8: missed: couldn't vectorize loop
k.f90:6:9: missed: not vectorized: complicated access pattern.
k.f90:5:8: missed:  not vectorized: vectorization not profitable.
k.f90:5:8: missed: couldn't vectorize loop";
    assert_eq!(verdicts(&joined_text(report(&[("k.f90", 5, 6)]), log).0), [Some(missed(CostModel))]);
}

#[test]
fn files_that_lie_in_a_book_go_only_to_a_report_of_their_compiler() {
    let remarked = |compilers: &[Option<&str>]| {
        let mut reports = vec![loops_c(); compilers.len()];
        reports.iter_mut().zip(compilers).for_each(|(report, name)| report.stated.compiler = name.map(Into::into));
        let warnings = join(&mut reports, &[fixture("clang.txt"), fixture("loops.c")], false).unwrap();
        (reports.iter().map(super::has_remarks).collect::<Vec<_>>(), warnings.len())
    };
    assert_eq!(remarked(&[None]), (vec![true], 0));
    assert_eq!(remarked(&[Some("gcc")]), (vec![false], 1));
    assert_eq!(remarked(&[Some("gcc"), Some("aocc"), None]), (vec![false, true, false], 0));
    assert_eq!(remarked(&[Some("gcc"), None]), (vec![false, false], 1));
    assert_eq!(remarked(&[Some("clang"), Some("clang")]), (vec![false, false], 1));
}

#[test]
fn records_of_one_bare_name_in_two_folders_are_not_merged() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["mesh", "solve"].map(|name| folder.path().join(name).join("util.log"));
    for file in &files {
        fs::create_dir(file.parent().unwrap()).unwrap();
        fs::write(file, success("util.c:5")).unwrap();
    }
    let (report, warnings) = joined(report(&[("util.c", 5, 6)]), &files);
    assert_eq!(verdicts(&report), [None]);
    assert!(warnings[0].contains("several files of that name"), "{warnings:?}");
}

#[test]
fn damaged_files_are_refused_with_their_cause() {
    let error = |bytes: &[u8]| formats::read(bytes, &|_| true).err().map(|error| error.to_string());
    let (yaml, json) = (fixture("loops.opt.yaml"), fixture("loops.c.opt-record.json.gz"));
    assert!(error(&fs::read(yaml).unwrap()[..60]).unwrap().starts_with("line 1: the file ends inside a remark"));
    assert!(error(&fs::read(json).unwrap()[..20_000]).unwrap().contains("record is damaged"));
    assert!(error(b"RMRK\0\0").unwrap().contains("=yaml"));
    assert!(error(b"\x89PNG\r\n").unwrap().contains("holds no optimization remarks"));
    assert_eq!(error(b""), None);
}
