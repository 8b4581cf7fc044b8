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
fn a_modest_gain_is_timed_again_before_it_is_claimed() {
    let scene = scene();
    let runs = scene.0.path("runs");
    scene.0.write("project/app.c", APP.replace("60000", "700000"));
    // The variant is faster in its first runs, which it counts in a file.
    let faster_for = |lucky_runs| {
        scene.0.write("runs", "");
        let count = format!("FILE *runs = fopen({runs:?}, \"a\"); fputc(0, runs);");
        let change = format!("{count} usleep(ftell(runs) <= {lucky_runs} ? 500000 : 2 * wait);");
        scene.with_patches(&COMMANDS, &[("usleep(wait);", &change)])
    };
    let lucky = faster_for(3);
    assert!(verdicts(&lucky) == ["slower"] && lucky["best"].is_null(), "{lucky}");
    let sound = faster_for(100);
    assert_eq!(verdicts(&sound), ["faster"]);
    assert_eq!(sound["best"]["speedup"], sound["trials"][0]["speedup"]);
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

#[test]
#[ignore = "times programs"]
fn a_setting_is_ranked_by_its_finding_and_takes_no_build() {
    let scene = scene();
    scene.0.copy("tests/programs/fresh_pages.c", "project/app.c");
    // The second build and any later one fail.
    let build = format!("mkdir {} && cc -O3 -march=native app.c -o app", scene.0.path("built").display());
    let trials = scene.trials(&["--build", &build, "--run", "./app"]);
    // It comes before the general flags. Those may not follow at all, since the faster run is too short to sample.
    let mut in_order = trials["trials"].as_array().unwrap().iter();
    let has = |trial: &Value, words| trial["title"].as_str().unwrap().contains(words);
    let first = in_order.find(|it| has(it, "mmap_threshold") || has(it, "-ffast-math")).unwrap();
    assert!(has(first, "mmap_threshold") && first["verdict"] == "faster", "{trials:#}");
}

#[test]
fn a_budget_that_is_too_short_names_one_that_would_do() {
    let scene = scene();
    scene.0.write("project/app.c", APP.replace("usleep(wait)", "sleep(3)"));
    let trials = scene.with_patches(&[&COMMANDS[..], &["--budget-seconds=20"]].concat(), &[("sleep(3)", "")]);
    let note = trials["notes"][0].as_str().unwrap();
    let enough_s: f64 = note.trim_end_matches('.').rsplit(' ').next().unwrap().parse().unwrap();
    // The recorded run, and three turns of the baseline and the variant.
    assert!(verdicts(&trials).is_empty() && enough_s > 7.0 * 3.0, "{note}");
}
