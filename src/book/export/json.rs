//! Writes the JSON export. It leaves out source text, assembly, command lines, patches, logs, the values of macros and
//! the words of remarks.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter};

use super::rounded;
use crate::advice::{Advice, Confidence, Gain, PlannedFix, Rule, WorkItem};
use crate::book::address::Addresses;
use crate::book::results::BookResults;
use crate::profile::schema::*;
use crate::profile::toolchain::without_macro_values;
use crate::profile::{FunctionId, LoopId, Report, Run, Subject};
use crate::trial::results::Trial;

pub(crate) fn write(results: &BookResults<'_>, out: &mut dyn Write) -> io::Result<()> {
    let reports = results.book.reports.iter().zip(&results.advice).zip(&results.addresses);
    let reports = reports.map(|((report, advice), addresses)| Writer::new(report, addresses).report(advice));
    let mut export = Export { format: FORMAT, reports: reports.collect() };
    for (&(position, run), trials) in &results.book.trials {
        let run = &mut export.reports[position].runs[run];
        run.trials = trials.stored.trials.iter().map(trial).collect();
        run.best_trial = trials.stored.best.as_ref().map(trial);
    }
    export.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, RowPerLine::default()))?;
    writeln!(out)
}

fn trial(trial: &Trial) -> TrialData {
    TrialData {
        title: without_macro_values(&trial.title),
        fixes: trial.fixes.clone(),
        flags: trial.flags.iter().map(|flag| without_macro_values(flag)).collect(),
        settings: trial.settings.clone(),
        has_patch: trial.patch.is_some(),
        on_top_of: trial.on_top_of.clone(),
        verdict: serde_json::json!(trial.verdict),
        speedup: serde_json::json!(trial.speedup),
        is_reliable: trial.unreliable.is_none(),
    }
}

fn range(gain: Gain) -> [f64; 2] {
    [gain.low_s, gain.high_s].map(rounded)
}

/// Starts a line for each report, run and row, so that version control stores and shows a change well.
#[derive(Default)]
struct RowPerLine {
    depth: usize,
}

impl Formatter for RowPerLine {
    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        out.write_all(if (2..=4).contains(&self.depth) { b"\n{" } else { b"{" })
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        CompactFormatter.end_object(out)
    }
}

struct Writer<'a> {
    report: &'a Report,
    addresses: &'a Addresses,
    /// The distinct flags as they are written, in order.
    flags: Vec<String>,
    /// Where each function's flags are among those.
    flag_positions: HashMap<&'a str, usize>,
    /// How many functions have each module and name.
    namesakes: HashMap<(Option<&'a str>, &'a str), usize>,
}

impl<'a> Writer<'a> {
    fn new(report: &'a Report, addresses: &'a Addresses) -> Self {
        let recorded: HashSet<&str> = report.functions.iter().filter_map(|it| it.flags.as_deref()).collect();
        let mut flags: Vec<String> = recorded.iter().copied().map(without_macro_values).collect();
        flags.sort_unstable();
        flags.dedup();
        let locate = |own| Some((own, flags.binary_search(&without_macro_values(own)).ok()?));
        let flag_positions = recorded.into_iter().filter_map(locate).collect();
        let mut namesakes = HashMap::new();
        for function in &report.functions {
            *namesakes.entry((function.module.as_deref(), function.name.as_str())).or_default() += 1;
        }
        Self { report, addresses, flags, flag_positions, namesakes }
    }

    fn report(&self, advice: &[Advice]) -> ReportData {
        let report = self.report;
        let is_unmeasured = |subject: Subject| report.first_row(subject).timing().is_none();
        let functions = report.function_ids().filter(|&id| is_unmeasured(id.into()));
        let loops = report.loop_ids().filter(|&id| is_unmeasured(id.into()));
        ReportData {
            name: report.name.clone(),
            title: Some(report.title.clone()),
            date: report.date.clone(),
            commit: report.commit.clone(),
            label: report.label.clone(),
            kind: report.kind,
            program: report.program.clone(),
            maqao_version: report.producer.version.clone().filter(|_| report.producer.name == "MAQAO"),
            producer: Some(report.producer.clone()),
            compiler: report.stated.compiler.clone(),
            cpu: report.stated.cpu.clone(),
            language: report.stated.language,
            flags: self.flags.clone(),
            runs: report.runs.iter().zip(advice).map(|(run, advice)| self.run(run, advice)).collect(),
            unmeasured_functions: functions.map(|id| self.function(&report.runs[0], id)).collect(),
            unmeasured_loops: loops.map(|id| self.code(&report.runs[0], id)).collect(),
        }
    }

    fn run(&self, run: &Run, advice: &Advice) -> RunData {
        let report = self.report;
        let functions = report.function_ids().filter(|&id| run.timing(id).is_some());
        let findings = advice.by_rule.iter();
        let metrics = run.global_metrics.iter().map(|(label, value)| (label.clone(), without_macro_values(value)));
        RunData {
            name: run.name.clone(),
            wall_s: run.wall_s,
            threads: run.threads,
            saved_s: advice.plan.total().map(|total| rounded(total.middle_s())),
            wall_source: run.wall_source,
            profiled_s: run.profiled_s.filter(|_| run.profiled_s != run.wall_s),
            sampled_s: run.sampled_s,
            sampling_period_s: run.sampling_period_s,
            processes: run.processes,
            started_threads: run.started_threads,
            configured_threads: run.configured_threads,
            sampling: run.sampling.clone(),
            machine: run.machine.clone(),
            flags: run.flags.as_deref().map(without_macro_values),
            flags_verdict: run.flags_verdict,
            arguments_hash: run.arguments_hash.clone(),
            modules: run.modules.clone(),
            build_ids: run.build_ids.clone(),
            code_hashes: run.code_hashes.clone(),
            categories: run.categories.clone(),
            global_metrics: metrics.collect(),
            repetitions_s: run.repetitions_s.clone(),
            repetitions_range_s: run.repetitions_range_s,
            functions: functions.map(|id| self.function(run, id)).collect(),
            loops: report.loop_ids().filter(|&id| run.timing(id).is_some()).map(|id| self.code(run, id)).collect(),
            findings: findings
                .map(|it| self.finding(it.rule, it.subjects.iter().copied(), it.gain, it.confidence))
                .collect(),
            plan: advice.plan.items.iter().map(|item| self.item(item)).collect(),
            trials: Vec::new(),
            best_trial: None,
        }
    }

    fn function(&self, run: &Run, id: FunctionId) -> FunctionData {
        let (function, mut timing) = (&self.report[id], run.timing(id).cloned().unwrap_or_default());
        FunctionData {
            key: function.key.clone(),
            name: function.name.clone(),
            module: function.module.clone(),
            coverage: timing.inclusive.coverage.take(),
            time_s: self.report.row(run, id).elapsed_s().map(rounded),
            threads: timing.threads,
            page: self.page(run, id),
            index: id.0,
            summed: !function.listed,
            kind: function.kind,
            in_kernel: function.in_kernel,
            place: function.place.clone().map(|place| (place.file, place.first, place.last)),
            flags: function.flags.as_deref().map(|flags| self.flag_positions[flags]),
            timing: figures(&TIMING, &mut timing),
            categories: timing.categories,
            spread: timing.spread,
            per_thread_s: timing.detail.iter().flat_map(|_| &timing.per_thread_s).copied().map(rounded).collect(),
            detail: timing.detail,
        }
    }

    fn code(&self, run: &Run, id: LoopId) -> LoopData {
        let (code, function) = (&self.report[id], &self.report[self.report[id].function]);
        let (mut timing, mut analysis) = (run.timing(id).cloned().unwrap_or_default(), code.analysis.clone());
        let is_plain = function.module == code.module
            && self.namesakes[&(function.module.as_deref(), function.name.as_str())] == 1;
        LoopData {
            key: code.key.clone(),
            id: code.id,
            address: code.facts.as_ref().map(|facts| facts.address),
            module: code.module.clone(),
            function: function.name.clone(),
            file: code.place.as_ref().map(|place| place.file.clone()),
            first_line: code.place.as_ref().map(|place| place.first),
            last_line: code.place.as_ref().map(|place| place.last),
            parent: code.parent.map(|parent| self.report[parent].key.clone()),
            level: code.level,
            coverage: timing.exclusive.coverage.take(),
            max_time_s: timing.exclusive.max_s.take(),
            threads: timing.threads,
            vectorization_ratio: analysis.vectorization_ratio,
            vector_length_use: analysis.vector_length_use,
            fully_vectorized_speedup: analysis.fully_vectorized_speedup,
            load_balance_speedup: timing.load_balance_speedup.take(),
            strides: analysis.strides,
            page: self.page(run, id),
            index: id.0,
            function_key: (!is_plain).then(|| function.key.clone()),
            timing: figures(&TIMING, &mut timing),
            categories: timing.categories,
            spread: timing.spread,
            per_thread_s: timing.detail.iter().flat_map(|_| &timing.per_thread_s).copied().map(rounded).collect(),
            detail: timing.detail,
            analysis: figures(&ANALYSIS, &mut analysis),
            analyser: analysis.analyser,
            bottlenecks: analysis.bottlenecks,
            version: analysis.role_label,
            role: analysis.role,
            machine_code: code.facts.clone(),
            remarks: code.compiler_remarks.iter().map(RemarkData::from).collect(),
        }
    }

    fn page(&self, run: &Run, subject: impl Into<Subject>) -> String {
        let row = self.report.row(run, subject);
        self.addresses.in_run(row.run_position(), row.subject).into()
    }

    fn item(&self, item: &WorkItem) -> ItemData {
        let subjects = item.subjects(self.report).into_iter();
        let finding = self.finding(item.lead.rule, subjects, Some(item.gain), item.confidence);
        let fixes = item.fixes.iter().map(|PlannedFix { fix, finding, gain }| FixData {
            fix: fix.kind.id(),
            rule: finding.rule.id,
            saved_range_s: range(*gain),
            flags: fix.flags.clone(),
            directives: fix.directives.clone(),
        });
        ItemData {
            id: item.id.clone(),
            title: item.title.to_string(),
            finding,
            fixes: fixes.collect(),
            effort: item.effort.name(),
            trial: item.trial.as_ref().map(|&(position, _)| position),
        }
    }

    fn finding(
        &self,
        rule: &Rule,
        subjects: impl Iterator<Item = Subject>,
        gain: Option<Gain>,
        confidence: Confidence,
    ) -> FindingData {
        let (mut loops, mut functions) = (Vec::new(), Vec::new());
        subjects.for_each(|subject| match subject {
            Subject::Loop(id) => loops.push(self.report[id].key.clone()),
            Subject::Function(id) => functions.push(self.report[id].key.clone()),
        });
        FindingData {
            rule: rule.id,
            loops,
            functions,
            saved_s: gain.map(|gain| rounded(gain.middle_s())),
            saved_range_s: gain.map(range),
            confidence: confidence.name(),
        }
    }
}

/// The figures of a table that have a value.
fn figures<T>(table: &[Field<T>], source: &mut T) -> Figures {
    table.iter().filter_map(|(name, field)| Some((name.to_string(), (*field(source))?))).collect()
}
