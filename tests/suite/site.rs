//! What the pages hold.

use scraper::{Html, Selector};

use crate::sandbox::{Sandbox, loops_table, project_file, sandbox};

const BUILD: [&str; 2] = ["build", "--no-kernels"];

pub(crate) fn texts(html: &str, selector: &str) -> Vec<String> {
    Html::parse_document(html).select(&Selector::parse(selector).unwrap()).map(|found| found.text().collect()).collect()
}

pub(crate) fn first_page(book: &Sandbox, kind: &str) -> String {
    book.read(&format!("book/{}", book.export(".")["reports"][0]["runs"][0][kind][0]["page"].as_str().unwrap()))
}

#[test]
fn every_loop_and_function_has_a_page_and_they_link_both_ways() {
    let book = sandbox();
    book.copy("content/amg-arm-tree.txt", "tree.txt").succeeds(&["build", "tree.txt", "--no-kernels"]);
    let run = &book.export("tree.txt")["reports"][0]["runs"][0];
    let pages = |kind: &str| run[kind].as_array().unwrap().iter().map(|row| row["page"].as_str().unwrap());
    let functions: Vec<_> = pages("functions").map(|page| (page, book.read(&format!("book/{page}")))).collect();
    assert_eq!(pages("loops").count(), 463);
    for page in pages("loops") {
        let html = book.read(&format!("book/{page}"));
        assert!(texts(&html, ".verdict b")[0].len() > 5, "{page} has no verdict");
        assert!(functions.iter().any(|(function, text)| html.contains(function) && text.contains(page)), "{page}");
    }
}

#[test]
fn the_report_opens_with_the_serial_loops() {
    let book = sandbox();
    book.copy("content/amg-gcc-loops.txt", "gcc.txt").succeeds(&BUILD);
    let report = book.read("book/gcc/index.html");
    assert_eq!(texts(&report, ".verdict p").len(), 3);
    assert!(texts(&report, ".plan > li")[0].contains("hypre_BoomerAMGBuildMultipass"));
    let loops = texts(&book.read("book/gcc/loops/index.html"), "tbody td:first-child");
    assert!(loops[..8].iter().any(|title| title.starts_with("Loop 930 ")), "{loops:?}");
}

#[test]
fn two_builds_of_the_example_book_are_identical() {
    let (folder, book) = (sandbox(), project_file("."));
    for (site, threads) in [("one", "1"), ("two", "3")] {
        let mut build = folder.command(&["build", book.to_str().unwrap(), "--no-kernels", "-q", "-d", site]);
        assert!(build.env("RAYON_NUM_THREADS", threads).status().unwrap().success());
    }
    let (one, two) = (folder.files("one"), folder.files("two"));
    assert!(one.len() > 1000 && one.keys().eq(two.keys()));
    one.iter().for_each(|(file, contents)| assert!(two[file] == *contents, "{file} differs"));
}

#[test]
fn names_stay_text_in_pages_charts_and_the_search_index() {
    let name = "vector<T>::at</script><img src=x>{{ 6 * 7 }}\"&amp;*a*";
    let book = sandbox();
    book.write("t.tsv", loops_table([format!("1\t<b>m - <i>.c:1-2\t{name}\t90\t9\t0")])).succeeds(&BUILD);
    assert!(
        texts(&first_page(&book, "functions"), "code").iter().any(|code| code.starts_with("vector<T>::at</script>"))
    );
    assert_eq!(texts(&first_page(&book, "loops"), "h1"), ["Loop 1 at <i>.c:1-2"]);
    for (file, contents) in book.files("book") {
        let text = String::from_utf8(contents).unwrap();
        assert!(["<img", "<i>.c", "<b>m", "at</script>"].iter().all(|markup| !text.contains(markup)), "{file}");
    }
    assert!(book.read("book/assets/search-index.js").contains("{{ 6 * 7 }}"));
}

#[test]
fn reports_with_next_to_nothing_in_them_show_no_broken_number() {
    for row in ["1\tm - a.c:1-2\tf\t100\t3\t0", "1\tm - a.c:1-2\tf\t0\t0\t0", "1\tm - \tf\tNA\tNA\tNA"] {
        let book = sandbox();
        book.write("t.tsv", loops_table([row])).succeeds(&BUILD);
        for (file, contents) in book.files("book").into_iter().filter(|(file, _)| file.starts_with("t/")) {
            let text = String::from_utf8(contents).unwrap();
            assert!(
                ["NaN", ">inf", " inf ", "– s", "– %"].iter().all(|broken| !text.contains(broken)),
                "{row}: {file}"
            );
        }
    }
}

#[test]
fn long_listings_are_split_and_still_reach_every_loop() {
    let book = sandbox();
    let rows = (1..=2100).map(|id| format!("{id}\tm - a.c:{id}-{id}\tf\t0.04\t0.04\t0"));
    book.write("t.tsv", loops_table(rows)).succeeds(&BUILD);
    let rows_on = |page: &str| texts(&book.read(&format!("book/t/loops/{page}")), "tbody tr").len();
    assert_eq!(["index.html", "index.2.html", "index.3.html"].map(rows_on), [1000, 1000, 100]);
    assert!(book.read("book/t/loops/index.html").contains("loops/index.3.html"));
    assert!(book.files("book").values().all(|contents| contents.len() < 2_000_000));
}

#[test]
fn a_link_to_a_file_names_the_part_and_the_line_of_each_loop() {
    let book = sandbox();
    // The source ends early, some loops share a line, and some have no sample and so no row.
    let rows = (1..=1300).map(|id| format!("{id}\tm - a.c:{0}-{0}\tf\t0.0{1}\t0.0{1}\t0", 1 + id * 2 / 3, id % 5));
    book.write("book.toml", "report = [{ path = 'content/t.tsv', source-root = 'code' }]");
    book.write("code/a.c", "n--;\n".repeat(400)).write("content/t.tsv", loops_table(rows)).succeeds(&BUILD);
    let (files, mut parts) = (book.files("book/t"), std::collections::BTreeSet::new());
    for (_, page) in files.iter().filter(|(name, _)| name.starts_with("loops/") && !name.contains("index")) {
        let page = String::from_utf8_lossy(page);
        let after = |start: &str, end| page.split(start).nth(1).unwrap().split(end).next().unwrap().to_owned();
        let link = page.split('"').find(|text| text.contains("/t/files/a")).unwrap();
        let (part, anchor) = link.split_once("/t/").unwrap().1.split_once('#').unwrap();
        assert_eq!(anchor, format!("L{}", after(" at a.c:", ' ')));
        assert_eq!(str::from_utf8(&files[part]).unwrap().matches(&format!("id=\"{anchor}\"")).count(), 1, "{link}");
        parts.insert(part.to_owned());
    }
    assert_eq!(parts.len(), 2);
}

#[test]
fn a_function_row_shows_what_the_plan_counts_for_its_loops() {
    let book = sandbox();
    let report = project_file("content/amg-gcc-loops.txt");
    book.succeeds(&["build", report.to_str().unwrap(), "--no-kernels", "-d", "site"]);
    let plan = book.read("site/amg-gcc-loops/index.html");
    assert!(texts(&plan, ".plan h3")[0].contains("hypre_BoomerAMGBuildMultipass"));
    let rows = texts(&book.read("site/amg-gcc-loops/functions/index.html"), "tbody tr");
    let row = rows.iter().find(|row| row.starts_with("hypre_BoomerAMGBuildMultipass")).unwrap();
    let gain = &texts(&plan, ".plan .worth")[0];
    assert!(row.contains(&format!("{}Serial code", gain.trim_end_matches('s').trim_end())), "{row}, {gain}");
}

#[test]
fn source_comes_from_the_source_root_unless_the_site_is_public() {
    let book = sandbox();
    let config =
        "[[report]]\npath = 'content/t.tsv'\nsource-root = 'code'\nsource-url = 'https://example.org/{path}#L{line}'";
    book.write("book.toml", config).write("code/my lib/a.c", "int n;\nwhile (secret < n)\n  n--;\n");
    book.write("content/t.tsv", loops_table(["1\tm - a.c:2-3\tf\t90\t9\t0"]));
    assert!(book.run(&BUILD).stderr.contains("with source text"));
    let page = first_page(&book, "loops");
    assert_eq!(texts(&page, ".line.marked > span"), ["while (secret < n)\n", "  n--;\n"]);
    assert!(page.contains("https://example.org/my%20lib/a.c#L2"));

    book.succeeds(&["build", "--no-kernels", "--public"]);
    assert!(book.files("book").values().all(|contents| !String::from_utf8_lossy(contents).contains("secret")));

    book.write("code/other/a.c", "");
    assert!(book.run(&BUILD).stderr.contains("narrow source-root"));
    assert!(!first_page(&book, "loops").contains("secret"));
}

#[test]
fn a_fault_in_book_toml_names_its_line_and_the_way_out() {
    let book = sandbox();
    book.write("content/t.tsv", loops_table(["1\tm - a.c:2-3\tf\t90\t9\t0"]));
    book.write("book.toml", "[book]\n\ntitel = 'x'").refuses(&BUILD, &["book.toml:3", "titel", "nearest is `title`"]);
    book.write("book.toml", "\n[[report]]\npath = 'gone.txt'").refuses(&BUILD, &["book.toml:3", "gone.txt"]);
    book.write("book.toml", "[[report]]\npath = 'content/t.tsv'\ncompiler = 'gcx'")
        .refuses(&BUILD, &["book.toml:", "gcc"]);
    assert!(!book.path("book").exists());
}
