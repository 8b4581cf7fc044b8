//! The CSV file of `maqao cqa`: a row for each path of each loop, and no timings.

use super::cqa_text::add_loop;
use super::format::Format;
use crate::profile::Kind;
use crate::read::maqao::builder::Builder;
use crate::read::maqao::table::split::{self, Syntax};
use crate::read::maqao::table::{Field, Header, Record, TextRow, cells, cut_off, over_paths};
use crate::support::error::{Error, Result};
use crate::support::files;

pub(crate) const FORMAT: Format = Format { claims: |start| syntax(&start.text).is_some(), read };

fn syntax(text: &str) -> Option<Syntax> {
    let line = split::lines(text).next()?.to_ascii_lowercase();
    let is_cqa = ["function name", "source lines", "path id"].iter().all(|title| line.contains(title));
    let all = [(';', Syntax::Csv(b';')), ('\t', Syntax::Tabs), (',', Syntax::Csv(b','))];
    all.into_iter().find(|&(mark, _)| is_cqa && line.contains(mark)).map(|(_, syntax)| syntax)
}

fn read(bytes: &[u8]) -> Result<Vec<Builder>> {
    let text = files::decode(bytes);
    let Some(syntax) = syntax(&text) else { return Ok(Vec::new()) };
    let mut rows = syntax.rows(&text)?;
    rows.retain(|row| row.filled().next().is_some());
    let Some((titles, rows)) = rows.split_first() else { return Ok(Vec::new()) };
    if let Some(last) = rows.last().filter(|last| last.cells.len() < titles.filled().count() && !text.ends_with('\n')) {
        return Err(last.blame(cut_off()));
    }
    let header = Header::plain(titles);
    let position = header.column(Field::LoopId, 0).ok_or_else(|| Error::new("the table has no `ID` column"))?.position;
    let mut builder = Builder::new("maqao cqa output");
    builder.report.kind = Kind::Static;
    for paths in rows.chunk_by(|a, b| a.cell(position) == b.cell(position)) {
        // Each run of `maqao cqa` appends a header of its own.
        if paths[0].cell(position) != titles.cell(position) {
            read_loop(&header, paths, &mut builder).map_err(|error| paths[0].blame(error))?;
        }
    }
    Ok(vec![builder])
}

fn read_loop(header: &Header, paths: &[TextRow], builder: &mut Builder) -> Result<()> {
    let text = |field| Record::new(header, &paths[0]).text(field).unwrap_or_default();
    let id = add_loop(builder, text(Field::Name), cells::loop_id(text(Field::LoopId))?);
    let code = &mut builder.report[id];
    code.place = cells::place(&format!("{}:{}", text(Field::SourceFile), text(Field::SourceLines)));
    code.analysis = over_paths(header, paths)?;
    Ok(())
}
