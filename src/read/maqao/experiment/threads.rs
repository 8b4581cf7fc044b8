//! The seconds that each thread spent in each function and loop, from the profiler's file for each thread.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::data;
use crate::profile::Subject;
use crate::read::maqao::builder::Builder;
use crate::read::maqao::table::{Field, Shape, cells};
use crate::support::error::Result;

pub(crate) fn read(files: &BTreeMap<String, PathBuf>, run: usize, builder: &mut Builder) -> Result<()> {
    for prefix in ["lprof_functions_", "lprof_loops_"] {
        let threads: BTreeMap<_, _> =
            files.iter().filter_map(|(name, path)| Some((thread(name.strip_prefix(prefix)?)?, path))).collect();
        threads.keys().for_each(|(host, ..)| builder.private.add_host(host));
        let paths: Vec<&PathBuf> = threads.into_values().collect();
        let read: Vec<_> = paths.par_iter().map(|path| seconds_in(path, builder)).collect();
        let run = builder.run(run);
        for (thread, seconds) in read.into_iter().enumerate() {
            for (subject, seconds) in seconds? {
                let timing = match subject {
                    Subject::Function(id) => run.functions.get_mut(id.0),
                    Subject::Loop(id) => run.loops.get_mut(id.0),
                };
                // A thread's file leaves out the rows that it never ran.
                if let Some(Some(timing)) = timing {
                    timing.per_thread_s.resize(paths.len(), 0.0);
                    timing.per_thread_s[thread] = seconds;
                }
            }
        }
    }
    Ok(())
}

/// Whether `file` lies in the profiler's folder and holds the profile of one thread.
pub(crate) fn is_thread_file(file: &Path) -> bool {
    let mut names = file.iter().rev().map(|name| name.to_string_lossy());
    let (Some(name), Some(folder)) = (names.next(), names.next()) else { return false };
    folder.starts_with("lprof") && name.starts_with("lprof_") && thread(&name).is_some()
}

/// `<host>_<process>_<thread>.csv`; the host may hold underscores.
fn thread(name: &str) -> Option<(&str, u64, u64)> {
    let mut parts = name.strip_suffix(".csv")?.rsplitn(3, '_');
    let (thread, process) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
    Some((parts.next()?, process, thread))
}

fn seconds_in(path: &Path, builder: &Builder) -> Result<Vec<(Subject, f64)>> {
    let mut found = Vec::new();
    data::with_table(path, |table| {
        let is_function = table.header.shape == Shape::Functions;
        table.each_record(|record| {
            let (module, timing) =
                (record.text(Field::Module), record.timing(0, is_function, &[])?.unwrap_or_default());
            found.extend(if is_function {
                let name = cells::function_name(record.text(Field::Name).unwrap_or_default());
                let number = record.text(Field::FunctionNumber).and_then(|number| number.parse().ok());
                builder.known_function(module, &name, number).map(Subject::from).zip(timing.inclusive.wall_s)
            } else {
                let number = cells::loop_id(record.text(Field::LoopId).unwrap_or_default())?;
                builder.find_loop(module, number).map(Subject::from).zip(timing.exclusive.wall_s)
            });
            Ok(())
        })
    })?;
    Ok(found)
}
