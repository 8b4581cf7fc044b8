//! Which files a build reads, and how much of it a change to one outdates.

use std::path::{Path, PathBuf};

use crate::book::{Book, Project, chapters, config, notes, pattern};
use crate::read;

/// The files and folders that a build of the book or the reports at `path` reads, whether or not they exist.
pub(crate) fn all(path: &Path) -> Vec<PathBuf> {
    let project = match Project::open(path) {
        Ok(project) if project.is_configured() => project,
        Ok(_) => return vec![path.to_owned()],
        Err(error) => return error.file.into_iter().collect(),
    };
    let config = &project.config;
    let named = [config::FILE_NAME, notes::FILE_NAME].map(Path::new).into_iter();
    let named = named
        .chain(config.output.html.additional_css.iter().map(PathBuf::as_path))
        .chain(config.reports.iter().map(|entry| entry.path.get_ref().as_path()))
        .chain(config.measurements.iter().map(|entry| entry.path.get_ref().as_path()));
    let patterns = config.kernels.timings.iter().chain(config.series.iter().map(|entry| &entry.path));

    let mut inputs = vec![project.src.clone(), project.templates()];
    inputs.extend(named.map(|path| project.root.join(path)));
    inputs.extend(remarks(&project));
    inputs.extend(patterns.flat_map(|pattern| matches(&project, pattern.get_ref())));
    inputs
}

/// The files below each `source-root` that pages quote.
pub(crate) fn quoted_sources(Book { project, reports, .. }: &Book) -> impl Iterator<Item = PathBuf> {
    let roots = project.config.reports.iter().filter_map(|entry| Some(project.root.join(entry.source_root.as_ref()?)));
    let quoted = || reports.iter().flat_map(|report| report.stated.source_paths.values());
    roots.flat_map(move |root| quoted().map(move |path| root.join(path)))
}

/// False for a file that has just changed, if [`Book::read_prose`] is enough to bring the book up to date.
pub(crate) fn may_affect_reports(book: &Book, file: &Path) -> bool {
    let is_known_prose = if file.starts_with(&book.project.src) {
        chapters::is_markdown(file) && book.others.iter().any(|other| other == file)
    } else {
        file.starts_with(book.project.templates()) || (file == book.notes.file && !book.notes.all.is_empty())
    };
    let mut inputs = book.reports.iter().map(|report| report.origin.clone()).chain(remarks(&book.project));
    !is_known_prose || read::may_be_report(file) || inputs.any(|input| input.file_name() == file.file_name())
}

fn remarks(project: &Project) -> impl Iterator<Item = PathBuf> {
    project.config.reports.iter().flat_map(|entry| &entry.remarks).flat_map(|pattern| matches(project, pattern))
}

/// None for a pattern that is not valid, which the build reports.
fn matches(project: &Project, pattern: &str) -> Vec<PathBuf> {
    pattern::expand(&project.root, pattern).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn only_known_prose_leaves_the_reports_as_they_are() {
        let folder = tempfile::tempdir().unwrap();
        let table = "Loop id\tSource Location\tCoverage (%)\n1\tapp - a.c:1-2\t50\n";
        let write = |file: &str, text: &str| {
            fs::create_dir_all(folder.path().join(file).parent().unwrap()).unwrap();
            fs::write(folder.path().join(file), text).unwrap();
        };
        let prose = [
            ("content/words.md", "Words"),
            ("templates/base.html", ""),
            ("notes.toml", "[[note]]\nrule = 'serial-code'\nstatus = 'done'"),
        ];
        let inputs = [
            ("book.toml", "report = [{ path = 'content/run.tsv', remarks = ['content/log.md'] }]"),
            ("content/run.tsv", table),
            ("content/log.md", ""),
            ("content/build.log", ""),
        ];
        prose.iter().chain(&inputs).for_each(|(file, text)| write(file, text));
        let book = Book::open(folder.path()).unwrap();
        let matters = |file: &str| may_affect_reports(&book, &folder.path().join(file));
        assert!(prose.iter().all(|(file, _)| !matters(file)));
        assert!(inputs.iter().all(|(file, _)| matters(file)));

        write("content/new.md", "Words");
        write("content/words.md", table);
        fs::remove_file(folder.path().join("notes.toml")).unwrap();
        assert!(["content/new.md", "content/words.md", "notes.toml"].into_iter().all(matters));
    }
}
