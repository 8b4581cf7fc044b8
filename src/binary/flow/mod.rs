//! The control flow of one function: its blocks, and the loops that they form.

mod graph;
mod jump_table;
mod nest;

pub(crate) use graph::Graph;
pub(crate) use nest::Nest;
