//! The nesting of loops, and the loops without samples, for an experiment directory that has no tree page.

use serde_json::Value;

use super::{Layout, data};
use crate::profile::{FunctionId, Level, LoopId};
use crate::read::limits;
use crate::read::maqao::builder::{Builder, Fill, unsampled};
use crate::read::maqao::table::cells;
use crate::support::error::{InFile, Result};

pub(crate) fn read(layout: &Layout, builder: &mut Builder) -> Result<()> {
    for (name, path) in layout.static_files("hierarchy") {
        // `fct_<module>_<id>.json`, or `<module>_fct_<id>.lua`.
        let Some((module, _)) = name.rsplit_once('_').filter(|_| name.contains("fct_") && !name.starts_with('.'))
        else {
            continue;
        };
        let module = module.strip_prefix("fct_").unwrap_or(module.trim_end_matches("_fct"));
        let file = data::value(&path)?;
        let loops = &file["__fct"]["loops"];
        if let Some(function) = function_of(loops, module, builder) {
            add_children(loops, &Nest { module, function, parent: None, depth: 1 }, builder).in_file(&path)?;
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Nest<'a> {
    module: &'a str,
    function: FunctionId,
    parent: Option<LoopId>,
    depth: usize,
}

/// The members named `_<loop id>`.
fn children(node: &Value) -> impl Iterator<Item = (u32, &Value)> {
    node.as_object()
        .into_iter()
        .flatten()
        .filter_map(|(key, child)| Some((key.strip_prefix('_')?.parse().ok()?, child)))
}

/// Older profiles give functions no id, so a function is found through any of its loops.
fn function_of(node: &Value, module: &str, builder: &Builder) -> Option<FunctionId> {
    children(node).find_map(|(number, child)| {
        let known = builder.find_loop(Some(module), number).map(|id| builder.report[id].function);
        known.or_else(|| function_of(child, module, builder))
    })
}

fn add_children(node: &Value, nest: &Nest, builder: &mut Builder) -> Result<()> {
    limits::check_nesting(nest.depth)?;
    for (number, child) in children(node) {
        let id = builder.find_loop(Some(nest.module), number).unwrap_or_else(|| {
            let id = builder.add_loop(Some(nest.module), number, nest.function);
            (0..builder.report.runs.len()).for_each(|run| builder.measure(run, id.into(), unsampled()));
            id
        });
        // A loop that is named twice must not become its own ancestor.
        if std::iter::successors(nest.parent, |&outer| builder.report[outer].parent)
            .take(nest.depth)
            .any(|outer| outer == id)
        {
            continue;
        }
        let code = &mut builder.report[id];
        (code.function, code.parent) = (nest.function, nest.parent);
        code.place.fill(child["src"].as_str().and_then(|src| cells::places(src).pop()));
        code.level.fill(Some(match (nest.parent, children(child).next()) {
            (None, None) => Level::Single,
            (None, Some(_)) => Level::Outermost,
            (Some(_), None) => Level::Innermost,
            (Some(_), Some(_)) => Level::InBetween,
        }));
        add_children(child, &Nest { parent: Some(id), depth: nest.depth + 1, ..*nest }, builder)?;
    }
    Ok(())
}
