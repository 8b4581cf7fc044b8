//! Flame graphs with loops as frames: of a recording's calls, or of any report's functions and their loops.

mod outline;

use self::outline::{Branch, Content, MOST_FRAMES, outline, without_recursion};
use super::tables::hottest_first;
use super::tree::{Node, forest};
use crate::profile::library::Library;
use crate::profile::{CallNode, Subject};
use crate::site::Frame;
use crate::site::chart::{Chart, Flame, FlameFrame, Hint, Ink};
use crate::text::{counted, number};

const KEYS: [(Ink, &str); 5] = [
    (Ink::Blue, "Function"),
    (Ink::Sky, "Loop"),
    (Ink::Red, "On few threads"),
    (Ink::Green, "Library"),
    (Ink::Pink, "Waiting or MPI"),
];

pub(crate) fn of_calls(frame: &Frame<'_>, calls: &[CallNode]) -> Option<Chart> {
    draw(frame, &without_recursion(calls), ("All samples", "The calls and loops of the run, by processor time"))
}

/// All functions of the frame's run. Only those that can get a frame have their loops looked at.
pub(crate) fn of_run(frame: &Frame<'_>) -> Option<Chart> {
    let functions = frame.report().function_ids().filter(|&id| frame.shows(id));
    let functions = hottest_first(functions.map(|id| frame.row(id)));
    let (hot, cold) = functions.split_at(functions.len().min(MOST_FRAMES));
    let cold =
        cold.iter().map(|&row| Node { row, depth: 0, seconds: row.elapsed_s().unwrap_or(0.0), was_sampled: true });
    of_functions(frame, &forest(frame, hot).into_iter().chain(cold).collect::<Vec<_>>())
}

pub(crate) fn of_functions(frame: &Frame<'_>, forest: &[Node<'_>]) -> Option<Chart> {
    let mut path = Vec::new();
    let nodes = forest.iter().enumerate().map(|(at, node)| {
        path.truncate(node.depth);
        let parent = path.last().copied();
        path.push(at);
        CallNode { parent, subject: node.row.subject, seconds: node.seconds }
    });
    draw(
        frame,
        &nodes.collect::<Vec<_>>(),
        ("All functions", "Functions by elapsed seconds, with their loops below them"),
    )
}

fn draw(frame: &Frame<'_>, nodes: &[CallNode], (whole, description): (&str, &str)) -> Option<Chart> {
    let top = Some(outline(nodes)).filter(|top| !top.is_empty())?;
    let whole_s = nodes.iter().filter(|node| node.parent.is_none()).map(|node| node.seconds).sum();
    let mut painter = Painter { frame, whole_s, inks: Vec::new() };
    let root = FlameFrame {
        label: whole.into(),
        size: whole_s,
        ink: Ink::Grey,
        hint: Hint { text: format!("{whole}: {}", number::seconds(whole_s)), href: None },
        below: painter.row(top),
    };
    let keys = KEYS.into_iter().filter(|(ink, _)| painter.inks.contains(ink)).map(|(ink, label)| (ink, label.into()));
    Some(
        Flame { description: description.into(), root, script: frame.href("assets/flame.js") }.draw().with_legend(keys),
    )
}

struct Painter<'a> {
    frame: &'a Frame<'a>,
    whole_s: f64,
    /// Those used so far.
    inks: Vec<Ink>,
}

impl Painter<'_> {
    fn row(&mut self, row: Vec<Branch>) -> Vec<FlameFrame> {
        row.into_iter().map(|branch| self.paint(branch)).collect()
    }

    fn paint(&mut self, Branch { content, seconds, below }: Branch) -> FlameFrame {
        let sum = |label: String| (label.clone(), label, None, Ink::Grey);
        let (label, title, href, ink) = match content {
            Content::Code(subject) => {
                let link = self.frame.link_to(subject);
                (self.label(subject), link.label, Some(link.href), self.ink(subject))
            }
            Content::Chain(count) => sum(format!("{count} more frames, one below the other")),
            Content::Smaller(count) => sum(counted(count, "smaller frame")),
        };
        self.inks.push(ink);
        let share = number::percent(100.0 * seconds / self.whole_s);
        let hint = Hint { text: format!("{title}: {}, {share} of this graph", number::seconds(seconds)), href };
        FlameFrame { label, size: seconds, ink, hint, below: self.row(below) }
    }

    /// A narrow frame shows only the start of its label, so a loop starts with its line.
    fn label(&self, subject: Subject) -> String {
        let report = self.frame.report();
        match (subject, report.place(subject)) {
            (Subject::Loop(_), Some(place)) => format!("{}:{}", place.file_name(), place.first),
            _ => report.title_of(subject),
        }
    }

    fn ink(&self, subject: Subject) -> Ink {
        let (report, function) = (self.frame.report(), self.frame.report().function_of(subject));
        match (Library::of(&report[function], self.frame.run().timing(function)), subject) {
            (Some(library), _) if library.is_idle() => Ink::Pink,
            (Some(_), _) => Ink::Green,
            _ if self.frame.row(subject).is_under_threaded() => Ink::Red,
            (None, Subject::Function(_)) => Ink::Blue,
            (None, Subject::Loop(_)) => Ink::Sky,
        }
    }
}
