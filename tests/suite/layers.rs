//! The shape of `src/`: layers that use only those below them, and no circles.

mod imports;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;

use self::imports::{Path, uses};
use crate::sandbox::project_file;

/// The lowest first.
const LAYERS: [&str; 14] = [
    "support", "kernels", "profile", "text", "binary", "read", "measure", "record", "advice", "trial", "compare",
    "book", "site", "cli",
];

type Uses = BTreeSet<(Path, Path)>;

fn own_uses() -> Uses {
    uses(&|file| fs::read_to_string(project_file("src").join(file)).ok())
}

fn strangers(entries: impl IntoIterator<Item = String>) -> Vec<String> {
    let is_known = |entry: &str| ["lib.rs", "main.rs"].contains(&entry) || LAYERS.contains(&entry);
    entries.into_iter().filter(|entry| !entry.starts_with('.') && !is_known(entry)).collect()
}

fn upward(uses: &Uses) -> Vec<String> {
    let height = |module: &Path| LAYERS.iter().position(|layer| module.first().is_some_and(|first| first == layer));
    let upward = uses.iter().filter(|(user, used)| height(user).is_some() && height(user) < height(used));
    upward.map(|(user, used)| format!("{} uses {}", user.join("::"), used.join("::"))).collect()
}

/// The shortest circle through each module that is in one with its siblings. A module counts with all that it holds.
fn circles(uses: &Uses) -> Vec<String> {
    let mut siblings: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (user, used) in uses {
        if let Some(fork) = user.iter().zip(used).position(|(a, b)| a != b) {
            siblings.entry(user[..=fork].join("::")).or_default().insert(used[..=fork].join("::"));
        }
    }
    let circle_from = |start: &String| {
        let (mut ways, mut seen) = (VecDeque::from([vec![start.as_str()]]), BTreeSet::new());
        while let Some(way) = ways.pop_front() {
            for next in siblings.get(way[way.len() - 1]).into_iter().flatten().filter(|&next| seen.insert(next)) {
                ways.push_back([&way[..], &[next]].concat());
                if next == start {
                    return ways.pop_back().map(|circle| circle.join(" → "));
                }
            }
        }
        None
    };
    siblings.keys().filter_map(circle_from).collect()
}

#[test]
fn src_holds_only_the_layers() {
    let entries = fs::read_dir(project_file("src")).unwrap();
    assert_eq!(strangers(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap())), [""; 0]);
}

#[test]
fn a_layer_uses_only_those_below_it() {
    let uses = own_uses();
    assert!(uses.contains(&(vec!["cli".into()], vec!["support".into(), "error".into()])));
    assert_eq!(upward(&uses), [""; 0]);
}

#[test]
fn no_siblings_use_each_other_in_a_circle() {
    let circles = circles(&own_uses());
    assert!(circles.is_empty(), "{circles:#?}");
}

fn uses_of(files: &[(&str, &str)]) -> Uses {
    uses(&|file| files.iter().find(|(name, _)| *name == file).map(|(_, text)| text.to_string()))
}

#[test]
fn a_stranger_is_found() {
    assert_eq!(strangers(["lib.rs", "book", "book.rs", "utils"].map(String::from)), ["book.rs", "utils"]);
}

#[test]
fn an_upward_use_is_found_however_it_is_written_but_not_in_tests() {
    let upward_in =
        |code| upward(&uses_of(&[("lib.rs", "mod read; mod site;"), ("read.rs", code), ("site/mod.rs", "")]));
    for code in [
        "use crate::site::Page;",
        "use crate::{read::{self}, site as pages};",
        "use super::site::*;",
        "fn f() -> impl Sized + use<> { vec![crate::site::page()] }",
        "#[cfg(test)] use a::{b, c}; #[cfg(not(test))] use crate::site;",
    ] {
        assert_eq!(upward_in(code), ["read uses site"], "{code}");
    }
    for code in [
        "#[cfg(test)] mod tests;",
        "#[cfg(test)] mod tests { use crate::site; }",
        "#[test] fn f() { crate::site::page(); }",
        "/// [`crate::site`]\nconst A: &str = \"crate::site\";",
    ] {
        assert_eq!(upward_in(code), [""; 0], "{code}");
    }
}

#[test]
fn a_circle_is_found_through_children_and_re_exports() {
    let circles_with = |in_c| {
        circles(&uses_of(&[
            ("lib.rs", "mod x;"),
            ("x/mod.rs", "mod a; mod b; mod c; pub use a::*; pub use self::b::B; struct Parent;"),
            ("x/a.rs", "pub struct A; mod inner { use crate::x::B; }"),
            ("x/b.rs", "pub struct B(super::c::C);"),
            ("x/c.rs", in_c),
        ]))
    };
    assert_eq!(circles_with("use super::Parent;"), [""; 0]);
    assert_eq!(circles_with("use super::A;")[0], "x::a → x::b → x::c → x::a");
}
