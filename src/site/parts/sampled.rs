//! What the samples of a recording add to a page: time in calls, and what the registers show.

use serde::Serialize;

use super::{Fact, facts};
use crate::profile::{CallTime, Observed, ObservedStream, Row, SharedLines, Trips};
use crate::site::{Frame, Link};
use crate::text::{counted, number};

const MOST_CALLS: usize = 12;
const MOST_STREAMS: usize = 24;
const UNKNOWN: &str = "unknown";

#[derive(Serialize)]
pub(crate) struct SampledView {
    calls: Vec<Call>,
    observed: Vec<Fact>,
}

#[derive(Serialize)]
struct Call {
    link: Link,
    line: Option<u32>,
    seconds: String,
}

impl SampledView {
    pub(crate) fn new(frame: &Frame<'_>, row: &Row<'_>) -> Option<Self> {
        let detail = row.timing()?.detail.as_deref()?;
        let call = |call: &CallTime| Call {
            link: frame.link_to(call.function),
            line: call.line,
            seconds: number::seconds(call.seconds),
        };
        let calls = detail.calls.iter().filter(|call| frame.has_page(call.function)).take(MOST_CALLS).map(call);
        let is_innermost = row.subject.as_loop().is_some_and(|id| !row.report[id].has_inner_loops());
        let observed = detail.observed.as_ref().map(|observed| observations(observed, is_innermost));
        Some(Self { calls: calls.collect(), observed: observed.unwrap_or_default() })
    }
}

fn observations(observed: &Observed, is_innermost: bool) -> Vec<Fact> {
    let or_unknown = |text: Option<String>| is_innermost.then(|| text.unwrap_or_else(|| UNKNOWN.into()));
    let whole = [
        ("Iterations of the machine code".to_owned(), or_unknown(observed.trips.map(trips))),
        ("Shared cache lines".to_owned(), observed.shared_lines.as_ref().map(sharing)),
    ];
    let moving = observed.streams.iter().filter(|stream| stream.step != Some(0)).take(MOST_STREAMS);
    facts(whole.into_iter().chain(moving.map(|it| (format!("Access at {:x}", it.instruction), Some(steps(it))))))
}

fn trips(Trips { typical, most }: Trips) -> String {
    let [usual, longest] = [typical, most].map(|count| number::grouped(count as usize));
    if typical == most { format!("about {usual}") } else { format!("about {usual}, and up to {longest}") }
}

fn sharing(shared: &SharedLines) -> String {
    let how = if shared.is_false { "each to its own bytes (false sharing)" } else { "to the same bytes" };
    format!("{} threads write to {}, {how}", shared.threads, counted(shared.lines as usize, "line"))
}

fn steps(stream: &ObservedStream) -> String {
    let bytes = |step: i64| {
        format!("{}{} bytes", if step < 0 { "−" } else { "" }, number::grouped(step.unsigned_abs() as usize))
    };
    let own = stream.step.map_or(format!("step {UNKNOWN}"), |step| format!("steps {}", bytes(step)));
    let outer =
        stream.outer_steps.first().copied().flatten().map(|step| format!("; {} in the outer loop", bytes(step)));
    own + &outer.unwrap_or_default()
}
