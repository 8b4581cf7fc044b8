//! Picks names out of one line of source. They only adorn sentences, so a line that is not plain yields none.

/// How the index of a loop stands in the subscript of an array.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Subscript {
    /// `a[i][j]`, `a[i * n + j]`, or `a(j, i)` in Fortran.
    AcrossRows,
    /// `a[i].x`, or `a(i)%x` in Fortran.
    OfStruct,
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn last_word(text: &str) -> Option<&str> {
    text.trim_end().rsplit(|it| !is_word(it)).next().filter(|word| !word.is_empty())
}

fn has_word(text: &str, word: &str) -> bool {
    text.split(|it| !is_word(it)).any(|it| it == word)
}

/// `i` of `for (int i = 0; ...` and of `do i = 1, n`.
pub(crate) fn loop_index(line: &str) -> Option<&str> {
    let (head, _) = line.split_once('=')?;
    last_word(head).filter(|_| ["for", "do", "DO"].iter().any(|keyword| has_word(head, keyword)))
}

/// `s` of `s += x` and of `s = s + x`.
pub(crate) fn accumulator(line: &str) -> Option<&str> {
    let (left, right) = line.split_once('=').filter(|(_, right)| !right.contains('='))?;
    let name = left.trim_end_matches(['+', '-', '*']).trim();
    (name.chars().all(is_word) && (left.ends_with(['+', '-', '*']) || has_word(right, name))).then_some(name)
}

pub(crate) fn arrays<'a>(line: &'a str, index: &str, form: Subscript, is_fortran: bool) -> Vec<&'a str> {
    let (open, close) = if is_fortran { ('(', ')') } else { ('[', ']') };
    let array = |(start, _): (usize, &str)| {
        let name = last_word(&line[..start])?;
        let (inside, rest) = line[start + 1..].split_once(close).filter(|(inside, _)| !inside.contains(open))?;
        let is_scaled = |term: &str| term.contains('*') && has_word(term, index);
        let fits = match form {
            Subscript::OfStruct => has_word(inside, index) && rest.starts_with(['.', '%']),
            Subscript::AcrossRows if is_fortran => inside.split(',').skip(1).any(|it| has_word(it, index)),
            Subscript::AcrossRows if rest.starts_with(open) => has_word(inside, index),
            Subscript::AcrossRows => inside.split(['+', '-']).any(is_scaled),
        };
        fits.then_some(name)
    };
    line.match_indices(open).filter_map(array).collect()
}

#[cfg(test)]
mod tests {
    use super::Subscript::*;
    use super::*;

    #[test]
    fn finds_the_arrays_that_an_index_crosses() {
        assert_eq!(
            arrays("c[i][j] += a[i][k] * b[k][j] + d[k * n + j] + e[j * n + k];", "k", AcrossRows, false),
            ["b", "d"]
        );
        assert_eq!(arrays("x(k, j) = sqrt(y(j, k))", "k", AcrossRows, true), ["y"]);
        assert_eq!(arrays("é = p[k].x * w[k] - q[0].x; [", "k", OfStruct, false), ["p"]);
    }

    #[test]
    fn finds_an_index_and_an_accumulator_on_plain_lines_only() {
        let indices = ["for (size_t row = 0; row < n; row++)", "  do k=1,n", "x = 1;"].map(loop_index);
        assert_eq!(indices, [Some("row"), Some("k"), None]);
        let sums = ["  s += a[i];", "top = max(top, a(i))", "c[k] += x;", "p->s += x;", "t = s;", "a += x; b += y;"];
        assert_eq!(sums.map(accumulator), [Some("s"), Some("top"), None, None, None, None]);
    }
}
