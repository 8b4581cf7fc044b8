//! Turns the symbols of C++ and Rust into the names that their sources use.

use std::borrow::Cow;

/// Of the hash that ends a symbol in Rust's legacy mangling.
const HASH_DIGITS: usize = 16;
/// Fewer could be the start of a word.
const LEAST_HASH_DIGITS: usize = 6;

/// `None` for a name that is not mangled. A legacy Rust symbol keeps its hash, which tells its instances apart.
pub(crate) fn demangle(name: &str) -> Option<String> {
    rust(name).or_else(|| cpp(name))
}

/// The name without mangling, and without the hashes that change from one Rust build to the next.
pub(crate) fn source_name(name: &str) -> Cow<'_, str> {
    let name = demangle(name).map_or(Cow::Borrowed(name), Cow::Owned);
    let name = without_symbol_hash(&name).map_or(name, Cow::Owned);
    without_crate_hashes(&name).map_or(name, Cow::Owned)
}

fn cpp(name: &str) -> Option<String> {
    let name = name.starts_with("_Z").then_some(name)?;
    let (symbol, suffix) = name.split_at(name.find(['.', '#']).unwrap_or(name.len()));
    Some(cpp_demangle::Symbol::new(symbol).ok()?.demangle().ok()? + suffix)
}

fn rust(name: &str) -> Option<String> {
    let (symbol, suffix) = name.split_at(name.find("#0x").unwrap_or(name.len()));
    let parse = |symbol| rustc_demangle::try_demangle(symbol).ok();
    if symbol.starts_with("_R") {
        return Some(format!("{:#}{suffix}", parse(symbol)?));
    }
    if symbol.starts_with("_ZN") {
        return Some(format!("{}{suffix}", parse(symbol)?)).filter(|name| without_symbol_hash(name).is_some());
    }
    // A C++ demangler splits a legacy symbol into its parts, and leaves their escapes.
    if !["$LT$", "$u7b$"].iter().any(|escape| symbol.contains(escape)) {
        return None;
    }
    let parts: String = symbol.split("::").map(|part| format!("{}{part}", part.len())).collect();
    Some(format!("{}{suffix}", rustc_demangle::try_demangle(&format!("_ZN{parts}E")).ok()?))
}

/// `step` for `step::h0123456789abcdef`, even if the report cut the name inside the hash.
fn without_symbol_hash(name: &str) -> Option<String> {
    let (path, rest) = name.rsplit_once("::h")?;
    let (hash, suffix) = split_hash(rest);
    match suffix {
        "..." | "…" => (hash.len() >= LEAST_HASH_DIGITS).then(|| path.to_owned()),
        _ if hash.len() != HASH_DIGITS => None,
        _ if suffix.starts_with(".llvm.") => Some(path.to_owned()),
        _ => (suffix.is_empty() || suffix.starts_with(['.', '#', ' '])).then(|| format!("{path}{suffix}")),
    }
}

/// `wave::step` for `wave[3f2a9c1d5e7b8a60]::step`, which is how binutils spell a v0 symbol.
fn without_crate_hashes(name: &str) -> Option<String> {
    let mut parts = name.contains("]::").then(|| name.split('['))?;
    let mut plain = parts.next()?.to_owned();
    for part in parts {
        match split_hash(part) {
            (hash, rest) if hash.len() >= LEAST_HASH_DIGITS && rest.starts_with("]::") => plain.push_str(&rest[1..]),
            _ => plain.extend(["[", part]),
        }
    }
    Some(plain)
}

fn split_hash(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !matches!(c, '0'..='9' | 'a'..='f')).unwrap_or(text.len()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::{damaged, seeded};

    const METHOD: &str = "<wave::Grid as core::ops::Neg>::neg";
    const LEGACY: &str = "_ZN45_$LT$wave..Grid$u20$as$u20$core..ops..Neg$GT$3neg17h0123456789abcdefE";

    #[test]
    fn every_spelling_of_a_rust_symbol_gives_one_name() {
        for (symbol, name) in [
            ("_ZN4wave4step17h0123456789abcdefE", "wave::step"),
            ("_ZN4wave4step17h0123456789abcdefE.llvm.8812", "wave::step"),
            ("_ZN4wave4step17h0123456789abcdefE#0x4010", "wave::step#0x4010"),
            ("wave::step::h0123456789abcdef", "wave::step"),
            ("wave::step::h0123456789abcdef.llvm.8812", "wave::step"),
            ("wave::step::h0123456789abcdef.cold", "wave::step.cold"),
            ("wave::step::h01234567...", "wave::step"),
            ("_RNvCs1234_4wave4step", "wave::step"),
            ("_RINvCs1234_4wave4stepdEB2_", "wave::step::<f64>"),
            ("wave[3f2a9c1d5e7b8a60]::step::<[u8; 4]>", "wave::step::<[u8; 4]>"),
            ("wave::step::_$u7b$$u7b$closure$u7d$$u7d$::h0123456789abcdef", "wave::step::{{closure}}"),
            (LEGACY, METHOD),
            ("_$LT$wave..Grid$u20$as$u20$core..ops..Neg$GT$::neg::h0123456789abcdef", METHOD),
        ] {
            assert_eq!(source_name(symbol), name, "{symbol}");
        }
    }

    #[test]
    fn other_names_stay() {
        for name in ["f", "_Run", "mesh::head", "mesh::head...", "Grid[abi:cxx11]::at", "step_$omp$parallel@12"] {
            assert_eq!(source_name(name), name);
        }
        assert_eq!(source_name("_ZN4mesh4stepEi.cold"), "mesh::step(int).cold");
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn a_damaged_symbol_keeps_a_name(symbol in damaged(LEGACY)) {
            prop_assert_eq!(source_name(&symbol).is_empty(), symbol.is_empty());
        }
    }
}
