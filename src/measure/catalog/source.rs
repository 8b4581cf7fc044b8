//! The Rust source that a variant runs, cut out of its file.

/// A file of the kernels, or some of its functions.
#[derive(Debug)]
pub(crate) struct Source {
    pub path: &'static str,
    pub file: &'static str,
    /// None means the whole file.
    pub functions: &'static [&'static str],
}

impl Source {
    /// The named functions with their comments, or the file without its tests.
    /// `None` if the file lacks one of the functions.
    pub(crate) fn excerpt(&self) -> Option<String> {
        let lines: Vec<&str> = self.file.lines().collect();
        if self.functions.is_empty() {
            let tests = lines.windows(2).position(|pair| pair == ["#[cfg(test)]", "mod tests {"]);
            return Some(lines[..tests.unwrap_or(lines.len())].join("\n").trim_end().to_owned());
        }
        let functions = self.functions.iter().map(|name| function(&lines, name));
        Some(functions.collect::<Option<Vec<_>>>()?.join("\n\n"))
    }
}

/// Relies on rustfmt: a function ends at the first brace that is indented like its `fn`.
fn function(lines: &[&str], name: &str) -> Option<String> {
    let openings = [format!("fn {name}("), format!("fn {name}<")];
    let opens = |line: &&str| openings.iter().any(|opening| line.contains(opening));
    let signature = lines.iter().position(|line| opens(line) && !line.ends_with(';'))?;
    let indent = &lines[signature][..lines[signature].find(|c| c != ' ')?];

    let is_preamble = |line: &&&str| line.trim_start().starts_with(['/', '#']);
    let first = signature - lines[..signature].iter().rev().take_while(is_preamble).count();
    let closing = format!("{indent}}}");
    let last = signature + lines[signature..].iter().position(|line| *line == closing)?;

    let unindented = lines[first..=last].iter().map(|line| line.strip_prefix(indent).unwrap_or(line));
    Some(unindented.collect::<Vec<_>>().join("\n"))
}

#[cfg(test)]
mod tests {
    use crate::measure::catalog::sources;

    #[test]
    fn cuts_out_a_method_with_its_comment() {
        let excerpt = sources!["random.rs": shuffle][0].excerpt().unwrap();
        assert!(excerpt.starts_with("/// Puts `items`"), "{excerpt}");
        assert!(excerpt.ends_with("\n    }\n}"), "{excerpt}");
    }

    #[test]
    fn a_whole_file_leaves_its_tests_out() {
        let excerpt = sources!["random.rs"][0].excerpt().unwrap();
        assert!(excerpt.contains("fn shuffle") && !excerpt.contains("#[test]"));
    }

    #[test]
    fn a_missing_function_is_noticed() {
        assert_eq!(sources!["random.rs": bits absent][0].excerpt(), None);
    }
}
