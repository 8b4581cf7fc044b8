//! A picture of how a loop walks memory: each array's step, the part of a cache line that it uses, and the footprint.

use std::fmt::Write;

use serde::Serialize;
use tera::Value;

use crate::advice::{ArrayStep, ArrayWalk, WalkManner};
use crate::measure::words;
use crate::profile::facts::LINE_BYTES;
use crate::profile::{CacheSizes, Footprint, LoopId, Row, Strides};
use crate::site::Frame;
use crate::site::code::ShownSource;
use crate::text::{counted, escape_html, number};

/// The picture has this many cache lines, each as wide as its bytes, and this far apart.
const LINES: u64 = 4;
const LINE_PITCH: u64 = 76;
/// What is drawn for a stream that uses every byte, in elements of unknown size.
const WHOLE_LINES: (u64, u32, &[u32]) = (LINE_BYTES, LINE_BYTES as u32, &[]);
const MOST_ARRAYS: usize = 12;
const MOST_LINES: usize = 6;

#[derive(Serialize)]
pub(crate) struct MemoryView {
    /// The items of a list.
    arrays: Value,
    more: usize,
    /// `None` where the page has nothing to say of it.
    footprint: Option<FootprintView>,
}

#[derive(Serialize)]
struct FootprintView {
    words: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    levels: Vec<CacheLevel>,
}

#[derive(Serialize)]
struct CacheLevel {
    name: &'static str,
    size: String,
    /// Percent. The scale within a level is logarithmic.
    filled: u32,
}

/// One item of the list. Its texts are plain.
struct Strip<'a> {
    title: String,
    is_named: bool,
    /// Their numbers, each with its anchor if the page shows it.
    lines: Vec<(u32, Option<String>)>,
    access: String,
    /// The step, the size of an element and the offsets of the fields. `None` draws nothing.
    drawn: Option<(u64, u32, &'a [u32])>,
    words: String,
}

impl MemoryView {
    pub(crate) fn new(frame: &Frame<'_>, row: &Row<'_>, id: LoopId, source: &ShownSource<'_>) -> Option<Self> {
        let code = &row.report[id];
        let (mut html, mut more) = (String::new(), 0);
        if code.facts.is_some() {
            let mut arrays = frame.advice().arrays(row.report, id);
            arrays.sort_by_key(
                |array| matches!(array.manner.step, ArrayStep::Bytes(step) if step <= used(&array.manner)),
            );
            more = arrays.len().saturating_sub(MOST_ARRAYS);
            let file = code.place.as_ref().map(|place| place.file.as_str());
            arrays.iter().take(MOST_ARRAYS).for_each(|array| strip(array, file, source).write(&mut html));
        } else if let Some(strides) = code.analysis.strides {
            counted_strips(strides).for_each(|strip| strip.write(&mut html));
        }
        let observed = row.timing().and_then(|timing| timing.detail.as_deref()?.observed.as_ref());
        let footprint = match (observed.and_then(|it| it.footprint), &row.run.sampling) {
            (Some(footprint), sampling) => {
                let threads = row.threads().unwrap_or(1) / row.run.processes.unwrap_or(1).max(1);
                Some(against_caches(footprint, threads.max(1), sampling.as_ref().and_then(|it| it.caches)))
            }
            _ if html.is_empty() => return None,
            _ if code.has_inner_loops() => None,
            (None, Some(_)) => Some(unknown("unknown, as the samples do not show its addresses")),
            (None, None) => Some(unknown("unknown, as only a recording shows addresses")),
        };
        Some(Self { arrays: Value::safe_string(&html), more, footprint })
    }
}

fn used(manner: &WalkManner) -> u64 {
    u64::from(manner.element) * manner.fields.len().max(1) as u64
}

fn bytes(count: u64) -> String {
    counted(count as usize, "byte")
}

fn strip<'a>(array: &'a ArrayWalk, file: Option<&str>, source: &ShownSource<'_>) -> Strip<'a> {
    let WalkManner { loads, stores, element, is_only_moved, ref fields, step, outer_bytes } = array.manner;
    let used = used(&array.manner);
    let verb = [["", "stores"], ["loads", "loads and stores"]][usize::from(loads)][usize::from(stores)];
    let of_line = format!("{} of a cache line's {LINE_BYTES} bytes", used.min(LINE_BYTES));
    let is_plain_copy = is_only_moved && matches!(step, ArrayStep::Bytes(step) if step <= used);
    let own = match step {
        _ if is_plain_copy => "Uses all of each cache line. The code does not show the size of an element.".into(),
        ArrayStep::Bytes(step) if step <= used => format!("Steps {}, and uses all of each cache line.", bytes(step)),
        ArrayStep::Bytes(step) => {
            let percent = number::percent(used_percent(step, element, fields).round());
            format!("Steps {}, and uses {percent} of each cache line.", bytes(step))
        }
        ArrayStep::Row => format!("Steps a whole row, of unknown length. In long rows it uses {of_line}."),
        ArrayStep::RunTime => {
            "Its step is set at run time, so the part of a cache line that it uses is unknown.".into()
        }
        ArrayStep::Indirect => {
            format!("Its step depends on loaded data, so it is unknown. At worst it uses {of_line}.")
        }
        ArrayStep::Computed => "Its address is computed, so its step is unknown.".into(),
    };
    let outer = outer_bytes.map(|outer| format!(" The loop around it steps {}.", bytes(outer)));
    let several = if fields.len() > 1 { format!("{} fields of ", fields.len()) } else { String::new() };
    Strip {
        title: if array.names.is_empty() {
            counted(array.streams, "stream")
        } else {
            array.names.join(if array.names.len() > array.streams { " or " } else { ", " })
        },
        is_named: !array.names.is_empty(),
        lines: array
            .lines
            .iter()
            .take(MOST_LINES)
            .map(|&at| (at, source.line(file, at).map(|it| it.anchor())))
            .collect(),
        access: match is_only_moved {
            _ if is_plain_copy => format!("{verb} whole vectors"),
            true => format!("{verb} {}", bytes(used)),
            false => format!("{verb} {several}{}", bytes(element.into())),
        },
        drawn: match step {
            _ if is_plain_copy => Some(WHOLE_LINES),
            ArrayStep::Bytes(step) => Some((step, element, fields.as_slice())),
            _ => None,
        },
        words: own + &outer.unwrap_or_default(),
    }
}

/// Of the lines that it touches.
fn used_percent(step: u64, element: u32, fields: &[u32]) -> f64 {
    let span = u64::from(element) + u64::from(fields.iter().copied().max().unwrap_or(0));
    let fetched = step.min(span.next_multiple_of(LINE_BYTES)).max(1);
    (100.0 * f64::from(element) * fields.len().max(1) as f64 / fetched as f64).min(100.0)
}

/// A report's columns count the streams of each kind, and give no sizes.
fn counted_strips(strides: Strides) -> impl Iterator<Item = Strip<'static>> {
    let kinds = [
        (strides.indirect, "indirect", None, "The step depends on loaded data, so it is unknown."),
        (strides.fixed, "fixed stride", None, "It skips elements. The report does not say how many."),
        (strides.unknown, "unknown stride", None, "The machine code does not show the step."),
        (strides.unit, "unit stride", Some(WHOLE_LINES), "It uses all of each cache line."),
    ];
    kinds.into_iter().filter(|&(count, ..)| count > 0.0).map(|(count, kind, drawn, words)| Strip {
        title: format!("{} stream{}", number::plain(count), if count == 1.0 { "" } else { "s" }),
        is_named: false,
        lines: Vec::new(),
        access: kind.into(),
        drawn,
        words: words.into(),
    })
}

impl Strip<'_> {
    fn write(&self, html: &mut String) {
        let tag = if self.is_named { "code" } else { "b" };
        html.extend(["<li><span><", tag, ">"]);
        escape_html(html, &self.title);
        html.extend(["</", tag, "> <small>· ", &self.access]);
        for (position, (number, anchor)) in self.lines.iter().enumerate() {
            let before = if position > 0 {
                ", "
            } else if self.lines.len() > 1 {
                " on lines "
            } else {
                " on line "
            };
            match anchor {
                Some(anchor) => write!(html, "{before}<a href=\"#{anchor}\">{number}</a>"),
                None => write!(html, "{before}{number}"),
            }
            .expect("a string takes any text");
        }
        html.push_str("</small></span>");
        match self.drawn {
            Some((step, element, fields)) => draw(html, step, element, fields).expect("a string takes any text"),
            None => html.push_str("<i>unknown</i>"),
        }
        html.extend(["<small>", &self.words, "</small></li>"]);
    }
}

/// Where the first iterations fall, as offsets into the lines that they touch.
fn touched(step: u64, fields: &[u32]) -> Vec<u64> {
    let fields = if fields.is_empty() { &[0] } else { fields };
    let all = (0..LINES * LINE_BYTES)
        .flat_map(|it| fields.iter().map(move |&at| it.saturating_mul(step).saturating_add(at.into())));
    let (mut lines, mut offsets) = (Vec::new(), Vec::new());
    for address in all {
        let known = lines.iter().position(|&line| line == address / LINE_BYTES);
        let position = known.unwrap_or(lines.len()) as u64;
        if position == LINES {
            break;
        }
        lines.extend(known.is_none().then_some(address / LINE_BYTES));
        offsets.push(position * LINE_BYTES + address % LINE_BYTES);
    }
    offsets
}

fn draw(html: &mut String, step: u64, element: u32, fields: &[u32]) -> std::fmt::Result {
    // The stylesheet draws the lines themselves, behind this.
    let is_dense = step <= u64::from(element) * fields.len().max(1) as u64;
    let class = if is_dense {
        "dense"
    } else if step >= 2 * LINE_BYTES {
        "apart"
    } else {
        "sparse"
    };
    write!(
        html,
        "<svg class=\"{class}\" viewBox=\"0 0 292 14\" preserveAspectRatio=\"none\" aria-hidden=\"true\"><path d=\""
    )?;
    if is_dense && u64::from(element) >= LINE_BYTES {
        return write!(html, "M0 7h64m12 0h64m12 0h64m12 0h64\"/></svg>");
    }
    for offset in touched(step, fields) {
        let (line, within) = (offset / LINE_BYTES, offset % LINE_BYTES);
        // A gap parts the elements, unless they are too small for one.
        let width = u64::from(element).min(LINE_BYTES - within) - u64::from((4..LINE_BYTES as u32).contains(&element));
        write!(html, "M{} 7h{width}", line * LINE_PITCH + within)?;
    }
    write!(html, "\"/></svg>")
}

fn unknown(words: &str) -> FootprintView {
    FootprintView { words: words.into(), levels: Vec::new() }
}

/// Each of the `threads` has an L1 and an L2 cache of its own.
fn against_caches(
    Footprint { bytes, is_partial }: Footprint,
    threads: u32,
    caches: Option<CacheSizes>,
) -> FootprintView {
    let size = format!("{} {}", if is_partial { "at least" } else { "about" }, words::bytes(bytes as f64));
    let Some(CacheSizes { l1_bytes, l2_bytes, last_bytes }) = caches else {
        return unknown(&(size + "; the sizes of the caches are unknown"));
    };
    let (mut levels, mut below, mut home) = (Vec::new(), 1024.0, None);
    let all = [("L1", l1_bytes, threads), ("L2", Some(l2_bytes), threads), ("Last level", Some(last_bytes), 1)];
    let filled =
        |below: f64, room: f64| (100.0 * (bytes as f64 / below).ln() / (room / below).ln()).clamp(4.0, 100.0) as u32;
    for (name, each, count) in all.into_iter().filter_map(|(name, each, count)| Some((name, each? as f64, count))) {
        let (room, times) = (each * f64::from(count), if count > 1 { format!("{count} × ") } else { String::new() });
        let fits = bytes as f64 <= room;
        let filled = if home.is_some() {
            0
        } else if fits {
            filled(below, room)
        } else {
            100
        };
        levels.push(CacheLevel { name, size: times + &words::bytes(each), filled });
        (below, home) = (room, home.or(fits.then_some(name)));
    }
    let filled = if home.is_some() { 0 } else { filled(below, 64.0 * below) };
    levels.push(CacheLevel { name: "Memory", size: String::new(), filled });
    let verdict = match home {
        None => ", which is more than the caches hold".into(),
        Some(_) if is_partial => "; the addresses of some arrays are unknown".into(),
        Some("Last level") => ", which fits in the last-level cache".into(),
        Some(name) => format!(", which fits in the {name} cache"),
    };
    FootprintView { words: size + &verdict, levels }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_picture_holds_the_bytes_that_are_used() {
        assert_eq!(touched(8, &[]).len(), 32);
        assert_eq!(touched(11_264, &[]), [0, 64, 128, 192]);
        assert_eq!(touched(96, &[0, 8]), [0, 8, 96, 104, 128, 136, 224, 232]);
        let used = [(16, &[][..]), (11_264, &[]), (96, &[0, 8]), (48, &[0, 8, 16])];
        assert_eq!(used.map(|(step, fields)| used_percent(step, 8, fields)), [50.0, 12.5, 25.0, 50.0]);
    }

    #[test]
    fn a_footprint_fills_the_caches_that_it_exceeds() {
        let caches = Some(CacheSizes { l1_bytes: Some(64 << 10), l2_bytes: 1 << 20, last_bytes: 16 << 20 });
        let view = |bytes, is_partial, threads| {
            let view = against_caches(Footprint { bytes, is_partial }, threads, caches);
            (view.words, view.levels.iter().map(|level| level.filled).collect::<Vec<_>>())
        };
        assert_eq!(
            view(4 << 20, false, 1),
            ("about 4 MiB, which fits in the last-level cache".into(), vec![100, 100, 50, 0])
        );
        assert_eq!(view(4 << 20, false, 4), ("about 4 MiB, which fits in the L2 cache".into(), vec![100, 100, 0, 0]));
        assert!(view(1 << 30, true, 1).0.ends_with("more than the caches hold"));
        assert!(!view(4 << 10, true, 1).0.contains("fits"));
    }
}
