//! From a slow program to its answer, unaided, through each kind of build.

use super::*;

fn columns() -> Scene {
    let scene = scene();
    scene.0.copy("tests/programs/columns.c", "project/src/columns.c");
    scene
}

#[track_caller]
fn best_of(scene: &Scene, build: &str, run: &str) -> Value {
    let mut trials = scene.trials(&["--build", build, "--run", run, "--tolerance", "1e-9", "--budget-seconds", "7"]);
    assert!(trials["best"]["speedup"]["median"].as_f64() > Some(1.5), "{trials:#}");
    trials["best"].take()
}

/// That of the flags for this processor, which a build without optimization gets first.
#[track_caller]
fn assert_optimized(best: &Value) {
    assert!(best["flags"][0].as_str().is_some_and(|flag| ["-O3", "-C opt-level=3"].contains(&flag)), "{best:#}");
}

/// Its loops in the right order, so that flags are all that it needs.
fn rows() -> Scene {
    let scene = columns();
    scene.0.write("project/src/columns.c", scene.0.read("project/src/columns.c").replace("i * n + j", "j * n + i"));
    scene
}

#[test]
#[ignore = "times programs"]
fn a_bare_compiler_gets_a_patch_that_applies_and_shows_in_the_plan() {
    let (scene, build) = (columns(), "cc -O3 -march=native src/columns.c -o app");
    let best = best_of(&scene, build, "./app 1024 15");
    assert!(best["fixes"].as_array().unwrap().contains(&"interchange".into()), "{best:#}");
    assert!(scene.0.succeeds(&["advise", "results/"]).to_lowercase().contains("measured on your program"));
    assert_eq!(best["patch"], scene.0.read("results/best.patch"));
    let line = format!("{build} && ./app 64 3");
    assert_eq!(scene.shell(&line), scene.shell(&format!("patch -s -p1 < ../results/best.patch && {line}")));
}

#[test]
#[ignore = "times programs"]
fn plain_make_gets_flags_though_all_is_built_already() {
    let scene = rows();
    scene.0.write("project/Makefile", "app: src/columns.o\n\t$(CC) -s $^ -o $@\n");
    scene.shell("make");
    assert_optimized(&best_of(&scene, "make", "./app 256 800"));
}

#[test]
#[ignore = "times programs"]
fn a_configured_cmake_folder_builds_in_the_copy() {
    let scene = rows();
    let list = "cmake_minimum_required(VERSION 3.10)\nproject(app C)\nadd_executable(app src/columns.c)\n";
    scene.0.write("project/CMakeLists.txt", list);
    scene.shell("cmake -B build && cmake --build build");
    assert_optimized(&best_of(&scene, "cmake --build build", "build/app 256 800"));
}

#[test]
#[ignore = "times programs"]
fn cargo_gets_flags() {
    let scene = scene();
    scene.0.copy("tests/programs/polynomial.rs", "project/src/main.rs");
    scene.0.write("project/Cargo.toml", "[package]\nname = 'app'\nedition = '2021'\n");
    assert_optimized(&best_of(&scene, "cargo build --offline --target-dir target", "target/debug/app"));
}

#[test]
#[ignore = "times programs"]
fn a_target_whose_fused_operations_change_the_output_is_tried_without_them() {
    let scene = rows();
    let exact = r#"volatile double third = 1.0 / 3;
    printf("%a %.10f\n", third * 3 - 1, grid"#;
    let source = scene.0.read("project/src/columns.c").replace(r#"printf("%.10f\n", grid"#, exact);
    scene.0.write("project/src/columns.c", source);
    let trials = scene.trials(&["--build", "gcc src/columns.c -o app", "--run", "./app 256 800", "--budget-seconds=9"]);
    assert_eq!(trials["trials"][0]["verdict"], "different-output", "{trials:#}");
    let best = &trials["best"];
    assert!(best["flags"].as_array().is_some_and(|it| it.contains(&"-ffp-contract=off".into())), "{trials:#}");
    assert_eq!(best["output"], "identical");
}
