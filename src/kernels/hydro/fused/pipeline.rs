//! Stencils that feed each other one row at a time.

use std::ops::{Range, RangeInclusive};

use crate::kernels::hydro::loops::{BLOCK, MARGIN, Rows, Stencil, Uniform};
use crate::kernels::hydro::mesh::{Mesh, Stagger, X};
use crate::kernels::hydro::update_halo::{Image, walls};

/// The whole arrays that a pipeline starts from.
pub(crate) const SOURCES: usize = 5;

/// Of any one stage.
pub(crate) const MOST_INPUTS: usize = 8;
pub(crate) const MOST_OUTPUTS: usize = 3;

/// A field in a pipeline.
#[derive(Clone, Copy)]
pub(crate) enum Value {
    /// A whole array.
    Source(usize),
    /// Exists only as the few rows that are still to be read.
    Output { stage: usize, output: usize },
}

/// A field and its rows that a stage reads, relative to the one that it computes.
pub(crate) type Read = (Value, RangeInclusive<isize>);

/// Computes one row of a stage's outputs from the rows of its inputs. Outputs start at column `-MARGIN`.
type Body = Box<dyn Fn(isize, &[Rows; MOST_INPUTS], &mut [&mut [f64]; MOST_OUTPUTS]) + Sync>;

pub(crate) struct Stage {
    pub reads: Vec<Read>,
    pub outputs: usize,
    /// How the walls reflect each output. Empty if the stage computes its own halo.
    pub reflections: Vec<Reflection>,
    pub body: Body,
}

pub(crate) struct Reflection {
    pub stagger: Stagger,
    /// The halo columns at both ends of a row.
    pub ends: [[Image; 2]; 2],
}

pub(crate) struct Pipeline {
    loops: Uniform,
    pub stages: Vec<Stage>,
    pub results: Vec<Read>,
}

impl Pipeline {
    pub(crate) fn new(loops: Uniform) -> (Self, [Value; SOURCES]) {
        (Self { loops, stages: Vec::new(), results: Vec::new() }, std::array::from_fn(Value::Source))
    }

    pub(crate) fn mesh(&self) -> Mesh {
        self.loops.geometry
    }

    /// Adds a stage that is followed by update_halo.
    pub(crate) fn reflected<const IN: usize, const OUT: usize>(
        &mut self,
        stencil: impl Stencil<IN, OUT> + 'static,
        reads: [Read; IN],
        staggers: [Stagger; OUT],
    ) -> [Value; OUT] {
        let reflections = staggers.map(|stagger| Reflection { stagger, ends: walls(self.mesh(), stagger, X) });
        let [columns, _] = self.mesh().interior(staggers[0]);
        self.add(stencil, reads, columns, reflections.into())
    }

    /// Adds a stage on the nodes that also computes one layer of them beyond the walls of `axis`.
    pub(crate) fn beyond_walls<const IN: usize, const OUT: usize>(
        &mut self,
        stencil: impl Stencil<IN, OUT> + 'static,
        reads: [Read; IN],
        axis: usize,
    ) -> [Value; OUT] {
        let [columns, _] = self.mesh().nodes_and_beyond(axis, 1, 1);
        self.add(stencil, reads, columns, Vec::new())
    }

    /// Names the fields that are written back to whole arrays.
    pub(crate) fn finish(self, results: [Value; 4]) -> Self {
        Self { results: results.map(|value| (value, 0..=0)).into(), ..self }
    }

    fn add<const IN: usize, const OUT: usize>(
        &mut self,
        stencil: impl Stencil<IN, OUT> + 'static,
        reads: [Read; IN],
        columns: Range<isize>,
        reflections: Vec<Reflection>,
    ) -> [Value; OUT] {
        // Whole cache lines only. The columns that this adds hold rubbish, which nothing uses.
        let round_down = |column: isize| column - column.rem_euclid(BLOCK as isize);
        let (loops, first, end) = (self.loops, round_down(columns.start), -round_down(-columns.end));
        let places = MARGIN.wrapping_add_signed(first)..MARGIN.wrapping_add_signed(end);
        let body: Body = Box::new(move |j, inputs, outputs| {
            let inputs = inputs.first_chunk().expect("rows for each input");
            let outputs = outputs.first_chunk_mut::<OUT>().expect("a row for each output");
            loops.apply_blocks(stencil, [first, j], inputs, outputs.each_mut().map(|row| &mut row[places.clone()]));
        });
        self.stages.push(Stage { reads: reads.into(), outputs: OUT, reflections, body });
        std::array::from_fn(|output| Value::Output { stage: self.stages.len() - 1, output })
    }
}
