//! The syntax that ties prose to data: `{{#WORD [ARGUMENT] [of KIND NAME] [in REPORT]}}`.

use std::ops::Range;

use crate::support::error::{Error, Result};

const OPENING: &str = "{{#";
const CLOSING: &str = "}}";

/// In bytes; well above the longest C++ names.
const LONGEST: usize = 4096;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Reference {
    /// What to show: `loop`, `elapsed`, `plan`...
    pub word: String,
    pub argument: String,
    /// A kind of thing and its name: `loop`, `ams.c:3672`.
    pub of: Option<(String, String)>,
    pub report: Option<String>,
}

impl Reference {
    /// Reads what stands between the braces. An editor may have wrapped it, perhaps inside a quotation.
    fn parse(inside: &str) -> Self {
        let lines = inside.lines().map(|line| line.trim_start_matches(['>', ' ', '\t']));
        let words: Vec<&str> = lines.flat_map(str::split_whitespace).collect();
        let Some((word, words)) = words.split_first() else { return Self::default() };
        let (words, report) = split(words, words.iter().rposition(|&word| word == "in"));
        let (argument, of) = split(words, words.iter().position(|&word| word == "of"));
        Self {
            word: word.to_lowercase(),
            argument: argument.join(" "),
            of: of.and_then(<[_]>::split_first).map(|(kind, name)| (kind.to_lowercase(), name.join(" "))),
            report: report.map(|name| name.join(" ")),
        }
    }
}

/// The words before and after the keyword at `at`. With nothing after it, it is a name.
fn split<'a>(words: &'a [&'a str], at: Option<usize>) -> (&'a [&'a str], Option<&'a [&'a str]>) {
    at.filter(|at| at + 1 < words.len()).map_or((words, None), |at| (&words[..at], Some(&words[at + 1..])))
}

/// The references of a text with their places, save those that are escaped or start where `is_literal` says.
pub(super) fn find_all(text: &str, is_literal: impl Fn(usize) -> bool) -> Vec<(Range<usize>, Result<Reference>)> {
    let mut found = Vec::new();
    let mut openings = text.match_indices(OPENING).map(|(at, _)| at).peekable();
    while let Some(start) = openings.next() {
        let backslashes = text[..start].bytes().rev().take_while(|&byte| byte == b'\\').count();
        if backslashes % 2 == 1 || is_literal(start) {
            continue;
        }
        let inside = start + OPENING.len();
        let limit = text.floor_char_boundary(inside + LONGEST).min(openings.peek().copied().unwrap_or(usize::MAX));
        let closed = text[inside..limit].split_once(CLOSING).filter(|(words, _)| !words.contains("\n\n"));
        found.push(match closed {
            Some((words, _)) => (start..inside + words.len() + CLOSING.len(), Ok(Reference::parse(words))),
            None => {
                let help = "end it with `}}`, or write `\\{{#` to show the braces";
                (start..inside, Err(Error::new("this reference never closes").help(help)))
            }
        });
    }
    found
}
