//! Small made-up reports for tests. A run lasts 100 s, so that seconds and percents are the same.

use super::{Advice, Explanation, Settings, advise};
use crate::profile::{
    Analysis, Function, FunctionId, Level, Loop, LoopId, Place, Report, Run, Share, Strides, Subject, Timing,
};

pub struct Fixture {
    pub report: Report,
    pub settings: Settings,
}

/// A loop or a function, before it is put into a report.
#[derive(Debug, Clone, Default)]
pub struct Spec {
    pub code: Loop,
    longest_s: f64,
    threads: Option<u32>,
    balance: Option<f64>,
    gflops: Option<f64>,
}

pub fn lasting(longest_s: f64) -> Spec {
    Spec { longest_s, ..Spec::default() }.level(Level::Innermost).lines(10, 15)
}

/// 40 s of scalar code on a 512-bit machine.
pub fn scalar() -> Spec {
    lasting(40.0).vector(0.0, 12.5, 8.0)
}

/// 40 s of vector code at full width.
pub fn packed() -> Spec {
    lasting(40.0).vector(100.0, 100.0, 1.0)
}

impl Spec {
    pub fn with(mut self, change: impl FnOnce(&mut Analysis)) -> Self {
        change(&mut self.code.analysis);
        self
    }

    pub fn vector(self, ratio: f64, width: f64, speedup: f64) -> Self {
        self.with(|it| {
            (it.vectorization_ratio, it.vector_length_use) = (Some(ratio), Some(width));
            it.fully_vectorized_speedup = Some(speedup);
        })
    }

    pub fn strides(self, unit: f64, fixed: f64, unknown: f64, indirect: f64) -> Self {
        self.with(|it| it.strides = Some(Strides { constant: 0.0, unit, fixed, unknown, indirect }))
    }

    pub fn contiguous(self) -> Self {
        self.strides(2.0, 0.0, 0.0, 0.0)
    }

    pub fn work(self, flop: f64, loaded: f64, stored: f64) -> Self {
        self.with(|it| (it.flop, it.bytes_loaded, it.bytes_stored) = (Some(flop), Some(loaded), Some(stored)))
    }

    pub fn level(mut self, level: Level) -> Self {
        self.code.level = Some(level);
        self
    }

    pub fn lines(mut self, first: u32, last: u32) -> Self {
        self.code.place = Some(Place { file: "solver.c".into(), first, last });
        self
    }

    pub fn threads(self, threads: u32) -> Self {
        Self { threads: Some(threads), ..self }
    }

    pub fn balance(self, balance: f64) -> Self {
        Self { balance: Some(balance), ..self }
    }

    pub fn gflops(self, gflops: f64) -> Self {
        Self { gflops: Some(gflops), ..self }
    }

    /// The first finding on it, alone in a run on one thread.
    pub fn verdict(self) -> &'static str {
        on(1).with(self).rules_on(LoopId(0))[0]
    }

    fn timing(&self, all: u32) -> Timing {
        let (threads, balance) = (self.threads.unwrap_or(all), self.balance.unwrap_or(1.0));
        let coverage = self.longest_s / balance.max(1.0) * f64::from(threads) / f64::from(all);
        let share = Share { coverage: Some(coverage), wall_s: Some(coverage), max_s: Some(self.longest_s) };
        let (threads, load_balance_speedup) = (Some(threads), Some(balance));
        Timing { exclusive: share, threads, load_balance_speedup, gflops: self.gflops, ..Timing::default() }
    }
}

pub fn run(wall_s: f64, threads: u32) -> Run {
    Run {
        name: format!("{wall_s} s"),
        wall_s: Some(wall_s),
        profiled_s: Some(wall_s),
        sampled_s: Some(wall_s * f64::from(threads)),
        threads: Some(threads),
        ..Run::default()
    }
}

pub fn on(threads: u32) -> Fixture {
    let mut report = Report { runs: vec![run(100.0, threads)], ..Report::default() };
    report.producer.name = "Acme".into();
    Fixture { report, settings: Settings::default() }
}

impl Fixture {
    pub fn run(&mut self) -> &mut Run {
        &mut self.report.runs[0]
    }

    pub fn changed(mut self, change: impl FnOnce(&mut Run)) -> Self {
        change(self.run());
        self
    }

    /// Adds a function that is known through its loops alone.
    pub fn unlisted(mut self, name: &str) -> Self {
        self.report.functions.push(Function { key: name.into(), name: name.into(), ..Function::default() });
        self.run().functions.push(None);
        self
    }

    pub fn function(mut self, name: &str, module: &str, spec: Spec) -> Self {
        let (key, module) = (format!("{module}:{name}"), Some(module.into()));
        self.report.functions.push(Function { key, name: name.into(), module, listed: true, ..Function::default() });
        let timing = spec.timing(self.run().threads.unwrap());
        self.run().functions.push(Some(Timing { inclusive: timing.exclusive, exclusive: Share::default(), ..timing }));
        self
    }

    /// Changes the last function.
    pub fn marked(mut self, change: impl FnOnce(&mut Function)) -> Self {
        change(self.report.functions.last_mut().unwrap());
        self
    }

    /// Adds a loop to the last function.
    pub fn with(mut self, spec: Spec) -> Self {
        if self.report.functions.is_empty() {
            self = self.unlisted("solve");
        }
        let timing = spec.timing(self.run().threads.unwrap());
        self.run().loops.push(Some(timing));
        let (id, function) = (self.report.loops.len() as u32, FunctionId(self.report.functions.len() - 1));
        self.report.loops.push(Loop { key: id.to_string(), id, function, ..spec.code });
        self
    }

    pub fn advice(&mut self) -> Advice {
        self.report.link();
        advise(&self.report, &self.settings).remove(0)
    }

    pub fn rules_on(mut self, subject: impl Into<Subject>) -> Vec<&'static str> {
        self.advice().findings(subject).iter().map(|finding| finding.rule.id).collect()
    }

    pub fn fires(mut self, rule: &super::Rule) -> bool {
        self.advice().by_rule.iter().any(|entry| entry.rule == rule)
    }

    /// What the rule alone would save, in words.
    #[track_caller]
    pub fn gain(mut self, rule: &super::Rule) -> String {
        let entry = self.advice().by_rule.into_iter().find(|entry| entry.rule == rule).expect("the rule must fire");
        entry.gain.expect("the rule must have a gain").text().to_string()
    }

    /// The code after the change that the rule's first finding shows; empty if it shows none.
    #[track_caller]
    pub fn example(mut self, rule: &super::Rule) -> &'static str {
        let advice = self.advice();
        let finding = advice.results.findings.iter().find(|it| it.rule == rule).expect("the rule must fire");
        advice.explain(&self.report, finding).example.map_or("", |example| example.after)
    }

    /// All the words of the rule's first finding, or of its notice.
    #[track_caller]
    pub fn words(mut self, rule: &super::Rule) -> String {
        let advice = self.advice();
        if let Some(finding) = advice.results.findings.iter().find(|finding| finding.rule == rule) {
            let Explanation { headline, observation, action, next, risk, .. } = advice.explain(&self.report, finding);
            return format!("{headline}. {observation} {action} {next} {risk}");
        }
        let notice = advice.notices.iter().find(|notice| notice.rule == rule).expect("the rule must fire");
        format!("{}. {} {}", notice.headline, notice.observation, notice.action)
    }
}

#[track_caller]
pub fn assert_says(words: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(words.contains(part), "no `{part}` in: {words}"));
}
