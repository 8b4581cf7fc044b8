//! What the matcher pairs.

use crate::profile::{Name, Place, Subject};

/// One function or loop of the source.
#[derive(Debug, Clone)]
pub(super) struct Unit<'a> {
    /// The hottest comes first.
    pub members: Vec<Subject>,
    pub name: Name<'a>,
    pub module: Option<&'a str>,
    pub in_kernel: bool,
    pub place: Option<&'a Place>,
    /// It holds other loops.
    pub is_outer: bool,
    /// The position of its function among the outline's.
    pub function: usize,
}

impl<'a> Unit<'a> {
    /// Code that is known by its name and its lines alone.
    pub(crate) fn wanted(name: Name<'a>, place: Option<&'a Place>) -> Self {
        Self { members: Vec::new(), name, module: None, in_kernel: false, place, is_outer: false, function: 0 }
    }

    pub(crate) fn file(&self) -> Option<&'a str> {
        self.place.map(Place::file_name)
    }

    /// Its function, file and first line.
    pub(crate) fn start(&self) -> Option<(usize, &'a str, u32)> {
        self.place.map(|place| (self.function, place.file.as_str(), place.first))
    }
}
