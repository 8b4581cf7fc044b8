//! What `loopbook try` saved, in a book.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, sandbox};
use crate::site::texts;

const FILE: &str = "out/trials.json";
const OWN_PATCH: &str =
    "--- a/tracer_mix.c\n+++ b/tracer_mix.c\n@@ -20 +20 @@\n-old\n+<script>confidential()</script>\n";

/// The stored trials of a program with two loops, on lines 9 and 19, after a change to their JSON.
fn with_trials(change: impl FnOnce(&mut Value)) -> Sandbox {
    let folder = sandbox();
    folder.copy_folder("tests/fixtures/stored/trials-1", "out");
    let mut trials: Value = serde_json::from_str(&folder.read(FILE)).unwrap();
    change(&mut trials);
    folder.write(FILE, trials.to_string());
    folder
}

fn speedup(median: f64) -> Value {
    json!({ "median": median, "low": median - 0.05, "high": median + 0.05 })
}

/// Keeps the swap of the loops alone, with this outcome.
fn only_swap(trials: &mut Value, verdict: &str, median: f64) {
    let is_swap = |trial: &&Value| trial["fixes"] == json!(["interchange"]);
    let mut swap = trials["trials"].as_array().unwrap().iter().find(is_swap).unwrap().clone();
    (swap["verdict"], swap["speedup"], swap["unreliable"]) = (verdict.into(), speedup(median), Value::Null);
    trials["best"] = if verdict == "faster" { swap.clone() } else { Value::Null };
    trials["trials"] = json!([swap]);
}

fn with_own_patch(trials: &mut Value) {
    only_swap(trials, "faster", 2.0);
    let own = json!({ "user_patch": "mine.patch", "patch": OWN_PATCH, "verdict": "faster", "speedup": speedup(1.25),
        "flags": ["-DKEY=confidential"], "assumes": ["`confidential` is small."] });
    let failed = json!({ "title": "add a flag", "verdict": "does-not-build", "log": "confidential.c:1: error" });
    trials["trials"].as_array_mut().unwrap().extend([own, failed]);
    trials["best"] = json!({ "on_top_of": [0, 1], "patch": OWN_PATCH, "verdict": "faster", "speedup": speedup(2.5) });
    trials["commands"]["run"] = "./app --confidential".into();
    trials["lines_left_out"] = json!(["confidential: 1.5 s"]);
}

fn run_of(folder: &Sandbox, path: &str, report: &str) -> Value {
    let export = folder.export(path);
    export["reports"].as_array().unwrap().iter().find(|it| it["name"] == report).unwrap()["runs"][0].clone()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in: {text}"));
}

#[test]
fn a_change_that_paid_leads_the_plan_with_its_figure_and_its_patch() {
    let folder = with_trials(|trials| only_swap(trials, "faster", 2.0));
    let run = run_of(&folder, "out", "baseline");
    let (item, wall_s) = (&run["plan"][0], run["wall_s"].as_f64().unwrap());
    assert_eq!((&item["trial"], &item["fixes"][0]["fix"]), (&json!(0), &json!("interchange")));
    assert!((item["saved_s"].as_f64().unwrap() - wall_s / 2.0).abs() < 1e-3);
    assert!(run_of(&folder, "out", "best")["trials"].is_null());

    let measured = "2.00× faster";
    for format in ["text", "markdown", "html"] {
        assert_has(&folder.succeeds(&["advise", "out", "--format", format]), &["Measured on your program", measured]);
    }
    folder.succeeds(&["build", "out", "--no-kernels", "-d", "site"]);
    let code = run["loops"].as_array().unwrap().iter().find(|code| code["key"] == item["loops"][0]).unwrap();
    for page in ["baseline/index.html", code["page"].as_str().unwrap()] {
        assert_has(&folder.read(&format!("site/{page}")), &[measured, "baseline/trials/01-interchange.patch", "<ins"]);
    }
    assert_has(&folder.read("site/baseline/trials/01-interchange.patch"), &["+ for (int y = 0; y < ny; y++)"]);
}

#[test]
fn a_fix_that_did_not_pay_is_not_worth_doing() {
    let folder = with_trials(|trials| only_swap(trials, "slower", 0.5));
    let plan = run_of(&folder, "out", "baseline")["plan"].clone();
    assert!(plan.as_array().unwrap().iter().all(|item| item["fixes"][0]["fix"] != "interchange"), "{plan}");
    let advice = folder.succeeds(&["advise", "out"]);
    assert_has(advice.split("Not worth doing").nth(1).unwrap(), &["Swap", "2.00× slower"]);
}

#[test]
fn an_own_patch_is_an_item_on_the_loop_that_it_changes_and_the_parts_add_up_to_the_best() {
    let folder = with_trials(with_own_patch);
    let run = run_of(&folder, "out", "baseline");
    let measured: Vec<_> = run["plan"].as_array().unwrap().iter().filter(|item| !item["trial"].is_null()).collect();
    let saved_s: f64 = measured.iter().map(|item| item["saved_s"].as_f64().unwrap()).sum();
    assert!((saved_s / run["wall_s"].as_f64().unwrap() - 0.6).abs() < 1e-3);
    assert_eq!(measured[1]["title"], "Apply your patch mine.patch");
    let code = run["loops"].as_array().unwrap().iter().find(|code| code["key"] == measured[1]["loops"][0]).unwrap();
    assert_eq!(code["function"], "stir.constprop.0");

    folder.succeeds(&["build", "out", "--no-kernels", "-d", "site"]);
    let page = folder.read("site/baseline/index.html");
    assert_has(&page, &["The best combination", "2.50× faster", "trials/best.patch", "confidential.c:1: error"]);
    assert!(!page.contains("<script>confidential") && !page.contains("--confidential"));
}

#[test]
fn what_is_public_holds_no_patch_log_or_command() {
    let folder = with_trials(with_own_patch);
    folder.write("book.toml", "book.src = 'out'\nbuild.show-commands = true");
    folder.succeeds(&["build", "--no-kernels"]);
    assert_has(&folder.read("book/baseline/index.html"), &["--confidential"]);

    folder.succeeds(&["build", "--no-kernels", "--public"]);
    assert_has(&folder.read("book/baseline/index.html"), &["2.50× faster"]);
    let site = folder.files("book").into_iter().map(|(name, bytes)| name + &String::from_utf8_lossy(&bytes));
    let advice =
        ["text", "markdown", "html"].map(|format| folder.succeeds(&["advise", "--public", "--format", format]));
    for text in site.chain(advice).chain([folder.succeeds(&["export"])]) {
        for secret in ["confidential", "interchange.patch", "y * ld"] {
            assert!(!text.contains(secret), "`{secret}` in {text:.60}");
        }
    }
}

#[test]
fn trials_are_shown_with_no_other_program_input_or_code() {
    let is_shown = |change: &dyn Fn(&mut Value)| {
        let folder = with_trials(|trials| {
            // As after a rebuild in another folder.
            trials["baseline"]["build_ids"] = json!({});
            change(&mut trials["baseline"]);
        });
        let ran = folder.run(&["advise", "out"]);
        assert_ne!(ran.stdout.contains("Measured on"), ran.stderr.contains("trials.json: these trials are not shown"));
        ran.stdout.contains("Measured on")
    };
    assert!(is_shown(&|_| {}));
    assert!(!is_shown(&|it| it["program"] = "other".into()));
    assert!(!is_shown(&|it| it["arguments_hash"] = "00000000".into()));
    assert!(!is_shown(&|it| it["threads"] = 64.into()));
    assert!(!is_shown(&|it| it["code_hashes"] = json!({})));
    assert!(!is_shown(&|it| it["code_hashes"]["tracer_mix"] = "0".into()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_recording_tells_changed_code_from_a_build_in_another_folder() {
    let folder = sandbox();
    let hashes = |name: &str, steps: &str, factor: &str| {
        let body = format!("volatile double x = 0; for (int i = 0; i < {steps}; i++) x = x * {factor} + 1;");
        folder.write(&format!("{name}/a.c"), format!("int main(void) {{ {body} }}"));
        let mut gcc = std::process::Command::new("gcc");
        assert!(gcc.args(["-O1", "-g", "a.c"]).current_dir(folder.path(name)).status().unwrap().success());
        folder.succeeds(&["record", "-q", "-o", &format!("{name}/run"), "--", &format!("./{name}/a.out")]);
        run_of(&folder, &format!("{name}/run"), "run")["code_hashes"]["a.out"].as_str().unwrap().to_owned()
    };
    let first = hashes("first", "30000000", "0.3");
    assert_eq!(hashes("elsewhere", "30000000", "0.3"), first);
    assert_ne!(hashes("longer", "30000001", "0.3"), first);
    assert_ne!(hashes("constant", "30000000", "0.7"), first);
}

#[test]
fn the_file_is_read_however_it_was_saved_or_packed() {
    let folder = with_trials(|_| {});
    let expected = run_of(&folder, "out", "baseline")["trials"].clone();
    assert!(expected.is_array());

    let mut tar = tar::Builder::new(Vec::new());
    tar.append_dir_all("out", folder.path("out")).unwrap();
    folder.write("packed.tar", tar.into_inner().unwrap());
    assert_eq!(run_of(&folder, "packed.tar", "baseline")["trials"], expected);

    let pretty = serde_json::to_string_pretty(&serde_json::from_str::<Value>(&folder.read(FILE)).unwrap()).unwrap();
    let text = format!("\u{feff}{}", pretty.replace('\n', "\r\n"));
    std::fs::remove_file(folder.path(FILE)).unwrap();
    folder.write("out/Monday.JSON", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.write("out/notes/trials.json", r#"{ "format": "of another program", "trials": [] }"#);
    assert_eq!(run_of(&folder, "out", "baseline")["trials"], expected);
}

#[test]
fn a_damaged_or_newer_file_is_refused_by_name() {
    let refuses = |folder: Sandbox, cause| folder.refuses(&["advise", "out"], &["trials.json", cause]);
    refuses(with_trials(|trials| trials["format"] = 2.into()), "use a newer loopbook");
    refuses(with_trials(|trials| trials["trials"][0]["on_top_of"] = json!([7])), "does not come before it");
    refuses(with_trials(|trials| trials["trials"][0]["speedup"] = speedup(0.0)), "not above zero");
    for length in [0, 500] {
        let folder = with_trials(|_| {});
        folder.write(FILE, &folder.read(FILE).as_bytes()[..length]);
        refuses(folder, "cut short or damaged");
    }
}

#[test]
fn no_command_but_try_runs_those_of_book_toml() {
    let folder = with_trials(|_| {});
    let touch = format!("touch {}", folder.path("ran").display());
    let commands = format!("build = '{touch}'\nrun = '{touch}'\ncheck = '{touch}'");
    folder.write("book.toml", format!("book.src = 'out'\n[try]\n{commands}\ntolerance = 0\nbudget-seconds = 5"));
    for arguments in [&["build", "--no-kernels"][..], &["check"], &["advise"], &["export"]] {
        folder.succeeds(arguments);
    }
    drop(crate::serve::serve(&folder, "serve.log"));
    assert!(!folder.path("ran").exists());

    folder.write("book.toml", "[try]\ntolerance = -1.0");
    folder.refuses(&["check"], &["book.toml:2", "0 or more"]);
}

#[test]
fn a_loss_and_a_draw_are_not_marked_as_gains() {
    let folder = with_trials(|_| {});
    folder.succeeds(&["build", "out", "--no-kernels", "-d", "site"]);
    let page = folder.read("site/baseline/index.html");
    for (class, word) in [(".tried:not(.slower, .even)", "faster"), (".slower", "slower"), (".even", "no measurable")] {
        let marked = texts(&page, &format!(".trials {class}"));
        assert!(!marked.is_empty() && marked.iter().all(|it| it.contains(word)), "{marked:?}");
    }
}

#[test]
fn the_plan_after_the_trials_shows_what_they_refuted_and_does_not_ask_for_it() {
    let folder = with_trials(|_| {});
    let plan = run_of(&folder, "out", "best")["plan"].to_string();
    assert!(!plan.contains("parallelize"), "{plan}");
    folder.succeeds(&["build", "out", "--no-kernels", "-d", "site"]);
    let futile = texts(&folder.read("site/best/index.html"), "#not-worth-doing + ul li");
    assert_has(&futile[0], &["tracer_mix.c:19.", "11.6× slower (timed once) in the trials that led to this build"]);
    assert!(!futile.concat().contains("like it"), "{futile:?}");
}
