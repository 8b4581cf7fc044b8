//! What a site that anybody can read must not hold.

use super::Book;
use super::notes::Notes;
use crate::profile::toolchain::without_macro_values;
use crate::profile::{Remark, Report};

/// Leaves out source text, assembly, the values of macros, trials' patches, logs and commands, the review page,
/// and all of each note but its status, which stays so that the plans' totals do.
pub(crate) fn redact(book: &mut Book) {
    book.is_public = true;
    redact_notes(&mut book.notes);
    book.trials.values_mut().for_each(|trials| trials.redact());
    book.reports.iter_mut().for_each(redact_report);
}

fn redact_notes(notes: &mut Notes) {
    notes.text.clear();
    for note in &mut notes.all {
        (note.owner, note.ticket, note.comment) = (None, None, None);
    }
}

fn redact_report(report: &mut Report) {
    let functions = report.functions.iter_mut().map(|function| &mut function.listing);
    for listing in functions.chain(report.loops.iter_mut().map(|code| &mut code.listing)) {
        listing.source.clear();
        listing.assembly.clear();
    }
    // Compilers quote statements. The cause is kept, and with it the advice.
    for remark in report.loops.iter_mut().flat_map(|code| &mut code.compiler_remarks) {
        remark.message = "a public site keeps no message".into();
    }
    texts_with_flags(report).for_each(|text| *text = without_macro_values(text));
}

fn texts_with_flags(report: &mut Report) -> impl Iterator<Item = &mut String> {
    let of_runs = report.runs.iter_mut().flat_map(|run| {
        let metrics = run.global_metrics.iter_mut().map(|(_, value)| value);
        run.flags.iter_mut().chain(&mut run.command).chain(metrics).chain(texts_of(&mut run.remarks))
    });
    let of_functions = report
        .functions
        .iter_mut()
        .flat_map(|function| function.flags.iter_mut().chain(texts_of(&mut function.listing.remarks)));
    of_runs.chain(of_functions).chain(report.loops.iter_mut().flat_map(|code| texts_of(&mut code.listing.remarks)))
}

fn texts_of(remarks: &mut [Remark]) -> impl Iterator<Item = &mut String> {
    remarks.iter_mut().flat_map(|remark| {
        [&mut remark.title, &mut remark.text].into_iter().chain(&mut remark.details).chain(&mut remark.workaround)
    })
}
