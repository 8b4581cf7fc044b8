//! Whole programs, in which a comment names the kinds of edit that each loop must get.

use std::fs;
use std::process::Command;

use super::*;

pub(super) const ALL: [(&str, &str); 4] = [
    ("nests.c", include_str!("../../../../tests/programs/edits/nests.c")),
    ("nests.cpp", include_str!("../../../../tests/programs/edits/nests.cpp")),
    ("nests.f90", include_str!("../../../../tests/programs/edits/nests.f90")),
    ("nests.f", include_str!("../../../../tests/programs/edits/nests.f")),
];

fn wanted(file: &str, text: &str) -> Vec<Edit> {
    let marked = text.lines().enumerate().filter_map(|(position, line)| Some((position, line.split_once("edit: ")?.1)));
    let mut all = Vec::new();
    for (position, id) in marked.flat_map(|(position, ids)| ids.split(' ').map(move |id| (position, id))) {
        let kind = *FixKind::ALL.iter().find(|kind| kind.id() == id).unwrap();
        let found = edits_on_line(file, text, position as u32 + 1, kind);
        assert!(found.iter().any(|it| it.kind == kind), "{file}:{}: no {id}", position + 1);
        all.extend(found.into_iter().take(1));
    }
    all
}

#[test]
fn each_marked_loop_gets_its_edits() {
    for (file, text) in ALL {
        let edits = wanted(file, text);
        let lines = edits.iter().flat_map(|it| &it.hunks).flat_map(|it| &it.new);
        assert!(!file.ends_with(".f") || lines.clone().all(|line| line.split(" !").next().unwrap().len() <= 72));
        assert!(lines.count() > 10);
    }
}

fn output(file: &str, text: &str) -> Vec<f64> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(file), text).unwrap();
    let compiler = if file.contains(".f") {
        "gfortran"
    } else if file.ends_with(".c") {
        "gcc"
    } else {
        "g++"
    };
    let built = Command::new(compiler).args(["-O1", "-fopenmp", file, "-lm"]).current_dir(&folder).output().unwrap();
    assert!(built.status.success(), "{}\n{text}", String::from_utf8_lossy(&built.stderr));
    let run = Command::new(folder.path().join("a.out"))
        .envs([("OMP_NUM_THREADS", "3"), ("OMP_WAIT_POLICY", "passive")])
        .output()
        .unwrap();
    String::from_utf8_lossy(&run.stdout).split_whitespace().map(|word| word.parse().unwrap()).collect()
}

#[test]
#[ignore = "needs gcc, g++ and gfortran"]
fn compilers_accept_the_edited_programs_which_print_the_same() {
    for (file, text) in ALL {
        let before = output(file, text);
        assert!(!before.is_empty());
        for edit in wanted(file, text) {
            let edited = edit.apply(text).unwrap();
            let tolerance = match edit.kind {
                FixKind::SinglePrecision => 1e-5,
                _ if edit.changes_rounding => 1e-12,
                _ => 0.0,
            };
            let after = output(file, &edited);
            let is_same = after.len() == before.len()
                && before.iter().zip(&after).all(|(a, b)| (a - b).abs() <= tolerance * a.abs());
            assert!(is_same, "{before:?} became {after:?} in\n{edited}");
        }
    }
}
