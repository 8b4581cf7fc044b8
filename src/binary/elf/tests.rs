//! These build their inputs with `cc`, which Rust itself needs on Linux.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use object::ObjectSection;
use proptest::prelude::*;
use proptest::sample::Index;
use tempfile::TempDir;

use super::lines::Line;
use super::*;

const PROGRAM: &str = r#"#include "usr/include/library.h"
#include "own.h"
double pow(double, double); void abort(void); void exit(int); int puts(const char *);
__attribute__((noinline)) void die(const char *why) { puts(why); exit(1); }
double total(const double *a, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) {
        if (a[i] < 0) abort();
        sum += pow(squared(a[i]), scaled(a[i]));
    }
    return sum;
}
int main(int count, char **words) { if (count > 3) die("too many"); return total((double *)words, count); }
"#;

fn run(folder: &TempDir, command: &str) {
    let mut words = command.split_whitespace();
    assert!(
        Command::new(words.next().unwrap()).args(words).current_dir(folder).status().unwrap().success(),
        "{command}"
    );
}

fn built(flags: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("usr/include")).unwrap();
    fs::write(folder.path().join("usr/include/library.h"), "static inline double squared(double x) { return x * x; }")
        .unwrap();
    fs::write(folder.path().join("own.h"), "static inline double scaled(double x) { return (x / 2.1 + 1) / 3.3; }")
        .unwrap();
    fs::write(folder.path().join("app.c"), PROGRAM).unwrap();
    run(&folder, &format!("cc -O2 {flags} app.c -o app -lm"));
    folder
}

fn opened(folder: &TempDir) -> Elf {
    Elf::open(&folder.path().join("app")).unwrap()
}

fn named<'a>(elf: &'a Elf, name: &str) -> &'a Function {
    elf.functions().iter().find(|function| function.name() == name).unwrap()
}

fn addresses(function: &Function) -> Vec<u64> {
    function.parts.iter().cloned().flatten().collect()
}

static APP: LazyLock<Vec<u8>> = LazyLock::new(|| opened(&built("-g")).memory.bytes);

fn refusal(bytes: &[u8]) -> String {
    Elf::parse(Path::new("app"), bytes.into()).err().unwrap().to_string()
}

#[test]
fn credits_inlined_code_to_the_users_lines() {
    for flags in ["-g", "-gdwarf-4 -no-pie", "-g -gz"] {
        let elf = opened(&built(flags));
        let code = addresses(named(&elf, "total"));
        let lines: Vec<_> = code.iter().filter_map(|&address| elf.line(address)).collect();
        assert!(lines.iter().all(|line| !line.file.ends_with("library.h")), "{flags}");
        assert!(lines.iter().any(|line| line.file.ends_with("/own.h")), "{flags}");
        let on_line = |wanted: fn(Line) -> bool| {
            code.iter().copied().filter(|&it| elf.line(it).is_some_and(wanted)).collect::<Vec<_>>()
        };
        let (header, inlined) = (on_line(|it| it.line == 7), on_line(|it| it.file.ends_with("own.h")));
        let Lines { file, first, last } = elf.loop_lines(header[0], &inlined).unwrap();
        assert!(file.ends_with("/app.c") && (first, last) == (7, 9), "{flags}: {file}:{first}-{last}");
        assert_eq!(elf.function_lines(&code).unwrap().first, 5);
        assert!(elf.producer(code[0]).is_some() && elf.damage().is_none());
    }
}

#[test]
fn names_calls_and_knows_which_never_return() {
    for flags in ["", "-fno-plt", "-no-pie -Wl,-z,now"] {
        let elf = opened(&built(flags));
        let file = File::parse(&*elf.memory.bytes).unwrap();
        let places = [".plt", ".plt.sec", ".got"].into_iter().filter_map(|name| file.section_by_name(name));
        let places = places.flat_map(|section| (section.address()..section.address() + section.size()).step_by(8));
        let callees: Vec<_> = places.filter_map(|it| elf.callee(it)).map(|it| (it.symbol.name(), it.returns)).collect();
        assert!(callees.contains(&("pow", true)) && callees.contains(&("abort", false)), "{flags}: {callees:?}");
        let returns = |name| elf.callee(named(&elf, name).entry()).unwrap().returns;
        assert!(returns("total") && !returns("die"), "{flags}");
        assert!(elf.functions().iter().all(|function| !function.name().contains(".cold")));
    }
}

#[test]
fn a_stripped_file_keeps_its_bounds_and_finds_its_debug_file() {
    for flags in ["-g -Wl,--build-id", "-g -Wl,--build-id=none"] {
        let folder = built(flags);
        let whole = named(&opened(&folder), "total").parts[0].clone();
        run(&folder, "objcopy --only-keep-debug app app.debug");
        run(&folder, "objcopy --strip-all --add-gnu-debuglink=app.debug app");
        let elf = opened(&folder);
        assert_eq!(elf.line(named(&elf, "total").entry()).unwrap().file.rsplit('/').next(), Some("app.c"));
        assert!(refusal(&fs::read(folder.path().join("app.debug")).unwrap()).contains("no code"));

        run(&folder, "cc -g -O1 app.c -o app.debug -lm");
        let elf = opened(&folder);
        assert_eq!(named(&elf, &format!("fn_{:#x}", whole.start)).parts, [whole]);
        assert!(!elf.has_debug_info(), "the debug file is of another build");
    }
}

#[test]
fn says_why_a_file_is_refused() {
    let changed = |at: usize, byte: u8| [&APP[..at], &[byte], &APP[at + 1..]].concat();
    assert!(refusal(&APP[..APP.len() / 2]).starts_with("app: the ELF file is cut short or damaged"));
    assert!(refusal(&changed(4, 1)).contains("32-bit"));
    assert!(refusal(&changed(16, 1)).contains("object file"));
    assert!(refusal(&changed(18, 243)).contains("built for Riscv64"));
}

#[test]
fn damaged_debug_information_hides_only_the_lines() {
    let start = File::parse(APP.as_slice()).unwrap().section_by_name(".debug_info").unwrap().file_range().unwrap().0;
    let mut bytes = APP.clone();
    bytes[start as usize + 4] = 99;
    let elf = Elf::parse(Path::new("app"), bytes).unwrap();
    assert_eq!(elf.line(named(&elf, "total").entry()), None);
    assert!(elf.damage().unwrap().to_string().starts_with("app: the debug information is damaged"));
}

proptest! {
    #![proptest_config(crate::support::testing::seeded(200))]

    #[test]
    fn a_damaged_file_is_refused_or_has_functions_that_do_not_overlap(
        edits in prop::collection::vec((any::<Index>(), prop_oneof![Just(0), Just(255), any::<u8>()]), 1..60),
    ) {
        let mut bytes = APP.clone();
        edits.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
        let Ok(elf) = Elf::parse(Path::new("app"), bytes) else { return Ok(()) };
        for (index, function) in elf.functions().iter().enumerate() {
            prop_assert!(function.parts.iter().all(|part| elf.function_at(part.end - 1) == Some(index)));
            prop_assert!(elf.callee(function.entry()).is_some());
            let lines = elf.loop_lines(function.entry(), &addresses(function));
            prop_assert!(lines.is_none_or(|lines| 0 < lines.first && lines.first <= lines.last));
        }
    }
}
