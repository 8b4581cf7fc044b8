//! `loopbook serve`, through plain HTTP.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::thread::sleep;
use std::time::Duration;

use crate::commands::{new_book, report};
use crate::sandbox::{Sandbox, sandbox};

pub(crate) struct Serving<'a> {
    book: &'a Sandbox,
    log: &'a str,
    process: Child,
    port: String,
}

/// Waits for something that another process does. The limit only keeps a failing test from hanging.
#[track_caller]
pub(crate) fn until(is_done: impl Fn() -> bool) {
    let mut tries = 0..3000;
    while !is_done() {
        assert!(tries.next().is_some(), "it never happened");
        sleep(Duration::from_millis(20));
    }
}

/// Serves the sandbox on a free port, with all that is printed going to the file `log`.
pub(crate) fn serve<'a>(book: &'a Sandbox, log: &'a str) -> Serving<'a> {
    serve_with(book, log, &[])
}

fn serve_with<'a>(book: &'a Sandbox, log: &'a str, options: &[&str]) -> Serving<'a> {
    let file = File::create(book.path(log)).unwrap();
    let mut command = book.command(&["serve", "--no-kernels", "-p", "0"]);
    let process = command.args(options).stdout(file.try_clone().unwrap()).stderr(file).spawn().unwrap();
    let mut serving = Serving { book, log, process, port: String::new() };
    until(|| book.read(log).contains("Ctrl-C"));
    serving.port = book.read(log).split("http://127.0.0.1:").nth(1).unwrap().split('/').next().unwrap().into();
    serving
}

impl Serving<'_> {
    fn ask(&self, request: &str) -> (u16, String) {
        let (mut stream, mut answer) = (TcpStream::connect(format!("127.0.0.1:{}", self.port)).unwrap(), String::new());
        write!(stream, "{request}\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        (answer.split(' ').nth(1).unwrap().parse().unwrap(), answer)
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.ask(&format!("GET {path} HTTP/1.0\r\nHost: localhost:{}", self.port))
    }

    #[track_caller]
    fn comes_to_show(&self, path: &str, text: &str) {
        until(|| self.get(path).1.contains(text));
    }

    fn builds(&self) -> usize {
        self.book.read(self.log).matches("Built ").count()
    }
}

impl Drop for Serving<'_> {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[test]
fn pages_get_the_reload_script_only_as_they_are_served() {
    let book = new_book();
    book.succeeds(&["build", "--no-kernels"]);
    let serving = serve(&book, "log");
    for (path, status) in [("/", 200), ("/run/?a=b", 200), ("/run/%69ndex.html", 200), ("/no/such/page", 404)] {
        let answer = serving.get(path);
        assert!(answer.0 == status && answer.1.contains(".loopbook-version"), "{path}");
    }
    let (_, styles) = serving.get("/assets/style.css");
    assert!(styles.contains("text/css") && styles.ends_with(&book.read("book/assets/style.css")));
    assert!(!book.files("book").values().any(|file| String::from_utf8_lossy(file).contains(".loopbook-version")));
    book.refuses(&["serve", "-p", &serving.port], &["is in use", "--port"]);
}

#[test]
fn a_preview_changes_no_file() {
    let book = new_book();
    book.write("notes.toml", "[[note]]\nrule = 'serial-code'\nowner = 'SECRET'");
    book.succeeds(&["build", "--no-kernels", "--public"]);
    let published = book.files("book");
    for options in [&[][..], &["-d", "book"], &["-d", "other"]] {
        let serving = serve_with(book.write("content/new.md", "FIRST"), "log", options);
        assert!(serving.get("/review.html").1.contains("SECRET"));
        book.write("content/new.md", "EDITED");
        serving.comes_to_show("/chapters/new.html", "EDITED");
        assert!(book.files("book") == published && !book.path("other").exists(), "{options:?}");
        assert_eq!(book.read("log").contains("--dest-dir has no effect"), !options.is_empty());
    }
}

#[test]
fn a_build_changes_no_preview() {
    let book = new_book();
    book.write("notes.toml", "[[note]]\nrule = 'serial-code'\nowner = 'SECRET'");
    let serving = serve_with(&book, "log", &["--public"]);
    let shown = || serving.get("/run/").1.split_once("<!doctype").unwrap().1.to_owned();
    let before = shown();
    book.succeeds(&["build", "--no-kernels"]);
    assert_eq!((shown(), serving.get("/review.html").0), (before.clone(), 404));
    book.succeeds(&["clean"]);
    assert_eq!(shown(), before);
}

#[test]
fn nothing_outside_the_site_is_served() {
    let book = new_book();
    let serving = serve(&book, "log");
    book.write("private/index.html", "SECRET").write("book/mine.txt", "SECRET");
    let climbing = ["/../", "/%2e%2e/", "/..%2f", "/%252e%252e/", "/..\\", "/run/../../", "../", "/%00/../../"];
    let climbing = climbing.map(|start| format!("{start}private/index.html"));
    let absolute = format!("/{}", book.path("private/index.html").display());
    let plain = ["/mine.txt", "/.loopbook-files", "/book/mine.txt", "/book.toml", "/%ff", &absolute];
    for path in climbing.iter().map(String::as_str).chain(plain) {
        let (status, answer) = serving.get(path);
        assert!(status == 404 && !answer.contains("SECRET"), "{path}");
    }
    for host in ["", "\r\nHost: example.org", "\r\nHost: localhost.example.org"] {
        assert_eq!(serving.ask(&format!("GET / HTTP/1.0{host}")).0, 403, "{host}");
    }
    assert_eq!(serving.ask("DELETE / HTTP/1.0\r\nHost: localhost").0, 405);
}

#[test]
fn each_edit_of_any_input_makes_one_build() {
    let book = new_book();
    let config = "report = [{ path = 'elsewhere/far.txt', source-root = 'code' }]";
    book.write("book.toml", config).write("elsewhere/far.txt", report(40)).write("code/relax.c", "a;\n".repeat(20));
    let serving = serve(&book, "log");
    let page = format!("/{}", book.export(".")["reports"][1]["runs"][0]["loops"][0]["page"].as_str().unwrap());
    let template = "{% extends 'builtin/base.html' %}{% block footer %}EDITED{% endblock %}";
    let edits = [
        ("content/new.md", "EDITED".into(), "/chapters/new.html"),
        ("elsewhere/far.txt", report(40).replace("\tnorm", "\tEDITED"), "/far/loops/"),
        ("code/relax.c", "EDITED;\n".repeat(20), &page),
        ("book.toml", format!("book.authors = ['EDITED']\n{config}"), "/"),
        ("templates/base.html", template.into(), "/glossary.html"),
    ];
    for (earlier, (file, text, path)) in edits.iter().enumerate() {
        assert!(!serving.get(path).1.contains("EDITED"));
        book.write(file, text);
        serving.comes_to_show(path, "EDITED");
        until(|| serving.builds() > earlier + 1);
        assert_eq!(serving.builds(), earlier + 2, "{file}");
    }
    fs::remove_file(book.path("content/new.md")).unwrap();
    until(|| serving.get("/chapters/new.html").0 == 404);
}

#[test]
fn a_failed_build_shows_its_error_over_the_last_site() {
    let book = new_book();
    let serving = serve(&book, "log");
    book.write("book.toml", "[book]\n\"<b>\" = 1");
    serving.comes_to_show("/run/", "book.toml:2: unknown key `&lt;b&gt;`");
    assert!(serving.get("/run/").1.contains("The plan") && book.read("log").contains("error: "));
    book.write("book.toml", "");
    until(|| !serving.get("/run/").1.contains("The build failed"));
    sandbox().refuses(&["serve", "-p", "0", "missing"], &["missing"]);
}

#[test]
fn a_fault_at_the_start_shows_until_it_is_mended() {
    for (file, fault, named) in
        [("content/new.md", "{{#loop 999999}}", "new.md:1"), ("book.toml", "report = [{ path = 'gone' }]", "gone")]
    {
        let book = new_book();
        let serving = serve(book.write(file, fault), "log");
        let (status, page) = serving.get("/run/");
        assert!(status == 503 && page.contains(named) && page.contains(".loopbook-version"), "{page}");
        assert!(book.read("log").contains("error: ") && !page.contains("last good one"));
        book.write(file, "");
        serving.comes_to_show("/run/", "The plan");
    }
}

#[test]
fn a_folder_gains_its_slash() {
    let book = new_book();
    let serving = serve(&book, "log");
    let (status, answer) = serving.get("/run/loops?a=b");
    assert!(status == 302 && answer.contains("Location: /run/loops/?a=b\r\n"), "{answer}");
    for path in ["/assets", "//run", "/run/index.html/"] {
        assert_eq!(serving.get(path).0, 404, "{path}");
    }
}

#[test]
fn its_own_log_among_the_reports_starts_no_endless_building() {
    let folder = sandbox();
    let serving = serve(folder.write("run.txt", report(90)), "nohup.out");
    sleep(Duration::from_millis(800));
    folder.write("run.txt", report(90).replace("\tnorm", "\tEDITED"));
    serving.comes_to_show("/run/loops/", "EDITED");
    until(|| serving.builds() > 1);
    assert_eq!(serving.builds(), 2);
}

#[test]
fn reports_are_read_again_when_a_chapter_gains_changes_or_loses_a_table() {
    let book = new_book();
    let serving = serve(book.write("content/words.md", "FIRST"), "log");
    let with_table = |function: &str| {
        format!(
            "Prose.\n\n| Loop id | Source Location | Source Function | Coverage (%) |\n|---|\n| 1 | app - a.c:1-2 | {function} | 50 |\n"
        )
    };
    book.write("content/words.md", "SECOND");
    serving.comes_to_show("/chapters/words.html", "SECOND");
    for function in ["GAINED", "CHANGED"] {
        book.write("content/words.md", with_table(function));
        serving.comes_to_show("/words/loops/", function);
    }
    book.write("content/words.md", "LAST");
    until(|| serving.get("/words/loops/").0 == 404);
}
