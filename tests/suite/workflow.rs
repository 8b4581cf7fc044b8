//! The scripts in the workflow that `init --ci github` writes, run as a runner would.

use std::path::Path;
use std::process::{Command, Output};

use crate::commands::{BUILD, WORKFLOW, attributes, new_book, report};
use crate::sandbox::Sandbox;

/// Runs the step whose name starts so, through `shell`.
fn run_step(book: &Sandbox, name: &str, shell: &[&str], variables: &[(&str, &str)]) -> Output {
    let workflow = book.read(WORKFLOW);
    let step = workflow.split("\n      - name: ").find(|step| step.starts_with(name)).unwrap();
    let script = step.split_once("run: |\n").unwrap().1.split("\n\n").next().unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_loopbook")).parent().unwrap();
    Command::new("env")
        .args(shell)
        .args(["-euc", script])
        .env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()))
        .envs([("BOOK", "."), ("FAIL_ABOVE", "5"), ("RECORDING", "content/recording")])
        .envs([("GITHUB_STEP_SUMMARY", "summary"), ("GITHUB_OUTPUT", "outputs")])
        .env("RUNNER_TEMP", book.path("temp"))
        .envs(variables.iter().copied())
        .current_dir(book.path(""))
        .output()
        .unwrap()
}

/// Whether a book without a program passed, and the job summary.
fn run_workflow(book: &Sandbox, site_url: &str) -> (bool, String) {
    book.write("summary", "");
    let passes = |name: &&str| run_step(book, name, &["bash"], &[("SITE_URL", site_url)]).status.success();
    (["Build the site", "Gate on the series"].iter().all(passes), book.read("summary"))
}

#[test]
fn the_workflow_builds_a_public_site_posts_the_plan_and_gates() {
    let book = new_book();
    let config = "kernels.run = false\nreport = [{ path = 'content/run.txt', source-root = 'code' }]\n";
    book.write("book.toml", config)
        .write("code/relax.c", "trade_secret();\n".repeat(20))
        .succeeds(&["init", "--ci", "github"]);
    let has_secret =
        |site| book.files(site).values().any(|file| String::from_utf8_lossy(file).contains("trade_secret"));
    book.succeeds(&BUILD);
    let (passed, summary) = run_workflow(&book, "https://example.org/solver");
    assert!(passed && has_secret("book") && !has_secret("temp/site"));

    let posted: Vec<_> = summary.split("](<").skip(1).map(|rest| rest.split('>').next().unwrap().to_owned()).collect();
    let mut not_found = attributes(&book.read("temp/site/404.html"), "href");
    not_found.retain(|link| !link.starts_with('#') && !link.starts_with("data:"));
    assert!(!posted.is_empty() && !not_found.is_empty());
    for link in posted.iter().chain(&not_found) {
        let page = link.strip_prefix("https://example.org/solver/").unwrap_or_else(|| panic!("{link}"));
        assert!(book.path("temp/site").join(page.split('#').next().unwrap()).is_file(), "{link}");
    }

    book.write("book.toml", format!("{config}series = [{{ name = 'nightly', path = 'history/*.json' }}]"));
    for (day, seconds, passes) in [(1, 90, true), (2, 90, true), (3, 130, false)] {
        let snapshot = book.write("night.txt", report(seconds)).succeeds(&[
            "export",
            "night.txt",
            "--date",
            &format!("2026-03-0{day}"),
        ]);
        // With Pages off, the site has no address.
        let (passed, summary) = run_workflow(book.write(&format!("history/{day}.json"), snapshot), "");
        assert!(summary.contains("relax"), "day {day}: {summary}");
        assert_eq!(passed, passes, "day {day}: {summary}");
    }
}

#[test]
fn only_publishing_needs_pages() {
    let book = new_book();
    book.succeeds(&["init", "--ci", "github"]);
    let workflow = book.read(WORKFLOW);
    let step = |part: &str| workflow.split("\n      - ").find(|step| step.contains(part)).unwrap();
    assert!(step("configure-pages").contains("continue-on-error: true"));
    assert!(step("upload-pages-artifact").contains("if: steps.pages.outcome == 'success'"));
    assert!(!step("loopbook advise").contains("if:") && !step("loopbook diff --series").contains("steps.pages"));
}

/// It works for a fixed processor time, so the figures hold on a busy machine.
#[cfg(target_os = "linux")]
const SPIN: &str = "#include <time.h>
int main(void) {
    volatile double x = 0;
    while (clock() < SECONDS * CLOCKS_PER_SEC)
        for (int i = 0; i < 1000000; i++) x += i;
}
";

#[cfg(target_os = "linux")]
#[test]
fn the_workflow_records_the_base_and_the_change_where_perf_events_are_refused() {
    let book = crate::sandbox::sandbox();
    book.succeeds(&["init", "--ci", "github"]);
    book.write("book.toml", "kernels.run = false").copy("tests/programs/refuse.c", "refuse.c");
    let shell = |line: &str| {
        let output = Command::new("sh").args(["-ec", line]).current_dir(book.path("")).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    };
    book.write("spin.c", SPIN.replace("SECONDS", "0.2"));
    let base = shell(
        "cc refuse.c -o refuse; git init -q; git remote add origin .; git add spin.c
         git -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false commit -qm base; git rev-parse HEAD",
    );
    book.write("spin.c", SPIN.replace("SECONDS", "1.5"));
    let record = |base: &str| {
        let commands = [("BUILD_COMMAND", "cc -O1 -g spin.c -o spin"), ("RUN_COMMAND", "./spin")];
        let variables = [&commands[..], &[("BASE", base), ("REPEAT", "2")]].concat();
        let output = run_step(book.write("outputs", ""), "Record", &["./refuse", "/bin/bash"], &variables);
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success() && said.contains("through ptrace"), "{said}");
        (said, book.read("outputs"))
    };

    let (said, outputs) = record(&"0".repeat(40));
    assert!(said.contains("::warning::") && outputs.is_empty(), "{said}");
    shell("rm -r content/recording");
    assert_eq!(record(&base).1, "base=true\n");
    let (passed, plan) = run_workflow(&book, "");
    assert!(passed && plan.contains("spin"), "{plan}");
    assert_eq!(run_step(&book, "Gate on the recordings", &["bash"], &[]).status.code(), Some(1));
    assert!(book.read("summary").contains("Failed: over 5"), "{}", book.read("summary"));
}
