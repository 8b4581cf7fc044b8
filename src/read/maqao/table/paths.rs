//! A loop's analysis from a table with a row for each of its paths.

use super::analysis::{build, mean};
use super::columns::Field;
use super::{Header, Record, TextRow};
use crate::profile::Analysis;
use crate::read::maqao::number;
use crate::support::error::Result;

/// The row of averages, or else the mean of all rows.
pub(crate) fn over_paths(header: &Header, rows: &[TextRow]) -> Result<Analysis> {
    let mut paths: Vec<Record> = rows.iter().map(|row| Record::new(header, row)).collect();
    if let Some(&average) = paths.iter().find(|path| path.text(Field::PathId) == Some("AVG")) {
        paths = vec![average];
    }
    let number = |field| Ok(mean(paths.iter().filter_map(|path| worst_case(path.text(field)?, field))));
    build(number, |field| paths.last()?.text(field))
}

/// CQA writes some costs as a range, `4.00 - 5.00`, or as a list, `4.24, 5.24, `; and words where it has none.
fn worst_case(text: &str, field: Field) -> Option<f64> {
    let parse = |text: &str| number::parse(text, field.range()?).ok().flatten();
    let last = || text.trim_end_matches([',', ' ']).rsplit_once(['-', ' ']).filter(|(first, _)| !first.is_empty());
    parse(text).or_else(|| parse(last()?.1))
}
