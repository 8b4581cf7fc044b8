//! One kind of file that holds a whole report.

use super::builder::Builder;
use crate::read::start::Start;
use crate::support::error::Result;

pub(crate) struct Format {
    /// Whether a file that starts like this is meant to be such a report.
    pub claims: fn(&Start) -> bool,
    pub read: fn(&[u8]) -> Result<Vec<Builder>>,
}
