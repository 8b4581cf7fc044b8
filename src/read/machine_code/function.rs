//! Turns one function of a binary into the model's function and loops.

use super::assembly::{add_assembly, own};
use crate::binary::elf::{Elf, Lines};
use crate::binary::instruction::{Instruction, Operation};
use crate::binary::{Cpu, analyse};
use crate::profile::facts::LoopFacts;
use crate::profile::{Function, FunctionId, Level, Loop, LoopId, Place, Report};
use crate::support::error::Error;

/// The options that name a processor, the most telling first.
const TARGET_OPTIONS: [&str; 3] = ["-mcpu=", "-march=", "-mtune="];

pub(crate) struct ReadFunction {
    pub function: Function,
    /// A parent comes before its children, and is a position in this list. A loop's id is its address.
    pub loops: Vec<(LoopFacts, Loop)>,
    /// In order of address.
    pub instructions: Vec<Instruction>,
    pub cpu: &'static Cpu,
    /// Why it has no loops, if it is past a limit of the analysis.
    pub refusal: Option<Error>,
}

impl ReadFunction {
    /// Reads the function at `index` of [`Elf::functions`]. `processor` describes the one that ran it.
    pub(crate) fn without_assembly(elf: &Elf, index: usize, module: &str, processor: Option<&str>) -> Self {
        let source = &elf.functions()[index];
        let (name, flags) = (source.name(), elf.producer(source.entry()));
        let cpu = Cpu::nearest(elf.architecture(), processor.or_else(|| target_of(flags?)));
        let mut instructions = elf.lower(source, cpu);
        let (found, refusal) = match analyse(&instructions, elf, cpu) {
            Ok(found) => (found, None),
            Err(error) => (
                Vec::new(),
                Some(Error::new(format!("`{name}` was not analysed: {}", error.cause)).in_file(elf.path())),
            ),
        };
        let mut addresses: Vec<u64> = instructions.iter().map(|it| it.address).collect();
        let function = Function {
            key: format!("{module}:{name}"),
            name: name.to_owned(),
            module: Some(module.to_owned()),
            place: elf.function_lines(&addresses).map(place),
            listed: true,
            flags: flags.map(str::to_owned),
            ..Function::default()
        };
        instructions.sort_by_cached_key(|instruction| instruction.address);
        addresses = instructions.iter().filter(|it| tells_its_line(it)).map(|it| it.address).collect();
        let places = if elf.has_debug_info() { places(elf, &addresses, &found) } else { vec![None; found.len()] };
        let of_loop = |(facts, place): (LoopFacts, Option<Place>)| {
            let id = facts.address as u32;
            let mut code = Loop {
                key: format!("{module}:{id}"),
                id,
                module: Some(module.to_owned()),
                parent: facts.parent.map(LoopId),
                place,
                ..Loop::default()
            };
            code.read_as(facts.clone());
            (facts, code)
        };
        let mut loops: Vec<_> = found.into_iter().zip(places).map(of_loop).collect();
        set_levels(&mut loops);
        Self { function, loops, instructions, cpu, refusal }
    }

    pub(super) fn add_assembly(&mut self, elf: &Elf, index: usize) {
        let loops = self.loops.iter_mut().map(|(_, code)| code);
        add_assembly(elf, index, &self.instructions, &mut self.function, loops);
    }
}

/// Adds a function and its loops, whose parents are positions among them.
pub(crate) fn add_function(
    report: &mut Report,
    function: Function,
    loops: impl IntoIterator<Item = Loop>,
) -> FunctionId {
    let (id, first) = (FunctionId(report.functions.len()), report.loops.len());
    report.functions.push(function);
    let renumbered =
        |code: Loop| Loop { function: id, parent: code.parent.map(|parent| LoopId(first + parent.0)), ..code };
    report.loops.extend(loops.into_iter().map(renumbered));
    id
}

/// The processor that the compiler was told to build for.
fn target_of(flags: &str) -> Option<&str> {
    let named =
        TARGET_OPTIONS.iter().filter_map(|option| flags.split(' ').rev().find_map(|flag| flag.strip_prefix(option)));
    // These name a set of instructions.
    named.into_iter().find(|name| !name.starts_with("x86-64") && !name.starts_with("armv"))
}

fn place(lines: Lines) -> Place {
    Place { file: lines.file.to_owned(), first: lines.first, last: lines.last }
}

/// Compilers give padding, constants and copies between registers to any line, such as the function's first.
fn tells_its_line(instruction: &Instruction) -> bool {
    let only_sets_a_register = instruction.operation == Operation::Move || instruction.reads == Default::default();
    instruction.memory.is_some() || instruction.operation == Operation::Control || !only_sets_a_register
}

/// The lines of each loop, with those of the loops inside it.
fn places(elf: &Elf, all: &[u64], loops: &[LoopFacts]) -> Vec<Option<Place>> {
    let mut inner: Vec<Vec<u64>> = vec![Vec::new(); loops.len()];
    let mut places = vec![None; loops.len()];
    for (index, facts) in loops.iter().enumerate().rev() {
        let mut addresses: Vec<u64> = own(all, facts).map(|position| all[position]).collect();
        let by_itself = elf.loop_lines(facts.closing_branch, &addresses);
        addresses.append(&mut inner[index]);
        // Beside all that is inside, a loop's own first line could pass for a stray one.
        let lines = match (by_itself, elf.loop_lines(facts.closing_branch, &addresses)) {
            (Some(own), Some(all)) if own.file == all.file => Some(Lines { last: own.last.max(all.last), ..own }),
            (own, all) => own.or(all),
        };
        places[index] = lines.map(place);
        facts.parent.into_iter().for_each(|parent| inner[parent].extend(&addresses));
    }
    places
}

fn set_levels(loops: &mut [(LoopFacts, Loop)]) {
    let mut has_children = vec![false; loops.len()];
    for (index, (_, code)) in loops.iter_mut().enumerate().rev() {
        code.level = Some(match (code.parent, has_children[index]) {
            (None, false) => Level::Single,
            (None, true) => Level::Outermost,
            (Some(_), false) => Level::Innermost,
            (Some(_), true) => Level::InBetween,
        });
        code.parent.into_iter().for_each(|parent| has_children[parent.0] = true);
    }
}
