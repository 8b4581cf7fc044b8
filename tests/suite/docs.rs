//! The examples in README.md and docs/ work.
//!
//! | Fence | Must |
//! |---|---|
//! | `sh` | run, after the page's earlier blocks, in a copy of the example book |
//! | `sh no-run` | use `loopbook` correctly; for blocks that need MAQAO, Slurm, a network or the reader's own files |
//! | `sh tutorial` | use `loopbook` correctly, and run as one script in an ignored test, since they time a program |
//! | `toml` | load as book.toml |
//! | `toml notes` | load as review notes |

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use loopbook::book::Config;
use loopbook::book::notes;
use loopbook::support::files;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use rayon::prelude::*;

use crate::sandbox::{Sandbox, project_file, sandbox};

/// Only has the arguments checked: all that stands before `--help` is parsed first. What follows `--` is not ours.
const USAGE_ONLY: &str = r#"
    loopbook() {
        local arguments=()
        for argument; do [[ $argument == -- ]] && break; arguments+=("$argument"); done
        "$LOOPBOOK" "${arguments[@]}" --help > /dev/null
    }
"#;

/// `serve` never ends, a debug build refuses `bench`, and no test opens a browser or compiles.
const FOR_REAL: &str = r#"
    loopbook() {
        local arguments=()
        for argument; do [[ $argument == --open ]] || arguments+=("$argument"); done
        [[ $1 != serve && $1 != bench ]] || arguments+=(--help)
        "$LOOPBOOK" "${arguments[@]}"
    }
    cargo() { :; }
"#;

struct Block {
    /// File and line.
    place: String,
    fence: String,
    text: String,
}

fn pages() -> Vec<PathBuf> {
    let manual = fs::read_dir(project_file("docs")).unwrap().map(|entry| entry.unwrap().path());
    manual.chain([project_file("README.md")]).filter(|path| path.extension() == Some("md".as_ref())).collect()
}

fn blocks(page: &PathBuf) -> Vec<Block> {
    let markdown = fs::read_to_string(page).unwrap();
    let (mut events, mut blocks) = (Parser::new(&markdown).into_offset_iter(), Vec::new());
    while let Some((event, range)) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(fence))) = event {
            let lines = events.by_ref().map_while(|(event, _)| match event {
                Event::Text(text) => Some(text.into_string()),
                _ => None,
            });
            let line = 1 + markdown[..range.start].matches('\n').count();
            let place = format!("{}:{line}", files::relative(page, &project_file("")));
            blocks.push(Block { place, fence: fence.into_string(), text: lines.collect() });
        }
    }
    blocks
}

/// Returns what went wrong, if anything did.
fn run(folder: &Sandbox, script: &str) -> Option<String> {
    let mut bash = Command::new("bash");
    bash.args(["-eo", "pipefail", "-c", script]).current_dir(folder.path(""));
    bash.env("LOOPBOOK", env!("CARGO_BIN_EXE_loopbook")).env("HOME", folder.path(""));
    let output = bash.env("GITHUB_STEP_SUMMARY", folder.path("summary.md")).output().unwrap();
    (!output.status.success()).then(|| format!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr)))
}

fn example_book() -> Sandbox {
    let book = sandbox();
    let parts = ["book.toml", "notes.toml", "content"].map(project_file);
    for entry in parts.iter().flat_map(walkdir::WalkDir::new).flatten().filter(|entry| entry.file_type().is_file()) {
        let name = files::relative(entry.path(), &project_file(""));
        book.copy(&name, &name);
    }
    book
}

/// The `loopbook` commands of a script, without what their output goes to.
fn loopbook_commands(script: &str) -> String {
    let script = script.replace("\\\n", " ");
    let lines = script.lines().map(|line| line.trim().trim_start_matches("srun "));
    let commands =
        lines.filter(|line| line.starts_with("loopbook ")).filter_map(|line| line.split(['>', '|', '&']).next());
    commands.collect::<Vec<_>>().join("\n")
}

fn fault(block: &Block, book: &Sandbox) -> Option<String> {
    match block.fence.as_str() {
        "sh" => run(book, &format!("{FOR_REAL}\n{}", block.text)),
        "sh no-run" | "sh tutorial" => run(book, &format!("{USAGE_ONLY}\n{}", loopbook_commands(&block.text))),
        "toml" => files::parse_toml::<Config>(&block.text).err().map(|error| error.to_string()),
        "toml notes" => notes::parse(&block.text).err().map(|error| error.to_string()),
        fence if ["sh", "bash", "console", "toml"].iter().any(|start| fence.starts_with(start)) => {
            Some(format!("no test covers the fence `{fence}`"))
        }
        _ => None,
    }
}

#[test]
fn the_examples_of_every_page_work() {
    let faults_of = |page: &PathBuf| {
        let book = example_book();
        blocks(page).into_iter().filter_map(move |block| Some(format!("{}: {}", block.place, fault(&block, &book)?)))
    };
    let faults: Vec<String> = pages().par_iter().flat_map_iter(faults_of).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
#[ignore = "times a program for a minute"]
fn the_tutorial_leads_to_a_measured_patch_and_a_site_to_publish() {
    let home = example_book();
    home.write(".gitconfig", "[user]\nname = Reader\nemail = reader@example.org\n");
    let steps = blocks(&project_file("docs/getting-started.md")).into_iter().filter(|step| step.fence == "sh tutorial");
    let script: String = steps.map(|step| step.text).collect();
    assert_eq!(run(&home, &format!("{FOR_REAL}\n{script}")), None);

    let source = home.read("ocean/tracer_mix.c");
    assert!(source.find("for (int y").unwrap() < source.find("for (int x").unwrap(), "{source}");
    let report = home.read("ocean/book/baseline/index.html");
    assert!(report.contains("Measured on your program") && !report.contains("flux"), "{report}");
    let committed = "git ls-files --error-unmatch .github/workflows/loopbook.yml content/trials/trials.json";
    assert_eq!(run(&home, &format!("cd ocean; {committed}")), None);
}

#[test]
fn a_wrong_example_is_caught() {
    let wrong = [
        ("sh", "loopbook check missing | cat\ntrue"),
        ("sh", "loopbook serve --prot 1"),
        ("sh no-run", "sbatch job\nsrun loopbook bench \\\n --fast > out"),
        ("sh tutorial", "loopbook try --biuld make"),
        ("toml", "[book]\ntitel = ''"),
        ("toml notes", "[[note]]\nowner = 'about nothing'"),
        ("bash", "true"),
    ];
    for (fence, text) in wrong {
        assert!(
            fault(&Block { place: String::new(), fence: fence.into(), text: text.into() }, &sandbox()).is_some(),
            "{text}"
        );
    }
}
