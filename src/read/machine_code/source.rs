//! Reads the lines of the user's source that debug information points to.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::profile::{Language, Place, SourceExcerpt};
use crate::support::files;

/// Before and after the range: a directive, a declaration, a closing brace.
const CONTEXT: u32 = 4;
const MOST_LINES: usize = 1000;
const LARGEST_FILE: u64 = 16 << 20;
/// Copying a tree can put a source file a moment after its binary.
const CLOCK_SLACK: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(crate) struct Sources {
    files: HashMap<String, Option<(Vec<String>, SystemTime)>>,
    newer: BTreeSet<String>,
}

impl Sources {
    /// `built` is when the binary was made.
    pub(crate) fn excerpt(&mut self, place: &Place, built: Option<SystemTime>) -> Option<SourceExcerpt> {
        let (text, modified) = self.files.entry(place.file.clone()).or_insert_with(|| read(&place.file)).as_ref()?;
        let is_newer = built.is_some_and(|built| modified.duration_since(built).is_ok_and(|later| later > CLOCK_SLACK));
        if is_newer {
            self.newer.insert(place.file_name().into());
        }
        let numbers = place.first.saturating_sub(CONTEXT).max(1)..=place.last.saturating_add(CONTEXT);
        let lines = numbers.map_while(|number| Some((number, text.get(number as usize - 1)?.clone())));
        let lines: Vec<_> = lines.take(MOST_LINES).collect();
        (!lines.is_empty()).then(|| SourceExcerpt { file: place.file.clone(), lines, is_newer })
    }

    /// The names of the files that were changed after the binary was made.
    pub(crate) fn newer(self) -> BTreeSet<String> {
        self.newer
    }
}

/// Debug information can name any file, and only source code is ours to copy.
fn read(file: &str) -> Option<(Vec<String>, SystemTime)> {
    Language::of_file(file)?;
    let metadata = fs::metadata(file).ok().filter(|metadata| metadata.is_file() && metadata.len() <= LARGEST_FILE)?;
    Some((files::read_text(Path::new(file)).ok()?.lines().map(str::to_owned).collect(), metadata.modified().ok()?))
}
