//! Review notes: what they attach to, what they take out of the plan, and where they show.

use crate::sandbox::{Sandbox, sandbox};

const BUILD: [&str; 2] = ["build", "--no-kernels"];

/// A run of 100 s on 8 threads. `setup` has two serial loops and `pack` has one; `shift` moves them all.
fn profile(first_id: u32, shift: u32, region: u32) -> String {
    let header = "Loop id\tSource Location\tSource Function\tCoverage run_0 (%)\tMax Time Over Threads run_0 (s)\t\
                  Time w.r.t. Wall Time run_0 (s)\tNb Threads run_0\n";
    let loops = [
        (100, 120, format!("solve._omp_fn.{region}"), 50.0, 50.0, 8),
        (200, 205, "setup".into(), 2.5, 20.0, 1),
        (230, 239, "setup".into(), 1.25, 10.0, 1),
        (300, 303, "pack".into(), 1.0, 8.0, 1),
    ];
    let rows = loops.iter().zip(first_id..).map(|((first, last, function, coverage, longest, threads), id)| {
        let (first, last) = (first + shift, last + shift);
        format!("{id}\tapp - a.c:{first}-{last}\t{function}\t{coverage}\t{longest}\t{coverage}\t{threads}\n")
    });
    header.to_owned() + &rows.collect::<String>()
}

fn book(notes: &str) -> Sandbox {
    let book = sandbox();
    book.write("book.toml", "").write("content/app.txt", profile(1, 0, 0)).write("notes.toml", notes);
    book
}

/// The ids of the open items, and what the plan saves.
fn plan(book: &Sandbox) -> (Vec<String>, f64) {
    let run = &book.export(".")["reports"][0]["runs"][0];
    let ids = run["plan"].as_array().unwrap().iter().map(|item| item["id"].as_str().unwrap().to_owned());
    (ids.collect(), run["saved_s"].as_f64().unwrap())
}

/// The status and the owner of each loop in the CSV export.
fn reviewed(book: &Sandbox) -> Vec<String> {
    let table = book.succeeds(&["export", "--format", "csv"]);
    let rows =
        csv::Reader::from_reader(table.as_bytes()).into_deserialize::<std::collections::HashMap<String, String>>();
    rows.map(|row| row.unwrap()).map(|row| format!("{}/{}", row["status"], row["owner"])).collect()
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in: {text}"));
}

#[test]
fn closed_work_leaves_the_total() {
    let (ids, whole) = plan(&book(""));
    let left = |about: &str, status: &str| plan(&book(&format!("[[note]]\n{about}\nstatus = \"{status}\"")));
    // Serial code gains in proportion to its seconds: 20 and 10 in `setup`, 8 in `pack`.
    for (about, open, seconds) in [
        (&*format!("item = \"{}\"", ids[0]), &ids[1..], 8.0),
        ("function = \"pack\"", &ids[..1], 30.0),
        ("loop = \"a.c:230-239\"\nfunction = \"setup\"", &ids[..], 28.0),
        ("rule = \"serial-code\"", &[], 0.0),
    ] {
        let (items, saved) = left(about, "won't fix");
        assert_eq!(items, open, "{about}");
        assert!((saved - whole * seconds / 38.0).abs() < 0.01, "{about}: {saved} of {whole}");
        assert_eq!(left(about, "in progress"), (ids.clone(), whole));
    }
}

#[test]
fn the_narrowest_note_counts() {
    let book = book(
        "[[note]]\nloop = \"a.c:200-205\"\nfunction = \"setup\"\nowner = \"=solver\"\n\
         [[note]]\nrule = \"serial-code\"\nstatus = \"tried without gain\"",
    );
    assert_eq!(reviewed(&book), ["/", "open/'=solver", "tried without gain/", "tried without gain/"]);
    book.succeeds(&BUILD);
    let page = book.read("book/app/index.html");
    assert_holds(page.split_once("left out of this gain: ").unwrap().1.split_once("</p>").unwrap().0, &["loop 3"]);
}

#[test]
fn notes_survive_new_ids_and_moved_lines() {
    let pack = &plan(&book("")).0[1];
    let book = book(&format!(
        "[[note]]\nloop = \"a.c:230-239\"\nfunction = \"setup\"\nowner = \"a\"\n\
         [[note]]\nitem = \"{pack}\"\nowner = \"b\"\n\
         [[note]]\nloop = \"a.c:100-120\"\nfunction = \"solve\"\nowner = \"c\""
    ));
    let expected = ["open/c", "/", "open/a", "open/b"];
    assert_eq!(reviewed(&book), expected);
    std::fs::remove_file(book.path("content/app.txt")).unwrap();
    book.write("content/next.txt", profile(70, 50, 4));
    assert_eq!(reviewed(&book), expected);
    assert!(!book.run(&BUILD).stderr.contains("warning"));
    assert_holds(&book.read("book/review.html"), &["Loop 72 at a.c:280-289</a>, noted as <code>a.c:230-239"]);

    // The first loop of `setup` now starts where the second did, so either may be meant.
    book.write("content/next.txt", profile(70, 30, 4));
    assert_eq!(reviewed(&book), ["open/c", "/", "/", "open/b"]);
    assert_holds(&book.run(&["check"]).stderr, &["notes.toml:1: this note does not attach"]);
}

#[test]
fn a_note_that_does_not_attach_is_listed() {
    let book = book(
        "[[note]]\nfunction = \"pakc\"\ncomment = \"Kept\"\n\n[[note]]\nitem = \"gone-away\"\nstatus = \"done\"\n\n\
         [[note]]\nloop = 2\n\n[[note]]\nreport = \"ap\"\nrule = \"serial-code\"",
    );
    for command in [&["check"][..], &["advise"]] {
        let ran = book.run(command);
        assert_eq!((ran.status, ran.stderr.matches("warning:").count()), (Some(0), 3), "{}", ran.stderr);
        assert_holds(
            &ran.stderr,
            &["notes.toml:1: this note does not attach", "the nearest is `pack`", "the nearest is `app`"],
        );
        assert_holds(&ran.stderr, &["notes.toml:9", "write `loop = \"a.c:200-205\"` and `function = \"setup\"`"]);
    }
    book.succeeds(&BUILD);
    let page = book.read("book/review.html");
    assert_holds(page.rsplit_once("Notes that no longer attach").unwrap().1, &["pakc", "Kept", "gone-away"]);
}

#[test]
fn a_note_holds_only_in_the_report_that_it_names() {
    let book = book(
        "[[note]]\nreport = \"b\"\nfunction = \"pack\"\nowner = \"x\"\n[[note]]\nfunction = \"solve\"\nowner = \"y\"",
    );
    book.write("content/b.txt", profile(1, 0, 0));
    assert_eq!(reviewed(&book), ["open/y", "/", "/", "/", "open/y", "/", "/", "open/x"]);
    book.write("notes.toml", "[[note]]\nfunction = \"gone\"");
    assert_holds(&book.run(&["check"]).stderr, &["none of the 2 reports has function gone"]);
}

const PRIVATE: &str = r#"
[[note]]
function = "setup"
status = "done"
owner = "<Solver | team>"
ticket = "https://tickets.example.org/7"
comment = "</script> *confidential*"

[[note]]
function = "pack"
status = "in progress"
owner = "Packers"
"#;

#[test]
fn the_plan_shows_owner_and_status_and_flags_what_is_not_done() {
    let book = book(PRIVATE);
    book.succeeds(&BUILD);
    let flag = "done, but the profile still shows it";
    for page in ["book/app/index.html", "book/review.html"] {
        let parts = [
            flag,
            "&lt;Solver | team&gt;",
            "href=\"https://tickets.example.org/7\"",
            "&lt;/script&gt; *conf",
            "Packers",
        ];
        assert_holds(&book.read(page), &parts);
    }
    let loops = &book.export(".")["reports"][0]["runs"][0]["loops"];
    let page = |position: usize| book.read(&format!("book/{}", loops[position]["page"].as_str().unwrap()));
    assert!(!page(0).contains("Review:") && page(1).contains(flag) && page(3).contains("Packers"));
    let text = book.succeeds(&["advise"]).split_whitespace().collect::<Vec<_>>().join(" ");
    assert_holds(&text, &["Review: in progress; owner Packers", flag]);
    let markdown = book.succeeds(&["advise", "--format", "markdown"]);
    assert_holds(&markdown, &["| Status | Owner |", "| in progress | Packers |", r"\</script\> \*confidential\*"]);
    assert!(!markdown.lines().nth(2).unwrap().contains("setup"), "{markdown}");
}

#[test]
fn a_public_site_keeps_only_the_statuses() {
    let book = book(PRIVATE);
    book.succeeds(&["build", "--no-kernels", "--public"]);
    for (name, contents) in book.files("book") {
        let contents = String::from_utf8_lossy(&contents);
        for private in ["Solver", "Packers", "tickets.example", "confidential", "review.html"] {
            assert!(!contents.contains(private) && name != private, "{name} holds {private}");
        }
    }
    assert_holds(&book.read("book/app/index.html"), &["in progress", "left out of the total"]);
}

#[test]
fn the_files_comments_reach_the_review_page_alone() {
    let book = book("# REMARK");
    book.write("book.toml", "book.src = '.'");
    let holders = || {
        let files = book.files("book").into_iter();
        files.filter(|(_, file)| String::from_utf8_lossy(file).contains("REMARK")).map(|it| it.0).collect::<Vec<_>>()
    };
    assert_holds(&book.run(&BUILD).stderr, &["with review notes"]);
    assert_eq!(holders(), ["review.html"]);
    book.succeeds(&["build", "--no-kernels", "--public"]);
    assert_eq!(holders(), [""; 0]);
}

#[test]
fn a_faulty_or_misplaced_file_is_named() {
    book("[[note]]\nitem = \"a\"\nticket = \"JIRA-7\"").refuses(&BUILD, &["notes.toml:3", "https://"]);
    book("[[notes]]\nitem = \"a\"").refuses(&BUILD, &["notes.toml:1", "the nearest is `note`"]);
    let book = book("");
    std::fs::rename(book.path("notes.toml"), book.path("content/notes.toml")).unwrap();
    assert_holds(&book.run(&["check"]).stderr, &["move it beside book.toml"]);
}

/// A run of 100 s on 8 threads, with serial loops of these lengths in `pack` and in `sort`.
fn serial_profile(pack_s: f64, sort_s: f64) -> String {
    let parallel: String = profile(1, 0, 0).split_inclusive('\n').take(2).collect();
    let row = |id, function, seconds: f64| {
        format!("{id}\tapp - a.c:{id}00-{id}03\t{function}\t{0}\t{seconds}\t{0}\t1\n", seconds / 8.0)
    };
    parallel + &row(2, "pack", pack_s) + &row(3, "sort", sort_s)
}

#[test]
fn a_note_follows_its_work_into_another_item() {
    // `pack` shrinks into a shared item; then `sort` grows out of that, and leaves `pack` alone again.
    for (before, after) in [((8.0, 1.0), (1.5, 1.0)), ((1.5, 1.0), (1.5, 8.0))] {
        let book = book("");
        book.write("content/app.txt", serial_profile(before.0, before.1));
        let id = plan(&book).0.remove(0);
        book.write("content/app.txt", serial_profile(after.0, after.1));
        let (ids, whole) = plan(&book);
        assert!(!ids.contains(&id));

        book.write("notes.toml", format!("[[note]]\nitem = \"{id}\"\nowner = \"a\"\nstatus = \"won't fix\""));
        assert_eq!(reviewed(&book), ["/", "won't fix/a", "/"]);
        assert!((plan(&book).1 - whole * after.1 / (after.0 + after.1)).abs() < 0.01);
        assert!(!book.run(&BUILD).stderr.contains("warning"));
        assert_holds(&book.read("book/review.html"), &[&format!("that was <code>{id}</code>, now part of")]);
    }
}

#[test]
fn a_note_sets_what_limits_a_loop() {
    let table = "Loop id\tSource Location\tSource Function\tCoverage run_0 (%)\tMax Time Over Threads run_0 (s)\t\
                 Time w.r.t. Wall Time run_0 (s)\tNb Threads run_0\tVectorization Ratio (%)\t\
                 Vector Length Use (%)\tSpeedup If Fully Vectorized\n\
                 1\tapp - a.c:10-20\tsolve\t40\t40\t40\t1\t100\t25\t4\n";
    let loop_ = "loop = \"a.c:10-20\"\nfunction = \"solve\"";
    for (notes, gain) in [
        (String::new(), "3.6 to 20.0 s"),
        (format!("[[note]]\n{loop_}\nclass = \"Memory bound\""), "up to 9.2 s"),
        ("[[note]]\nfunction = \"solve\"\nclass = \"core-bound\"".into(), "17.1 to 30.0 s"),
        (
            format!(
                "[[note]]\n{loop_}\nclass = \"core-bound\"\n[[note]]\nfunction = \"solve\"\nclass = \"memory-bound\""
            ),
            "17.1 to 30.0 s",
        ),
        (format!("[[note]]\nreport = \"other\"\n{loop_}\nclass = \"core-bound\""), "3.6 to 20.0 s"),
    ] {
        let book = book(&notes);
        book.write("content/app.txt", table);
        assert_holds(&book.succeeds(&["advise", "--format", "markdown"]).replace('\u{a0}', " "), &[gain]);
    }
    let book = book(&format!("[[note]]\n{loop_}\nclass = \"core-bound\""));
    book.write("content/app.txt", table).succeeds(&BUILD);
    assert_holds(&book.read("book/app/index.html"), &["A review note says that it is core-bound"]);
    // The file that the page saves keeps it.
    assert_holds(&book.read("book/review.html"), &["class&quot;:&quot;core-bound"]);
}
