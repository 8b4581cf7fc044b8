//! Reads a comparison's functions. MAQAO gives a function a new row when its module changes; here it stays one.

use std::collections::HashMap;

use super::columns::Field;
use super::{Table, cells};
use crate::profile::{Kind, Timing};
use crate::read::maqao::builder::Builder;
use crate::support::error::Result;

struct Compared<'a> {
    module: Option<&'a str>,
    timings: Vec<Option<Timing>>,
}

pub(crate) fn read(table: &Table, builder: &mut Builder) -> Result<()> {
    builder.report.kind = Kind::Comparison;
    let mut groups: Vec<(String, Vec<Compared>)> = Vec::new();
    let mut by_name = HashMap::new();
    table.each_record(|record| {
        let name = cells::function_name(cells::unmark(record.text(Field::Name).unwrap_or_default()).0);
        let name = without_link_suffix(&name).to_owned();
        let timings = (0..table.header.runs.len()).map(|run| record.timing(run, true, &[])).collect::<Result<_>>()?;
        let index = *by_name.entry(name.clone()).or_insert(groups.len());
        if index == groups.len() {
            groups.push((name, Vec::new()));
        }
        groups[index].1.push(Compared { module: record.text(Field::Module), timings });
        Ok(())
    })?;

    for (name, rows) in groups {
        // Rows that share a run are different functions, and nothing tells which of the others goes with which.
        let shares_run = |run: usize| rows.iter().filter(|row| row.timings[run].is_some()).count() > 1;
        let is_one = !(0..table.header.runs.len()).any(shares_run);
        for rows in rows.chunks(if is_one { rows.len() } else { 1 }) {
            let id = builder.add_function(rows[0].module, &name, None);
            builder.report[id].listed = true;
            for row in rows {
                for (run, timing) in row.timings.iter().enumerate() {
                    let Some(timing) = timing else { continue };
                    builder.measure(run, id.into(), timing.clone());
                    builder.run(run).modules.extend(row.module.map(str::to_owned));
                }
            }
        }
    }
    Ok(())
}

/// Link-time optimization renames `f` to `f.lto_priv.0`.
pub(crate) fn without_link_suffix(name: &str) -> &str {
    name.rsplit_once(".lto_priv.").filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(name, |(name, _)| name)
}
