//! The loops of a comparison. Each belongs to one run, since every build numbers its loops anew.

use std::collections::HashMap;

use rayon::prelude::*;

use super::owners::Owners;
use super::{Layout, read_page};
use crate::profile::{Function, FunctionId, Loop, LoopId, Run, Timing};
use crate::read::maqao::builder::{Builder, Fill};
use crate::read::maqao::html::compared;
use crate::read::maqao::table::without_link_suffix;
use crate::support::error::Result;

pub(crate) fn read_loops(layout: &Layout, builder: &mut Builder) -> Result<()> {
    let nested = |run: usize| {
        let folder = layout.page(&format!("detailed/run_{}", run + 1))?;
        // A report that holds itself, through a link, would never end.
        let layout = Layout::detect(&folder).pop().filter(|layout| layout.page("loops_index.html").is_some())?;
        layout.page("functions.html").is_none().then(|| super::read(&layout))
    };
    let nested: Vec<_> = (0..builder.report.runs.len()).into_par_iter().map(nested).collect();
    let has_report: Vec<bool> = nested.iter().map(Option::is_some).collect();
    for (run, report) in nested.into_iter().enumerate() {
        report.map_or(Ok(()), |report| report.map(|report| merge(report, run, builder)))?;
    }
    if has_report.iter().all(|&has| has) {
        return Ok(());
    }
    let mut functions = Vec::new();
    read_page(layout, "functions.html", |page| compared::functions(page).map(|found| functions = found))?;
    let mut owners = Owners::new(functions, builder);
    read_page(layout, "loops.html", |page| {
        for found in compared::loops(page)?.into_iter().filter(|found| has_report.get(found.run) == Some(&false)) {
            let function = owners.of(&found).unwrap_or_else(|| builder.function_of_loop(None, "", None, None));
            add_loop(Loop { function, ..found.code }, Some(found.timing), found.run, builder);
        }
        Ok(())
    })
}

fn add_loop(code: Loop, timing: Option<Timing>, run: usize, builder: &mut Builder) {
    let id = LoopId(builder.report.loops.len());
    let key = format!("r{run}/{}:{}", code.module.as_deref().unwrap_or_default(), code.id);
    builder.report.loops.push(Loop { key, ..code });
    timing.into_iter().for_each(|timing| builder.measure(run, id.into(), timing));
}

/// Takes all that the full report of one run adds to the comparison.
fn merge(nested: Builder, run: usize, builder: &mut Builder) {
    let mut report = nested.report;
    builder.private.absorb(nested.private);
    builder.damage.extend(nested.damage);
    let own = report.runs.drain(..).next().unwrap_or_default();
    let Run { functions: mut function_timings, loops: mut loop_timings, .. } = own;
    let target = builder.run(run);
    target.categories.fill(own.categories);
    target.process_categories.fill(own.process_categories);
    target.machine.fill(own.machine);
    target.flags.fill(own.flags);
    target.command.fill(own.command);
    target.arguments_hash.fill(own.arguments_hash);
    target.remarks.extend(own.remarks);
    target.build_ids.extend(own.build_ids);

    let mut by_name: HashMap<String, Vec<FunctionId>> = HashMap::new();
    builder.report.function_ids().for_each(|id| by_name.entry(builder.report[id].name.clone()).or_default().push(id));
    let mut ids = Vec::new();
    for (index, function) in report.functions.into_iter().enumerate() {
        let name = without_link_suffix(&function.name);
        let id = match by_name.get(name).map(Vec::as_slice) {
            Some(&[only]) => Some(only),
            _ => builder.known_function(function.module.as_deref(), name, None),
        };
        let id = id.unwrap_or_else(|| builder.add_function(function.module.as_deref(), name, None));
        let Function { listed, flags, place, listing, .. } = &mut builder.report[id];
        *listed |= function.listed;
        flags.fill(function.flags);
        place.fill(function.place);
        listing.fill(function.listing);
        if let Some(timing) = function_timings.get_mut(index).and_then(Option::take) {
            builder.measure(run, id.into(), timing);
        }
        ids.push(id);
    }
    let first = builder.report.loops.len();
    for (index, code) in report.loops.into_iter().enumerate() {
        let code = Loop { function: ids[code.function.0], parent: code.parent.map(|id| LoopId(first + id.0)), ..code };
        add_loop(code, loop_timings.get_mut(index).and_then(Option::take), run, builder);
    }
}
