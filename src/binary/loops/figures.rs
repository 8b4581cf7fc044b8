//! Counts what one iteration does, by MAQAO's definitions.

use super::{Body, paths};
use crate::binary::cost::{self, Cpu, Place};
use crate::binary::instruction::{Flow, Instruction, Operation};
use crate::binary::register::{Register, Registers};
use crate::profile::facts::Figures;

pub(crate) fn of(body: &mut Body, cpu: &Cpu) -> Figures {
    let paths = paths::of(body);
    let lines: Vec<_> = paths.lines.iter().map(|line| Line::new(body, line, cpu)).collect();
    let mean = |figure: &dyn Fn(&Line) -> Option<f64>| {
        let (sum, count) = lines.iter().filter_map(figure).fold((0.0, 0.0), |(sum, count), it| (sum + it, count + 1.0));
        (count > 0.0).then(|| sum / count)
    };
    let total = |each: &dyn Fn(&Instruction) -> u32| {
        mean(&|line| Some(line.instructions.iter().map(|it| f64::from(each(it))).sum())).unwrap_or(0.0)
    };
    let percent = |each: &dyn Fn(&Instruction) -> f64| {
        let share = |line: &Line| line.counted.iter().map(|it| each(it)).sum::<f64>() / line.counted.len() as f64;
        mean(&|line| (!line.counted.is_empty()).then(|| 100.0 * share(line)))
    };
    let bytes = |it: &Instruction, moves: bool| it.memory.filter(|_| moves).map_or(0, |access| access.bytes.into());
    let cycles = mean(&|line| Some(line.cost.cycles)).unwrap_or(0.0);
    let speedup = |after: &dyn Fn(&Line) -> f64| mean(&|line| Some(after(line))).map(|after| (cycles / after).max(1.0));
    let vectorization_ratio = percent(&|it| f64::from(it.data.is_packed()));
    let slowest = lines.iter().max_by(|one, other| one.cost.cycles.total_cmp(&other.cost.cycles));
    Figures {
        paths: paths.count,
        instructions: total(&|_| 1),
        calls: total(&|it| matches!(it.flow, Flow::Call(_)).into()),
        flop: total(&flop),
        bytes_loaded: total(&|it| bytes(it, it.loads())),
        bytes_stored: total(&|it| bytes(it, it.stores())),
        vectorization_ratio,
        vector_length_use: percent(&|it| (f64::from(it.data.bytes()) / f64::from(cpu.vector_bytes)).min(1.0)),
        cycles,
        bottleneck: slowest.map(|line| line.cost.bottleneck).unwrap_or_default(),
        divider_cycles: mean(&|line| Some(line.cost.divider)).unwrap_or(0.0),
        recurrence_cycles: mean(&|line| Some(line.cost.chain)).unwrap_or(0.0),
        no_scalar_integer_speedup: speedup(&|line| line.cost.without_scalar_integers),
        fp_vectorized_speedup: vectorization_ratio.and(speedup(&|line| line.cost.fp_vectorized)),
        fully_vectorized_speedup: vectorization_ratio.and(speedup(&|line| line.cost.fully_vectorized)),
        fp_only_speedup: speedup(&|line| line.cost.fp_only),
    }
}

pub(crate) fn flop(it: &Instruction) -> u32 {
    use Operation::*;
    let each = match it.operation {
        Add | Multiply | Divide | SquareRoot | Estimate => 1,
        MultiplyAdd => 2,
        _ => 0,
    };
    if it.data.float { each * u32::from(it.data.lanes) } else { 0 }
}

/// One path through the loop.
struct Line<'a> {
    instructions: Vec<&'a Instruction>,
    /// Those that could be packed.
    counted: Vec<&'a Instruction>,
    cost: cost::Cost,
}

impl<'a> Line<'a> {
    fn new(body: &mut Body<'_, 'a>, positions: &[usize], cpu: &Cpu) -> Self {
        let code = body.code;
        let instructions: Vec<_> = positions.iter().map(|&position| &code[position]).collect();
        let has_stores = instructions.iter().any(|it| it.stores());
        let place = |&position: &usize| {
            code[position].memory.filter(|_| has_stores)?;
            let address = body.values.operands[position].address;
            let step = body.values.change(address, body.number).as_number()?;
            Some(Place { address: body.values.at_start(address, body.number), step })
        };
        let places: Vec<_> = positions.iter().map(place).collect();
        let counted = counted(body, positions);
        Self { cost: cost::of(&instructions, &places, &counted, cpu), instructions, counted }
    }
}

/// All with a vector register, and the work on whole integers that feeds neither an address nor the loop's end.
fn counted<'a>(body: &Body<'_, 'a>, positions: &[usize]) -> Vec<&'a Instruction> {
    use Operation::*;
    let exits = body.blocks().iter().filter(|&&block| body.exits_at(block));
    let exits: rustc_hash::FxHashSet<_> = exits.map(|&block| body.graph.blocks[block].last()).collect();
    let mut needed = Registers::NONE;
    let mut counted = Vec::new();
    // The second round sees what one iteration prepares for the next.
    for _ in 0..2 {
        counted.clear();
        for &position in positions.iter().rev() {
            let it = &body.code[position];
            let is_overhead = it.writes.overlaps(needed) || exits.contains(&position);
            needed = (needed - it.writes) | it.address_registers();
            if is_overhead {
                needed |= it.reads & Registers::GENERAL.with(Register::FLAGS);
            }

            let is_integer_work =
                matches!(it.operation, Move | Add | Multiply | MultiplyAdd | Divide | Compare | Logic | Select);
            let is_whole = it.data.element >= 4 && !(it.reads | it.writes).overlaps(Registers::MASKS);
            if it.is_vector() || (is_integer_work && is_whole && !is_overhead) {
                counted.push(it);
            }
        }
    }
    counted
}
