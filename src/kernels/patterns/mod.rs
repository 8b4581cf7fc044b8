//! Small loops that each show one kind of advice: a function as it is often written, and the same
//! function after the change.

pub(crate) mod balanced_partition;
pub(crate) mod diagonals;
pub(crate) mod fusion;
pub(crate) mod known_stride;
pub(crate) mod nested_loops;
pub(crate) mod no_alias;
pub(crate) mod prefix_sum;
pub(crate) mod reciprocal;
pub(crate) mod row_pointer;
pub(crate) mod select;
pub(crate) mod sorted_gather;
pub(crate) mod struct_of_arrays;
#[cfg(test)]
mod tests;
pub(crate) mod unit_stride;
pub(crate) mod vector_reduction;
pub(crate) mod wide_vectors;
