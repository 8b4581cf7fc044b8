//! Our reading of a loop beside a report's own columns.

use serde_json::json;

use super::*;

/// A report that calls an unrolled, contiguous loop strided.
fn misread() -> Sandbox {
    let sandbox = sandbox();
    sandbox.copy_folder("tests/fixtures/machine-code/contiguous-loop", "wave");
    sandbox
}

#[test]
fn advice_follows_our_reading_and_the_export_keeps_the_reports_columns() {
    let sandbox = misread();
    let export = sandbox.export("wave");
    let run = &export["reports"][0]["runs"][0];
    let code = &run["loops"][0];
    assert_eq!((&code["address"], &code["strides"]["fixed"]), (&json!(0x1200), &json!(2.0)));
    assert_eq!(code["machine_code"]["streams"][1]["kind"], "contiguous");
    assert!(!run["findings"].to_string().contains("stride"), "{}", run["findings"]);

    let again = sandbox.write("wave.json", export.to_string()).export("wave.json");
    for field in ["loops", "findings"] {
        assert_eq!(again["reports"][0]["runs"][0][field], run[field]);
    }
}

#[test]
fn the_page_says_where_we_disagree_and_whose_costs_we_took() {
    let sandbox = misread();
    sandbox.succeeds(&["build", "wave", "-d", "site"]);
    let address = sandbox.export("wave")["reports"][0]["runs"][0]["loops"][0]["page"].as_str().unwrap().to_owned();
    let page = sandbox.read(&format!("site/{address}"));
    for words in ["Where we disagree with MAQAO", "1 contiguous, 2 fixed<td>2 contiguous", "those of Ice Lake server"] {
        assert!(page.contains(words), "{words}");
    }
}
