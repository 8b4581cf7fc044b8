//! Whether other programs used the machine during a timing.

use std::collections::BTreeSet;

use super::{host, system_files};

/// Others make a machine busy when they take this share of it.
const BUSY_SHARE: f64 = 0.25;
/// Counters advance by whole ticks, so a few say nothing.
const ROUNDING_TICKS: f64 = 3.0;

/// The system's clock ticks so far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Load {
    /// Others on the whole machine compete for its memory.
    machine: Ticks,
    /// Others on this process's CPUs compete for those too.
    allowed: Ticks,
    own: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Ticks {
    working: f64,
    total: f64,
}

impl Load {
    pub(crate) fn now() -> Self {
        Self::parse(&system_files::read("/proc/stat"), &system_files::read("/proc/self/stat"), &host::allowed_cpus())
    }

    fn parse(system: &str, process: &str, allowed: &BTreeSet<usize>) -> Self {
        // User and system time are the 12th and 13th fields after the program's name, and those of its children follow.
        let after_name = process.rsplit(')').next().unwrap_or_default();
        let own = after_name.split_whitespace().skip(11).take(4).filter_map(|ticks| ticks.parse::<f64>().ok()).sum();

        let mut load = Self { own, ..Self::default() };
        for (cpu, ticks) in system.lines().filter_map(cpu_line) {
            load.machine.add(ticks);
            if allowed.contains(&cpu) {
                load.allowed.add(ticks);
            }
        }
        load
    }

    /// False where the system does not tell.
    pub(crate) fn was_busy_since(&self, start: &Self) -> bool {
        let is_busy = |now: Ticks, then: Ticks| {
            let others = (now.working - then.working) - (self.own - start.own);
            others > ROUNDING_TICKS.max(BUSY_SHARE * (now.total - then.total))
        };
        is_busy(self.machine, start.machine) || is_busy(self.allowed, start.allowed)
    }
}

impl Ticks {
    fn add(&mut self, other: Self) {
        self.working += other.working;
        self.total += other.total;
    }
}

/// Time that the host stole from a virtual machine counts as others' work.
fn cpu_line(line: &str) -> Option<(usize, Ticks)> {
    let (cpu, counters) = line.strip_prefix("cpu")?.split_once(' ')?;
    let counters: Vec<f64> = counters.split_whitespace().filter_map(|ticks| ticks.parse().ok()).collect();
    let [user, nice, system, idle, iowait, irq, softirq, steal, ..] = counters[..] else { return None };
    let working = user + nice + system + irq + softirq + steal;
    Some((cpu.parse().ok()?, Ticks { working, total: working + idle + iowait }))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// After 100 ticks on 8 CPUs, of which this process may use the first.
    fn is_busy(working: [u32; 8], own: u32) -> bool {
        let line = |(cpu, ticks): (usize, &u32)| format!("cpu{cpu} {ticks} 0 0 {} 0 0 0 0 0 0\n", 100 - ticks);
        let system: String = working.iter().enumerate().map(line).collect();
        let process = format!("7 (a) b) R 1 1 1 0 -1 0 9 0 0 0 {own} 0 0 0 20 0 1");
        let load = Load::parse(&format!("cpu  9 9 9 9 9 9 9 9\n{system}"), &process, &BTreeSet::from([0]));
        load.was_busy_since(&Load::default())
    }

    #[test]
    fn only_the_work_of_others_counts() {
        assert!(!is_busy([100, 0, 0, 0, 0, 0, 0, 0], 99));
        assert!(!is_busy([100, 100, 0, 0, 0, 0, 0, 0], 99));
        assert!(is_busy([100, 0, 0, 0, 0, 0, 0, 0], 50));
        assert!(is_busy([100, 100, 100, 100, 0, 0, 0, 0], 99));
    }

    #[test]
    fn a_system_without_counters_is_not_busy() {
        assert!(!Load::parse("", "", &BTreeSet::new()).was_busy_since(&Load::default()));
    }
}
