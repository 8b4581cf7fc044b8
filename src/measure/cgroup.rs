//! How much memory a process's control groups, of either version, still have room for.

use std::path::Path;

use super::system_files::{field, first_number, read};

/// What a version calls its files.
struct Version {
    mount: &'static str,
    limits: &'static [&'static str],
    used: &'static str,
    /// The keys of `memory.stat` for cached files, which count as used but give way.
    cached: [&'static str; 2],
}

const FIRST: Version = Version {
    mount: "memory",
    limits: &["memory.limit_in_bytes"],
    used: "memory.usage_in_bytes",
    cached: ["total_active_file ", "total_inactive_file "],
};

/// Past `memory.high` a process is not killed but throttled, which spoils a timing as surely.
const SECOND: Version = Version {
    mount: "",
    limits: &["memory.max", "memory.high"],
    used: "memory.current",
    cached: ["active_file ", "inactive_file "],
};

/// The bytes left in the fullest group that holds the process. `membership` is its `/proc/self/cgroup`.
pub(crate) fn room(membership: &str, root: &Path) -> Option<f64> {
    let groups = membership.lines().filter_map(|line| match line.splitn(3, ':').collect::<Vec<_>>()[..] {
        [_, "", group] => Some((&SECOND, group)),
        [_, controllers, group] if controllers.split(',').any(|name| name == "memory") => Some((&FIRST, group)),
        _ => None,
    });
    let rooms = groups.flat_map(|(version, group)| {
        let enclosing = Path::new(group.trim_start_matches('/')).ancestors();
        enclosing.filter_map(|group| version.room(&root.join(version.mount).join(group)))
    });
    rooms.min_by(f64::total_cmp)
}

impl Version {
    fn room(&self, group: &Path) -> Option<f64> {
        let number = |file: &str| first_number(&read(group.join(file)));
        let limit = self.limits.iter().filter_map(|file| number(file)).min_by(f64::total_cmp)?;
        let statistics = read(group.join("memory.stat"));
        let cached: f64 = self.cached.iter().filter_map(|key| first_number(field(&statistics, key)?)).sum();
        let held = number(self.used).map_or(0.0, |used| (used - cached).max(0.0));
        Some((limit - held).max(0.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::host::tests::tree;

    #[test]
    fn room_is_the_lowest_limit_less_what_is_held() {
        let files = [
            ("user/memory.max", "1000"),
            ("user/memory.current", "700"),
            ("user/memory.stat", "anon 400\ninactive_file 200\nactive_file 100"),
            ("user/free/memory.max", "max"),
            ("user/slowed/memory.max", "900"),
            ("user/slowed/memory.high", "300"),
            ("user/slowed/memory.current", "50"),
            ("user/over/memory.high", "100"),
            ("user/over/memory.current", "120"),
            ("memory/job/memory.limit_in_bytes", "500"),
            ("memory/job/memory.usage_in_bytes", "450"),
            ("memory/job/memory.stat", "inactive_file 1\ntotal_inactive_file 30"),
        ];
        let root = tree(files.map(|(path, text)| (path.to_owned(), text.to_owned())));
        for (membership, expected) in [
            ("0::/user/free", Some(600.0)),
            ("0::/user/slowed", Some(250.0)),
            ("0::/user/over", Some(0.0)),
            ("4:cpu,memory:/job/step\n1:pids:/job\n0::/user/free", Some(80.0)),
            ("0::/", None),
        ] {
            assert_eq!(room(membership, root.path()), expected, "{membership}");
        }
    }
}
