//! Tells whether two runs were given the same arguments, without keeping them.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Eight hexadecimal digits: enough to tell runs apart, and too few to hold what was hashed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArgumentsHash(String);

impl ArgumentsHash {
    /// Of the words that follow the program's name.
    pub(crate) fn of<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Self {
        let parts = arguments.into_iter().flat_map(|word| word.split(['=', ',']));
        let parts: Vec<&str> = parts.map(|part| without_folders(part.trim_matches(['"', '\'']))).collect();
        Self(format!("{:08x}", xxh3_64(parts.join(" ").as_bytes()) as u32))
    }
}

/// Folders change with the account and the job, while a file's name says which input it is.
fn without_folders(word: &str) -> &str {
    let Some((_, name)) = word.trim_end_matches('/').rsplit_once('/') else { return word };
    let is_file = name.rsplit_once('.').is_some_and(|(_, extension)| extension.starts_with(char::is_alphabetic));
    match word {
        _ if word.starts_with(['/', '~', '$']) && !is_file => "/",
        _ if word.contains(char::is_alphabetic) => name,
        _ => word,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_do_not_count_but_all_else_does() {
        let hash = |arguments: &str| ArgumentsHash::of(arguments.split_whitespace());
        let agree = |a, b| hash(a) == hash(b);
        assert!(agree("--in=/home/ada/a.dat", "--in '../data/a.dat'"));
        assert!(agree("-o /scratch/job.17/", "-o /tmp/job18"));
        assert!(!agree("300 500 500", "300 3 10"));
        assert!(!agree("1 23", "12 3"));
        assert!(!agree("1/3", "2/3"));
        assert!(!agree("/data/small.dat", "/data/large.dat"));
        assert!(!agree("cases/small", "cases/large"));
        assert!(!agree("", "5"));
    }

    #[test]
    fn the_hash_that_snapshots_store_never_changes() {
        assert_eq!(ArgumentsHash::of([]).0, "38d394c2");
    }
}
