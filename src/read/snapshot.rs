//! loopbook's own JSON export, read back.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Deserialize;

use super::draft::Draft;
use super::maqao;
use super::reader::Reader;
use super::start::Start;
use crate::profile::schema::{
    self, ANALYSIS, Export, Field, Figures, FunctionData, LoopData, ReportData, RunData, TIMING,
};
use crate::profile::toolchain::Compiler;
use crate::profile::{
    Analysis, CompilerRemark, Function, FunctionId, Loop, LoopId, Place, Report, Run, Stated, Strides, Timing,
};
use crate::read::limits;
use crate::support::error::{Error, Result};
use crate::support::files;

const REMEDY: &str = "write it again with `loopbook export`";

pub(crate) struct Snapshots;

impl Reader for Snapshots {
    fn description(&self) -> &'static str {
        "a snapshot from `loopbook export`"
    }

    fn claims_file(&self, start: &Start) -> bool {
        start.text.trim_start().starts_with('{')
            && ["\"format\"", "\"reports\""].iter().all(|key| start.text.contains(key))
    }

    fn read_file(&self, path: &Path) -> Result<Vec<Draft>> {
        read(&files::read_bytes(path)?)
    }
}

fn read(bytes: &[u8]) -> Result<Vec<Draft>> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let text = files::decode(bytes);
    let check = |format: u32| {
        let cause = format!("this snapshot is in format {format}; this loopbook reads format {}", schema::FORMAT);
        if format == schema::FORMAT { Ok(()) } else { Err(Error::new(cause).help("use the loopbook that wrote it")) }
    };
    let export: Export = serde_json::from_str(&text).or_else(|error| {
        serde_json::from_str(&text).map_or(Ok(()), |Version { format }| check(format))?;
        let cause = error.to_string();
        let cause = format!("cannot read this snapshot: {}", cause.split(" at line ").next().unwrap_or(&cause));
        Err(Error::new(cause).at_line(error.line().max(1)).help(REMEDY))
    })?;
    check(export.format)?;
    export.reports.into_iter().map(|data| draft(data).map_err(|error| error.help(REMEDY))).collect()
}

fn draft(mut data: ReportData) -> Result<Draft> {
    let (producer, version) = (data.producer.take(), data.maqao_version.take());
    let report = report(data)?;
    Ok(match producer {
        Some(producer) => Report { producer, ..report }.into(),
        None => maqao::old_snapshot::upgrade(report, version),
    })
}

fn report(data: ReportData) -> Result<Report> {
    limits::check_runs(data.runs.len())?;
    if data.runs.is_empty() {
        return Err(Error::new(format!("report `{}` has no run", data.name)));
    }
    let in_runs = |rows: fn(&RunData) -> &Vec<FunctionData>| data.runs.iter().flat_map(rows);
    let functions =
        distinct(in_runs(|run| &run.functions).chain(&data.unmeasured_functions), |it| (it.index, &it.key))?;
    let loops = data.runs.iter().flat_map(|run| &run.loops).chain(&data.unmeasured_loops);
    let loops = distinct(loops, |it| (it.index, &it.key))?;
    let keys = Keys {
        functions: functions.iter().enumerate().map(|(at, it)| (it.key.as_str(), at)).collect(),
        names: functions.iter().enumerate().map(|(at, it)| ((it.module.as_deref(), it.name.as_str()), at)).collect(),
        loops: loops.iter().enumerate().map(|(at, it)| (it.key.as_str(), at)).collect(),
    };
    let functions = functions.iter().map(|it| function(it, &data.flags)).collect();
    let loops: Vec<Loop> = loops.iter().map(|it| code(it, &keys).map_err(within(&it.key))).collect::<Result<_>>()?;
    for code in &loops {
        // A loop that is its own ancestor would never end this walk.
        let ancestors = std::iter::successors(code.parent, |parent| loops[parent.0].parent);
        limits::check_nesting(ancestors.take(limits::MAX_NESTING + 1).count()).map_err(within(&code.key))?;
    }
    let runs = data.runs.iter().map(|it| run(it, &keys)).collect::<Result<_>>()?;
    Ok(Report {
        title: data.title.unwrap_or_else(|| data.name.clone()),
        name: data.name,
        kind: data.kind,
        format: "snapshot".into(),
        program: data.program,
        date: data.date,
        commit: data.commit,
        label: data.label,
        stated: Stated { compiler: data.compiler, cpu: data.cpu, language: data.language, ..Stated::default() },
        functions,
        loops,
        runs,
        ..Report::default()
    })
}

/// The position of each row.
struct Keys<'a> {
    functions: HashMap<&'a str, usize>,
    names: HashMap<(Option<&'a str>, &'a str), usize>,
    loops: HashMap<&'a str, usize>,
}

/// Each row once, though every run repeats it, in the report's order.
fn distinct<'a, T>(rows: impl Iterator<Item = &'a T>, identify: fn(&T) -> (usize, &String)) -> Result<Vec<&'a T>> {
    let mut seen = HashSet::new();
    let mut rows: Vec<&T> = rows.filter(|&row| seen.insert(identify(row).1)).collect();
    rows.sort_by_key(|row| identify(row).0);
    limits::check_rows(rows.len()).map(|()| rows)
}

fn within(key: &str) -> impl Fn(Error) -> Error {
    move |error| Error::new(format!("in `{key}`: {}", error.cause))
}

fn place(file: &str, first: u32, last: u32) -> Place {
    Place { file: file.to_owned(), first, last: last.max(first) }
}

fn function(data: &FunctionData, flags: &[String]) -> Function {
    Function {
        key: data.key.clone(),
        name: data.name.clone(),
        module: data.module.clone(),
        place: data.place.as_ref().map(|(file, first, last)| place(file, *first, *last)),
        kind: data.kind,
        in_kernel: data.in_kernel,
        listed: !data.summed,
        flags: data.flags.and_then(|position| flags.get(position)).cloned(),
        ..Function::default()
    }
}

fn code(data: &LoopData, keys: &Keys<'_>) -> Result<Loop> {
    let function = match &data.function_key {
        Some(key) => keys.functions.get(key.as_str()),
        None => keys.names.get(&(data.module.as_deref(), data.function.as_str())),
    };
    let function = function.ok_or_else(|| Error::new(format!("its function `{}` is not listed", data.function)))?;
    let mut analysis = Analysis {
        analyser: data.analyser,
        vectorization_ratio: data.vectorization_ratio,
        vector_length_use: data.vector_length_use,
        fully_vectorized_speedup: data.fully_vectorized_speedup,
        strides: data.strides,
        bottlenecks: data.bottlenecks.clone(),
        role: data.role,
        role_label: data.version.clone(),
        ..Analysis::default()
    };
    fill(&ANALYSIS, &data.analysis, &mut analysis)?;
    let strides =
        data.strides.iter().flat_map(|it: &Strides| [it.constant, it.unit, it.fixed, it.unknown, it.indirect]);
    check(strides.chain(
        [data.vectorization_ratio, data.vector_length_use, data.fully_vectorized_speedup].into_iter().flatten(),
    ))?;
    let remarks = data.remarks.iter().map(|it| CompilerRemark {
        compiler: Compiler::ALL
            .map(Compiler::name)
            .into_iter()
            .find(|&name| name == it.compiler)
            .unwrap_or("The compiler"),
        line: it.line,
        vectorized: it.vectorized,
        cause: it.cause,
        message: "a snapshot keeps no message".into(),
        nearby: it.nearby,
    });
    let mut code = Loop {
        key: data.key.clone(),
        id: data.id,
        module: data.module.clone(),
        function: FunctionId(*function),
        parent: data.parent.as_deref().and_then(|key| keys.loops.get(key)).map(|&parent| LoopId(parent)),
        level: data.level,
        place: data
            .file
            .as_deref()
            .zip(data.first_line)
            .map(|(file, first)| place(file, first, data.last_line.unwrap_or(first))),
        analysis,
        compiler_remarks: remarks.collect(),
        ..Loop::default()
    };
    if let Some(facts) = data.machine_code.clone() {
        let mut own = Analysis::from(&*facts);
        check(ANALYSIS.iter().filter_map(|(_, field)| *field(&mut own)))?;
        code.read_as(*facts);
    }
    Ok(code)
}

fn run(data: &RunData, keys: &Keys<'_>) -> Result<Run> {
    let shares = data.categories.iter().map(|category| category.percent);
    let times = [data.wall_s, data.profiled_s, data.sampled_s, data.sampling_period_s].into_iter().flatten();
    let repetitions = data.repetitions_s.iter().chain(data.repetitions_range_s.iter().flatten()).copied();
    check(times.chain(repetitions).chain(shares)).map_err(within(&data.name))?;
    let (mut functions, mut loops) = (vec![None; keys.functions.len()], vec![None; keys.loops.len()]);
    for row in &data.functions {
        let mut timing = Timing {
            threads: row.threads,
            categories: row.categories.clone(),
            spread: row.spread.clone(),
            per_thread_s: row.per_thread_s.clone(),
            detail: row.detail.clone(),
            ..Timing::default()
        };
        timing.inclusive.coverage = row.coverage;
        measure(&mut functions[keys.functions[row.key.as_str()]], timing, &row.timing).map_err(within(&row.key))?;
    }
    for row in &data.loops {
        let mut timing = Timing {
            threads: row.threads,
            categories: row.categories.clone(),
            spread: row.spread.clone(),
            per_thread_s: row.per_thread_s.clone(),
            detail: row.detail.clone(),
            ..Timing::default()
        };
        (timing.exclusive.coverage, timing.exclusive.max_s) = (row.coverage, row.max_time_s);
        timing.load_balance_speedup = row.load_balance_speedup;
        measure(&mut loops[keys.loops[row.key.as_str()]], timing, &row.timing).map_err(within(&row.key))?;
    }
    let details = functions.iter().chain(&loops).flatten().filter_map(|timing| timing.detail.as_deref());
    if details.flat_map(|detail| &detail.calls).any(|call| call.function.0 >= functions.len()) {
        return Err(within(&data.name)(Error::new("a call leads to a function that is not listed")));
    }
    Ok(Run {
        name: data.name.clone(),
        wall_s: data.wall_s.filter(|&wall_s| wall_s > 0.0),
        wall_source: data.wall_source,
        profiled_s: data.profiled_s.or(data.wall_s).filter(|&profiled_s| profiled_s > 0.0),
        sampled_s: data.sampled_s,
        sampling_period_s: data.sampling_period_s,
        threads: data.threads.filter(|&threads| threads > 0),
        processes: data.processes,
        started_threads: data.started_threads,
        configured_threads: data.configured_threads,
        sampling: data.sampling.clone(),
        machine: data.machine.clone(),
        flags: data.flags.clone(),
        flags_verdict: data.flags_verdict,
        arguments_hash: data.arguments_hash.clone(),
        modules: data.modules.clone(),
        build_ids: data.build_ids.clone(),
        code_hashes: data.code_hashes.clone(),
        categories: data.categories.clone(),
        global_metrics: data.global_metrics.clone(),
        repetitions_s: data.repetitions_s.clone(),
        repetitions_range_s: data.repetitions_range_s,
        functions,
        loops,
        ..Run::default()
    })
}

fn measure(slot: &mut Option<Timing>, mut timing: Timing, figures: &Figures) -> Result<()> {
    fill(&TIMING, figures, &mut timing)?;
    check(timing.spread.iter().flat_map(|it| [it.min_s, it.median_s, it.mean_s, it.max_s]))?;
    check(timing.per_thread_s.iter().copied().chain(timing.detail.iter().flat_map(|detail| detail.seconds())))?;
    slot.replace(timing).map_or(Ok(()), |_| Err(Error::new("a run lists this key twice")))
}

/// Sets the figures of a table that are given, and checks them all.
fn fill<T>(table: &[Field<T>], figures: &Figures, target: &mut T) -> Result<()> {
    table.iter().try_for_each(|(name, field)| {
        let slot = field(target);
        *slot = figures.get(*name).copied().or(*slot);
        check(*slot)
    })
}

fn check(values: impl IntoIterator<Item = f64>) -> Result<()> {
    let is_possible = |value: f64| value == 0.0 || limits::FIGURES.contains(&value);
    let impossible = values.into_iter().find(|&value| !is_possible(value));
    impossible.map_or(Ok(()), |value| Err(Error::new(format!("{value:e} is not a figure that a profile can hold"))))
}
