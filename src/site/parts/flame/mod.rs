//! Flame graphs with loops as frames: of a recording's calls, or of any report's functions and their loops.

mod calls;
mod outline;

use self::calls::{Role, untangled};
use self::outline::{Branch, Content, MOST_FRAMES, outline, top_row_s};
use super::tables::hottest_first;
use super::tree::{Node, forest};
use crate::profile::library::Library;
use crate::profile::{CallNode, FunctionId, Name, Subject};
use crate::site::Frame;
use crate::site::chart::{Chart, Flame, FlameFrame, Hint, Ink};
use crate::text::{counted, number};

/// The C library's, though it is linked into the program.
const ENTRY_POINT: &str = "_start";

const KEYS: [(Ink, &str); 5] = [
    (Ink::Blue, "Function"),
    (Ink::Sky, "Loop"),
    (Ink::Red, "On few threads"),
    (Ink::Green, "Library"),
    (Ink::Pink, "Waiting or MPI"),
];

pub(crate) fn of_calls(frame: &Frame<'_>, calls: &[CallNode]) -> Option<Chart> {
    let report = frame.report();
    let role = |id: FunctionId| match library(frame, id) {
        Some(library) if library.is_idle() => Role::Runtime,
        Some(_) => Role::Library,
        None if report[id].name == ENTRY_POINT => Role::Library,
        None if Name::of(&report[id].name).is_region() => Role::Region,
        None => Role::Own,
    };
    let roles: Vec<Role> = report.function_ids().filter(|_| !calls.is_empty()).map(role).collect();
    let calls = untangled(calls, |subject| roles[report.function_of(subject).0]);
    let whole = format!("All samples: {}", number::seconds(top_row_s(&calls)));
    draw(frame, &calls, whole, "The calls and loops of the run, by processor time")
}

fn library(frame: &Frame<'_>, id: FunctionId) -> Option<Library> {
    Library::of(&frame.report()[id], frame.run().timing(id))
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
    // Their sum is not shown: a thread that waits and the code that it waits for take the same seconds.
    let (nodes, whole): (Vec<_>, _) = (nodes.collect(), "All functions".into());
    draw(frame, &nodes, whole, "Functions by elapsed seconds, with their loops below them")
}

fn draw(frame: &Frame<'_>, nodes: &[CallNode], whole: String, description: &str) -> Option<Chart> {
    let top = Some(outline(nodes)).filter(|top| !top.is_empty())?;
    let mut painter = Painter { frame, inks: Vec::new() };
    let root = FlameFrame {
        prefix: String::new(),
        label: whole.clone(),
        size: top_row_s(nodes),
        ink: Ink::Grey,
        hint: Hint { text: whole, href: None },
        below: painter.row(top),
    };
    let keys = KEYS.into_iter().filter(|(ink, _)| painter.inks.contains(ink)).map(|(ink, label)| (ink, label.into()));
    Some(
        Flame { description: description.into(), root, script: frame.href("assets/flame.js") }.draw().with_legend(keys),
    )
}

struct Painter<'a> {
    frame: &'a Frame<'a>,
    /// Those used so far.
    inks: Vec<Ink>,
}

impl Painter<'_> {
    fn row(&mut self, row: Vec<Branch>) -> Vec<FlameFrame> {
        row.into_iter().map(|branch| self.paint(branch)).collect()
    }

    fn paint(&mut self, Branch { content, seconds, below }: Branch) -> FlameFrame {
        let sum = |label: String| ((String::new(), label.clone()), label, None, Ink::Grey);
        let ((prefix, label), title, href, ink) = match content {
            Content::Code(subject) => {
                let link = self.frame.link_to(subject);
                (self.label(subject), link.label, Some(link.href), self.ink(subject))
            }
            Content::Chain(count) => sum(format!("{count} more frames, one below the other")),
            Content::Smaller(count) => sum(counted(count, "smaller frame")),
        };
        self.inks.push(ink);
        let hint = Hint { text: format!("{title}: {}", number::seconds(seconds)), href };
        FlameFrame { prefix, label, size: seconds, ink, hint, below: self.row(below) }
    }

    /// A prefix that can be spared, and the rest.
    fn label(&self, subject: Subject) -> (String, String) {
        let report = self.frame.report();
        match (subject, report.place(subject)) {
            (Subject::Loop(_), Some(place)) => (place.file_name().into(), format!(":{}", place.first)),
            (Subject::Loop(id), None) => (String::new(), report[id].title()),
            _ => (String::new(), report.title_of(subject)),
        }
    }

    fn ink(&self, subject: Subject) -> Ink {
        match (library(self.frame, self.frame.report().function_of(subject)), subject) {
            (Some(library), _) if library.is_idle() => Ink::Pink,
            (Some(_), _) => Ink::Green,
            _ if self.frame.row(subject).is_under_threaded() => Ink::Red,
            (None, Subject::Function(_)) => Ink::Blue,
            (None, Subject::Loop(_)) => Ink::Sky,
        }
    }
}
