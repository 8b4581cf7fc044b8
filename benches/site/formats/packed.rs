//! Workbooks, archives and snapshots.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;
use std::process::Command;

use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;

use super::pages::escaped;
use super::tables::lines;
use super::{experiment, tables};
use crate::measure::{LOOPBOOK, files_below, write};
use crate::profile::{Function, loops_table};

/// Makes the file at `path` out of what `fill` writes into a scratch folder.
fn pack(path: &Path, fill: impl Fn(&Path), pack: impl Fn(&Path, File) -> io::Result<()>) {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).expect("a folder can be made");
    fill(folder.path());
    File::create(path).and_then(|file| pack(folder.path(), file)).expect("the file can be written");
}

fn zip_folder(folder: &Path, file: File) -> io::Result<()> {
    let mut archive = zip::ZipWriter::new(BufWriter::new(file));
    for path in files_below(folder) {
        archive.start_file(loopbook::support::files::relative(&path, folder), SimpleFileOptions::default())?;
        io::copy(&mut File::open(path)?, &mut archive)?;
    }
    Ok(archive.finish().map(drop)?)
}

pub(crate) fn zip(path: &Path, functions: &[Function]) {
    pack(path, |folder| experiment::directory(folder, functions), zip_folder);
}

pub(crate) fn tar(path: &Path, functions: &[Function]) {
    let tar_folder = |folder: &Path, file| {
        let mut archive = tar::Builder::new(GzEncoder::new(file, flate2::Compression::default()));
        archive.append_dir_all("experiment", folder)?;
        archive.into_inner()?.finish().map(drop)
    };
    pack(path, |folder| experiment::directory(folder, functions), tar_folder);
}

pub(crate) fn snapshot(path: &Path, functions: &[Function]) {
    let export = |folder: &Path, file| Command::new(LOOPBOOK).arg("export").arg(folder).stdout(file).status().map(drop);
    pack(path, |folder| tables::tsv(&folder.join("loops.tsv"), functions), export);
}

pub(crate) fn workbook(path: &Path, functions: &[Function]) {
    let cell = |cell: &String| match cell.parse::<f64>() {
        Ok(_) => format!("<c><v>{cell}</v></c>"),
        Err(_) => format!("<c t=\"inlineStr\"><is><t>{}</t></is></c>", escaped(cell)),
    };
    let rows =
        lines(&loops_table(functions, 1), |row| format!("<row>{}</row>", row.iter().map(cell).collect::<String>()));
    let link = |kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!("<Relationships><Relationship Id=\"r1\" Type=\"{kind}\" Target=\"{target}\"/></Relationships>")
    };
    let parts = [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml")),
        (
            "xl/workbook.xml",
            r#"<workbook><sheets><sheet name="Loops" sheetId="1" r:id="r1"/></sheets></workbook>"#.into(),
        ),
        ("xl/worksheets/sheet1.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ];
    pack(path, |folder| parts.iter().for_each(|(name, text)| write(&folder.join(name), text)), zip_folder);
}
