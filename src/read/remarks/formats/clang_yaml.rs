//! LLVM's `*.opt.yaml`. Its writer uses so little of YAML that reading it by lines is enough, and is fast.

use std::io::Read;

use super::clang::Reasons;
use super::stream;
use crate::read::remarks::notes::{Collector, Location};
use crate::support::error::{Error, Result};

/// Of one record; what follows is skipped.
const MOST_BYTES: usize = 1 << 16;

pub(crate) fn read(text: impl Read, notes: &mut Collector) -> Result<()> {
    let mut reasons = Reasons::default();
    let mut record = String::new();
    let (mut number, mut opened_at, mut is_wanted) = (0, None, false);
    stream::for_each_line(text, |line| {
        number += 1;
        if line.starts_with("--- !") {
            (opened_at, is_wanted) = (Some(number), false);
            record.clear();
        } else if line == "..." {
            if let Some((at, message)) = parse(&record) {
                reasons.take(at, &message, notes);
            }
            (opened_at, is_wanted) = (None, false);
            record.clear();
        } else if let Some(pass) = line.strip_prefix("Pass:") {
            // The name is empty where a pragma asks for the loop to be vectorized.
            is_wanted = matches!(pass.trim_start(), "loop-vectorize" | "''");
        } else if is_wanted && record.len() < MOST_BYTES {
            record.extend(["\n", line]);
        }
    })?;
    reasons.flush(None, notes);
    match opened_at {
        Some(line) => Err(Error::new("the file ends inside a remark").at_line(line).help("compile its source again")),
        None => Ok(()),
    }
}

fn parse(record: &str) -> Option<(Location, String)> {
    let (fields, arguments) = record.split_once("\nArgs:")?;
    let (file, rest) = fields.split_once("File:")?.1.rsplit_once("Line:")?;
    let line = rest.split([',', '}']).next()?.trim().parse().ok()?;
    let file = unquote(file.trim_end().strip_suffix(',')?);
    let values = arguments.split("\n  - ").skip(1).filter_map(|argument| {
        let (_, value) = argument.split("\n    DebugLoc:").next()?.split_once(':')?;
        Some(unquote(value))
    });
    Some((Location { file, line }, values.collect()))
}

fn unquote(value: &str) -> String {
    let value = value.trim();
    match value.strip_prefix('\'').and_then(|value| value.strip_suffix('\'')) {
        Some(inner) => inner.replace("''", "'"),
        // The escapes that LLVM writes between double quotes are JSON's too.
        None if value.starts_with('"') => serde_json::from_str(value).unwrap_or_else(|_| value.to_owned()),
        None => value.to_owned(),
    }
}
