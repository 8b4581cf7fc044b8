//! Archives as other programs pack them.

use std::io::{Cursor, Write};

use zip::CompressionMethod;

use super::*;

/// Each entry is a file that holds a table, or a hard link to another entry.
fn tar_of(entries: &[(&str, Option<&str>)]) -> Vec<u8> {
    let (mut tar, table) = (tar::Builder::new(Vec::new()), text_of("loops.tsv"));
    for &(name, target) in entries {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(if target.is_some() { tar::EntryType::Link } else { tar::EntryType::Regular });
        header.set_size(if target.is_some() { 0 } else { table.len() as u64 });
        match target {
            Some(target) => tar.append_link(&mut header, name, target).unwrap(),
            None => tar.append_data(&mut header, name, table.as_bytes()).unwrap(),
        }
    }
    tar.into_inner().unwrap()
}

#[test]
fn a_hard_link_is_a_file_of_its_own() {
    let sandbox = sandbox();
    sandbox.write("a.tar", tar_of(&[("a.tsv", None), ("x/b.tsv", Some("./a.tsv")), ("a.tsv", Some("a.tsv"))]));
    let reports = read::find(&sandbox.path("a.tar"), Options::default()).unwrap().reports;
    assert!(matches!(&reports[..], [a, b] if a.name == "a" && b.name == "b" && a.loops == b.loops));

    for (target, cause) in [("gone.csv", "does not hold"), ("../a.csv", "outside")] {
        sandbox.write("a.tar", tar_of(&[("b.csv", Some(target))])).refuses(&["export", "a.tar"], &[cause]);
    }
}

#[test]
fn a_hard_link_may_lead_to_a_file_that_is_not_read() {
    let mut tar = tar::Builder::new(Vec::new());
    for (index, (name, bytes)) in files_of("experiment").into_iter().enumerate() {
        let (mut header, copy) = (tar::Header::new_gnu(), format!(".store/{index}"));
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, &copy, &bytes[..]).unwrap();
        header.set_size(0);
        header.set_entry_type(tar::EntryType::Link);
        tar.append_link(&mut header, format!("xp/{name}"), copy).unwrap();
    }
    let report = report_at(&sandbox().write("a.tar", tar.into_inner().unwrap()).path("a.tar"));
    assert_eq!(report.loops, report_at(&fixture("experiment")).loops);
}

/// A table that is packed with `method` and then declared to be packed with the method numbered `declared`.
fn zip_of(method: CompressionMethod, declared: u8) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("hot.tsv", zip::write::SimpleFileOptions::default().compression_method(method)).unwrap();
    zip.write_all(text_of("loops.tsv").as_bytes()).unwrap();
    let mut bytes = zip.finish().unwrap().into_inner();
    let directory = bytes.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    (bytes[8], bytes[directory + 10]) = (declared, declared);
    bytes
}

#[test]
fn a_zip_is_read_or_refused_for_how_it_is_packed() {
    const DEFLATE64: u8 = 9;
    const BZIP2: u8 = 12;
    const LZMA: u8 = 14;
    let (sandbox, plain) = (sandbox(), report_at(&fixture("loops.tsv")));
    // Deflate64 differs from Deflate only in repeats that are long or far apart.
    for bytes in [zip_of(CompressionMethod::Bzip2, BZIP2), zip_of(CompressionMethod::Deflated, DEFLATE64)] {
        assert_eq!(report_at(&sandbox.write("a.zip", bytes).path("a.zip")).loops, plain.loops);
    }
    sandbox.write("a.zip", zip_of(CompressionMethod::Stored, LZMA));
    for path in ["a.zip", "."] {
        let message = sandbox.run(&["export", path]).stderr;
        assert!(message.contains("unpack it yourself") && !message.contains("again"), "{message}");
    }
}
