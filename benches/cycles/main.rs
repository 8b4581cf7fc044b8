//! Times twenty loops in L1, and sets the error of the model of cycles beside that of llvm-mca.
//!
//! `cargo bench --bench cycles -- znver5 znver3` names this processor for loopbook, and then for llvm-mca.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;

use loopbook::binary::elf::Elf;
use loopbook::binary::{Cpu, analyse};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MCA_ITERATIONS: f64 = 1000.0;

fn main() -> Result<()> {
    let names: Vec<_> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [own_name, mca_name] = &names[..] else {
        return Err("name the processor for loopbook and for llvm-mca".into());
    };
    let folder = tempfile::tempdir()?;
    let (program, listing) = (folder.path().join("loops"), folder.path().join("loop.s"));
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/cycles/loops.c");
    output(
        Command::new("gcc")
            .args(["-O3", "-march=x86-64-v3", "-fno-math-errno", "-o"])
            .args([&program, &source])
            .arg("-lm"),
    )?;
    let elf = Elf::open(&program)?;
    let cpu = Cpu::nearest(elf.architecture(), Some(own_name));

    let mut errors = [Vec::new(), Vec::new()];
    println!("{:16}{:>10}{:>10}{:>10}", "cycles", "measured", "loopbook", "llvm-mca");
    for (name, cycles) in output(&mut Command::new(&program))?.lines().filter_map(|line| line.split_once(' ')) {
        let function =
            elf.functions().iter().find(|function| function.name() == name).ok_or("a function is missing")?;
        let loops = analyse(&elf.lower(function, cpu), &elf, cpu)?;
        let main = loops.iter().max_by_key(|looped| looped.unroll).ok_or("a function has no loop")?;
        let is_inside = |address: &u64| main.ranges.iter().any(|(start, end)| (start..end).contains(&address));
        let lines = elf.listing(function).into_iter().filter(|(address, _)| is_inside(address));
        fs::write(&listing, lines.map(|(_, text)| text + "\n").collect::<String>())?;
        let (measured, predicted) = (
            cycles.parse::<f64>()? * f64::from(main.unroll.unwrap_or(1)),
            [main.figures.cycles, mca_cycles(&listing, mca_name)?],
        );
        println!("{name:16}{measured:10.2}{:10.2}{:10.2}", predicted[0], predicted[1]);
        errors
            .iter_mut()
            .zip(predicted)
            .for_each(|(errors, cycles)| errors.push(100.0 * (cycles / measured - 1.0).abs()));
    }
    for (model, errors) in ["loopbook", "llvm-mca"].iter().zip(errors) {
        let (mean, close) =
            (errors.iter().sum::<f64>() / errors.len() as f64, errors.iter().filter(|&&it| it <= 25.0).count());
        println!("{model}: mean error {mean:.0} %, {close} of {} within 25 %", errors.len());
    }
    Ok(())
}

fn mca_cycles(listing: &Path, cpu: &str) -> Result<f64> {
    let report = output(
        Command::new("llvm-mca").args([format!("-mcpu={cpu}"), format!("-iterations={MCA_ITERATIONS}")]).arg(listing),
    )?;
    let total = report.lines().find_map(|line| line.strip_prefix("Total Cycles:")).ok_or("llvm-mca gave no cycles")?;
    Ok(total.trim().parse::<f64>()? / MCA_ITERATIONS)
}

fn output(command: &mut Command) -> Result<String> {
    let done = command.output()?;
    if !done.status.success() {
        return Err(format!("{command:?}: {}", String::from_utf8_lossy(&done.stderr)).into());
    }
    Ok(String::from_utf8(done.stdout)?)
}
