//! What a recording knows beyond shares.

use super::*;

#[test]
fn registers_give_the_stride_the_trip_count_and_the_footprint() {
    let place = habits();
    for sampler in SAMPLERS {
        let run = place.record(&format!("{sampler} --rate 500"), "./app columns");
        let observed = &place.marked_loop(&run, "habits.c", "columns")["detail"]["observed"];
        assert_eq!(observed["streams"][0]["step"], 1501 * 8, "{observed}");
        assert_near(number(&observed["trips"]["typical"]), 1501.0, 400.0);
        assert_near(number(&observed["footprint"]["bytes"]), 1501.0 * 1501.0 * 8.0, 4e6);
    }
}

#[test]
fn threads_that_write_one_cache_line_are_found() {
    let place = habits();
    for (habit, is_false) in [("neighbours", Some(true)), ("together", Some(false)), ("apart", None), ("turns", None)] {
        let run = place.record("", &format!("./app {habit}"));
        let observed = &place.marked_loop(&run, "habits.c", "count")["detail"]["observed"];
        assert!(number(&observed["samples"]) > 50.0);
        assert_eq!(observed["shared_lines"]["is_false"].as_bool(), is_false, "{habit}: {observed}");
        assert_eq!(run["threads"], if habit == "turns" { 1 } else { 2 }, "{habit}");
    }
}

#[test]
fn time_goes_to_the_slow_line_and_to_the_loop_that_calls_a_library() {
    let place = habits();
    for sampler in SAMPLERS {
        let run = place.record(sampler, "sh -c './app powers; ./app divide'");
        let call = &place.marked_loop(&run, "habits.c", "powers")["detail"]["calls"][0];
        let callee = list(&run["functions"]).iter().find(|function| function["index"] == call["function"]).unwrap();
        assert_holds(callee["name"].as_str().unwrap(), &["pow"]);
        assert_eq!(call["line"], place.line("habits.c", "powers") + 1);
        assert_near(number(&call["seconds"]), 0.37, 0.08);
        assert!(list(&run["categories"]).iter().any(|kind| kind["name"] == "Math" && number(&kind["percent"]) > 40.0));

        let lines = list(&place.marked_loop(&run, "habits.c", "divide")["detail"]["lines"]);
        let slow = lines.iter().find(|line| line["line"] == place.line("habits.c", "divide"));
        assert!(number(&slow.unwrap()["seconds"]) > 0.2, "{lines:?}");
        assert_eq!((&run["threads"], &run["processes"]), (&1.into(), &1.into()));
    }
}

#[test]
fn time_in_the_kernel_and_asleep_is_stated_apart() {
    let place = habits();
    for sampler in SAMPLERS {
        let run = place.record(sampler, "./app divide sleep kernel");
        let (kernel_s, asleep_s) = (number(&run["sampling"]["kernel_s"]), number(&run["sampling"]["asleep_s"]));
        assert!(kernel_s > 0.1 && (0.35..number(&run["wall_s"]) - 0.5).contains(&asleep_s), "{}", run["sampling"]);
        assert_near(number(&run["sampled_s"]) + kernel_s, 0.6, 0.12);
    }
}

#[test]
fn repeats_and_thread_counts_give_stability_and_scaling() {
    let place = built("cc -O2 -g -fopenmp", "split.c");
    let run = place.record("--repeat 2", "./app");
    assert_eq!(list(&run["repetitions_s"]).len(), 2);
    assert_near(number(&place.marked_loop(&run, "split.c", "heavy")["spread"]["min_s"]), 0.5, 0.1);

    place.record("--threads 1,2", "./app");
    let report = &place.0.export("profile")["reports"][0];
    assert_eq!([&report["runs"][0]["threads"], &report["runs"][1]["threads"]], [1, 2]);
    place.0.succeeds(&["build", "profile", "--no-kernels", "-d", "site"]);
    assert!(place.0.files("site").keys().any(|page| page.contains("scaling")));
}

/// Strings do not count, since a build id may hold any run of digits.
fn largest_integer(value: &Value) -> u64 {
    match value {
        Value::Array(items) => items.iter().map(largest_integer).max(),
        Value::Object(fields) => fields.values().map(largest_integer).max(),
        other => other.as_u64(),
    }
    .unwrap_or(0)
}

#[test]
fn a_recording_stands_alone_and_tells_nothing_private() {
    let place = habits();
    place.run("SECRET=hunter2 ./loopbook record -- ./app columns --password=hunter2 && rm -f app habits.c", 0);
    let stored = fs::read(place.0.path("profile/run.loopbook")).unwrap();
    let packed = stored.splitn(2, |&byte| byte == b'\n').nth(1).unwrap();
    let text = std::io::read_to_string(flate2::read::GzDecoder::new(packed)).unwrap();
    let folder = place.0.path("");
    for private in ["hunter2", folder.file_name().unwrap().to_str().unwrap()] {
        assert!(!text.contains(private), "{private}");
    }
    assert!(largest_integer(&serde_json::from_str(&text).unwrap()) < 1 << 40, "an address of the process");

    place.0.succeeds(&["build", "profile", "--no-kernels", "-d", "site"]);
    let run = place.exported("profile");
    let code = list(&run["loops"]).iter().find(|code| number(&code["coverage"]) > 50.0).unwrap();
    assert_holds(
        &place.0.read(&format!("site/{}", code["page"].as_str().unwrap())),
        &["* ld + j]", "Assembly", "12,008"],
    );
}
