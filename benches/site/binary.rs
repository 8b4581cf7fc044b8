//! Sets the export of a binary beside `objdump -d`, which only disassembles it.

use std::path::Path;
use std::process::Command;

use super::measure::{LOOPBOOK, cost, median};

/// Without a `file`, it takes the C compiler inside GCC.
pub(crate) fn beside_objdump(folder: &Path, file: Option<&String>) {
    let file = std::path::absolute(file.cloned().unwrap_or_else(cc1)).expect("the file has a path");
    let file = &*file.to_string_lossy();
    let rounds = [(); 5].map(|()| [cost(folder, &["objdump", "-d", file]), cost(folder, &[LOOPBOOK, "export", file])]);
    let [theirs, ours] = [0, 1].map(|tool| median(&rounds.map(|round| round[tool])));
    for (label, cost) in [("objdump -d", theirs), ("loopbook export", ours)] {
        println!("{label:<24}{:>7.3} s {:>6.0} MiB", cost.seconds, cost.mebibytes);
    }
    println!("{:.2} of objdump's time", ours.seconds / theirs.seconds);
}

fn cc1() -> String {
    let output = Command::new("gcc").arg("-print-prog-name=cc1").output().expect("gcc is on the PATH");
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}
