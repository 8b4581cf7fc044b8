//! TOML that a person typed or pasted. The parser names a symptom, and this adds the likely cause.

use serde::de::DeserializeOwned;

use crate::support::error::Result;
use crate::support::files;

pub(crate) fn parse_typed<T: DeserializeOwned>(text: &str) -> Result<T> {
    files::parse_toml(text).map_err(|error| {
        let line = error.line.and_then(|number| text.lines().nth(number - 1)).unwrap_or_default();
        match hint(&error.cause, line) {
            Some(hint) if error.help.is_none() => error.help(hint),
            _ => error,
        }
    })
}

fn hint(cause: &str, line: &str) -> Option<&'static str> {
    let (key, value) = line.split_once('=').unwrap_or((line, ""));
    let value = value.trim_start_matches([' ', '\t']);
    let is_odd_space = |c: char| c.is_whitespace() && !c.is_ascii();
    let hints = [
        (line.trim_start().starts_with("```"), "remove the Markdown fences that were copied with the text"),
        (
            key.contains(is_odd_space) || value.starts_with(is_odd_space),
            "this line holds a no-break space; type a plain one",
        ),
        (value.starts_with(['“', '”', '‘', '’', '«', '„']), "use straight quotes, not curly ones"),
        (value.contains('\\') && cause.contains("escape"), "write `/` in a path, or put the value in 'single quotes'"),
        (
            cause.starts_with("invalid type: string"),
            "if it is a number or `true`, leave out the quotes; a list goes in [brackets]",
        ),
        (
            cause.starts_with("invalid type: map, expected a sequence"),
            "write the heading with two brackets on each side",
        ),
        (cause.starts_with("carriage return"), "save the file with Unix or Windows line ends"),
    ];
    hints.into_iter().find(|&(applies, _)| applies).map(|(_, hint)| hint)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::book::Config;

    #[test]
    fn a_slip_of_typing_is_named() {
        for (text, line, help) in [
            ("```toml\n[book]\n```", 1, "fences"),
            ("[book]\ntitle =\u{a0}\"a\"", 2, "no-break space"),
            ("[book]\ntitle = “a”", 2, "straight quotes"),
            ("[book]\nsrc = \"my\\data\"", 2, "single quotes"),
            ("[kernels]\nthreads = \"2\"", 2, "leave out the quotes"),
            ("[report]\npath = \"a\"", 1, "two brackets"),
            ("[book]\rtitle = \"a\"", 1, "line ends"),
            ("[[report]]\npath = \"a\"\ncompiler = \"gxc\"", 3, "the nearest is `gcc`"),
        ] {
            let error = parse_typed::<Config>(text).unwrap_err();
            assert!(error.line == Some(line) && error.to_string().contains(help), "{text}: {error}");
        }
    }
}
