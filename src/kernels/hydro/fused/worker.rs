//! Takes one band of rows through a pipeline.

use std::mem::take;
use std::ops::Range;

use super::pipeline::{MOST_INPUTS, MOST_OUTPUTS, Pipeline, SOURCES, Stage, Value};
use super::schedule::{Action, Task, buffer_count, schedule};
use crate::kernels::hydro::field::to_cache_line;
use crate::kernels::hydro::loops::{BLOCK, Band, MARGIN, Plane, REACH, Rows};
use crate::kernels::hydro::mesh::{HALO, X};
use crate::kernels::hydro::update_halo::{reflect_ends, reflect_row};

/// The place of a task's own row among those that it reads.
const OWN_ROW: usize = REACH as usize;

/// A thread's schedule and its row buffers.
pub(crate) struct Worker {
    tasks: Vec<Task>,
    storage: Vec<f64>,
    /// The length of a buffer, which starts at column `-MARGIN`.
    stride: usize,
}

impl Worker {
    pub(crate) fn new(pipeline: &Pipeline, rows: Range<isize>) -> Self {
        let tasks = schedule(pipeline, rows);
        // An odd number of cache lines spreads the rows over all the sets of the cache.
        let stride = ((pipeline.mesh().cells[X] as usize + 2 * MARGIN).div_ceil(BLOCK) | 1) * BLOCK;
        // Buffer 0 stands in for the rows that a stage does not declare: NaN gives a wrong list away.
        let storage = vec![f64::NAN; buffer_count(&tasks) * stride + BLOCK];
        Self { tasks, storage, stride }
    }

    pub(crate) fn run(&mut self, pipeline: &Pipeline, sources: &[Plane; SOURCES], band: &mut Band) {
        let start = to_cache_line(&self.storage);
        let mut buffers: Vec<_> = self.storage[start..].chunks_exact_mut(self.stride).collect();
        for task in &self.tasks {
            match task.action {
                Action::Compute { stage, row } => compute(&pipeline.stages[stage], row, task, sources, &mut buffers),
                Action::Reflect { sign } => {
                    let places = [task.writes[0], task.reads[0][OWN_ROW]].map(usize::from);
                    let [target, source] = buffers.get_disjoint_mut(places).expect("two different buffers");
                    reflect_row(target, source, sign);
                }
                Action::Emit { row } => {
                    for (target, rows) in band.row::<4>(row).into_iter().zip(task.reads) {
                        target.copy_from_slice(&buffers[usize::from(rows[OWN_ROW])][MARGIN..][..target.len()]);
                    }
                }
            }
        }
    }
}

fn compute(stage: &Stage, row: isize, task: &Task, sources: &[Plane; SOURCES], buffers: &mut [&mut [f64]]) {
    // The outputs leave the pool while they are written, so that the inputs can borrow from it.
    let places = &task.writes[..stage.outputs];
    let mut outputs: [&mut [f64]; MOST_OUTPUTS] = Default::default();
    for (output, &place) in outputs.iter_mut().zip(places) {
        *output = take(&mut buffers[usize::from(place)]);
    }

    let mut inputs = [Rows::new(|_| &[]); MOST_INPUTS];
    for ((input, (value, _)), places) in inputs.iter_mut().zip(&stage.reads).zip(&task.reads) {
        *input = match *value {
            Value::Source(source) => sources[source].rows(row),
            Value::Output { .. } => Rows::new(|dj| buffers[usize::from(places[(dj + REACH) as usize])]),
        };
    }
    (stage.body)(row, &inputs, &mut outputs);
    for (output, reflection) in outputs.iter_mut().zip(&stage.reflections) {
        reflect_ends(&mut output[MARGIN - HALO as usize..], reflection.ends.as_flattened());
    }

    for (output, &place) in outputs.into_iter().zip(places) {
        buffers[usize::from(place)] = output;
    }
}
