//! The page of a loop or a function. These make up most of a report, so only the wanted panels are parsed.

use scraper::{ElementRef, Node};

use super::{Page, has_class, line_of, named, row_elements};
use crate::profile::{Analysis, CallChain, Caller, Instruction, Remark, SourceExcerpt};
use crate::read::maqao::listing;
use crate::read::maqao::number::{self, Range};
use crate::read::maqao::table::{Field, Header, Record, TextRow, cells, over_paths};
use crate::support::error::Result;

pub(crate) const PANELS: &str = "id=\"_ONEVIEW_inner_storage\"";

pub(crate) struct Details<'a> {
    whole: &'a str,
    panels: &'a str,
}

impl<'a> Details<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { whole: text, panels: text.split_once(PANELS).map_or(text, |(_, panels)| panels) }
    }

    fn panel(&self, name: &str) -> &'a str {
        let start = self.panels.split_once(&format!("id=\"OV_panel_{name}\"")).map_or("", |(_, rest)| rest);
        start.split_once("id=\"OV_panel_").map_or(start, |(panel, _)| panel)
    }

    pub(crate) fn source(&self) -> Result<Vec<SourceExcerpt>> {
        let page = Page::part(self.panel("src"), "")?;
        let lines: Vec<String> = page.all("pre").map(|line| line.text().collect()).collect();
        Ok(listing::source(&lines.join("\n")))
    }

    /// `files` are the source files that the instructions may come from.
    pub(crate) fn assembly(&self, files: &[&str]) -> Result<Vec<Instruction>> {
        let page = Page::part(self.panel("asm"), "")?;
        let instruction = |row: ElementRef| {
            let text = line_of(row);
            let (address, text) = text[text.find("0x")?..].split_once(' ')?;
            // A group of memory accesses has its number after a space; an operand's brackets hold a register.
            let group = text.rsplit_once(" [").filter(|(_, group)| group.trim_end_matches(']').parse::<u32>().is_ok());
            // The line, after the path with `_` for each `/`.
            let origin = row.attr("data-src").unwrap_or_default();
            let (path, line) = origin.rsplit_once('_').unwrap_or(("", origin));
            let names = files.iter().filter_map(|file| file.rsplit('/').next());
            let file = names.filter(|name| path.ends_with(name)).max_by_key(|name| name.len()).map(str::to_owned);
            let line = line.parse().ok().filter(|&line| line > 0);
            Some(Instruction { file, line, ..listing::instruction(address, group.map_or(text, |(text, _)| text))? })
        };
        Ok(page.by_id("table_asm").into_iter().flat_map(row_elements).filter_map(instruction).collect())
    }

    /// From the first path that has any, which is the average one where the page has that. The `expert` tab's
    /// tables of figures are left out.
    pub(crate) fn remarks(&self) -> Result<Vec<Remark>> {
        for path in self.panel("cqa").split("id=\"loop_cqa_path_").skip(1) {
            let page = Page::part(before_expert_tab(path), "")?;
            let tabs = page
                .all("li")
                .filter(|tab| line_of(*tab) != "expert")
                .filter_map(|tab| page.by_id(tab.attr("data-tab")?));
            let remarks: Vec<Remark> = tabs.flat_map(|tab| tab.child_elements()).filter_map(remark).collect();
            if !remarks.is_empty() {
                return Ok(remarks);
            }
        }
        Ok(Vec::new())
    }

    pub(crate) fn analysis(&self) -> Result<Analysis> {
        let mut header = TextRow::default();
        let mut paths = Vec::new();
        for path in self.panel("cqa_adv").split("id=\"loop_static_path_").skip(1) {
            let page = Page::part(path, "")?;
            let pairs = page.all("table").next().map_or_else(Vec::new, |table| page.rows(table));
            let column = |index| TextRow::new(None, pairs.iter().map(|pair| pair.cell(index).to_owned()));
            header = column(0);
            put_divider_last(&mut header);
            paths.push(column(1));
            // Path 0 is the average of the others.
            if path.starts_with("0\"") {
                break;
            }
        }
        let analysis = over_paths(&Header::plain(&header), &paths)?;
        Ok(Analysis { paths: analysis.paths.or_else(|| self.stated_paths()), ..analysis })
    }

    /// `This loop has 12 execution paths.`
    fn stated_paths(&self) -> Option<f64> {
        let (before, _) = self.panel("cqa").split_once(" execution paths.")?;
        before.rsplit_once("This loop has ")?.1.parse::<u32>().ok().map(f64::from)
    }

    /// Those of the first run.
    pub(crate) fn call_chains(&self) -> Result<Vec<CallChain>> {
        let panel = self.panel("callchains");
        let first_table = panel.find("id=\"_tr_").and_then(|row| Some(&panel[..row + panel[row..].find("</table>")?]));
        let Some(part) = first_table else { return Ok(Vec::new()) };
        let page = Page::part(part, if part.contains("...") { self.whole } else { "" })?;
        let rows = page.all("table").last().map_or_else(Vec::new, |table| page.rows(table));
        let Some((header, rows)) = rows.split_first() else { return Ok(Vec::new()) };
        let header = Header::plain(header);
        let caller = |row: &TextRow| {
            let record = Record::new(&header, row);
            Some(Caller {
                name: cells::function_name(record.text(Field::Name)?).into_owned(),
                module: record.text(Field::Module).map(str::to_owned),
                place: record.text(Field::Location).and_then(cells::place),
            })
        };
        let chains = rows.chunk_by(|_, next| next.depth != Some(0)).map(|chain| CallChain {
            share: number::parse(cells::unmark(chain[0].cell(0)).0, Range::Percent).ok().flatten(),
            callers: chain.iter().filter_map(caller).collect(),
        });
        Ok(chains.filter(|chain| !chain.callers.is_empty()).collect())
    }
}

/// Some versions of MAQAO put the divider's label before those of the ports, but still write its figure after theirs.
fn put_divider_last(labels: &mut TextRow) {
    let Some(divider) = labels.cells.iter().position(|label| label == "DIV/SQRT cycles") else { return };
    let is_port = |label: &str| {
        let number = label.strip_prefix('P').and_then(|rest| rest.strip_suffix(" cycles"));
        number.is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let ports = labels.cells[divider + 1..].iter().take_while(|label| is_port(label)).count();
    labels.cells[divider..=divider + ports].rotate_left(1);
}

/// That tab comes last, and holds most of a path's markup.
fn before_expert_tab(path: &str) -> &str {
    let id = path.split_once(">expert").and_then(|(before, _)| before.rsplit_once("data-tab=\"")?.1.split('"').next());
    id.and_then(|id| path.split_once(&format!(" id=\"{id}\""))).map_or(path, |(before, _)| before)
}

/// A box with a title and a text, which may hold boxes titled `Details` and `Workaround`.
fn remark(item: ElementRef) -> Option<Remark> {
    let (title, content) = parts(item)?;
    let inner = |wanted: &str| {
        let mut boxes = named(content, "div").filter_map(parts);
        boxes.find(|(title, _)| title == wanted).map(|(_, content)| plain_text(content))
    };
    Some(Remark { title, text: plain_text(content), details: inner("Details"), workaround: inner("Workaround") })
}

fn parts(item: ElementRef<'_>) -> Option<(String, ElementRef<'_>)> {
    let child = |class| item.child_elements().find(|child| has_class(*child, class));
    Some((line_of(child("_header")?), child("_content")?))
}

/// With lists written as in MAQAO's text files, and without the boxes inside.
fn plain_text(content: ElementRef) -> String {
    fn collect(element: ElementRef, list_depth: usize, text: &mut String) {
        for child in element.children() {
            match (child.value(), ElementRef::wrap(child)) {
                (Node::Text(words), _) => text.push_str(words),
                (_, Some(inner)) if !has_class(inner, "_fixed_box") => {
                    let name = inner.value().name();
                    text.push_str(match name {
                        "li" if list_depth > 1 => "\n  * ",
                        "li" => "\n - ",
                        "br" | "tr" | "div" => "\n",
                        "td" | "th" => " ",
                        _ => "",
                    });
                    collect(inner, list_depth + usize::from(name == "ul"), text);
                    text.extend(matches!(name, "ul" | "table").then_some('\n'));
                }
                _ => {}
            }
        }
    }
    let mut text = String::new();
    collect(content, 0, &mut text);
    text.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
