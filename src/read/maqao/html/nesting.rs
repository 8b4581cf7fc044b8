//! Refuses markup that nests too deep, before a parser spends quadratic time on it.

use crate::read::limits;
use crate::support::error::Result;

const WITHOUT_CONTENT: [&str; 8] = ["br", "hr", "img", "input", "link", "meta", "col", "p"];
/// One of these ends the one before it, unless a new list has begun since.
const SELF_ENDING: [&str; 5] = ["td", "th", "tr", "li", "option"];
const LISTS: [&str; 4] = ["table", "ul", "ol", "select"];

pub(crate) fn check(markup: &str) -> Result<()> {
    let mut open: Vec<&str> = Vec::new();
    for tag in markup.split('<').skip(1) {
        let (ends, tag) = tag.strip_prefix('/').map_or((false, tag), |tag| (true, tag));
        let name = &tag[..tag.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(tag.len())];
        let in_script = matches!(open.last(), Some(&("script" | "style")));
        if name.is_empty() || WITHOUT_CONTENT.contains(&name) || (in_script && !(ends && open.last() == Some(&name))) {
            continue;
        }
        if ends || SELF_ENDING.contains(&name) {
            let found = open.iter().rposition(|outer| *outer == name || (!ends && LISTS.contains(outer)));
            open.truncate(found.filter(|&at| open[at] == name).unwrap_or(open.len()));
        }
        if !ends {
            open.push(name);
            limits::check_html_nesting(open.len())?;
        }
    }
    Ok(())
}
