//! Every text of a report, with how much of it may change.

use rayon::prelude::*;

use crate::profile::{Listing, Machine, Remark, Report};

/// How much of a text may change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Text {
    /// A title or a file's name, in which `_` separates words.
    Label,
    /// Remarks, flags and commands.
    Prose,
    /// What the program, the processor or the profiler calls something, be it also an account's name: only paths go.
    Name,
    /// Source code, where `a /b/c` divides and any word may be a variable: only paths through an account's folder go.
    Code,
}

/// Visits every string that came from the input, other than source files' names.
pub(crate) fn each_text(report: &mut Report, visit: &(dyn Fn(&mut String, Text) + Sync)) {
    let all = |kind, texts: &mut dyn Iterator<Item = &mut String>| texts.for_each(|text| visit(text, kind));
    all(Text::Label, &mut [&mut report.name, &mut report.title].into_iter());
    all(Text::Name, &mut report.date.iter_mut().chain(&mut report.program));
    all(Text::Name, &mut report.producer.version.iter_mut().chain([&mut report.producer.name]));
    let of_remark = |remark: &mut Remark| {
        let texts = [&mut remark.title, &mut remark.text].into_iter();
        all(Text::Prose, &mut texts.chain(&mut remark.details).chain(&mut remark.workaround));
    };
    for run in &mut report.runs {
        all(Text::Name, &mut run.all_categories_mut().map(|category| &mut category.name));
        visit(&mut run.name, Text::Label);
        let Machine { cpu, architecture, microarchitecture, target, cores: _ } = &mut run.machine;
        all(Text::Name, &mut [cpu, architecture, microarchitecture, target].into_iter().flatten());
        all(Text::Prose, &mut run.flags.iter_mut().chain(&mut run.command));
        all(Text::Prose, &mut run.global_metrics.iter_mut().flat_map(|(label, value)| [label, value]));
        let mut modules: Vec<String> = std::mem::take(&mut run.modules).into_iter().collect();
        all(Text::Name, &mut modules.iter_mut());
        run.modules.extend(modules);
        run.remarks.iter_mut().for_each(of_remark);
    }
    let of_listing = |listing: &mut Listing| {
        all(Text::Code, &mut listing.source.iter_mut().flat_map(|excerpt| &mut excerpt.lines).map(|(_, line)| line));
        all(Text::Name, &mut listing.assembly.iter_mut().map(|instruction| &mut instruction.text));
        for caller in listing.call_chains.iter_mut().flat_map(|chain| &mut chain.callers) {
            all(Text::Name, &mut caller.module.iter_mut().chain([&mut caller.name]));
        }
        listing.remarks.iter_mut().for_each(of_remark);
    };
    report.functions.par_iter_mut().for_each(|function| {
        all(Text::Name, &mut function.module.iter_mut().chain([&mut function.key, &mut function.name]));
        all(Text::Prose, &mut function.flags.iter_mut());
        of_listing(&mut function.listing);
    });
    report.loops.par_iter_mut().for_each(|code| {
        all(Text::Name, &mut code.module.iter_mut().chain([&mut code.key]));
        all(Text::Name, &mut code.analysis.bottlenecks.iter_mut().chain(&mut code.analysis.role_label));
        if let Some(own) = &mut code.own_analysis {
            all(Text::Name, &mut own.bottlenecks.iter_mut().chain(&mut own.role_label));
        }
        if let Some(facts) = &mut code.facts {
            all(Text::Name, &mut facts.calls.iter_mut().flat_map(|call| &mut call.name).chain([&mut facts.cpu]));
        }
        of_listing(&mut code.listing);
    });
}
