//! Times the reading of each compiler's remarks.

use std::fs;
use std::io::read_to_string;
use std::path::Path;

use flate2::read::GzDecoder;

use crate::measure::{LOOPBOOK, clear, cost, median, write};
use crate::profile::Shape;
use crate::shapes::write_book;

const FILES: [&str; 6] =
    ["loops.opt.yaml", "clang.txt", "loops.c.opt-record.json.gz", "gcc.txt", "gcc-internals.txt", "icx.optrpt"];
const MEGABYTE: usize = 1_000_000;

/// Each of the tests' files is repeated to 100 MB before gzip, in files of about 1 MB.
pub(crate) fn time(folder: &Path) {
    for name in FILES {
        let bytes = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/remarks").join(name));
        let bytes = bytes.expect("the tests have this file");
        let (contents, length) = match read_to_string(GzDecoder::new(&*bytes)) {
            Ok(json) => (bytes, json.len()),
            Err(_) => (bytes.repeat(MEGABYTE / bytes.len()), MEGABYTE),
        };
        write_book(folder, Shape::usual(1000));
        (0..100 * MEGABYTE / length).for_each(|copy| write(&folder.join(format!("content/{copy}/{name}")), &contents));
        let cost = median(&[(); 3].map(|()| cost(folder, &[LOOPBOOK, "advise"])));
        println!("{name:<28}{:>6.2} s {:>6.0} MiB", cost.seconds, cost.mebibytes);
        clear(folder);
    }
}
