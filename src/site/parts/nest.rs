//! The small tree at the top of a loop's page: the loops around it, its other versions and the loops inside it.

use serde::Serialize;

use super::own_code::around;
use super::tree::Node;
use crate::profile::{LoopId, Row};
use crate::site::{Frame, Link};
use crate::text::number;

const MOST_VERSIONS: usize = 3;
const MOST_INNER_LOOPS: usize = 6;

#[derive(Serialize)]
pub(crate) struct NestView<'a> {
    rows: Vec<NestRow<'a>>,
    more: usize,
}

#[derive(Serialize)]
struct NestRow<'a> {
    link: Link,
    depth: usize,
    is_current: bool,
    /// Which version of its source loop it is.
    role: Option<&'a str>,
    verdict: &'static str,
    elapsed: String,
}

impl<'a> NestView<'a> {
    /// `inside` is the loop's tree. `None` for a loop that stands alone.
    pub(crate) fn new(frame: &Frame<'_>, id: LoopId, inside: &[Node<'a>]) -> Option<Self> {
        let own = inside[0].row;
        let mut rows: Vec<Row<'a>> = around(&own).filter(|row| frame.shows(row.subject)).collect();
        rows.reverse();
        let (depth, versions) = (rows.len(), own.report.versions(id));
        let is_listed =
            |other: LoopId| rows.iter().chain(inside.iter().map(|it| &it.row)).any(|it| it.subject == other.into());
        let versions = versions.iter().filter(|&&other| frame.shows(other) && !is_listed(other));
        let versions: Vec<_> = versions.map(|&other| own.report.row(own.run, other)).collect();
        let left_out = |count: usize, most| count.saturating_sub(most);
        let more = left_out(versions.len(), MOST_VERSIONS) + left_out(inside.len() - 1, MOST_INNER_LOOPS);
        if depth + versions.len() + inside.len() == 1 {
            return None;
        }
        // The heading names the file.
        let file = own.report[id].place.as_ref().map(|place| format!("{}:", place.file_name()));
        let link = |row: Row<'_>| {
            let Link { label, href } = frame.link_to(row.subject);
            Link {
                label: file.as_ref().map_or(label.clone(), |file| {
                    label.replacen(
                        &format!(" at {file}"),
                        if row.report.place(row.subject).is_some_and(|it| it.last > it.first) {
                            ", lines "
                        } else {
                            ", line "
                        },
                        1,
                    )
                }),
                href,
            }
        };
        let view = |row: Row<'a>, depth, otherwise: Option<&'a str>| NestRow {
            link: link(row),
            depth,
            is_current: row.subject == own.subject,
            role: row.analysis().and_then(|analysis| analysis.role_label.as_deref()).or(otherwise),
            verdict: frame
                .advice()
                .verdict(row.subject)
                .filter(|_| !row.is_unsampled())
                .map_or("", |verdict| verdict.finding.rule.title),
            elapsed: row.elapsed_s().map(number::seconds).unwrap_or_default(),
        };
        let outer = rows.iter().zip(0..).map(|(&row, depth)| view(row, depth, None));
        let inner = hottest(inside).map(|node| view(node.row, depth + node.depth, None));
        let versions = versions.iter().take(MOST_VERSIONS).map(|&row| view(row, depth, Some("version")));
        Some(Self { rows: outer.chain(inner).chain(versions).collect(), more })
    }
}

/// The root and the hottest below it, in their order. A node is as hot as all inside it, so its parent is kept too.
fn hottest<'b, 'a>(nodes: &'b [Node<'a>]) -> impl Iterator<Item = &'b Node<'a>> {
    let mut kept: Vec<usize> = (0..nodes.len()).collect();
    kept.sort_by(|&a, &b| nodes[b].seconds.total_cmp(&nodes[a].seconds));
    kept.truncate(1 + MOST_INNER_LOOPS);
    kept.sort_unstable();
    kept.into_iter().map(|index| &nodes[index])
}
