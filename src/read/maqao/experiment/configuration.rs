//! What ONE View was told to run. A configuration is a program, which may be past reading; no figure depends on it.

use serde_json::Value;

use super::{Layout, data, read_page};
use crate::profile::Launcher;
use crate::read::maqao::builder::{Builder, Fill};
use crate::read::maqao::html::overview;
use crate::read::maqao::words;

/// The one environment variable that is read.
const THREADS_VARIABLE: &str = "OMP_NUM_THREADS";

pub(crate) fn read(layout: &Layout, builder: &mut Builder) {
    for (index, run) in builder.report.runs.iter_mut().enumerate() {
        let path = ["json", "lua"].iter().find_map(|kind| layout.file(&format!("shared/run_{index}/config.{kind}")));
        let Some(file) = path.and_then(|path| data::value(&path).ok()) else { continue };
        let settings = file.get("config").unwrap_or(&file);
        // The first page of several runs leaves out their commands.
        run.arguments_hash.fill(settings["run_command"].as_str().map(words::arguments_hash));
        run.configured_threads = threads(|key| settings.get(key).map(Value::to_string));
    }
    let page = read_page(layout, "config.html", |page| {
        let rows = overview::settings(page);
        for (index, run) in builder.report.runs.iter_mut().enumerate() {
            let setting = |key: &str| Some(rows.iter().find(|row| row.cell(0) == key)?.cell(index + 1).to_owned());
            run.configured_threads.fill(threads(setting));
        }
        Ok(())
    });
    builder.damage.extend(page.err());
    let is_configured = builder.report.runs.iter().any(|run| run.configured_threads.is_some());
    builder.report.producer.launcher =
        is_configured.then(|| Launcher { setting: "mpi_command".into(), placeholder: "<number_processes>".into() });
}

/// Processes times the threads of each. `setting` gives a setting's value as text, in whatever syntax.
fn threads(setting: impl Fn(&str) -> Option<String>) -> Option<u32> {
    let from_variable = || first_number(setting("environment_variables")?.split_once(THREADS_VARIABLE)?.1);
    let each = from_variable().or_else(|| first_number(&setting("omp_num_threads")?));
    first_number(&setting("number_processes")?)?.checked_mul(each.unwrap_or(1))
}

/// Before the end of the table that the text lies in.
fn first_number(text: &str) -> Option<u32> {
    text.split('}').next()?.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}
