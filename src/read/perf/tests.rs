use proptest::prelude::*;
use proptest::sample::Index;

use super::*;
use crate::support::testing::seeded;

const CPU_CLOCK: u64 = 1;
const CYCLES: u64 = 0;

/// One thread, sampled every millisecond: 300 times in `/gone/app`, which it then leaves for the kernel 100 times.
fn perf_data(kind: u64, period: u64) -> Vec<u8> {
    let header = |kind: u64, misc: u64, words: u64| kind | misc << 32 | ((words + 1) * 8) << 48;
    let thread = 7 | 7 << 32;
    let name = [*b"/gone/ap", *b"p\0\0\0\0\0\0\0"].map(u64::from_le_bytes);
    let mut records = vec![header(1, 2, 6), thread, 0x1000, 0x1000, 0, name[0], name[1]];
    for index in 1..=400 {
        records.extend([header(9, if index <= 300 { 2 } else { 1 }, 3), 0x1800, thread, index * 1_000_000]);
    }
    let start = [u64::from_le_bytes(*b"PERFILE2"), 104, 80, 104, 80, 184, records.len() as u64 * 8, 0, 0, 0, 0, 0, 0];
    let event = [kind | 64 << 32, 0, period, 0b111, 0, 0, 0, 0, 0, 0];
    start.into_iter().chain(event).chain(records).flat_map(u64::to_le_bytes).collect()
}

fn read_bytes(bytes: &[u8]) -> Result<Report> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    read(file.path())
}

#[test]
fn clocks_and_cycles_give_seconds_and_a_missing_binary_is_named() {
    for bytes in [perf_data(CPU_CLOCK, 1_000_000), perf_data(CYCLES, 2_500_000)] {
        let report = read_bytes(&bytes).unwrap();
        let run = &report.runs[0];
        assert_eq!((report.functions[0].name.as_str(), run.sampled_s), ("Unknown function", Some(0.3)));
        assert_eq!(run.sampling.as_ref().unwrap().kernel_s, Some(0.1));
        assert!(run.remarks[0].text.contains("app (the file is not there)"), "{:?}", run.remarks);
    }
}

#[test]
fn a_cut_file_gives_what_it_holds_and_other_events_are_refused() {
    let bytes = perf_data(CPU_CLOCK, 1_000_000);
    let run = &read_bytes(&bytes[..184 + 56 + 250 * 32 + 9]).unwrap().runs[0];
    assert_eq!((run.sampled_s, run.remarks[0].title.as_str()), (Some(0.25), "The perf.data is cut short"));
    assert!(read_bytes(&perf_data(2, 1)).unwrap_err().cause.contains("no samples of time"));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn damage_gives_an_error_or_a_report(edits in prop::collection::vec((any::<Index>(), any::<u8>()), 1..6)) {
        let mut bytes = perf_data(CPU_CLOCK, 1_000_000);
        edits.into_iter().for_each(|(at, byte)| bytes[at.index(400)] = byte);
        if let Ok(report) = read_bytes(&bytes) {
            prop_assert!(report.runs[0].sampled_s.is_none_or(f64::is_finite));
        }
    }
}
