//! Tells whether two runs were given the same arguments, without keeping them.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Eight hexadecimal digits: enough to tell runs apart, and too few to hold what was hashed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArgumentsHash(String);

impl ArgumentsHash {
    /// Of the words that follow the program's name.
    pub fn of<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Self {
        let parts = arguments.into_iter().flat_map(|word| word.split(['=', ',']));
        let parts: Vec<&str> = parts.map(|part| without_folders(part.trim_matches(['"', '\'']))).collect();
        Self(format!("{:08x}", xxh3_64(parts.join(" ").as_bytes()) as u32))
    }

    /// Of a command line that starts with the program, or holds MAQAO's placeholder for it.
    pub fn of_command(command: &str) -> Self {
        let words = || command.split_whitespace();
        let program = words().position(|word| word.contains("<executable>") || word.contains("<binary>"));
        Self::of(words().skip(program.unwrap_or(0) + 1))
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
    fn folders_and_the_program_do_not_count_but_all_else_does() {
        let agree = |a, b| ArgumentsHash::of_command(a) == ArgumentsHash::of_command(b);
        assert!(agree("<executable>  300 500 ", "./measure_O3 300 500"));
        assert!(agree("numactl -l <binary> --in=/home/ada/a.dat", "<executable> --in '../data/a.dat'"));
        assert!(agree("<executable> -o /scratch/job.17/", "<executable> -o /tmp/job18"));
        assert!(!agree("<executable> 300 500 500", "<executable> 300 3 10"));
        assert!(!agree("<executable> 1 23", "<executable> 12 3"));
        assert!(!agree("<executable> 1/3", "<executable> 2/3"));
        assert!(!agree("<executable> /data/small.dat", "<executable> /data/large.dat"));
        assert!(!agree("<executable> cases/small", "<executable> cases/large"));
        assert!(!agree("<executable>", "<executable> 5"));
    }

    #[test]
    fn the_hash_that_snapshots_store_never_changes() {
        assert_eq!(ArgumentsHash::of([]).0, "38d394c2");
    }
}
