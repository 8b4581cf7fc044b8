//! Reads a list of loops, a list of functions, or a tree of both.

use std::collections::{HashMap, HashSet};

use super::columns::Field;
use super::header::KEEP_COLUMNS;
use super::nesting::Nesting;
use super::record::Record;
use super::{Shape, Table, cells};
use crate::profile::span;
use crate::profile::{FunctionId, LoopId, Place, Subject};
use crate::read::maqao::builder::{Builder, Fill, unsampled};
use crate::support::error::{Error, Result};

struct Reader<'a> {
    builder: &'a mut Builder,
    first_run: usize,
    runs: usize,
    /// The function that the tree's next loops belong to.
    function: Option<FunctionId>,
    nesting: Nesting,
    functions_seen: HashSet<FunctionId>,
    /// How many rows so far had each module and name.
    namesakes: HashMap<(Option<&'a str>, &'a str), usize>,
    loops_seen: HashMap<LoopId, Record<'a>>,
}

pub(crate) fn read(table: &Table, builder: &mut Builder, first_run: usize) -> Result<()> {
    let mut reader = Reader {
        builder,
        first_run,
        runs: table.header.runs.len(),
        function: None,
        nesting: Nesting::default(),
        functions_seen: HashSet::new(),
        namesakes: HashMap::new(),
        loops_seen: HashMap::with_capacity(table.rows.len()),
    };
    table.each_record(|record| match table.header.shape {
        Shape::Loops => reader.listed_loop(record),
        _ => reader.tree_row(record),
    })
}

impl<'a> Reader<'a> {
    fn listed_loop(&mut self, record: Record<'a>) -> Result<()> {
        let number = cells::loop_id(record.text(Field::LoopId).unwrap_or_default())?;
        let (module, places) = location(record);
        let id = self.builder.find_loop(module, number).unwrap_or_else(|| {
            let name = cells::function_name(record.text(Field::Name).unwrap_or_default());
            let function = self.builder.function_of_loop(module, &name, function_number(record), places.first());
            self.builder.add_loop(module, number, function)
        });
        let code = &mut self.builder.report[id];
        code.level.fill(record.text(Field::Level).map(cells::level).transpose()?);
        code.analysis.fill(record.analysis()?);
        code.place.fill(span(places.iter()));
        if places.len() > 1 {
            code.regions.fill(places);
        }
        // Only the CSV files give the mean over threads, and only the pages the balance that follows from it.
        if let Some(mean_s) = record.number(Field::MeanTime, 0)? {
            self.builder.mean_times.push((self.first_run, id, mean_s));
        }
        self.measure_loop(id, record)
    }

    fn tree_row(&mut self, record: Record<'a>) -> Result<()> {
        let (label, has_children) = cells::unmark(record.text(Field::Name).unwrap_or_default());
        let Some(label) = cells::loop_label(label) else { return self.function(label, record) };
        let function = self.function.ok_or_else(|| {
            Error::new(format!("loop {} comes before any function", label.id))
                .help("copy the tree from its first row, and do not sort it")
        })?;
        let module = label.module.or(record.text(Field::Module));
        let known = self.builder.find_loop(module, label.id);
        let id = known.unwrap_or_else(|| self.builder.add_loop(module, label.id, function));
        if !self.loops_seen.contains_key(&id) {
            let nest = self.nesting.add(id, &label, record.row.depth, has_children)?;
            let code = &mut self.builder.report[id];
            code.function = function;
            code.parent = nest.parent();
            code.level.fill(nest.level(has_children));
            code.place = label.place.or(code.place.take());
        }
        self.measure_loop(id, record)
    }

    fn function(&mut self, name: &'a str, record: Record<'a>) -> Result<()> {
        if name.is_empty() && record.text(Field::Module).is_none() {
            let help = format!("delete totals and notes, and {KEEP_COLUMNS}");
            return Err(Error::new("the row has neither a name nor a module").help(help));
        }
        let (module, places) = location(record);
        let number = function_number(record);
        let rank = *self.namesakes.entry((module, name)).and_modify(|count| *count += 1).or_default();
        let name = cells::function_name(name);
        let known = match &record.row.link {
            Some(link) => self.builder.linked_function(module, &name, link, rank),
            None => self.builder.find_function(module, &name, number, rank),
        };
        // Two rows with one name are two functions: static ones, or names that were cut.
        let known = known.filter(|id| !self.functions_seen.contains(id));
        let id = known.unwrap_or_else(|| self.builder.add_function(module, &name, number));
        self.builder.function_pages.extend(record.row.link.clone().map(|link| (id, link)));
        self.functions_seen.insert(id);
        (self.function, self.nesting) = (Some(id), Nesting::default());
        let function = &mut self.builder.report[id];
        function.listed = true;
        function.flags.fill(record.text(Field::Flags).map(str::to_owned));
        function.place.fill(span(places.iter()));
        self.measure(id.into(), record)
    }

    fn measure_loop(&mut self, id: LoopId, record: Record<'a>) -> Result<()> {
        if !record.row.regions.is_empty() {
            self.builder.report[id].regions.clone_from(&record.row.regions);
        }
        match self.loops_seen.insert(id, record) {
            Some(other) if other.row.cells != record.row.cells => {
                let first = other.row.line.map_or_else(String::new, |line| format!(", first on line {line}"));
                let cause =
                    format!("loop {} is listed twice with different figures{first}", self.builder.report[id].id);
                Err(Error::new(cause).help("save each run's table in a file of its own"))
            }
            _ => self.measure(id.into(), record),
        }
    }

    fn measure(&mut self, subject: Subject, record: Record) -> Result<()> {
        let is_function = matches!(subject, Subject::Function(_));
        let mut is_measured = false;
        for run in 0..self.runs {
            if let Some(timing) = record.timing(run, is_function, &self.builder.category_names)? {
                self.builder.measure(self.first_run + run, subject, timing);
                is_measured = true;
            }
        }
        if !is_measured && !is_function {
            (0..self.runs).for_each(|run| self.builder.measure(self.first_run + run, subject, unsampled()));
        }
        Ok(())
    }
}

fn function_number(record: Record) -> Option<i64> {
    record.text(Field::FunctionNumber)?.parse().ok()
}

/// The module and the ranges of lines, from whichever columns the table has.
fn location(record: Record<'_>) -> (Option<&str>, Vec<Place>) {
    let module = record.text(Field::Module);
    if let Some(file) = record.text(Field::SourceFile) {
        let (prefix, file) = file.split_once(':').map_or((None, file), |(module, file)| (Some(module), file));
        let lines = record.text(Field::SourceLines).unwrap_or_default();
        return (module.or(prefix), cells::places(&format!("{file}:{lines}")));
    }
    let (prefix, places) = cells::module_and_place(record.text(Field::Location).unwrap_or_default());
    (module.or(prefix), cells::places(places))
}
