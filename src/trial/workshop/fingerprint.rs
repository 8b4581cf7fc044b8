//! Tells whether two builds made the same code.

use std::path::Path;

use object::{Object, ObjectKind, ObjectSection};
use xxhash_rust::xxh3::Xxh3;

use super::copy::BuildProducts;
use super::inventory::is_compiled;

/// A hash of all that the programs and libraries among `products` load into memory; `None` if there are none.
/// Debug information, recorded flags and build ids are no part of it.
pub(super) fn of(products: &BuildProducts) -> Option<u64> {
    let is_a_test_of_cmake = |path: &Path| path.iter().any(|part| part == "CMakeFiles");
    let files = products.files.iter().filter(|(path, kept)| !is_a_test_of_cmake(path) && !kept.is_symlink());
    let compiled = files.filter(|(_, kept)| kept.is_file() && is_compiled(kept) == Some(true));
    compiled.filter_map(|(_, kept)| of_file(kept)).reduce(|all, one| all.rotate_left(1) ^ one)
}

fn of_file(file: &Path) -> Option<u64> {
    let bytes = std::fs::read(file).ok()?;
    let elf = object::File::parse(&*bytes).ok().filter(|elf| elf.kind() != ObjectKind::Relocatable)?;
    let mut hash = Xxh3::new();
    let is_note = |section: &object::Section| section.name().is_ok_and(|name| name.starts_with(".note"));
    for section in elf.sections().filter(|section| section.address() != 0 && !is_note(section)) {
        hash.update(&section.size().to_le_bytes());
        hash.update(section.data().unwrap_or_default());
    }
    Some(hash.digest())
}
