//! Cuts a name from C++ or Rust down to what fits in a heading. Pages take their addresses from the result.

const LONGEST_TITLE: usize = 72;

/// The operators that hold a bracket, each before those that it starts with.
const OPERATORS: [&str; 12] = ["<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "()", "<", ">"];

/// Folds template and call arguments, drops the return type, and keeps the end of what is still too long.
pub(crate) fn shorten(name: &str) -> String {
    let name = name.replace("(anonymous namespace)::", "");
    let folded = fold(&name);
    let short = if name.contains("::") || name.contains('<') { without_return_type(&folded) } else { &folded };
    match short.char_indices().rev().nth(LONGEST_TITLE - 1).filter(|&(at, _)| at > 0) {
        Some((at, _)) => format!("…{}", &short[at..]),
        None => short.to_owned(),
    }
}

fn fold(name: &str) -> String {
    let mut short = String::new();
    // How deep the text lies in folded lists, and in Rust's `<Type as Trait>`, which stays without its modules.
    let (mut lists, mut qualifiers) = (0_usize, 0_usize);
    let mut at = 0;
    while at < name.len() {
        let (before, rest) = name.split_at(at);
        let token = token(before, rest);
        at += token.len();
        match token {
            "<" | "(" if lists > 0 => lists += 1,
            ">" | ")" if lists > 0 => lists -= 1,
            _ if lists > 0 => {}
            "<" if opens_qualifier(before, rest) => {
                qualifiers += 1;
                short.push('<');
            }
            "<" | "(" if !stays_open(&short, rest) => {
                lists = 1;
                short.extend((token == "<" && short.ends_with("operator<")).then_some(' '));
                short.push_str(if token == "<" { "<…>" } else { "(…)" });
            }
            "::" if qualifiers > 0 && short.ends_with(is_in_word) => {
                short.truncate(short.trim_end_matches(is_in_word).len());
            }
            _ => {
                qualifiers = qualifiers.saturating_sub(usize::from(token == ">"));
                short.push_str(token);
            }
        }
    }
    short
}

/// The next character, or the next few where a bracket among them opens and closes nothing.
fn token<'a>(before: &str, rest: &'a str) -> &'a str {
    if let Some(after) = rest.strip_prefix("operator").filter(|_| !before.ends_with(is_in_word)) {
        // LLVM writes `operator< <int>` without the space.
        let is_less = after.strip_prefix("<<").is_some_and(|list| list.starts_with(is_in_word));
        let symbol = OPERATORS.into_iter().find(|symbol| after.starts_with(symbol)).unwrap_or_default();
        return &rest[.."operator".len() + if is_less { 1 } else { symbol.len() }];
    }
    // The last is a comparison among a template's arguments: `(N)<(4)`.
    let group = ["::", "->", ")<("].into_iter().find(|group| rest.starts_with(group));
    group.unwrap_or(&rest[..rest.chars().next().map_or(0, char::len_utf8)])
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// `<Grid as Neg>::neg`, `<<T as Mesh>::Cell as Neg>::neg` or `wave::<impl Neg for Grid>::neg`.
fn opens_qualifier(before: &str, rest: &str) -> bool {
    matches!(before, "" | "<" | "<<") || (before.ends_with("::") && rest.starts_with("<impl "))
}

/// A plain list right after the word `operator` is shown: `operator-<int>`, `apply_operator(int, int)`.
fn stays_open(short: &str, list: &str) -> bool {
    let marks: &[char] = if list.starts_with('<') { &['>', '<', '(', ' '] } else { &[')', '('] };
    let name = if list.starts_with('<') { short.trim_end_matches(['<', '>', '-']) } else { short };
    name.ends_with("operator") && list[1..].chars().find(|c| marks.contains(c)).is_none_or(|mark| mark == marks[0])
}

fn without_return_type(name: &str) -> &str {
    let Some(call) = name.find("(…)").filter(|_| !name.starts_with('<') && !name.contains("::<impl ")) else {
        return name;
    };
    // The space in `operator new` and in `operator< <…>` lies inside the name.
    let head = &name[..call];
    let head = head.strip_suffix(" <…>").unwrap_or(head);
    if head.contains("operator ") { name } else { &name[head.rfind(' ').map_or(0, |space| space + 1)..] }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::{damaged, seeded};

    #[test]
    fn an_operator_keeps_its_symbol() {
        for (name, short) in [
            ("bool operator< <int>(V<int> const&, V<int> const&)", "operator< <…>(…)"),
            ("bool operator<<int, 3>(V<int, 3>)", "operator< <…>(…)"),
            ("std::ostream& io::operator<< <V<int> >(std::ostream&, V<int>)", "io::operator<< <…>(…)"),
            ("bool operator><int, 3>(V<int, 3>)", "operator><…>(…)"),
            ("V<int> operator-<V<int> >(V<int>)", "operator-<…>(…)"),
            ("auto operator<=><int>(V<int>)", "operator<=><…>(…)"),
            ("V<int>::operator>>=(int)", "V<…>::operator>>=(…)"),
            ("Ptr<T>::operator->() const", "Ptr<…>::operator->(…) const"),
            ("void Body::operator()<3>(int) const", "Body::operator()<…>(…) const"),
            ("Grid::operator unsigned long() const", "Grid::operator unsigned long(…) const"),
            ("void sort<&(operator<(A, A))>(A*)", "sort<…>(…)"),
            ("void apply_operator<double, 3>(int)", "apply_operator<…>(…)"),
            ("std::enable_if<(3)<(4), void>::type step<3>(int)", "step<…>(…)"),
            ("void call<void (int)>(int)", "call<…>(…)"),
        ] {
            assert_eq!(shorten(name), short);
        }
    }

    #[test]
    fn a_plain_list_after_an_operator_stays() {
        assert_eq!(shorten("V<int> operator-<int>(V<int>)"), "operator-<int>(…)");
        assert_eq!(shorten("apply_operator(double*, int)"), "apply_operator(double*, int)");
    }

    #[test]
    fn a_method_keeps_its_type_and_its_trait() {
        for (name, short) in [
            ("<wave::Grid as core::ops::arith::AddAssign>::add_assign", "<Grid as AddAssign>::add_assign"),
            ("<&mut wave::Grid<f64> as core::ops::Mul<f64>>::mul", "<&mut Grid<…> as Mul<…>>::mul"),
            ("<<T as wave::Mesh>::Cell as wave::Step>::step", "<<T as Mesh>::Cell as Step>::step"),
            ("<&mut (A, B) as wave::Step>::step::{{closure}}", "<&mut (…) as Step>::step::{{closure}}"),
            ("wave::<impl core::ops::Neg for wave::Grid>::neg", "wave::<impl Neg for Grid>::neg"),
            ("<wave::Grid>::sweep::<fn(f64) -> f64>", "<Grid>::sweep::<…>"),
        ] {
            assert_eq!(shorten(name), short);
        }
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn a_damaged_name_still_fits(name in damaged("<é::A as B<(1)<(2)>>::operator<< <int>(fn() -> T, operator())")) {
            prop_assert!(shorten(&name).chars().count() <= LONGEST_TITLE + 1);
        }
    }
}
