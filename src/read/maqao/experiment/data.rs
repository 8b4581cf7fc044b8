//! Opens the data files of an experiment directory: CSV, Lua and JSON.

use std::path::Path;

use serde_json::Value;

use super::no_table;
use crate::read::maqao::lua;
use crate::read::maqao::table::split::Syntax;
use crate::read::maqao::table::{Table, TextRow};
use crate::support::error::{Error, InFile, Result};
use crate::support::files;

pub(crate) fn with_rows<T>(path: &Path, read: impl FnOnce(Vec<TextRow>) -> Result<T>) -> Result<T> {
    Syntax::Csv(b';').rows(&files::read_text(path)?).and_then(read).in_file(path)
}

/// For a CSV file of functions or loops.
pub(crate) fn with_table<T>(path: &Path, read: impl FnOnce(&Table) -> Result<T>) -> Result<T> {
    with_rows(path, |rows| {
        let table = Table::find_all(rows)?.pop().ok_or_else(|| no_table(path))?;
        table.check_last_row(true)?;
        read(&table)
    })
}

/// A Lua file, or JSON with MAQAO's trailing commas and raw tabs.
pub(crate) fn value(path: &Path) -> Result<Value> {
    let text = files::read_text(path)?;
    if path.extension().is_some_and(|extension| extension == "json") {
        let parsed = jsonc_parser::parse_to_ast(&text, &Default::default(), &Default::default());
        Ok(parsed.map_err(Error::new).in_file(path)?.value.map_or(Value::Null, Value::from))
    } else {
        lua::parse(&text).in_file(path)
    }
}
