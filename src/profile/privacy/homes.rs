//! Tells which folders of a path belong to an account, on workstations and on clusters.

use std::ops::Range;

use super::syntax::{components, is_absolute};
use crate::profile::Language;

/// The folder below one of these is a user's.
const HOME_PARENTS: [&str; 5] = ["home", "users", "user", "homes", "home1"];
/// As the first folder of a path, with any ending: `/gpfs1`, `/lustre03`.
const FILE_SYSTEMS: [&str; 7] = ["gpfs", "lustre", "beegfs", "nfs", "ccc", "mnt", "ceph"];

#[derive(Debug, Default)]
pub(crate) struct Home {
    /// How many leading components lead to the account's folder and name it; 0 for a path through no such folder.
    pub length: usize,
    /// The components that surely name a user or a group, and not a program as the one after `/work` may.
    pub names: Range<usize>,
    /// It is a home folder proper, which no arithmetic in source code looks like.
    pub is_certain: bool,
}

impl Home {
    pub(crate) fn of(path: &str) -> Self {
        let mut folders = components(path);
        folders.pop_if(|last| Language::of_file(last).is_some());
        let is_rooted = (is_absolute(path) && !path.starts_with("//")) || path.starts_with("../");
        let home = Self::proper(path, &folders, is_rooted);
        let storage = Self::on_storage(&folders).filter(|_| is_rooted);
        // `/scratch/users/ada` is a home, but `/scratch/ada/app/user/io` is none.
        let home = home.filter(|home| storage.as_ref().is_none_or(|storage| home.names.start <= storage.length + 1));
        let Self { length, names, is_certain } = home.or(storage).unwrap_or_default();
        let within = |position: usize| position.min(folders.len());
        Self { length: within(length), names: within(names.start)..within(names.end), is_certain }
    }

    fn proper(path: &str, folders: &[&str], is_rooted: bool) -> Option<Self> {
        let named = |names: Range<usize>| Some(Self { length: names.end, names, is_certain: true });
        let is_home_parent = |folder: &&str| HOME_PARENTS.iter().any(|name| folder.eq_ignore_ascii_case(name));
        if let Some(centre) = folders.iter().position(|folder| holds_groups(folder)).filter(|_| is_rooted) {
            let group = centre + 1 + usize::from(folders.get(centre + 1) == Some(&"home"));
            return named(group..group + 2);
        }
        if is_rooted && (path.starts_with('~') || folders.first() == Some(&"root")) {
            return named(0..1);
        }
        // A relative path may start at a project's own folder named `user`.
        let skipped = usize::from(!is_absolute(path) && !path.starts_with("../"));
        let parent = skipped + folders.iter().skip(skipped).position(is_home_parent)?;
        let user = past_initial(folders, parent + 1 + usize::from(folders.get(parent + 1) == Some(&"users")));
        named(user..user + 1)
    }

    fn on_storage(folders: &[&str]) -> Option<Self> {
        let area = folders.iter().take(3).enumerate().find_map(|(position, folder)| {
            let next = past_initial(folders, position + 1);
            match folder.trim_end_matches(|c: char| c.is_ascii_digit()) {
                name if name.ends_with("scratch") => Some((next + 1, next..next + 1)),
                "work" | "workdir" | "store" => Some((next + 1, next..next)),
                "project" | "projects" => Some((next + 2, next..next)),
                _ => None,
            }
        });
        let is_shared = folders.first().is_some_and(|first| FILE_SYSTEMS.iter().any(|name| first.starts_with(name)));
        let (length, names) = area.or(is_shared.then_some((2, 0..0)))?;
        Some(Self { length, names, is_certain: false })
    }
}

/// TGCC's `cont003` and IDRIS's `rech` hold a folder for each group, and that one for each user.
fn holds_groups(folder: &str) -> bool {
    folder == "rech" || folder.strip_prefix("cont").is_some_and(|number| number.parse::<u16>().is_ok())
}

/// Large sites sort their users by initial: `/home/a/ada`.
fn past_initial(folders: &[&str], position: usize) -> usize {
    match folders.get(position..) {
        Some([initial, name, ..]) if initial.len() == 1 && name.starts_with(initial) => position + 1,
        _ => position,
    }
}
