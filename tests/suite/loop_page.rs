//! The pages of loops and functions show the user's own code.

use std::process::Command;

use crate::sandbox::{Sandbox, loops_table, sandbox};
use crate::site::{first_page, texts};

/// Builds a site from `input`, and reads its page whose name starts so.
fn page(book: &Sandbox, input: &str, kind: &str, start: &str) -> String {
    book.succeeds(&["build", input, "--no-kernels"]);
    let mut pages = book.files("book").into_iter().filter(|(name, _)| name.contains(&format!("/{kind}/{start}")));
    String::from_utf8(pages.next().unwrap().1).unwrap()
}

fn recorded(kind: &str, start: &str) -> String {
    let book = sandbox();
    page(book.copy("tests/fixtures/stored/recording-1/run.loopbook", "run.loopbook"), "run.loopbook", kind, start)
}

fn compiled(source: &str, level: &str) -> Sandbox {
    compiled_in(sandbox(), source, level)
}

fn compiled_in(book: Sandbox, source: &str, level: &str) -> Sandbox {
    book.write("a.c", source);
    let built = Command::new("cc").args([level, "-g", "a.c", "-o", "app"]).current_dir(book.path("")).status();
    assert!(built.unwrap().success());
    book
}

#[test]
fn an_inner_loop_shows_its_whole_nest_with_the_finding_on_its_line() {
    let page = recorded("loops", "habits-c-28-");
    assert_eq!(texts(&page, ".nest th"), ["Loop 6032, lines 26-29", "Loop 6040, lines 28-29"]);
    assert!(texts(&page, "#L27")[0].contains("for ("));
    assert_eq!(texts(&page, ".source .flagged[id] > i"), ["29"]);
    assert!(texts(&page, "#L29 + .finding")[0].starts_with("Loops in the wrong order"));
    assert!(texts(&page, "#L29 > b")[0].ends_with(" %"));
    assert_eq!(texts(&page, "#finding-loop-order").len(), 1);
    assert_eq!(texts(&page, ".card[open] > details:not([open]) > .example").len(), 1);
    assert!(texts(&page, ".edit[open] ins")[0].contains("for (int i"));
    assert_eq!(texts(&page, ".walks code"), ["a"]);
    assert!(texts(&page, ".walks li")[0].contains("13 % of each cache line"));
    assert_eq!(texts(&page, ".caches li").len(), 4);
}

#[test]
fn an_outer_loop_and_a_function_point_at_the_findings_inside_them() {
    for page in [recorded("loops", "habits-c-26-"), recorded("functions", "columns")] {
        assert!(texts(&page, ".finding a[href*='habits-c-28-']").contains(&"Loops in the wrong order".into()));
    }
}

#[test]
fn lines_and_instructions_link_to_each_other_and_costly_kinds_are_marked() {
    let source =
        "double a[99];\nint main(int n, char **words) {\n  for (int i = 0; i < n; i++)\n    a[i] /= n; // <b>\n}\n";
    let page = page(&compiled(source, "-O0"), "app", "loops", "a-c-3-");
    let from_line = texts(&page, ".stretch:has(> i > a[href='#L4']) .line.divide");
    assert!(from_line.len() == 1 && from_line[0].contains("div"), "{from_line:?}");
    let target = page.split("id=\"L4\"").nth(1).unwrap().split('"').find(|it| it.starts_with("#A")).unwrap();
    assert_eq!(texts(&page, &format!("{target} > i")), ["4"]);
    let spills = texts(&page, ".line.spill");
    assert!(!spills.is_empty() && spills.iter().all(|it| it.contains("bp)") || it.contains("[sp")), "{spills:?}");
    assert!(texts(&page, "#L4")[0].ends_with("// <b>\n"));
    assert!(texts(&page, "#memory ~ p").iter().any(|it| it.starts_with("Footprint: unknown")));
    assert!(texts(&page, ".caches").is_empty());
}

#[test]
fn a_page_without_source_says_why_and_labels_its_example() {
    let book = sandbox();
    let notice = |row: &str, options: &[&str]| {
        book.write("content/t.tsv", loops_table([row])).succeeds(&[&["build", "--no-kernels"], options].concat());
        texts(&first_page(&book, "loops"), "#source").remove(0)
    };
    let with_lines = "1\tm - a.c:2-3\tf\t90\t9\t0";
    assert!(notice(with_lines, &[]).contains("set source-root"));
    assert!(notice(with_lines, &["--public"]).contains("public site"));
    assert!(notice("1\tm - \tf\t90\t9\t0", &[]).contains("Build with -g"));

    let page = page(book.copy("content/amg-aocc-loops.txt", "amg.txt"), "amg.txt", "loops", "ams-c-3672-");
    assert!(texts(&page, ".card[open] > .example figcaption")[0].contains("not your code"));
    assert_eq!((texts(&page, ".walks svg").len(), texts(&page, ".walks i")), (1, vec!["unknown".into()]));
    assert_eq!(texts(&page, "#figures + table th"), ["Elapsed", "If fully vectorized", "Stride 1", "Stride indirect"]);
    assert!(texts(&page, "details:not([open]) .explained th").contains(&"Coverage".into()));
}

#[test]
fn an_instruction_from_another_file_names_it() {
    let book = sandbox();
    book.write("halve.h", "static inline double halve(double x, double by) {\n  return x / by;\n}\n");
    let source = "#include \"halve.h\"\ndouble a[99];\nint main(int n, char **words) {\n  for (int i = 0; i < n; i++)\n    \
                  a[i] = halve(a[i], n);\n}\n";
    let page = page(&compiled_in(book, source, "-O1"), "app", "loops", "a-c-");
    assert_eq!(texts(&page, ".assembly small"), ["halve.h"]);
    assert!(texts(&page, ".assembly .stretch:has(small)")[0].starts_with('2'));
}

#[test]
fn a_plain_copy_claims_no_size_for_its_elements() {
    let source = "typedef float four __attribute__((vector_size(16)));\nfour a[99], b[99];\n\
                  int main(int n, char **words) {\n  for (int i = 0; i < n; i++)\n    a[i] = b[i];\n}\n";
    let walks = texts(&page(&compiled(source, "-O1"), "app", "loops", "a-c-"), ".walks li");
    assert!(
        walks.len() == 2 && walks.iter().all(|it| it.contains("whole vectors") && !it.contains("bytes")),
        "{walks:?}"
    );
}

#[test]
fn callers_leave_out_the_start_of_the_program() {
    let chains = texts(&recorded("functions", "columns"), "#callers + ul li");
    assert!(!chains.is_empty() && chains.iter().all(|it| it.contains("main") && !it.contains("start")), "{chains:?}");
}
