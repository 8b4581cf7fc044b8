//! Takes the values out of the options that define macros, since a value can be a key or a password.

use crate::profile::Language;

/// Each before those that it starts with.
const OPTIONS: [&str; 5] = ["--define-macro", "--define", "-define", "-D", "/D"];
const QUOTES: [&str; 3] = ["\\\"", "\"", "'"];
const CUT_MARK: &str = "...";

/// `-DKEY -O2` for `-DKEY="a b" -O2`, in flags or in any text that quotes them.
pub(crate) fn without_macro_values(text: &str) -> String {
    // Whether a record is whole decides what follows from the options that it lacks.
    let (text, cut_mark) = text.trim_end().strip_suffix(CUT_MARK).map_or((text, ""), |start| (start, CUT_MARK));
    let (mut kept, mut copied, mut searched) = (String::new(), 0, 0);
    for (start, _) in text.match_indices(['-', '/']) {
        let (before, option) = text.split_at(start);
        if start < searched || before.ends_with(|c: char| c.is_alphanumeric() || "_-./…".contains(c)) {
            continue;
        }
        let Some(length) = name_end(option) else { continue };
        searched = start + length;
        let Some(value) = text[searched..].strip_prefix(['=', '#']) else { continue };
        let head = &text[before.trim_end_matches(['"', '\'', '\\']).len()..searched];
        let quote = QUOTES.into_iter().find(|quote| head.matches(quote).count() % 2 == 1);
        let syntax = Syntax { in_list: before.ends_with(','), is_cut: !cut_mark.is_empty() };
        kept.extend([&text[copied..searched], quote.unwrap_or_default()]);
        searched = text.len() - syntax.after_value(value, quote).len();
        copied = searched;
    }
    kept + &text[copied..] + cut_mark
}

/// Where the macro's name ends, with its parameters, if `option` defines one.
fn name_end(option: &str) -> Option<usize> {
    let name = OPTIONS.iter().find_map(|start| option.strip_prefix(start))?.trim_start_matches([' ', '\t', '=', ',']);
    let name = ["-Xclang ", "-Xpreprocessor "].iter().find_map(|pass| name.strip_prefix(pass)).unwrap_or(name);
    let is_in_name = |c: char| c.is_alphanumeric() || "_$.:-\"'\\".contains(c);
    let rest = name.trim_start_matches(is_in_name);
    let parameters = rest.strip_prefix('(').map(|list| list.trim_start_matches(|c| is_in_name(c) || ", ".contains(c)));
    let rest = parameters.and_then(|end| end.strip_prefix(')')).map_or(rest, |end| end.trim_start_matches(is_in_name));
    (!name.starts_with('-')).then_some(option.len() - rest.len())
}

#[derive(Clone, Copy)]
struct Syntax {
    /// As in `-Wp,-DA=1,-DB=2`.
    in_list: bool,
    /// The text may end before a quote does.
    is_cut: bool,
}

impl Syntax {
    /// What follows the value at the start of `rest`, which begins inside `quote`.
    fn after_value<'a>(self, mut rest: &'a str, quote: Option<&str>) -> &'a str {
        rest = quote.and_then(|quote| self.after_quote(rest, quote)).unwrap_or(rest);
        while !rest.is_empty() && !self.ends_value(rest) {
            let quoted = QUOTES.iter().find_map(|quote| self.after_quote(rest.strip_prefix(quote)?, quote));
            rest = quoted.unwrap_or_else(|| after_character(rest));
        }
        rest
    }

    /// `None` if nothing closes the quote, which is then an apostrophe.
    fn after_quote<'a>(self, mut rest: &'a str, quote: &str) -> Option<&'a str> {
        while !rest.is_empty() && !rest.starts_with(quote) {
            rest = after_character(rest);
        }
        rest.strip_prefix(quote).or(self.is_cut.then_some(""))
    }

    /// Some compilers record a value's spaces without quotes, so it runs on to the next option, file or module.
    fn ends_value(self, rest: &str) -> bool {
        let Some(next) = rest.strip_prefix([' ', '\t']) else {
            return rest.starts_with('\n') || (self.in_list && rest.starts_with(",-"));
        };
        let word = next.split([' ', '\t', '\n']).next().unwrap_or(next).trim_matches(['"', '\'']);
        let name = word.trim_start_matches(['-', '/']);
        let is_option = name.len() < word.len() && name.starts_with(char::is_alphabetic);
        is_option || word.ends_with(':') || Language::of_file(word).is_some()
    }
}

/// A backslash goes with the character that it escapes.
fn after_character(text: &str) -> &str {
    let mut characters = text.strip_prefix('\\').unwrap_or(text).chars();
    characters.next();
    characters.as_str()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    #[test]
    fn only_names_are_left_in_every_spelling() {
        for (option, name) in [
            ("-DKEY=s3", "-DKEY"),
            ("-DKEY=", "-DKEY"),
            ("-D KEY=s3", "-D KEY"),
            ("-DKEY=s3 and more", "-DKEY"),
            ("-DKEY=O'Neil", "-DKEY"),
            (r#"-DKEY="s3 -x \" -y""#, "-DKEY"),
            (r#"-DKEY=\"s3 -x\""#, "-DKEY"),
            (r"-DKEY=s3\ -x", "-DKEY"),
            (r#""-DKEY=s3 -x""#, r#""-DKEY""#),
            (r#"-D 'KEY="s3 -x"'"#, "-D 'KEY'"),
            (r#"-D"KEY"=s3"#, r#"-D"KEY""#),
            ("'-DMIX(a, b)=a*s3'", "'-DMIX(a, b)'"),
            ("-DKEY={1,-s3}", "-DKEY"),
            ("-Wp,-DA=s3,-D,B=s3,-MD", "-Wp,-DA,-D,B,-MD"),
            ("-Xcompiler=-DKEY=s3", "-Xcompiler=-DKEY"),
            ("-Xclang -D -Xclang KEY=s3", "-Xclang -D -Xclang KEY"),
            ("--define-macro=A=s3 --define-macro B=s3", "--define-macro=A --define-macro B"),
            ("/DA=s3 /D B#s3", "/DA /D B"),
            ("-Ddb.pass-word=s3", "-Ddb.pass-word"),
            ("-DKEY=s3 a.c -DKEY=s3 libm.so: GNU", "-DKEY a.c -DKEY libm.so: GNU"),
        ] {
            assert_eq!(without_macro_values(&format!("cc {option} -O2")), format!("cc {name} -O2"));
        }
    }

    #[test]
    fn a_cut_record_stays_cut() {
        assert_eq!(without_macro_values("-O2 -DKEY=\"s3 -x..."), "-O2 -DKEY...");
    }

    #[test]
    fn other_options_stay() {
        let flags = "GNU C17 -DNDEBUG -march=native -D X -std=c11 -I…/Data=1 3-D=x -D -mtune=generic";
        assert_eq!(without_macro_values(flags), flags);
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn no_value_is_left(before in "[a-zé =\"'\\\\(),/-]{0,12}", value in "[a-zé=(){},.]{0,8}") {
            let kept = without_macro_values(&format!("{before} -DKEY={value}SECRET -O2"));
            prop_assert!(!kept.contains("SECRET") && kept.ends_with(" -O2"), "{}", kept);
        }
    }
}
