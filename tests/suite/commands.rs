//! `init`, `clean`, `completions`, and what `build` and `advise` do for publishing.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Read, Write};

use scraper::{Html, Selector};

use crate::sandbox::{Sandbox, loops_table, sandbox};

pub(crate) const BUILD: [&str; 2] = ["build", "--no-kernels"];
pub(crate) const WORKFLOW: &str = ".github/workflows/loopbook.yml";

/// A report in which `relax` takes `seconds`, and the rest of the run 10 s.
pub(crate) fn report(seconds: u32) -> String {
    let share = |part: u32| f64::from(100 * part) / f64::from(seconds + 10);
    loops_table([
        format!("1\tapp - relax.c:10-12\trelax\t{}\t{seconds}\t0", share(seconds)),
        format!("2\tapp - norm.c:20-22\tnorm\t{}\t10\t0", share(10)),
    ])
}

/// What `init` writes, with one report.
pub(crate) fn new_book() -> Sandbox {
    let book = sandbox();
    book.succeeds(&["init"]);
    book.write("content/run.txt", report(90));
    book
}

pub(crate) fn attributes(html: &str, name: &str) -> Vec<String> {
    let (page, selector) = (Html::parse_document(html), Selector::parse(&format!("[{name}]")).unwrap());
    page.select(&selector).map(|element| element.attr(name).unwrap().to_owned()).collect()
}

fn unzipped(bytes: Vec<u8>) -> BTreeMap<String, Vec<u8>> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let indices = 0..zip.len();
    let entry = |index| {
        let (mut file, mut contents) = (zip.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut contents).unwrap();
        (String::from_utf8(file.name_raw().to_vec()).unwrap(), contents)
    };
    indices.map(entry).collect()
}

#[test]
fn a_new_book_builds_at_once_under_any_title() {
    let folder = sandbox();
    folder.succeeds(&["init", "a/b c", "--title", "\"C\\++\" <b> *x* {{#wall}}", "--theme", "--ci", "github"]);
    let ran = folder.run(&["build", "a/b c"]);
    assert!(ran.stderr.starts_with("Built ") && ran.stderr.ends_with(": a/b c/book/index.html\n"), "{}", ran.stderr);
    assert_eq!(ran.stderr.lines().count(), 1);
    let home = Html::parse_document(&folder.read("a/b c/book/index.html"));
    for place in ["h1", ".brand"] {
        let text: String = home.select(&Selector::parse(place).unwrap()).flat_map(|found| found.text()).collect();
        assert!(text.contains("C\\++") && text.ends_with("<b> *x* {{#wall}}"), "{text}");
    }
    assert_eq!(folder.run(&["build", "a/b c", "--quiet"]).stderr, "");
}

#[test]
fn init_overwrites_nothing() {
    let folder = sandbox();
    let mine = ["content/README.md", ".gitignore", "templates/base.html", WORKFLOW];
    mine.iter().for_each(|file| _ = folder.write(file, "mine"));
    std::os::unix::fs::symlink("../elsewhere", folder.path("templates/loop.html")).unwrap();
    let init = ["init", "--theme", "--ci", "github"];
    folder.succeeds(&init);
    assert_eq!(mine.map(|file| folder.read(file)), ["mine"; 4]);
    assert!(folder.path("book.toml").exists() && !folder.path("elsewhere").exists());

    fs::remove_dir_all(folder.path("content")).unwrap();
    let before = folder.write("book.toml", "book.src = 'docs'").files("");
    folder.succeeds(&init);
    assert_eq!(folder.files(""), before);
}

#[test]
fn the_commented_settings_of_a_new_book_are_valid() {
    let text = new_book().read("book.toml");
    let is_setting = |line: &&str| line.starts_with("[[") || line.contains(" = ");
    let settings: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("# ")).filter(is_setting).collect();
    let config: loopbook::book::Config = loopbook::support::files::parse_toml(&settings.join("\n")).unwrap();
    assert_eq!((config.reports.len(), config.series.len()), (1, 1));
}

#[test]
fn the_workflow_goes_to_the_top_of_the_repository() {
    let repository = sandbox();
    repository.write(".git/HEAD", "").succeeds(&["init", "perf/study", "--ci", "github"]);
    assert!(repository.read(WORKFLOW).contains("BOOK: \"./perf/study\"\n"));

    let inside = repository.command(&["init", "--ci", "github"]).current_dir(repository.path("perf")).output().unwrap();
    assert!(String::from_utf8_lossy(&inside.stderr).contains("warning: move the workflow to"));
    assert!(repository.read(&format!("perf/{WORKFLOW}")).contains("BOOK: \"./perf\"\n"));
}

#[test]
fn a_site_url_must_start_at_a_root() {
    let book = new_book();
    book.refuses(&["build", "--site-url", "example.org/solver"], &["--site-url", "https://example.org/solver/"]);
    book.write("book.toml", "[output.html]\nsite-url = 'solver/'").refuses(&BUILD, &["book.toml:2", "/solver/"]);
    book.write("book.toml", "[output.html]\nsite-url = '/solver'").succeeds(&BUILD);
    assert!(attributes(&book.read("book/404.html"), "href").contains(&"/solver/run/index.html".into()));
    assert!(!book.succeeds(&["advise", "--format", "markdown"]).contains("](<"));
}

#[test]
fn clean_removes_only_the_site_even_of_a_broken_book() {
    let book = new_book();
    let sources = book.files("");
    book.succeeds(&["clean"]);
    assert!(!book.path("book").exists());
    book.succeeds(&BUILD);
    book.refuses(&["clean", "mistyped"], &["mistyped"]);
    book.succeeds(&["clean"]);
    assert!(book.files("") == sources && !book.path("book").exists());

    book.succeeds(&BUILD);
    book.write("book/run/mine.txt", "mine")
        .write("book.toml", "report = [{ path = 'gone' }]")
        .refuses(&BUILD, &["gone"]);
    book.succeeds(&["clean"]);
    assert_eq!(book.files("book").into_keys().collect::<Vec<_>>(), [".loopbook", "run/mine.txt"]);
}

#[test]
fn clean_leaves_a_folder_that_is_no_site_as_it_is() {
    let book = new_book();
    let before = book.write("pages/CNAME", "example.org").files("");
    for folder in ["content", "pages", "."] {
        book.refuses(&["clean", "-d", folder], &["deletes nothing"]);
    }
    assert_eq!(book.files(""), before);
}

#[test]
fn an_archive_holds_just_the_site_and_is_reproducible() {
    let book = new_book();
    let archive = |name| {
        book.succeeds(&["build", "--no-kernels", "--archive", name]);
        fs::read(book.path(name)).unwrap()
    };
    let first = archive("out/site.zip");
    let mut site = book.files("book");
    site.retain(|file, _| !file.starts_with(".loopbook"));
    assert!(site.contains_key("index.html") && unzipped(first.clone()) == site);
    book.write("book/mine.txt", "mine");
    for name in ["out/site.zip", "book/site.zip", "content/site.zip", "content/site.zip"] {
        assert!(archive(name) == first, "{name}");
    }
}

#[test]
fn an_archive_replaces_no_other_file() {
    let book = new_book();
    book.succeeds(&["build", "--no-kernels", "--archive", "added.zip"]);
    let file = fs::File::options().read(true).write(true).open(book.path("added.zip")).unwrap();
    let mut added = zip::ZipWriter::new_append(file).unwrap();
    added.start_file("mine.txt", zip::write::SimpleFileOptions::DEFAULT).unwrap();
    added.write_all(b"mine").unwrap();
    added.finish().unwrap();
    let before = book.files("");
    for name in ["added.zip", "book.toml", "content", "book/index.html"] {
        book.refuses(&["build", "--archive", name], &[name, "another name"]);
    }
    book.refuses(&["build", "--archive", "site.tar.gz"], &["with .zip"]);
    assert!(book.files("") == before);
}

#[test]
fn the_brief_stands_alone_and_keeps_names_as_text() {
    let folder = sandbox();
    folder
        .write("book.toml", "book = { src = '.', title = '<img src=x>' }")
        .write("t.txt", report(90).replace("\trelax", "\trelax&lt;{{6*7}}"));
    let brief = folder.succeeds(&["advise", "--format", "html"]);
    assert!(brief.contains("relax&amp;lt;{{6*7}}") && brief.contains("Do first."), "{brief}");
    assert!(
        attributes(&brief, "href").is_empty() && attributes(&brief, "src").is_empty() && !brief.contains("<script")
    );

    let linked = folder.succeeds(&["advise", "t.txt", "--format", "html", "--site-url", "https://example.org/a/"]);
    assert_eq!(attributes(&linked, "href")[0], "https://example.org/a/t/index.html");
}

#[test]
fn a_build_and_a_brief_show_review_notes_unless_they_are_public() {
    let book = new_book();
    book.write("notes.toml", "note = [{ function = 'relax', owner = 'Numerics' }, { function = 'gone' }]");
    let said = book.run(&BUILD).stderr;
    assert!(said.contains("warning: ") && said.contains("gone") && said.contains("with review notes: "), "{said}");
    assert!(
        book.run(&["build", "--no-kernels", "--public"]).stderr.contains("with no source text, assembly or review")
    );
    for format in ["html", "markdown"] {
        assert!(book.succeeds(&["advise", "--format", format]).contains("Numerics"), "{format}");
        assert!(!book.succeeds(&["advise", "--format", format, "--public"]).contains("Numerics"), "{format}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn open_hands_the_home_page_to_the_browser_and_does_without_one() {
    use std::os::unix::fs::PermissionsExt;

    let book = new_book();
    let build = || {
        let output = book.command(&["build", "--no-kernels", "--open"]).env("PATH", book.path("bin")).output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(build().contains("warning: cannot open a browser"));
    book.write("bin/xdg-open", "#!/bin/sh\necho \"$1\" > opened");
    fs::set_permissions(book.path("bin/xdg-open"), fs::Permissions::from_mode(0o755)).unwrap();
    assert!(!build().contains("warning"));
    crate::serve::until(|| {
        fs::read_to_string(book.path("opened")).is_ok_and(|path| path.ends_with("/book/index.html\n"))
    });
}

#[test]
fn help_has_examples_and_completions_know_the_options() {
    let folder = sandbox();
    for command in ["init", "build", "serve", "clean", "completions"] {
        assert!(folder.succeeds(&[command, "--help"]).contains(&format!("Examples:\n  loopbook {command} ")));
    }
    for shell in ["bash", "zsh", "fish"] {
        assert!(folder.succeeds(&["completions", shell]).contains("no-kernels"));
    }
}
