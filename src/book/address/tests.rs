use std::collections::HashSet;

use proptest::prelude::*;

use super::*;
use crate::profile::matching::Tracks;
use crate::profile::{Function, FunctionId, Loop, LoopId, Place, Report, Run, Share, Subject, Timing};

fn report(name: &str, functions: &[String], first_id: u32) -> Report {
    let loops = (0..functions.len() * 2).map(|index| Loop {
        key: index.to_string(),
        id: first_id + index as u32,
        function: FunctionId(index / 2),
        place: Some(Place { file: functions[index / 2].clone(), first: 7, last: 9 }),
        ..Loop::default()
    });
    let mut report = Report {
        name: name.to_owned(),
        loops: loops.collect(),
        functions: functions.iter().map(|name| Function { name: name.clone(), ..Function::default() }).collect(),
        runs: vec![Run::default()],
        ..Report::default()
    };
    report.link();
    report
}

#[test]
fn unsafe_names_get_a_hash() {
    assert_eq!(segment("amg-gcc.v2"), "amg-gcc.v2");
    for name in ["AMG", "con", "nul.txt", "com1", "rules", "..", "", "a/b", "glossary.html", "é"] {
        assert_ne!(segment(name), name);
    }
    assert_ne!(segment("Amg"), segment("AMG"));
    let long = "x".repeat(300);
    assert_ne!(segment(&format!("{long}a")), segment(&format!("{long}b")));
}

#[test]
fn a_loop_keeps_its_address_when_ids_change() {
    let names = ["relax".to_owned()];
    let (old, new) = (Addresses::new(&report("r", &names, 1)), Addresses::new(&report("r", &names, 900)));
    assert_eq!(old.of(LoopId(0)), new.of(LoopId(0)));
}

#[test]
fn of_many_large_runs_the_later_have_pages_for_their_hottest_loops_alone() {
    let mut report = report("r", &(0..150).map(|index| format!("f{index}")).collect::<Vec<_>>(), 0);
    let lasting =
        |id: u32| Timing { exclusive: Share { wall_s: Some(id.into()), ..Share::default() }, ..Timing::default() };
    report.runs = vec![Run { loops: (0..300).map(|id| Some(lasting(id))).collect(), ..Run::default() }; 60];
    let addresses = Addresses::new(&report);
    let pages = |run| report.loop_ids().filter(|&id| addresses.has_page(run, id)).count();
    assert_eq!([pages(0), pages(1), pages(59)], [300, 200, 200]);
    assert!(addresses.in_run(59, LoopId(299)).ends_with(".run-60.html"));
    assert_eq!(addresses.in_run(59, LoopId(0)), "r/loops/index-60.html");
}

#[test]
fn in_a_series_a_page_keeps_its_address_when_lines_move() {
    use crate::profile::matching::tests::{made, report};
    let loops =
        |shift: u32| vec![made("f", "a.c", 10 + shift, 14 + shift, 1.0), made("f", "a.c", 30 + shift, 39 + shift, 1.0)];
    let with_newcomer = |shift| [loops(shift), vec![made("f", "a.c", shift - 10, shift - 9, 1.0)]].concat();
    let history = [loops(0), with_newcomer(20), with_newcomer(25)].map(|loops| report(&loops));
    let pages_after = |nights: usize| {
        let tracks = Tracks::new(&history[..nights].iter().collect::<Vec<_>>(), &[], |_, _| ());
        let page_names = lasting_names(&history[..nights], &tracks);
        let (latest, addresses) = (&history[nights - 1], Addresses::with_names(&history[nights - 1], &page_names));
        latest.loop_ids().map(|id| addresses.of(id).to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(pages_after(2)[..2], pages_after(1));
    assert_eq!(pages_after(3), pages_after(2));
    assert_eq!(pages_after(3).iter().collect::<HashSet<_>>().len(), 3);
}

proptest! {
    #![proptest_config(crate::support::testing::seeded(64))]

    #[test]
    fn each_run_has_pages_of_its_own_and_the_first_keeps_its_addresses(
        measured in prop::collection::vec(prop::collection::vec(any::<bool>(), 6), 1..5),
    ) {
        let alone = report("r", &["a", "b", "c"].map(String::from), 0);
        let run = |loops: &Vec<bool>| Run {
            loops: loops.iter().map(|is_measured| is_measured.then(Timing::default)).collect(),
            ..Run::default()
        };
        let report = Report { runs: measured.iter().map(run).collect(), ..alone.clone() };
        let (addresses, mut pages) = (Addresses::new(&report), HashSet::new());
        for (run, loops) in measured.iter().enumerate() {
            for id in report.loop_ids().filter(|id| loops[id.0]) {
                prop_assert!(pages.insert(addresses.in_run(run, id)));
                prop_assert!(addresses.is_in_run(run, report[id].function));
                prop_assert!(addresses.file(run, &report[report[id].function].name).is_some());
                prop_assert!(run > 0 || addresses.in_run(run, id) == Addresses::new(&alone).of(id));
            }
        }
    }

    #[test]
    fn addresses_are_distinct_short_and_lower_case(
        name in ".{0,80}",
        functions in prop::collection::vec("[aA]{0,2}|x{300}[ab]|.{0,60}", 1..12),
    ) {
        let report = report(&name, &functions, 0);
        let addresses = Addresses::new(&report);
        let subjects = report.function_ids().map(Subject::from).chain(report.loop_ids().map(Subject::from));
        let pages: Vec<&str> = subjects.map(|subject| addresses.of(subject)).collect();
        prop_assert_eq!(pages.iter().collect::<HashSet<_>>().len(), pages.len());
        for page in pages {
            prop_assert!(page.len() <= 150 && page.matches('/').count() == 2, "{}", page);
            prop_assert!(page.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'.' | b'-' | b'/')));
        }
    }
}
