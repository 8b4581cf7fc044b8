//! The same profile as a Hugo site with a page for each function and loop.
//!
//! Hugo gets its pages ready-made: grouped, formatted and with the advice written. It builds no listing, chart or
//! search index.

use std::path::Path;

use serde_json::{Value, json};

use crate::measure::write;
use crate::profile::{Function, Loop, RUN_COLUMNS, STATIC_COLUMNS};

const CONFIG: &str = r#"baseURL = "/"
title = "Profile"
uglyURLs = true
disableKinds = ["taxonomy", "term", "rss", "sitemap", "robotstxt", "404", "section"]
"#;

const PAGE: &str = r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{{ .Title }} · {{ site.Title }}</title></head>
<body>{{ partialCached "sidebar.html" . }}<main><h1>{{ .Title }}</h1>
<p>{{ .Params.place }}</p><h2>Advice</h2><p>{{ .Params.advice }}</p>
{{ $cells := .Params.cells }}<table>ROWS</table>
<ul>{{ range .Params.links }}<li><a href="/{{ .path }}.html">{{ .title }}</a></li>{{ end }}</ul>
</main></body></html>
"#;

pub(crate) fn write_site(folder: &Path, functions: &[Function]) {
    let rows = RUN_COLUMNS.iter().chain(&STATIC_COLUMNS).enumerate().map(|(index, column)| {
        let label = column.replace(" #", "");
        format!("<tr><th><a href=\"/glossary.html\">{label}</a></th><td>{{{{ index $cells {index} }}}}</td><td>What {label} means, in a few words.</td></tr>\n")
    });
    let sidebar: String =
        (0..20).map(|rank| format!("<li><a href=\"/functions/{rank}.html\">Function {rank}</a></li>")).collect();
    write(&folder.join("hugo.toml"), CONFIG);
    write(&folder.join("layouts/page.html"), PAGE.replace("ROWS", &rows.collect::<String>()));
    write(&folder.join("layouts/home.html"), "<!doctype html><title>Profile</title>");
    write(&folder.join("layouts/_partials/sidebar.html"), format!("<nav><ul>{sidebar}</ul></nav>"));

    for (index, function) in functions.iter().enumerate() {
        let own = json!({ "path": format!("functions/{index}"), "title": function.name });
        let link = |code: &Loop| json!({ "path": format!("loops/{}", code.id), "title": format!("Loop {}", code.id) });
        let links: Vec<Value> = [own].into_iter().chain(function.loops.iter().map(link)).collect();
        for (page, code) in links.iter().zip(function.loops.first().into_iter().chain(&function.loops)) {
            let place = format!("{}:{}-{}", function.file, code.first, code.last);
            let advice = format!("It holds {} % of the run. ", code.cells[0])
                + &"Ask the compiler why it is scalar. ".repeat(14);
            let params = json!({ "place": place, "advice": advice, "cells": code.cells, "links": links });
            let path = format!("content/{}.md", page["path"].as_str().expect("it was set above"));
            write(&folder.join(path), json!({ "title": page["title"], "params": params }).to_string());
        }
    }
}
