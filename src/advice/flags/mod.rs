//! What advice can ask of a compiler, spelled in its own flags and directives.

#[cfg(test)]
mod accepted;
mod action;
mod caveat;
mod compilers;
mod phrase;
mod spelling;
#[cfg(test)]
mod tests;

pub(crate) use action::Action;
