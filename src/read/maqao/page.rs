//! One page of a report, saved by itself.

use super::format::Format;
use super::pasted::program_in_title;
use crate::read::maqao::builder::Builder;
use crate::read::maqao::html::{self, Page, details};
use crate::read::maqao::table;
use crate::support::error::Result;
use crate::support::files;

pub(crate) const FORMAT: Format =
    Format { claims: |start| start.text.trim_start().starts_with('<') && html::is_page(&start.text), read };

fn read(bytes: &[u8]) -> Result<Vec<Builder>> {
    let text = files::decode(bytes);
    // The call chains on the page of a loop would pass for a table of functions.
    let tables = if text.contains(details::PANELS) { Vec::new() } else { Page::parse(&text)?.tables()? };
    if tables.is_empty() {
        return Ok(Vec::new());
    }
    let mut builder = Builder::new("saved page");
    table::read_all(tables, &mut builder)?;
    let title = text.split_once("<title>").and_then(|(_, rest)| rest.split('<').next());
    builder.report.program = title.and_then(program_in_title);
    Ok(vec![builder])
}
