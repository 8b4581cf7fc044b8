//! Records the compiler's version, which every timing names, and lists the templates to embed.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let version = Command::new(env::var("RUSTC")?).arg("--version").output()?.stdout;
    println!("cargo::rustc-env=LOOPBOOK_RUSTC={}", String::from_utf8(version)?.trim());

    println!("cargo::rerun-if-changed=templates");
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("templates");
    let mut entries = Vec::new();
    list(&root, "", &mut entries)?;
    entries.sort();
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("templates.rs"), format!("&[{}]", entries.concat()))?)
}

fn list(folder: &Path, prefix: &str, entries: &mut Vec<String>) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name) = (entry.path(), format!("{prefix}{}", entry.file_name().display()));
        if path.is_dir() {
            list(&path, &format!("{name}/"), entries)?;
        } else if [".html", ".css", ".js", ".svg"].iter().any(|extension| name.ends_with(extension)) {
            // Cargo keeps this list when the checkout is moved, so it holds no absolute path.
            let file = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/templates/", {name:?})"#);
            entries.push(format!("({name:?}, include_str!({file})),"));
        }
    }
    Ok(())
}
