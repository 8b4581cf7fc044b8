//! MAQAO's web pages, with as much markup around each figure as real ones have.

use std::path::Path;

use loopbook::text::escape_html;

use super::code::{self, Medium};
use super::tables::{comparison_table, lines};
use crate::measure::write;
use crate::profile::{Function, Loop, loops_of, loops_table, seconds, tree_table};

pub(crate) fn escaped(text: &str) -> String {
    let mut markup = String::new();
    escape_html(&mut markup, text);
    markup
}

fn page(path: &Path, body: &str) {
    let menu = "<li class=\"menu_entry\"><a class=\"menu_link\" href=\"index.html\">A page of the report</a></li>\n";
    let head = "<!DOCTYPE html><html><head><title>OV - app - Page</title></head>";
    write(path, format!("{head}<body><ul>{}</ul>\n{body}\n</body></html>", menu.repeat(80)));
}

fn cells(row: &[String]) -> String {
    let cell = |cell: &String| format!("<td class=\"table_cell column_of_figures\">{}</td>", escaped(cell));
    row.iter().map(cell).collect()
}

fn table(rows: &[Vec<String>]) -> String {
    format!("<table>{}</table>", lines(rows, |row| format!("<tr>{}</tr>", cells(row))))
}

fn index(folder: &Path, runs: usize) {
    let time = format!("<td>{}", seconds(100.0)).repeat(runs);
    page(
        &folder.join("index.html"),
        &format!("<table id=\"_tab_global_metrics\"><tr><td>Total Time (s){time}</table>"),
    );
}

pub(crate) fn loops_index(path: &Path, functions: &[Function]) {
    page(path, &table(&loops_table(functions, 1)));
}

pub(crate) fn folder(folder: &Path, functions: &[Function]) {
    index(folder, 1);
    loops_index(&folder.join("loops_index.html"), functions);
    tree(&folder.join("fcts_and_loops.html"), functions);
    for (_, function, code) in loops_of(functions) {
        page(&folder.join(format!("loops/{}_{}.html", function.module, code.id)), &panels(function, code));
    }
}

fn tree(path: &Path, functions: &[Function]) {
    let depths =
        functions.iter().flat_map(|function| [0].into_iter().chain(function.loops.iter().map(|it| it.depth + 1)));
    let rows = tree_table(functions);
    // A row's id has a part for each level above it.
    let row =
        |(row, depth): (&Vec<String>, usize)| format!("<tr id=\"_tr_0_1{}\">{}</tr>\n", "_1".repeat(depth), cells(row));
    let body: String = rows[1..].iter().zip(depths).map(row).collect();
    page(path, &format!("<table><tr>{}</tr>{body}</table>", cells(&rows[0])));
}

/// Of a loop's page.
fn panels(function: &Function, code: &Loop) -> String {
    let line = |attributes: &str, text: &str| format!("<tr{attributes}><td><pre>{}</pre></td></tr>\n", escaped(text));
    let source: String = code::source(function, code).map(|text| line("", &text)).collect();
    let origin = format!(" class=\"assembly_line\" data-src=\"_project_{}_{}\"", function.file, code.first);
    let assembly: String =
        code::assembly().map(|(address, text)| line(&origin, &format!("{address} {text}"))).collect();

    let framed = |title: &str, content: &str| {
        format!(
            "<div class=\"_fixed_box\"><h3 class=\"_header\">{title}</h3><div class=\"_content\">{content}</div></div>\n"
        )
    };
    let remark = |[title, text, workaround]: [String; 3]| framed(&title, &(text + &framed("Workaround", &workaround)));
    let remarks: String = code::remarks(code).into_iter().map(remark).collect();
    let figures: Vec<_> = code::figures(code, Medium::Page).into_iter().map(|(name, it)| vec![name, it]).collect();
    let (figures, callers) = (table(&figures), ["Coverage (%)", "Name", "Source Location", "Module"].map(String::from));
    let both_paths = |name: &str, content: &str| -> String {
        (0..2).map(|path| format!("<div id=\"loop_{name}_path_{path}\">{content}</div>")).collect()
    };
    let tabs = format!(
        "<ul><li data-tab=\"gain\">gain<li data-tab=\"expert\">expert</ul><div id=\"gain\">{remarks}</div>\
         <div id=\"expert\">{}</div>",
        framed("Units", &figures)
    );
    format!(
        "<div id=\"_ONEVIEW_inner_storage\">\n<div id=\"OV_panel_asm\"><table id=\"table_asm\">{assembly}</table></div>\n\
         <div id=\"OV_panel_src\"><table>{source}</table></div>\n\
         <div id=\"OV_panel_callchains\"><table><tr>{}<tr id=\"_tr_2_1\"><td>►100.00+<td>step<td>main.c:9<td>app\
         <tr id=\"_tr_2_1_1\"><td>○<td>main<td><td>app</table></div>\n\
         <div id=\"OV_panel_cqa_adv\">{}</div>\n<div id=\"OV_panel_cqa\">{}</div></div>",
        cells(&callers),
        both_paths("static", &figures),
        both_paths("cqa", &tabs)
    )
}

pub(crate) fn stability(folder: &Path, functions: &[Function]) {
    let with_spread = |mut rows: Vec<Vec<String>>, coverage: usize| {
        let times = ["min", "avg", "med", "max"].map(|kind| format!("{kind} (Max Time Over Threads) (s)"));
        rows[0].extend(["med (Coverage) (%)".to_owned()].into_iter().chain(times));
        for row in &mut rows[1..] {
            let coverage: f64 = row[coverage].parse().expect("coverage is a number");
            let times = [0.98, 1.0, 1.0, 1.03].map(|factor| factor * seconds(coverage));
            row.extend([coverage].into_iter().chain(times).map(|figure| format!("{figure:.5}")));
        }
        table(&rows).replace(" run_0", "")
    };
    index(folder, 1);
    page(&folder.join("functions.html"), &with_spread(tree_table(functions), 2));
    page(&folder.join("loops.html"), &with_spread(loops_table(functions, 1), 4));
}

pub(crate) fn comparison(folder: &Path, functions: &[Function]) {
    index(folder, 2);
    page(&folder.join("functions.html"), &table(&comparison_table(functions)));
    for run in 1..=2 {
        let details = folder.join(format!("detailed/run_{run}"));
        index(&details, 1);
        loops_index(&details.join("loops_index.html"), functions);
    }
}
