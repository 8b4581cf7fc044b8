use std::path::Path;

use super::*;

#[test]
fn the_file_holds_no_private_path_or_name_and_the_patch_beside_it_still_applies() {
    let patch = "--- a/a.c\n+++ b/a.c\n@@ -1 +1 @@\n-open(\"/home/lovelace/in.dat\");\n+x = a /b/c;\n";
    let trial = Trial {
        fixes: vec!["../tile".into()],
        patch: Some(patch.into()),
        flags: vec!["-I/home/lovelace/include".into()],
        log: Some("/home/lovelace/heat/src/a.c:1: error: ask lovelace".into()),
        ..Trial::default()
    };
    let commands = TrialCommands { run: Some("./app /scratch/lovelace/big.dat".into()), ..TrialCommands::default() };
    let trials = Trials { commands, trials: vec![trial.clone()], best: Some(trial), ..Trials::default() };
    let folder = tempfile::tempdir().unwrap();
    let json = std::fs::read_to_string(trials.save(folder.path(), Path::new("/home/lovelace/heat")).unwrap()).unwrap();
    assert!(!json.contains("lovelace"), "{json}");

    let read = Trials::from_bytes(json.as_bytes()).unwrap();
    assert_eq!(read.trials[0].log.as_deref(), Some("src/a.c:1: error: ask user"));
    assert!(read.trials[0].patch.as_ref().unwrap().ends_with("+x = a /b/c;\n"));
    for name in ["01-own.patch", "best.patch"] {
        assert_eq!(std::fs::read_to_string(folder.path().join(name)).unwrap(), patch);
    }
}

#[test]
fn fields_and_verdicts_of_a_later_release_are_passed_over() {
    let read = Trials::from_bytes(br#"{ "format": 1, "new": 1, "trials": [{ "verdict": "melts", "newer": [] }] }"#);
    assert_eq!(read.unwrap().trials[0].verdict, TrialVerdict::Unknown);
}
