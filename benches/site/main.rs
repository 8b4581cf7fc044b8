//! Times site builds. `cargo bench --bench site -- hugo [LOOPS]` sets loopbook beside Hugo, which must be on the PATH;
//! `scale [LOOPS]` compares that size with ten times as many; `formats [WORDS]` and `shapes [WORDS]` time each command
//! on the inputs whose names hold these words; `write WORDS FOLDER` saves one of those inputs, for a profiler.
//! `binary [FILE]` sets the export of an ELF file beside `objdump -d`; `given REPORT...` times each command on
//! reports of your own; `comparing` and `remarks` time those two features.

mod binary;
mod comparing;
mod formats;
mod given;
mod hugo;
mod measure;
mod profile;
mod remarks;
mod shapes;
mod wide;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use rayon::prelude::*;

use self::measure::{BUILD, Cost, LOOPBOOK, clear, cost, files_below, fresh, median, middle, pages};
use self::profile::Shape;
use self::shapes::write_book;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).expect("a folder can be made");
    let loops = || arguments.get(1).map_or(10_000, |loops| loops.parse().expect("LOOPS is a number"));
    let words = arguments.get(1).map_or("", String::as_str);
    match arguments.first().map_or("hugo", String::as_str) {
        "hugo" => beside_hugo(folder.path(), loops()),
        "scale" => scale(folder.path(), loops()),
        "formats" => wide::time(formats::inputs(), words, folder.path()),
        "shapes" => wide::time(shapes::inputs(), words, folder.path()),
        "binary" => binary::beside_objdump(folder.path(), arguments.get(1)),
        "comparing" => comparing::time(folder.path()),
        "remarks" => remarks::time(folder.path()),
        "given" => wide::time(given::inputs(&arguments[1..]), "", folder.path()),
        "write" => {
            let input = formats::inputs().chain(shapes::inputs()).find(|input| input.name.contains(words));
            input.expect("an input has these words").write(arguments.get(2).expect("FOLDER is given").as_ref());
        }
        other => eprintln!(
            "`{other}` is not `hugo`, `scale`, `formats`, `shapes`, `binary`, `comparing`, `remarks`, `given` or `write`"
        ),
    }
}

/// Prints one build's figures and returns its pages per second.
fn report(label: &str, folder: &Path, Cost { seconds, mebibytes }: Cost) -> f64 {
    let (count, kilobytes) = pages(&folder.join("book"));
    let rate = count as f64 / seconds;
    println!(
        "{label:<24}{count:>8} pages of {kilobytes:>4.1} KB {seconds:>7.3} s {rate:>7.0} pages/s {mebibytes:>6.0} MiB"
    );
    rate
}

fn beside_hugo(folder: &Path, loops: usize) {
    let (ours, theirs) = (folder.join("loopbook"), folder.join("hugo"));
    write_book(&ours, Shape::usual(loops));
    hugo::write_site(&theirs, &profile::generate(Shape::usual(loops)));
    let rounds = [(); 5]
        .map(|()| [fresh(&theirs, &["hugo", "--quiet", "-d", "book"]), fresh(&ours, &BUILD), cost(&ours, &BUILD)]);
    let [hugo, built, rebuilt] = [0, 1, 2].map(|build| median(&rounds.map(|round| round[build])));
    let (hugo_rate, rate) = (report("Hugo", &theirs, hugo), report("loopbook", &ours, built));
    report("loopbook, unchanged", &ours, rebuilt);
    println!(
        "{:.1} times Hugo's pages per second, in {:.2} of its memory",
        rate / hugo_rate,
        built.mebibytes / hugo.mebibytes
    );
    let writing_s = middle([(); 5].map(|()| write_again(&ours.join("book"), &folder.join("copy"))));
    println!("Writing loopbook's files from memory, and nothing else, takes {writing_s:.3} s");
}

/// The seconds that all cores need to write a site's files once more.
fn write_again(site: &Path, copy: &Path) -> f64 {
    clear(copy);
    let read = |file: PathBuf| {
        let target = copy.join(file.strip_prefix(site).expect("it lies there"));
        fs::create_dir_all(target.parent().expect("files lie in folders")).expect("the folder can be made");
        (target, fs::read(file).expect("the file can be read"))
    };
    let files: Vec<_> = files_below(site).map(read).collect();
    let started = Instant::now();
    files.par_iter().for_each(|(path, bytes)| fs::write(path, bytes).expect("the file can be written"));
    started.elapsed().as_secs_f64()
}

fn scale(folder: &Path, loops: usize) {
    let books = [loops, 10 * loops].map(|loops| (loops, folder.join(loops.to_string())));
    books.iter().for_each(|(loops, book)| write_book(book, Shape::usual(*loops)));
    let rounds = [(); 5].map(|()| books.each_ref().map(|(_, book)| fresh(book, &BUILD)));
    let [small, large] = [0, 1].map(|size| {
        let ((loops, book), cost) = (&books[size], median(&rounds.map(|round| round[size])));
        report(&format!("{loops} loops"), book, cost);
        cost
    });
    println!(
        "{:.1} times the time, {:.1} times the memory",
        large.seconds / small.seconds,
        large.mebibytes / small.mebibytes
    );
    for (loops, book) in &books {
        let seconds = middle([(); 5].map(|()| cost(book, &[LOOPBOOK, "advise"]).seconds));
        println!("advise on {loops} loops takes {seconds:.3} s");
    }
}
