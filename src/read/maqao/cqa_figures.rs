//! The figures that CQA's remarks quote, in the sentences of old and new releases and in their tables.

use super::number::{self, Range};
use crate::profile::{Analysis, Remark};
use crate::read::maqao::table::analysis::{mean, ratio};

const VECTORIZATION: &[&str] = &["Vectorization", "Vectorization status"];
const CLEAN_CHECK: &[&str] = &["Code clean check"];
const BOTTLENECKS: &[&str] = &["Execution units bottlenecks", "Bottlenecks"];
const CYCLES: &[&str] = &["Cycles summary"];

/// From the remarks on each path of a loop. A figure counts only if every path quotes it.
pub(crate) fn analysis(paths: &[&[Remark]]) -> Analysis {
    let over_paths = |titles: &[&str], figure: &dyn Fn(&str) -> Option<f64>| {
        let figures = paths.iter().map(|remarks| texts(remarks, titles).find_map(figure));
        mean(figures.collect::<Option<Vec<f64>>>()?.into_iter())
    };
    let cycles = |titles| over_paths(titles, &|text| cycles_in(text, 0));
    let speedup = |titles| ratio(cycles(titles), over_paths(titles, &|text| cycles_in(text, 2)));
    let percent_of_all = |title| over_paths(&[title], &|text| row(text, "all", Range::Percent));
    let cycles_of = |label| over_paths(CYCLES, &|text| row(text, label, Range::Ratio));
    Analysis {
        vectorization_ratio: over_paths(VECTORIZATION, &vectorized_percent).or(percent_of_all("Vectorization ratios")),
        vector_length_use: over_paths(VECTORIZATION, &length_percent).or(percent_of_all("Vector efficiency ratios")),
        fully_vectorized_speedup: speedup(VECTORIZATION),
        no_scalar_integer_speedup: speedup(CLEAN_CHECK),
        cycles: cycles(VECTORIZATION).or(cycles(CLEAN_CHECK)).or(cycles_of("Overall L1")).or(cycles(BOTTLENECKS)),
        divider_cycles: cycles_of("DIV/SQRT"),
        recurrence_cycles: cycles_of("Data deps."),
        bottlenecks: paths.first().and_then(|remarks| texts(remarks, BOTTLENECKS).find_map(bottlenecks)),
        ..Analysis::default()
    }
}

fn texts<'a>(remarks: &'a [Remark], titles: &[&str]) -> impl Iterator<Item = &'a str> {
    let titled = remarks.iter().filter(|remark| titles.contains(&remark.title.as_str()));
    titled.flat_map(|remark| [&remark.text].into_iter().chain(&remark.details)).map(String::as_str)
}

/// The word at `index` of `... an iteration from 15.00 to 1.18 cycles`.
fn cycles_in(text: &str, index: usize) -> Option<f64> {
    number::parse(text.split_once("an iteration from ")?.1.split(' ').nth(index)?, Range::Ratio).ok()?
}

/// `all : 25%` or `DIV/SQRT : 8.00-14.00`, at its worst. Where rows repeat, those of all instructions come last.
fn row(table: &str, label: &str, range: Range) -> Option<f64> {
    let (_, value) = table.lines().filter_map(|line| line.split_once(':')).rfind(|(own, _)| own.trim() == label)?;
    number::parse(value.rsplit('-').next()?.trim().trim_end_matches('%'), range).ok()?
}

fn percent_before(text: &str, words: &str) -> Option<f64> {
    number::parse(text.split_once(words)?.0.rsplit([' ', '\n', '(']).next()?, Range::Percent).ok()?
}

fn vectorized_percent(text: &str) -> Option<f64> {
    let says_all = |kind: &str| {
        ["All", "(all"].iter().any(|all| text.contains(&format!("{all} SSE/AVX instructions are used in {kind} ")))
    };
    let some = percent_before(text, "% of SSE/AVX instructions are used in vector ");
    some.or(says_all("scalar").then_some(0.0)).or(says_all("vector").then_some(100.0))
}

fn length_percent(text: &str) -> Option<f64> {
    let wordings = ["% of vector register length", "% of vector length", "% vector length"];
    let some = wordings.iter().find_map(|words| percent_before(text, words));
    some.or(text.contains("on full vector length").then_some(100.0))
}

/// `load units, store unit` for `... (load units are a bottleneck) ... (the store unit is a bottleneck)`.
fn bottlenecks(text: &str) -> Option<String> {
    let units = text.split_inclusive(" a bottleneck").filter_map(|clause| {
        let subject = clause.strip_suffix(" is a bottleneck").or(clause.strip_suffix(" are a bottleneck"))?;
        let unit = subject.rsplit(['(', '\n', '.']).next()?.trim_start_matches([' ', '-']);
        Some(unit.trim_start_matches("the ").trim_start_matches("The "))
    });
    Some(units.collect::<Vec<_>>().join(", ")).filter(|units| !units.is_empty())
}
