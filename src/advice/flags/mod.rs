//! What advice can ask of a compiler, spelled in its own flags and directives.

#[cfg(test)]
mod accepted;
mod action;
mod spelling;
#[cfg(test)]
mod tests;

pub use action::Action;
