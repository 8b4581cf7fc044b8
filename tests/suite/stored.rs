//! What users stored with a release opens whole in every later one. Never edit the files that these tests read:
//! add a folder for each new format.

use crate::sandbox::{project_file, sandbox};

#[test]
fn a_book_of_format_1_opens_whole() {
    let (folder, book) = (sandbox(), project_file("tests/fixtures/stored/format-1"));
    let book = book.to_str().unwrap();
    let built = folder.run(&["build", book, "--quiet", "-d", "site"]);
    assert_eq!((built.status, built.stderr.as_str()), (Some(0), ""));

    let report = &folder.export(book)["reports"][0];
    let hottest = &report["runs"][0]["loops"][0];
    assert_eq!([&report["name"], &report["commit"], &report["date"]], ["heat", "4f2a9c1", "2027-01-02"]);
    assert_eq!(
        [&report["runs"][0]["wall_s"], &hottest["coverage"], &hottest["strides"]["unit"]],
        [21.004, 60.504, 2.0]
    );

    let page = folder.read(&format!("site/{}", hottest["page"].as_str().unwrap()));
    for part in ["in progress", "Solver team", "https://example.org/1", "Renumbering the grid."] {
        assert!(page.contains(part), "no `{part}`");
    }
    assert!(!page.contains("build-flags"));
    assert!(folder.read("site/kernels/spmv.html").contains("AMD EPYC"));
}

#[test]
fn a_recording_of_format_1_opens_whole() {
    let (folder, recording) = (sandbox(), project_file("tests/fixtures/stored/recording-1"));
    let recording = recording.to_str().unwrap();
    let run = &folder.export(recording)["reports"][0]["runs"][0];
    let on_line = |line: u32| run["loops"].as_array().unwrap().iter().find(|code| code["first_line"] == line).unwrap();
    let (columns, count) = (on_line(28), on_line(50));
    assert_eq!([&run["threads"], &columns["detail"]["observed"]["streams"][0]["step"]], [2, 12_008]);
    assert_eq!(count["detail"]["observed"]["shared_lines"]["is_false"], true);

    folder.succeeds(&["build", recording, "--no-kernels", "-d", "site"]);
    let page = folder.read(&format!("site/{}", columns["page"].as_str().unwrap()));
    for part in ["* ld + j]", "addsd", "Called from", "12,008"] {
        assert!(page.to_lowercase().contains(&part.to_lowercase()), "no `{part}`");
    }
}

#[test]
fn trials_of_format_1_open_whole() {
    let (folder, trials) = (sandbox(), project_file("tests/fixtures/stored/trials-1"));
    let trials = trials.to_str().unwrap();
    let stored: serde_json::Value = serde_json::from_slice(&folder.files(trials)["trials.json"]).unwrap();
    let run = &folder.export(trials)["reports"][0]["runs"][0];
    let (stored, read) = (stored["trials"].as_array().unwrap(), run["trials"].as_array().unwrap());
    assert_eq!(stored.len(), read.len());
    for key in ["title", "fixes", "flags", "settings", "on_top_of", "verdict", "speedup"] {
        assert!(stored.iter().zip(read).all(|(stored, read)| stored[key] == read[key]), "{key}");
    }
    assert_eq!([&run["plan"][0]["fixes"][0]["fix"], &run["best_trial"]["verdict"]], ["interchange", "faster"]);

    folder.succeeds(&["build", trials, "--no-kernels", "-d", "site"]);
    let page = folder.read("site/baseline/index.html");
    for part in ["Its output on this input is the same", "AMD EPYC", "Download the patch", "baseline-vs-best"] {
        assert!(page.contains(part), "no `{part}`");
    }
}
