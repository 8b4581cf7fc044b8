//! Snapshots from before reports named their producer. They are all MAQAO's, and hold its words and its raw counts.

use super::builder::Builder;
use super::html::END_OF_TOOLTIPS;
use crate::profile::Report;
use crate::read::draft::Draft;

/// Works out what later snapshots store, in the same way as for a report that was just read.
pub(crate) fn upgrade(mut report: Report, version: Option<String>) -> Draft {
    report.producer.version = version;
    for function in &mut report.functions {
        function.flags.iter_mut().chain([&mut function.key, &mut function.name]).for_each(cut_script);
    }
    for run in &mut report.runs {
        run.global_metrics.iter_mut().map(|(_, value)| value).chain(&mut run.flags).for_each(cut_script);
    }
    Builder::from(report).finish()
}

/// In a snapshot from 0.1.0, the text of a page's last tooltip may run on into the page's script.
fn cut_script(text: &mut String) {
    text.truncate(text.find(END_OF_TOOLTIPS).unwrap_or(text.len()));
}
