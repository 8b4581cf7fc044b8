//! The program's names stay as its sources spell them, and what is private or foreign stays out of snapshots and sites.

use crate::sandbox::{Sandbox, loops_table, sandbox};

const FLAGS_PAGE: &str = "<html><title>OV - app - Functions</title><table>\
    <tr><th>Name</th><th>Module</th><th>Coverage (%)</th>\
    <th>Time w.r.t. Wall Time (s)</th><th>Compilation Options</th></tr>\
    <tr><td>relax<style>td { color: red }</style><script>sort()</script></td>\
    <td>app</td><td>80</td><td>8</td><td><span tooltip_id=\"1\">GNU C17 -O3...</span></td></tr></table>\n\
    <script>var tooltips_texts = ['Help',\n'GNU C17 -O3 -DKEY=s3cret -g'];\nvar modal = find('Modal');\n</script></html>";

fn table_of(functions: [&str; 2]) -> String {
    let [first, second] = functions;
    loops_table([
        format!("1\tapp - lib.rs:10-12\t{first}\t60\t60\t0"),
        format!("2\tapp - lib.rs:30-32\t{second}\t40\t40\t0"),
    ])
}

/// A snapshot of a table, changed as JSON.
fn snapshot(sandbox: &Sandbox, change: impl Fn(&mut serde_json::Value)) -> String {
    let mut export = sandbox.write("run.tsv", table_of(["step", "halo"])).export("run.tsv");
    change(&mut export["reports"][0]);
    export.to_string()
}

fn site_holds(sandbox: &Sandbox, arguments: &[&str], words: &str) -> bool {
    sandbox.succeeds(&[&["build", "--no-kernels", "-d", "site"], arguments].concat());
    sandbox.files("site").values().any(|bytes| String::from_utf8_lossy(bytes).contains(words))
}

#[test]
fn no_script_or_style_is_read_as_a_cell() {
    let sandbox = sandbox();
    for line_end in ["\n", "\r\n"] {
        let report = &sandbox.write("a.html", FLAGS_PAGE.replace('\n', line_end)).export("a.html")["reports"][0];
        assert_eq!(report["runs"][0]["functions"][0]["name"], "relax");
        assert_eq!(report["flags"][0], "GNU C17 -O3 -DKEY -g");
    }
}

#[test]
fn a_snapshot_loses_the_script_that_it_holds() {
    let sandbox = sandbox();
    let script = "'];\nvar modal = find('Modal";
    let stored = snapshot(&sandbox, |report| {
        report["producer"].take();
        report["flags"] = [format!("clang -O2{script}")].into();
        report["runs"][0]["functions"][0]["flags"] = 0.into();
        report["runs"][0]["flags"] = format!("clang -O3{script}").into();
    });
    let stored = stored.replace("halo\"", "halo'];\\nvar modal\"");
    let export = sandbox.write("old.json", stored).export("old.json");
    assert_eq!(export["reports"][0]["flags"][0], "clang -O2");
    assert_eq!(export["reports"][0]["runs"][0]["flags"], "clang -O3");
    assert!(!export.to_string().contains("modal"), "{export}");
}

#[test]
fn the_values_of_macros_reach_a_private_site_alone() {
    let sandbox = sandbox();
    let stored = snapshot(&sandbox, |report| {
        report["flags"] = ["cc -O2 -D A=s3cret", "cc -O2 -D A=s3cret2"].into();
        report["runs"][0]["functions"][0]["flags"] = 0.into();
        report["runs"][0]["functions"][1]["flags"] = 1.into();
        report["runs"][0]["flags"] = "cc -O2 '-DB=a s3cret'".into();
        report["runs"][0]["global_metrics"] = serde_json::json!([["Compilation Options", "app: -Wp,-DC=s3cret"]]);
    });
    let export = sandbox.write("old.json", stored).export("old.json");
    assert!(!export.to_string().contains("s3cret"), "{export}");
    assert_eq!(export["reports"][0]["flags"], serde_json::json!(["cc -O2 -D A"]));
    assert!(site_holds(&sandbox, &["old.json"], "s3cret"));
    assert!(!site_holds(&sandbox, &["old.json", "--public"], "s3cret"));
    assert!(site_holds(&sandbox, &["old.json", "--public"], "-DB"));
}

#[test]
fn two_builds_of_a_rust_program_have_the_same_functions_and_pages() {
    let sandbox = sandbox();
    let stored = snapshot(&sandbox, |_| ())
        .replace("step\"", "wave::step::h0123456789abcdef\"")
        .replace("halo\"", "_RNvCs1234_4wave4halo\"");
    sandbox
        .write("old/run.json", stored)
        .write("new/run.tsv", table_of(["_ZN4wave4step17hfedcba9876543210E", "wave::halo::h2222222222222222"]));
    let functions = |path| {
        let functions = sandbox.export(path)["reports"][0]["runs"][0]["functions"].as_array().unwrap().clone();
        functions.iter().map(|it| ["name", "key", "page"].map(|field| it[field].clone())).collect::<Vec<_>>()
    };
    assert_eq!(functions("old"), functions("new"));
    assert_eq!([&functions("new")[0][0], &functions("new")[1][0]], ["wave::step", "wave::halo"]);
    sandbox.succeeds(&["diff", "old", "new", "--fail-above", "5"]);
}

#[test]
fn a_note_or_a_chapter_may_name_a_rust_function_with_its_hash() {
    let (book, name) = (sandbox(), "wave::step::h0123456789abcdef");
    book.write("book.toml", "")
        .write("content/run.tsv", table_of([name, "wave::halo"]))
        .write("content/a.md", format!("{{{{#function {name}}}}}"))
        .write("notes.toml", format!("[[note]]\nloop = 'lib.rs:10-12'\nfunction = '{name}'\nstatus = 'done'"));
    let ran = book.run(&["check"]);
    assert!(ran.status == Some(0) && !ran.stderr.contains("warning"), "{}", ran.stderr);
}

#[cfg(target_os = "linux")]
#[test]
fn files_with_latin_1_names_are_all_kept() {
    use std::os::unix::ffi::OsStrExt;

    let book = sandbox();
    let write = |name: &str, contents: &str| {
        let bytes: Vec<u8> = name.chars().map(|c| c as u8).collect();
        std::fs::write(book.path("content").join(std::ffi::OsStr::from_bytes(&bytes)), contents).unwrap();
    };
    book.write("book.toml", "[[report]]\npath = 'content'\nremarks = ['content/l*.txt']")
        .write("content/README.md", "");
    write("é.md", "Acute ![](é.png) [next](%E8.md) {{#wall in ré}} [table](rè.tsv)");
    write("è.md", "Grave ![](è.png)");
    write("lé.txt", "lib.rs:10:3: optimized: loop vectorized using 32 byte vectors\n");
    for accent in ['é', 'è'] {
        write(&format!("{accent}.png"), &format!("image {accent}"));
        write(&format!("r{accent}.tsv"), &table_of(["step", "halo"]));
    }
    for words in ["Acute", "Grave", "image é", "image è"] {
        assert!(site_holds(&book, &[], words), "{words}");
    }
    let export = book.export(".");
    assert_eq!([&export["reports"][0]["name"], &export["reports"][1]["name"]], ["rè", "ré"]);
    book.write("content/é.md", "").refuses(&["check"], &["same name in another encoding"]);
}
