//! What changed in a loop or a function besides its time.

use super::conditions::differ_in_words;
use super::{Change, Comparison};
use crate::profile::metric::{self, Metric};
use crate::profile::toolchain::steering_options;
use crate::profile::{Row, Strides, Subject};
use crate::text::number;

/// A vector metric is told when it changes by so many points.
pub(crate) const LEAST_POINTS: f64 = 15.0;

/// Imbalance is told when it changes by this much, on a row that loses this long to it.
const IMBALANCE: (f64, f64) = (0.15, 0.1);

/// Short phrases, such as `vectorized 0 → 100 %`. They compare the hottest copy on each side.
pub(crate) fn what_changed(comparison: &Comparison<'_>, change: &Change) -> Vec<String> {
    let (Some(&old), Some(&new)) = (change.pair.old.first(), change.pair.new.first()) else { return Vec::new() };
    let (old, new) = (comparison.old.row(old), comparison.new.row(new));
    let copies = [&change.pair.old, &change.pair.new].map(Vec::len);
    let versions = (copies[0] != copies[1]).then(|| format!("binary versions {} → {}", copies[0], copies[1]));
    let own = match old.subject {
        Subject::Loop(_) => [threads(&old, &new), balance(&old, &new), versions],
        Subject::Function(_) if comparison.sums_loops => Default::default(),
        Subject::Function(_) => [threads(&old, &new), balance(&old, &new), flags(comparison, &old, &new)],
    };
    in_code(&old, &new).into_iter().chain(own.into_iter().flatten()).collect()
}

/// The part that shows without running the code.
pub(super) fn in_code(old: &Row<'_>, new: &Row<'_>) -> Vec<String> {
    let column = |metric: &Metric, label: &str| {
        let (before, after) = (metric.read)(old).zip((metric.read)(new))?;
        let [from, to] = [before, after].map(|percent| number::fixed(percent, 0));
        ((after - before).abs() >= LEAST_POINTS).then(|| format!("{label} {from} → {to} %"))
    };
    // The vector width of a scalar loop only reflects the size of the machine's registers.
    let are_vectorized = [old, new].iter().all(|row| (metric::VECTORIZATION.read)(row) >= Some(metric::SCALAR_BELOW));
    let width = column(&metric::VECTOR_WIDTH, "vector width").filter(|_| are_vectorized);
    let strides = old.subject.as_loop().and_then(|_| strides(old, new));
    [column(&metric::VECTORIZATION, "vectorized"), width, strides].into_iter().flatten().collect()
}

fn strides(old: &Row<'_>, new: &Row<'_>) -> Option<String> {
    let kinds =
        |it: Strides| [("unit", it.unit), ("fixed", it.fixed), ("unknown", it.unknown), ("indirect", it.indirect)];
    let both = kinds(old.analysis()?.strides?).into_iter().zip(kinds(new.analysis()?.strides?));
    // Unrolling changes how many streams there are of a kind, but not whether there are any.
    let changed = both.filter(|((_, before), (_, after))| (*before > 0.0) != (*after > 0.0));
    let changed = changed
        .map(|((kind, before), (_, after))| format!("{kind} {} → {}", number::plain(before), number::plain(after)));
    Some(changed.collect::<Vec<_>>()).filter(|all| !all.is_empty()).map(|all| format!("strides: {}", all.join(", ")))
}

/// Told only where it does not just follow the run's own count.
fn threads(old: &Row<'_>, new: &Row<'_>) -> Option<String> {
    let (before, after) = old.threads().zip(new.threads())?;
    (before != after && before.min(after) > 0 && (old.is_under_threaded() || new.is_under_threaded()))
        .then(|| format!("threads {before} → {after}"))
}

fn balance(old: &Row<'_>, new: &Row<'_>) -> Option<String> {
    let lost_s = |row: &Row<'_>| Some(row.longest_s()? - row.elapsed_s()?);
    let (before, after) = old.balance().zip(new.balance())?;
    let is_sampled = old.elapsed_s()?.min(new.elapsed_s()?) >= IMBALANCE.1;
    let matters = is_sampled && (after - before).abs() >= IMBALANCE.0 && lost_s(old)?.max(lost_s(new)?) >= IMBALANCE.1;
    matters.then(|| format!("imbalance {} → {}", number::plain(before), number::factor(after)))
}

/// Told only where the whole build's flags do not differ already.
fn flags(comparison: &Comparison<'_>, old: &Row<'_>, new: &Row<'_>) -> Option<String> {
    let [old, new] = [old, new].map(|row| row.report[row.report.function_of(row.subject)].flags.as_deref());
    let flags = differ_in_words("flags", [old?, new?].map(steering_options))?;
    let or_none = |words: &'_ str| if words.is_empty() { "none".to_owned() } else { words.to_owned() };
    (!comparison.conditions.build.contains(&flags))
        .then(|| format!("flags {} → {}", or_none(&flags.old), or_none(&flags.new)))
}
