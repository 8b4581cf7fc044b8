//! Where code lies in its source.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// A range of source lines.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    /// With `/` separators, relative to the root that the report's sources share. Often just the base name.
    pub file: String,
    pub first: u32,
    pub last: u32,
}

impl Place {
    pub(crate) fn file_name(&self) -> &str {
        self.file.rsplit('/').next().unwrap_or(&self.file)
    }

    pub(crate) fn contains(&self, other: &Place) -> bool {
        self.file == other.file && self.first <= other.first && other.last <= self.last
    }
}

/// `ams.c:3672-3675`.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file_name(), self.first)?;
        if self.last > self.first { write!(f, "-{}", self.last) } else { Ok(()) }
    }
}

/// From the first line to the last, in the file that most of the ranges lie in. The others hold inlined code.
pub(crate) fn span<'a>(places: impl Iterator<Item = &'a Place>) -> Option<Place> {
    let mut files: BTreeMap<&str, (usize, u32, u32)> = BTreeMap::new();
    for place in places {
        let (count, first, last) = files.entry(&place.file).or_insert((0, place.first, place.last));
        (*count, *first, *last) = (*count + 1, place.first.min(*first), place.last.max(*last));
    }
    let (file, (_, first, last)) = files.into_iter().max_by_key(|&(file, (count, ..))| (!is_header(file), count))?;
    Some(Place { file: file.to_owned(), first, last })
}

/// The C++ library's headers have no extension.
pub(crate) fn is_header(file: &str) -> bool {
    let extension = file.rsplit('/').next().and_then(|name| name.rsplit_once('.'));
    extension.is_none_or(|(_, extension)| matches!(extension, "h" | "hh" | "hpp" | "hxx" | "tcc" | "inc"))
}
