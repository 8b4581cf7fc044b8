//! What becomes of a variant.

use super::*;

const COMMANDS: [&str; 4] = ["--build", BUILD, "--run", "./app"];

#[test]
fn a_variant_that_fails_is_a_verdict_with_its_log() {
    let scene = scene();
    let changes = [
        ("int wait", "/* Microseconds. */ int wait"),
        ("usleep(wait);", "usleep(wait)"),
        ("usleep(wait);", "abort();"),
        ("1.25", "1.2501"),
        ("return 0", "return 3"),
        ("1.25", "1.5"),
    ];
    let options = scene.patches(&changes);
    scene.0.write("5.patch", scene.0.read("5.patch").replace("-    double", "-    float"));
    let trials = scene.trials(&[&COMMANDS[..], &Vec::from_iter(options.iter().map(String::as_str))].concat());
    let expected =
        ["changes-nothing", "does-not-build", "crashes", "different-output", "different-output", "does-not-apply"];
    assert_eq!(verdicts(&trials), expected);
    let parts = ["app.c:7", "SIGABRT", "+ result 1.2501", "exit status 3", "app.c does not have"];
    for (position, part) in (1..).zip(parts) {
        let log = &of_patch(&trials, position).unwrap()["log"];
        assert!(log.as_str().unwrap().contains(part), "{log}");
    }
    assert!(trials["trials"].as_array().unwrap().iter().all(|trial| trial["speedup"].is_null()));
    assert!(trials["best"].is_null() && trials["lines_left_out"][0].as_str().unwrap().starts_with("process"));
}

#[test]
#[ignore = "times programs"]
fn the_best_has_what_pays_and_nothing_that_hangs_races_or_adds_nothing() {
    let per_thread = "int wait = 0, threads = 0;\n#pragma omp parallel\n#pragma omp atomic\nthreads++;\nif (threads > 1) puts(\"\");";
    let changes = [
        ("int wait = 60000;", "int wait = 10000;"),
        ("usleep(wait);", "usleep(3 * wait);"),
        ("usleep(wait);", "fork(); pause();"),
        ("int wait = 60000;", per_thread),
        ("1.25", "1.2501"),
    ];
    let trials =
        scene().with_patches(&["--build", BUILD, "--run", "OMP_NUM_THREADS=1 ./app", "--tolerance=1e-3"], &changes);
    assert_eq!(verdicts(&trials)[..4], ["faster", "slower", "hangs", "different-output"]);
    assert!(of_patch(&trials, 3).unwrap()["log"].as_str().unwrap().starts_with("On 3 threads"));
    assert_eq!(of_patch(&trials, 4).unwrap()["output"], "within-tolerance");
    assert_eq!([&trials["best"]["title"], &trials["best"]["output"]], ["apply 0.patch", "identical"]);
}

#[test]
#[ignore = "times programs"]
fn files_are_judged_by_the_check_and_silence_is_not_the_same_output() {
    let scene = scene();
    scene.0.write("project/book.toml", format!("[try]\nbuild = '{BUILD}'\nrun = './app > result.txt'\n"));
    let changes = [("60000", "5000"), ("1.25", "1.5")];
    let trials = scene.with_patches(&["--check", "cmp result.txt $LOOPBOOK_BASELINE/result.txt"], &changes);
    assert_eq!(verdicts(&trials), ["faster", "different-output"]);
    assert_eq!(trials["best"]["output"], "passes-check");
    assert_eq!(scene.with_patches(&[], &changes[..1])["best"]["output"], "unchecked");
}
