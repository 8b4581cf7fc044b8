//! One table, as people and spreadsheets save it.

use std::io::{Cursor, Write};

use super::*;

type Cells = Vec<Vec<String>>;

fn cells() -> Cells {
    let text = text_of("loops.tsv");
    text.lines().filter(|line| line.contains('\t')).map(|line| line.split('\t').map(String::from).collect()).collect()
}

fn joined(rows: &Cells, separator: &str) -> String {
    let quote = |cell: &String| if cell.contains(separator) { format!("\"{cell}\"") } else { cell.clone() };
    rows.iter().map(|row| row.iter().map(quote).collect::<Vec<_>>().join(separator) + "\n").collect()
}

fn changed(change: impl Fn(usize, &mut Vec<String>)) -> Cells {
    let mut rows = cells();
    rows.iter_mut().enumerate().for_each(|(index, row)| change(index, row));
    rows
}

pub(crate) fn zipped(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn workbook(rows: &Cells) -> Vec<u8> {
    let cell = |text: &String| match text.parse::<f64>() {
        Ok(number) => format!("<c><v>{number}</v></c>"),
        Err(_) => format!("<c t=\"inlineStr\"><is><t>{}</t></is></c>", text.replace('&', "&amp;")),
    };
    let rows: String =
        rows.iter().map(|row| format!("<row>{}</row>", row.iter().map(cell).collect::<String>())).collect();
    let link = |kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!("<Relationships><Relationship Id=\"r1\" Type=\"{kind}\" Target=\"{target}\"/></Relationships>")
    };
    let files = [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", "<workbook><sheets><sheet name=\"Loops\" r:id=\"r1\"/></sheets></workbook>".into()),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml")),
        ("xl/worksheets/sheet1.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ];
    zipped(&files.map(|(name, text)| (name.to_owned(), text.into_bytes())))
}

#[test]
fn every_form_gives_the_same_report() {
    let (tabs, markdown) = (joined(&cells(), "\t"), text_of("loops.md"));
    let commas =
        changed(|index, row| row[4..].iter_mut().filter(|_| index > 0).for_each(|cell| *cell = cell.replace('.', ",")));
    let extra = changed(|index, row| {
        row.splice(0..0, ["ID", "Coverage goal"].map(|title| if index == 0 { title } else { "7" }.into()))
            .for_each(drop)
    });
    let mut repeated = cells();
    repeated.splice(2..2, [Vec::new(), cells().remove(0)]);
    // MAQAO's own workbook gives the analysis a row below the loop's.
    let mut paths = cells();
    let analysis = paths[1].split_off(11);
    paths.insert(2, ["Path AVG"].into_iter().chain([""; 10]).map(String::from).chain(analysis).collect());
    let ending_in_lf = |text: &str| (text.trim_end().replace('\n', "\r") + "\n").into_bytes();
    let forms: [(&str, Vec<u8>); 20] = [
        ("Markdown", markdown.clone().into()),
        ("prose", format!("# Notes\n\n{markdown}\nSee | this | too.\n\n| a | b |\n|---|---|\n| 1 | 2 |\n").into()),
        ("CSV", joined(&cells(), ",").into()),
        ("decimal commas", joined(&commas, ";").into()),
        ("quoted decimal commas", joined(&commas, ",").into()),
        ("BOM and CRLF", format!("\u{feff}{}", tabs.replace('\n', "\r\n")).into()),
        ("styled", tabs.replace(" - ", "\u{a0}–\u{a0}").into()),
        ("CR", tabs.replace('\n', "\r").into()),
        ("CR, and LF at the end", ending_in_lf(&tabs)),
        ("CSV with CR, and LF at the end", ending_in_lf(&joined(&cells(), ";"))),
        ("Markdown with CR, and LF at the end", ending_in_lf(&markdown)),
        ("CSV with LF, then CR", joined(&cells(), ";").replace('\n', "\r").replacen('\r', "\n", 1).into()),
        ("UTF-16", format!("\u{feff}{tabs}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("title and empty rows", format!("Hot loops;;\n;;;\n{};;;\n", joined(&cells(), ";")).into()),
        ("other case", tabs.replace("Coverage", "COVERAGE").replace("Source", "source").into()),
        ("moved columns", joined(&changed(|_, row| row.reverse()), "\t").into()),
        ("extra columns", joined(&extra, "\t").into()),
        ("repeated header", joined(&repeated, "\t").into()),
        ("xlsx", workbook(&cells())),
        ("xlsx with paths", workbook(&paths)),
    ];
    let clean = report_of(tabs.trim_end());
    assert_eq!(clean.functions[1].name, "operator|(Mask, Mask)");
    for (form, bytes) in forms {
        let report = report_of(bytes);
        assert_eq!(
            (&report.loops, &report.functions, &report.runs),
            (&clean.loops, &clean.functions, &clean.runs),
            "{form}"
        );
    }
}

#[test]
fn a_tree_survives_an_encoding_that_lacks_its_markers() {
    let text = text_of("tree.tsv");
    assert_eq!(report_of(text.replace(['►', '○'], "?")).loops, report_of(text).loops);
}
