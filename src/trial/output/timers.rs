//! Tells a timer with so few digits that it printed the same in every run of the baseline.

use super::numbers::PrintedNumber;

/// A clock that shows more would have differed between two runs.
const MOST_DIGITS: usize = 4;
/// These speak of the computer's time, and not of a simulated one.
const CLOCK_WORDS: [&str; 7] = ["elapsed", "wall", "cpu", "took", "timer", "timing", "runtime"];
const RATE_WORDS: [&str; 4] = ["flop", "b/s", "bandwidth", "throughput"];
const TIME_WORDS: [&str; 7] = ["time", "s", "sec", "secs", "seconds", "ms", "real"];

/// Whether a number in this line, from two runs that lasted `seconds`, reads the clock.
pub(super) fn is_timer(line: &str, numbers: [PrintedNumber; 2], seconds: [f64; 2]) -> bool {
    let line = line.to_lowercase();
    let words = || line.split(|c: char| !c.is_alphabetic());
    // In seconds or in milliseconds, both take this part of their runs.
    let take = |shares: std::ops::RangeInclusive<f64>| {
        [1.0, 1e3].iter().any(|unit| (0..2).all(|run| shares.contains(&(numbers[run].value / unit / seconds[run]))))
    };
    let names_a_time = words().any(|word| TIME_WORDS.contains(&word));
    let names_a_clock = words().any(|word| CLOCK_WORDS.iter().any(|clock| word.starts_with(clock)));
    let is_short = numbers[0].digits() <= MOST_DIGITS;
    is_short
        && (RATE_WORDS.iter().any(|word| line.contains(word))
            || (names_a_clock && take(0.0..=2.0))
            || (names_a_time && take(0.5..=1.2)))
}
