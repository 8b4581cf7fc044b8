//! A book's own templates and styles, and what docs/themes.md promises them.

use std::fs;
use std::os::unix::fs::symlink;

use walkdir::WalkDir;

use crate::commands::{BUILD, new_book};
use crate::sandbox::{Sandbox, project_file, sandbox};

/// The cells of the table below a heading of docs/themes.md, each as the code spans in it.
fn documented(heading: &str) -> Vec<Vec<Vec<String>>> {
    let page = fs::read_to_string(project_file("docs/themes.md")).unwrap();
    let lines = page.lines().skip_while(|line| *line != heading).skip_while(|line| !line.starts_with('|'));
    let spans = |cell: &str| cell.split('`').skip(1).step_by(2).map(String::from).collect();
    let rows = lines.take_while(|line| line.starts_with('|')).skip(2);
    let rows: Vec<_> = rows.map(|row| row.split('|').skip(1).map(spans).collect()).collect();
    assert!(!rows.is_empty(), "no table below {heading}");
    rows
}

fn pages(book: &Sandbox) -> Vec<(String, String)> {
    let pages = book.files("book").into_iter().filter(|(name, _)| name.ends_with(".html"));
    pages.map(|(name, html)| (name, String::from_utf8(html).unwrap())).collect()
}

#[test]
fn a_template_replaces_or_extends_the_built_in_one() {
    let book = new_book();
    book.write("templates/glossary.html", "Only {{ title }}")
        .write(
            "templates/base.html",
            "{% extends 'builtin/base.html' %}{% block footer %}Ours. {{ super() }}{% endblock %}",
        )
        .write(
            "templates/report.html",
            "{% extends 'builtin/report.html' %}{% block heading %}{% include 'parts/ours.html' %}{% endblock %}",
        )
        .write("templates/parts/ours.html", "<h1>Report {{ title }}</h1>")
        .succeeds(&BUILD);
    assert_eq!(book.read("book/glossary.html"), "Only Glossary");
    let report = book.read("book/run/index.html");
    assert!(report.contains("<h1>Report run</h1>") && report.contains("The plan"));
    for (name, html) in pages(&book).iter().filter(|(name, _)| name != "glossary.html") {
        assert!(html.contains("<footer>Ours. Figures are"), "{name}");
    }
}

#[test]
fn a_base_of_the_books_own_needs_no_further_block_and_still_gets_each_pages_scripts() {
    let book = new_book();
    let blocks =
        ["assets", "head", "width", "heading", "content"].map(|name| format!("{{% block {name} %}}{{% endblock %}}"));
    book.write("templates/base.html", blocks.concat()).succeeds(&BUILD);
    assert!(book.read("book/run/loops/index.html").contains("assets/listing.js"));
}

#[test]
fn a_template_that_no_page_uses_is_named_in_a_warning() {
    let book = new_book();
    book.write("templates/glosary.html", "{% extends 'builtin/glossary.html' %}")
        .write("templates/home.html", "{% include 'parts/ours.html' %}")
        .write("templates/parts/ours.html", "Ours")
        .write("templates/badges.html", "{% component badge() %}New{% endcomponent badge %}");
    for command in [&BUILD[..], &["check"]] {
        let ran = book.command(command).output().unwrap();
        let said = String::from_utf8_lossy(&ran.stderr);
        assert!(ran.status.success() && said.matches("no page uses").count() == 1, "{said}");
        assert!(said.contains("glosary.html") && said.contains("`glossary.html`"), "{said}");
    }
}

#[test]
fn styles_are_replaced_and_added_to_on_the_404_page_too() {
    let book = new_book();
    book.write("book.toml", "output.html.additional-css = ['look/extra.css']")
        .write("look/extra.css", "\u{feff}/* </style> */ p { color: red }")
        .write("templates/assets/style.css", "p { color: blue }")
        .write("templates/assets/style.css~", "a backup")
        .write("templates/assets/logo.png", [0x89, 0xff])
        .succeeds(&BUILD);
    let assets = book.files("book/assets");
    assert_eq!((&assets["style.css"][..], &assets["logo.png"][..]), (&b"p { color: blue }"[..], &[0x89, 0xff][..]));
    assert!(!assets.contains_key("style.css~"));
    let extra = assets.keys().find(|name| name.starts_with("extra/")).unwrap();
    let page = book.read("book/run/index.html");
    assert!(page.find("../assets/style.css").unwrap() < page.find(&format!("../assets/{extra}")).unwrap());
    let not_found = book.read("book/404.html");
    assert!(not_found.contains("<style>p { color: blue }\n"));
    assert!(not_found.contains("\n/* <\\/style> */ p { color: red }</style>"));
}

#[test]
fn the_copied_theme_gives_the_same_site() {
    let book = new_book();
    book.succeeds(&BUILD);
    let built_in = book.files("book");
    book.succeeds(&["init", "--theme"]);
    assert_eq!(book.files("templates").len(), loopbook::site::theme::BUILT_IN.len());
    book.succeeds(&BUILD);
    assert!(book.files("book") == built_in);
}

/// To break a line and leave the HTML as it is, start the next with `{%-`, `{{-` or the empty comment `{#- #}`.
#[test]
fn no_line_of_a_template_passes_160_characters() {
    let files = WalkDir::new(project_file("templates")).into_iter().map(|entry| entry.unwrap().into_path());
    let templates: Vec<_> = files.filter(|file| file.extension().is_some_and(|it| it == "html")).collect();
    assert!(!templates.is_empty());
    for file in templates {
        for (line, number) in fs::read_to_string(&file).unwrap().lines().zip(1..) {
            assert!(line.chars().count() <= 160, "{}:{number} is too long", file.display());
        }
    }
}

#[test]
fn a_fault_in_a_theme_names_its_file_and_line() {
    let book = new_book();
    let refuses = |text, parts| book.write("templates/home.html", text).refuses(&BUILD, parts);
    refuses("\n{% if %}", &["templates/home.html:2: "]);
    refuses("\n\n{{ book.titel }}", &["templates/home.html:3: ", "titel"]);
    refuses("{% extends 'home.html' %}", &["home.html"]);
    refuses("{% extends 'builtin/gone.html' %}", &["home.html", "gone.html"]);
    book.write("book.toml", "output.html.additional-css = ['gone.css']").refuses(&BUILD, &["gone.css"]);
}

#[test]
fn a_theme_may_be_shared_but_no_link_in_it_leads_elsewhere() {
    let (book, shared) = (new_book(), sandbox());
    shared.write("theme/assets/style.css", "shared").write("private.txt", "");
    symlink(shared.path("theme"), book.path("templates")).unwrap();
    book.succeeds(&BUILD);
    assert_eq!(book.read("book/assets/style.css"), "shared");
    symlink(shared.path("private.txt"), shared.path("theme/assets/a.txt")).unwrap();
    book.refuses(&BUILD, &["a.txt", "leads out of the book"]);
}

#[test]
fn every_documented_block_shows() {
    let book = new_book();
    let mut marks = Vec::new();
    for row in documented("## Blocks") {
        let [templates, blocks, ..] = &row[..] else { panic!("{row:?}") };
        for name in templates {
            let path = format!("templates/{name}");
            let mut text = fs::read_to_string(book.path(&path)).unwrap_or(format!("{{% extends 'builtin/{name}' %}}"));
            for block in blocks {
                text += &format!("{{% block {block} %}}[{name} {block}]{{{{ super() }}}}{{% endblock %}}");
                marks.push(format!("[{name} {block}]"));
            }
            book.write(&path, text);
        }
    }
    // Built-in pages fill some blocks of base.html anew. This one leaves them all.
    book.write("templates/glossary.html", "{% extends 'base.html' %}").write("content/a.md", "").succeeds(&BUILD);
    let pages = pages(&book);
    marks.iter().for_each(|mark| assert!(pages.iter().any(|(_, html)| html.contains(mark)), "{mark}"));
}

#[test]
fn every_documented_variable_has_a_value() {
    let book = new_book();
    book.write(
        "book.toml",
        "book.description = 'A study'\nbook.authors = ['Team']\noutput.html.additional-css = ['a.css']",
    );
    book.write("a.css", "").write("content/a.md", "Words");
    let mut marks = Vec::new();
    let mut texts = std::collections::BTreeMap::<String, String>::new();
    for row in documented("## Variables") {
        for (name, variable) in row[0].iter().flat_map(|name| row[1].iter().map(move |variable| (name, variable))) {
            let mark = format!("[{name} {variable}]");
            *texts.entry(name.clone()).or_default() += &format!("{{% if {variable} %}}{mark}{{% endif %}}");
            marks.push(mark);
        }
    }
    for (name, text) in texts {
        let template =
            format!("{{% extends 'builtin/{name}' %}}{{% block head %}}{{{{ super() }}}}{text}{{% endblock %}}");
        book.write(&format!("templates/{name}"), template);
    }
    book.succeeds(&BUILD);
    let pages = pages(&book);
    marks.iter().for_each(|mark| assert!(pages.iter().any(|(_, html)| html.contains(mark)), "{mark}"));
}

#[test]
fn every_documented_colour_is_in_use() {
    let styles = fs::read_to_string(project_file("templates/assets/style.css")).unwrap();
    for property in documented("## Colours").iter().flat_map(|row| &row[0]) {
        assert!(styles.contains(&format!("{property}:")) && styles.contains(&format!("var({property})")), "{property}");
    }
}
