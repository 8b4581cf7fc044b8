use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::{Output, Protected};
use crate::support::error::Result;

fn build(folder: &Path, files: &[(&str, &str)]) -> Result<Vec<String>> {
    let output = Output::open(folder, &Protected::default())?;
    files.iter().try_for_each(|(address, text)| output.write(address, text.as_bytes()))?;
    output.commit()
}

fn read(folder: &Path, file: &str) -> Option<String> {
    fs::read_to_string(folder.join(file)).ok()
}

#[test]
fn replaces_and_deletes_only_its_own_files() {
    let temp = TempDir::new().unwrap();
    let site = temp.path();
    fs::create_dir(site.join(".git")).unwrap();
    fs::write(site.join("CNAME"), "example.org").unwrap();
    build(site, &[("index.html", "one"), ("a/old.html", "old"), ("b/c/old.html", "old")]).unwrap();
    fs::write(site.join("a/mine.txt"), "mine").unwrap();

    build(site, &[("index.html", "two")]).unwrap();
    assert_eq!(read(site, "index.html").as_deref(), Some("two"));
    assert!(!site.join("a/old.html").exists() && !site.join("b").exists());

    assert_eq!(Output::open(site, &Protected::default()).unwrap().clean(), Ok(1));
    assert!(!site.join("index.html").exists() && site.join(".git").is_dir());
    assert_eq!(read(site, "a/mine.txt").as_deref(), Some("mine"));
    assert_eq!(read(site, "CNAME").as_deref(), Some("example.org"));
    build(site, &[("index.html", "three")]).unwrap();
}

#[test]
fn refuses_a_folder_or_a_file_that_is_the_users() {
    let temp = TempDir::new().unwrap();
    fs::write(temp.path().join("thesis.tex"), "mine").unwrap();
    assert!(build(temp.path(), &[]).unwrap_err().cause.contains("thesis.tex"));

    let site = temp.path().join("site");
    build(&site, &[("index.html", "one")]).unwrap();
    fs::write(site.join("new.html"), "mine").unwrap();
    assert!(build(&site, &[("index.html", "two"), ("new.html", "ours")]).is_err());
    assert_eq!(read(&site, "new.html").as_deref(), Some("mine"));
    assert_eq!(read(&site, "index.html").as_deref(), Some("one"));
}

#[test]
fn an_unchanged_file_keeps_its_date() {
    let temp = TempDir::new().unwrap();
    build(temp.path(), &[("same.html", "same")]).unwrap();
    let file = fs::File::options().write(true).open(temp.path().join("same.html")).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    build(temp.path(), &[("same.html", "same"), ("new.html", "new")]).unwrap();
    assert_eq!(temp.path().join("same.html").metadata().unwrap().modified().unwrap(), std::time::UNIX_EPOCH);
}

#[test]
fn the_next_build_clears_what_a_killed_one_staged() {
    let temp = TempDir::new().unwrap();
    build(temp.path(), &[("index.html", "one")]).unwrap();
    fs::create_dir_all(temp.path().join(super::STAGING).join("a")).unwrap();
    fs::write(temp.path().join(super::STAGING).join("a/half.html"), "ha").unwrap();
    assert_eq!(build(temp.path(), &[("index.html", "two")]).unwrap(), ["index.html"]);
    assert!(!temp.path().join("a").exists() && !temp.path().join(super::STAGING).exists());
}

#[test]
fn a_manifest_cannot_lead_outside() {
    let temp = TempDir::new().unwrap();
    let site = temp.path().join("site");
    fs::write(temp.path().join("mine"), "mine").unwrap();
    build(&site, &[("index.html", "one")]).unwrap();
    fs::write(site.join(".loopbook-files"), "index.html\n../mine\n").unwrap();
    assert_eq!(build(&site, &[]).unwrap_err().line, Some(2));
    assert!(temp.path().join("mine").exists());
}

#[test]
fn two_files_cannot_share_an_address() {
    let temp = TempDir::new().unwrap();
    assert!(build(temp.path(), &[("a.html", "1"), ("a.html", "2")]).unwrap_err().cause.contains("a.html"));
}

#[cfg(unix)]
#[test]
fn links_are_never_followed() {
    use std::os::unix::fs::symlink;
    let temp = TempDir::new().unwrap();
    let (site, content) = (temp.path().join("site"), temp.path().join("content"));
    build(&site, &[("a/page.html", "ours"), ("top.html", "ours")]).unwrap();
    fs::create_dir(&content).unwrap();
    fs::write(content.join("page.html"), "mine").unwrap();
    fs::remove_dir_all(site.join("a")).unwrap();
    symlink(&content, site.join("a")).unwrap();
    fs::remove_file(site.join("top.html")).unwrap();
    symlink(content.join("page.html"), site.join("top.html")).unwrap();

    assert!(build(&site, &[("a/page.html", "new")]).is_err());
    build(&site, &[("top.html", "new")]).unwrap();
    assert_eq!(read(&content, "page.html").as_deref(), Some("mine"));

    symlink(&content, temp.path().join("link")).unwrap();
    let protected = Protected { apart: vec![content], ..Protected::default() };
    for folder in ["link", "link/inner", "site/../content", "."] {
        let refusal = Output::open(&temp.path().join(folder), &protected).err().unwrap();
        assert!(refusal.cause.contains("an input of this build"), "{folder}: {refusal}");
    }
}
