//! `bench`, and timings in the site.

use loopbook::book::Book;
use loopbook::measure::{Links, catalog};
use loopbook::profile::Subject;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, project_file, sandbox};
use crate::site::texts;

const HYPERFINE: &str = r#"{"results": [
    {"command": "/home/ada/old/amg <in", "median": 4, "times": [3.9, 4.0, 4.1]},
    {"command": "/home/ada/new/amg <in", "median": 2, "times": [1.9, 2.0, 2.1]}]}"#;

/// A book of one AMG table, with `config` after its `[kernels]` heading.
fn book(config: &str) -> Sandbox {
    let book = sandbox();
    book.copy("content/amg-aocc-loops.txt", "content/amg.txt").write("book.toml", format!("[kernels]\n{config}"));
    book
}

/// A timing file in which each variant of a kernel takes the next of `seconds`.
fn timing_file(cpu: &str, name: &str, seconds: &[f64], changes: Value) -> String {
    let kernel = catalog::find(name).unwrap();
    let variants: Vec<Value> = (kernel.variants.iter().zip(seconds))
        .map(|(v, s)| json!({"name": v.name, "median_s": s, "low_s": s * 0.99, "high_s": s * 1.01, "bytes": 8e9, "flops": 1e9}))
        .collect();
    let mut timing = json!({
        "name": name, "version": kernel.version, "size": 99, "threads": 4, "regime": "memory",
        "variants": variants, "scaling": [{"threads": 1, "variants": variants}],
    });
    timing.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let machine = json!({"cpu": cpu, "ceilings": [{"threads": 4, "triad_gb_s": 40, "peak_gflop_s": 200}]});
    json!({"format": 1, "machine": machine, "kernels": [timing]}).to_string()
}

/// Builds the book, and reads the page of the loop with this id.
fn loop_page(book: &Sandbox, id: u32) -> String {
    book.succeeds(&["build", "--no-kernels"]);
    let export = book.export(".");
    let code = export["reports"][0]["runs"][0]["loops"].as_array().unwrap().iter().find(|code| code["id"] == id);
    book.read(&format!("book/{}", code.unwrap()["page"].as_str().unwrap()))
}

#[track_caller]
fn assert_holds(page: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(page.contains(part), "no `{part}` in: {page}"));
}

#[test]
fn nearly_all_the_time_of_each_example_table_links_to_a_port() {
    let book = Book::open(&project_file("content")).unwrap();
    let tables: Vec<_> = book.reports.iter().filter(|report| report.format != "recording").collect();
    assert_eq!(tables.len(), 5);
    for report in tables {
        let links = Links::new(report);
        let rows: Vec<Subject> = match report.loops.is_empty() {
            true => report.function_ids().map(Subject::from).collect(),
            false => report.loop_ids().map(Subject::from).collect(),
        };
        for run in &report.runs {
            let coverage = |row: &Subject| report.row(run, *row).coverage();
            let linked: f64 = rows.iter().filter(|row| links.port_of(**row).is_some()).filter_map(coverage).sum();
            let share = 100.0 * linked / rows.iter().filter_map(coverage).sum::<f64>();
            println!("{}, {}: {share:.1} %", report.name, run.name);
            assert!(share >= 95.0, "{}, {}: {share:.1} %", report.name, run.name);
        }
    }
}

#[test]
fn lists_the_kernels() {
    let text = sandbox().succeeds(&["bench", "--list"]);
    assert_eq!(text.lines().count(), catalog::all().count());
    let json: Value =
        serde_json::from_str(&sandbox().succeeds(&["bench", "spmv", "--list", "--format", "json"])).unwrap();
    assert_eq!((&json[0]["kind"], &json[0]["variants"][0]), (&json!("port"), &json!("as-profiled")));
}

#[test]
fn refuses_bad_arguments_before_it_times() {
    let folder = sandbox();
    folder.refuses(&["bench", "spvm"], &["no kernel `spvm`", "the nearest is `spmv`"]);
    folder.refuses(&["bench", "--threads", "0"], &["--threads"]);
    folder.refuses(&["bench", "--budget-seconds", "nan"], &["above 0"]);
    folder.refuses(&["bench", "-o", "."], &["not a file"]);
    book("budget-seconds = -1").refuses(&["check"], &["book.toml:2", "above 0"]);
}

#[cfg_attr(not(debug_assertions), ignore = "needs a debug build")]
#[test]
fn a_debug_build_refuses_to_time_and_renders_without_timings() {
    let book = book("");
    book.write("node.json", "earlier").refuses(&["bench", "-o", "node.json"], &["debug build", "--release"]);
    assert_eq!(book.read("node.json"), "earlier");

    let built = book.run(&["build"]);
    assert!(built.status == Some(0) && built.stderr.contains("debug build"), "{}", built.stderr);
    assert_holds(
        &book.read("book/kernels/spmv.html"),
        &["did not time it", "csr_matvec.c", "src/kernels/amg/", "loop 120"],
    );
}

#[cfg_attr(debug_assertions, ignore = "needs a release build")]
#[test]
fn a_release_build_times_and_saves_what_another_build_reads() {
    let book = book("timings = [\"timings/*.json\"]\nbudget-seconds = 2");
    let printed =
        book.succeeds(&["bench", "spmv", "--size", "20", "--threads", "1", "--format", "json", "-o", "timings/a.json"]);
    assert_eq!(printed, book.read("timings/a.json"));
    let timing = &serde_json::from_str::<Value>(&printed).unwrap()["kernels"][0];
    assert_eq!((&timing["name"], &timing["size"], &timing["threads"]), (&json!("spmv"), &json!(20), &json!(1)));

    assert_holds(&book.run(&["build"]).stderr, &["--no-kernels", "l1_jacobi"]);
    assert_holds(&book.read("book/kernels/spmv.html"), &["that built this site", "20³ points"]);
}

#[test]
fn a_book_shows_only_the_kernels_that_it_cites() {
    let book = book("");
    assert_holds(&loop_page(&book, 220), &["kernels/l1_jacobi.html", "did not time it"]);
    assert!(book.path("book/kernels/amg_solve.html").exists() && !book.path("book/kernels/pdv.html").exists());
}

#[test]
fn a_port_is_said_to_time_the_advice_only_where_it_does() {
    let book = book("timings = [\"timings/*.json\"]");
    book.write("timings/a.json", timing_file("Alpha", "l1_jacobi", &[1.0, 0.5, 0.25], json!({})));
    let page = loop_page(&book, 220);
    for part in [".card[open] > p", ".example figure + figure", ".terms dd"] {
        assert!(texts(&page, part).iter().any(|text| text.contains("diagonal")), "{part}");
    }
    assert_holds(&page, &["makes the change that “Sparse gather” advises"]);
    assert_eq!(texts(&page, ".on-port"), ["Measured on a port2.00× faster"]);

    assert_eq!(texts(&page, ".terms dt"), ["runs the advised change", "unrolled a further step"]);

    // The same advice, on the entries of other ranks, which the port leaves out.
    let unported = loop_page(&book, 219);
    assert_holds(&unported, &["that change is not timed"]);
    assert!(texts(&unported, ".on-port").is_empty() && !unported.contains("the advised change</small>"));
    assert_eq!(texts(&unported, "details:not([open]) .terms dt").len(), 2);
}

#[test]
fn a_timing_from_before_a_variant_existed_still_shows() {
    let book = book("timings = [\"a.json\", \"b*.json\"]");
    let times = [("as-profiled", 1.0), ("one-pass", 0.5), ("fused", 0.25)];
    let variants = times.map(|(name, median_s)| json!({"name": name, "median_s": median_s}));
    book.write(
        "a.json",
        timing_file("Alpha", "spgemm", &[], json!({"version": 1, "variants": variants, "scaling": []})),
    );
    let page = loop_page(&book, 91);
    assert_holds(&page, &["These timings lack <code>renumbered</code>", "4.00× faster"]);
    assert!(texts(&page, ".on-port").is_empty());

    book.write("b.json", timing_file("Beta", "spgemm", &[1.0, 0.8], json!({})));
    assert_eq!(texts(&loop_page(&book, 91), ".on-port"), ["Measured on a port1.25× faster"]);
}

#[test]
fn timings_from_other_machines_stand_side_by_side() {
    let book = book("timings = [\"timings/*.json\"]");
    book.write("timings/a.json", timing_file("<Alpha>", "spmv", &[1.0, 0.5, 1.0, 2.0], json!({})));
    book.write("timings/b.json", timing_file("Beta", "spmv", &[1.0, 1.0, 1.0, 0.25], json!({"unreliable": "busy"})));
    let results = ["&lt;Alpha&gt;", "Beta", "2.00× faster", "2.00× slower", "no measurable difference", "4.00× faster"];
    let page = loop_page(&book, 120);
    assert_holds(&page, &results);
    assert_holds(&page, &["did not pay", "in memory, unreliable"]);

    let page = book.read("book/kernels/spmv.html");
    assert_holds(&page, &results);
    assert_holds(&page, &["Roofline", "Thread scaling", "machine busy", "triad 40.0 GB/s", "16.0"]);
    assert!(!page.contains("<Alpha>"));
}

#[test]
fn another_version_of_a_kernel_is_marked_and_not_mixed_in() {
    let book = book("timings = [\"old.json\", \"none/*.json\"]");
    book.write("old.json", timing_file("Alpha", "spmv", &[1.0, 0.5], json!({"version": 0})));
    assert!(!loop_page(&book, 120).contains("Alpha"));
    assert_holds(&book.read("book/kernels/spmv.html"), &["Other versions", "Version 0; Alpha"]);
    assert_holds(&book.run(&["check"]).stderr, &["book.toml:2", "no timing file matches `none/*.json`"]);
}

#[test]
fn a_broken_timing_file_is_named() {
    book("timings = [\"a.json\"]")
        .write("a.json", "{\n\"format\": 1,")
        .refuses(&["check"], &["a.json:2", "loopbook bench -o"]);
}

#[test]
fn a_users_measurement_stands_on_its_loop_alone() {
    let book = book(
        "[[measurement]]\npath = \"mine.json\"\nloop = \"ams.c:3672\"\ntitle = \"Sorted rows\"\nmachine = \"our Genoa node\"",
    );
    book.write("mine.json", format!("\u{feff}{}", HYPERFINE.replace('\n', "\r\n")));
    let page = loop_page(&book, 220);
    assert_holds(&page, &["Sorted rows", "hyperfine on our Genoa node", "~/new/amg &lt;in", "2.00× faster"]);
    assert!(!page.contains("/ada/") && !loop_page(&book, 218).contains("Sorted rows"));
}

#[test]
fn a_measurement_can_choose_its_baseline() {
    let book = book(
        "[[measurement]]\npath = \"mine.json\"\nloop = 220\nvariants = [\"/home/ada/new/amg <in\", \"/home/ada/old/amg <in\"]",
    );
    assert_holds(&loop_page(book.write("mine.json", HYPERFINE), 220), &["2.00× slower"]);
}

/// What a build warns of, given this measurement of a loop, and the loop's page.
fn measured(file: Value) -> (String, String) {
    let book = book("[[measurement]]\npath = \"mine.json\"\nloop = 220");
    let page = loop_page(book.write("mine.json", file.to_string()), 220);
    (book.run(&["check"]).stderr, page)
}

#[test]
fn times_of_zero_give_a_warning_and_no_ratio() {
    let command = |name: &str, times: [f64; 3]| json!({"command": name, "median": times[1], "times": times});
    let instant = command("/home/ada/instant", [0.0, 0.0, 1e-4]);
    let results = [command("slow", [3e-3, 4e-3, 5e-3]), command("quick", [0.0, 1e-3, 2e-3]), instant.clone()];
    let (warnings, page) = measured(json!({"results": results}));
    for text in [&warnings, &page] {
        assert_holds(text, &["“quick” is unreliable", "“~/instant” is left out", "--shell=none"]);
        assert!(!text.contains("“slow”") && !text.contains("inf×"));
    }
    assert_holds(&page, &["4.00× faster"]);
    let (warnings, page) = measured(json!({"results": [instant]}));
    assert!(warnings.contains("mine.json: “~/instant” is left out") && !page.contains("hyperfine"));
}

#[test]
fn google_benchmarks_own_warnings_are_passed_on() {
    for (build, is_scaling) in [("debug", true), ("debug", false), ("release", true), ("release", false)] {
        let (warnings, page) = measured(json!({
            "context": {"library_build_type": build, "cpu_scaling_enabled": is_scaling},
            "benchmarks": [{"name": "Old", "real_time": 4, "time_unit": "ms"}],
        }));
        for text in [warnings, page] {
            let said = ["library was a debug build", "frequency scaling was on"].map(|words| text.contains(words));
            assert_eq!(said, [build == "debug", is_scaling]);
        }
    }
}

#[test]
fn a_faulty_measurement_is_traced_to_its_entry() {
    for (keys, message) in [
        ("loop = 22000", "the nearest is `220`"),
        ("function = \"hypre_BoomerAMGBuildMultipas\"", "the nearest is `hypre_BoomerAMGBuildMultipass`"),
        ("loop = 220\nreport = \"amh\"", "the nearest is `amg`"),
        ("loop = 220\nvariants = [\"new\"]", "no result `new`"),
        ("", "either `loop` or `function`"),
    ] {
        let book = book(&format!("[[measurement]]\npath = \"mine.json\"\n{keys}"));
        book.write("mine.json", HYPERFINE).refuses(&["check"], &["book.toml:3", message]);
    }
    book("[[measurement]]\npath = \"absent.json\"\nloop = 220").refuses(&["check"], &["absent.json"]);
}

#[test]
fn a_pattern_stands_on_its_rules_page_and_not_on_a_loops() {
    let book = book("timings = [\"a.json\"]");
    book.copy("content/cloverleaf-icx-loops.txt", "content/amg.txt");
    book.write("a.json", timing_file("Alpha", "nested_loops", &[7.0, 1.0], json!({})));
    let page = loop_page(&book, 296);
    assert!(page.contains("timed illustration") && !page.contains("7.00×"), "{page}");
    let rule = book.read("book/rules/hidden-regular-access.html");
    assert_holds(&rule, &["kernels/nested_loops.html", "7.00× faster", "Measured on Alpha"]);
    assert!(!rule.contains("n estimated"), "the rule has no fixed range to show");
}

#[test]
fn every_pattern_names_rules_that_exist() {
    for kernel in catalog::all() {
        let catalog::Kind::Pattern { rules, .. } = kernel.kind else { continue };
        let is_known = |id: &&str| loopbook::advice::RULES.iter().any(|rule| rule.id == *id);
        assert!(!rules.is_empty() && rules.iter().all(is_known), "{}: {rules:?}", kernel.name);
    }
}

#[test]
fn an_unreliable_timing_does_not_condemn_the_advice() {
    let book = book("timings = [\"a.json\"]");
    book.write("a.json", timing_file("Alpha", "spmv", &[1.0, 1.0], json!({"unreliable": "busy"})));
    let page = loop_page(&book, 120);
    assert!(page.contains("is inconclusive") && !page.contains("did not pay"), "{page}");
}
