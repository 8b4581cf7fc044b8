//! The order in which a band computes rows, and the buffer that each row goes into.
//!
//! Neither depends on the data, so both are worked out once. Each row is computed just before its
//! first reader, and gives its buffer up after its last, as values do with registers in a compiler.

use std::collections::HashMap;
use std::ops::Range;

use super::pipeline::{MOST_INPUTS, MOST_OUTPUTS, Pipeline, Read, Value};
use crate::kernels::hydro::loops::{HEIGHT, REACH};
use crate::kernels::hydro::mesh::Y;
use crate::kernels::hydro::update_halo::image;

#[derive(Clone, Copy)]
pub(crate) enum Action {
    Compute {
        stage: usize,
        row: isize,
    },
    /// Fills a halo row from a row inside.
    Reflect {
        sign: f64,
    },
    /// Copies a row of the results to the whole arrays.
    Emit {
        row: isize,
    },
}

/// An action and its operands: first the numbers of rows, and in the end their buffers.
/// Operand 0 stands for none.
pub(crate) struct Task<T = u8> {
    pub action: Action,
    /// For each input, the rows around the task's own.
    pub reads: [[T; HEIGHT]; MOST_INPUTS],
    pub writes: [T; MOST_OUTPUTS],
}

pub(crate) fn schedule(pipeline: &Pipeline, rows: Range<isize>) -> Vec<Task> {
    let mut planner = Planner { pipeline, tasks: Vec::new(), numbers: HashMap::new() };
    for row in rows {
        planner.plan(Action::Emit { row }, &pipeline.results, row, []);
    }
    allocate(&planner.tasks, planner.numbers.len())
}

/// A row of a stage's output: the stage, the output and the row.
type OutputRow = (usize, usize, isize);

struct Planner<'a> {
    pipeline: &'a Pipeline,
    tasks: Vec<Task<usize>>,
    /// The rows that are planned so far, numbered from 1.
    numbers: HashMap<OutputRow, usize>,
}

impl Planner<'_> {
    /// Plans the rows that an action reads around `row`, and then the action.
    fn plan(&mut self, action: Action, reads: &[Read], row: isize, writes: impl IntoIterator<Item = OutputRow>) {
        let mut task = Task { action, reads: Default::default(), writes: Default::default() };
        for (operands, (value, offsets)) in task.reads.iter_mut().zip(reads) {
            if let Value::Output { stage, output } = *value {
                for offset in offsets.clone() {
                    operands[(offset + REACH) as usize] = self.demand((stage, output, row + offset));
                }
            }
        }
        for (operand, written) in task.writes.iter_mut().zip(writes) {
            *operand = self.numbers.len() + 1;
            self.numbers.insert(written, *operand);
        }
        self.tasks.push(task);
    }

    /// The number of a row, which is planned now unless it already was.
    fn demand(&mut self, wanted @ (stage, output, row): OutputRow) -> usize {
        if !self.numbers.contains_key(&wanted) {
            let (mesh, producer) = (self.pipeline.mesh(), &self.pipeline.stages[stage]);
            match producer.reflections.get(output).map(|reflection| image(mesh, reflection.stagger, Y, row)) {
                Some(image) if image.source != row => {
                    let reads = [(Value::Output { stage, output }, 0..=0)];
                    self.plan(Action::Reflect { sign: image.sign }, &reads, image.source, [wanted]);
                }
                _ => {
                    let writes = (0..producer.outputs).map(|output| (stage, output, row));
                    self.plan(Action::Compute { stage, row }, &producer.reads, row, writes);
                }
            }
        }
        self.numbers[&wanted]
    }
}

/// Gives each row the buffer that was freed last, since that one is likeliest to be in the cache.
fn allocate(tasks: &[Task<usize>], rows: usize) -> Vec<Task> {
    let operands = |task: &Task<usize>| task.reads.into_iter().flatten().chain(task.writes).filter(|&row| row != 0);
    let mut uses_left = vec![0; rows + 1];
    tasks.iter().flat_map(operands).for_each(|row| uses_left[row] += 1);

    let mut buffer_of = vec![0; rows + 1];
    let mut free: Vec<u8> = (1..=u8::MAX).rev().collect();
    let allocate = |task: &Task<usize>| {
        for row in task.writes.into_iter().filter(|&row| row != 0) {
            buffer_of[row] = free.pop().expect("a step keeps fewer than 255 rows alive");
        }
        for row in operands(task) {
            uses_left[row] -= 1;
            if uses_left[row] == 0 {
                free.push(buffer_of[row]);
            }
        }
        let buffer = |row: usize| buffer_of[row];
        Task { action: task.action, reads: task.reads.map(|rows| rows.map(buffer)), writes: task.writes.map(buffer) }
    };
    tasks.iter().map(allocate).collect()
}

/// The buffers that a schedule needs, buffer 0 included.
pub(crate) fn buffer_count(tasks: &[Task]) -> usize {
    1 + usize::from(tasks.iter().flat_map(|task| task.writes).max().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::super::stages::pipeline;
    use super::*;
    use crate::kernels::hydro::deck;
    use crate::kernels::hydro::loops::Uniform;
    use crate::kernels::hydro::mesh::X;
    use crate::kernels::simd;

    #[test]
    fn the_buffers_do_not_grow_with_the_grid() {
        for axis in [X, Y] {
            let buffers = [30, 200].map(|rows| {
                let loops = Uniform { level: simd::best(), geometry: deck::mesh(8, rows, 10.0) };
                buffer_count(&schedule(&pipeline(loops, 0.01, axis), 0..rows as isize + 1))
            });
            assert!(buffers[0] == buffers[1] && buffers[0] <= 80, "{buffers:?}");
        }
    }
}
