//! Names the lines where a loop's samples fall, its arrays, and the functions that it calls.

use std::collections::BTreeSet;

use super::ReadLoop;
use super::names::NamedElement;
use crate::text;
use crate::text::{Text, code, seconds};

const MOST_NAMED: usize = 3;

impl ReadLoop<'_> {
    /// `line 12 (0.3 s) and line 14 (0.1 s)`: those with a tenth or more of the loop's own samples.
    pub(crate) fn hottest_lines(self) -> Option<Text> {
        let (mut lines, file) =
            (self.detail()?.lines.iter().collect::<Vec<_>>(), self.code.place.as_ref()?.file_name());
        let total_s: f64 = lines.iter().map(|line| line.seconds).sum();
        let elapsed_s = self.input.row.elapsed_s()?;
        lines.retain(|line| line.file == file && line.seconds > total_s / 10.0);
        lines.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        let named = lines.iter().take(MOST_NAMED);
        let named = named.map(|it| text!("line {} ({})", it.line, seconds(elapsed_s * it.seconds / total_s)));
        Some(Text::list(named)).filter(|list| !list.is_empty())
    }

    /// The arrays of those of its elements that are meant; `None` where the source shows none.
    pub(crate) fn array_names(self, is_meant: impl Fn(&NamedElement) -> bool) -> Option<Text> {
        let names = BTreeSet::from_iter(self.elements().into_iter().filter(is_meant).map(|it| it.array));
        (!names.is_empty()).then(|| Text::list(names.into_iter().map(code)))
    }

    /// The functions that it calls, each once, in the order of the code. `None` stands for calls through a pointer.
    pub(crate) fn callees(&self) -> Vec<Option<&str>> {
        let mut names = Vec::new();
        for name in self.facts.calls.iter().map(|call| call.name.as_deref()) {
            if !names.contains(&name) && names.len() < MOST_NAMED {
                names.push(name);
            }
        }
        names
    }

    /// `` `exp` on line 12 and `limit` on line 14``.
    pub(crate) fn calls_by_line(self) -> Text {
        let located = |name: Option<&str>| {
            let calls = self.facts.calls.iter().filter(|call| call.name.as_deref() == name);
            let callee = name.map_or("a function through a pointer".into(), code);
            text!("{}{}", callee, self.on_lines(calls.map(|call| call.instruction)))
        };
        Text::list(self.callees().into_iter().map(located))
    }
}
