//! MAQAO's web pages.

pub(crate) mod compared;
pub(crate) mod details;
mod nesting;
pub(crate) mod overview;
pub(crate) mod summary;

use std::path::Path;

use scraper::{ElementRef, Html, Node};

use super::table::{Table, TextRow, cells};
use crate::support::error::{Error, InFile, Result};
use crate::support::files;

pub(crate) const END_OF_TOOLTIPS: &str = "'];";

pub(crate) struct Page {
    document: Html,
    /// The markup of each tooltip, in pages that keep them in a script.
    tooltips: Vec<String>,
}

/// Whether `start` is the start of one of MAQAO's pages.
pub(crate) fn is_page(start: &str) -> bool {
    ["<title>OV - ", "<title>ONEVIEW", "id=\"maqao_content\""].iter().any(|mark| start.contains(mark))
}

pub(crate) fn check_complete(text: &str) -> Result<()> {
    match text.rfind("</html>") {
        Some(_) => Ok(()),
        None => Err(Error::new("the page is cut off before its end").at_offset(text, text.len()).help("copy it again")),
    }
}

impl Page {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Self::parse(&files::read_text(path)?).in_file(path)
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        check_complete(text)?;
        Self::part(text, text)
    }

    /// Parses only a `part` of the `whole` page.
    fn part(part: &str, whole: &str) -> Result<Self> {
        nesting::check(part)?;
        let tooltips = if part.contains("tooltip_id") { tooltips(whole) } else { Vec::new() };
        Ok(Self { document: without_scripts(Html::parse_document(part)), tooltips })
    }

    fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = ElementRef<'a>> {
        named(self.document.root_element(), name)
    }

    fn by_id(&self, id: &str) -> Option<ElementRef<'_>> {
        self.document.root_element().descendent_elements().find(|element| element.attr("id") == Some(id))
    }

    /// The tables of functions and loops. Layout tables are told from them by their headers.
    pub(crate) fn tables(&self) -> Result<Vec<Table<'static>>> {
        let candidates =
            self.all("table").filter(|table| !matches!(table.attr("id"), Some("fct_cmp_table" | "loop_cmp_table")));
        let found: Vec<_> = candidates.map(|table| Table::find_all(self.rows(table))).collect::<Result<_>>()?;
        Ok(found.into_iter().flatten().collect())
    }

    fn rows(&self, table: ElementRef) -> Vec<TextRow<'static>> {
        row_elements(table).map(|row| self.row(row)).collect()
    }

    fn row(&self, element: ElementRef) -> TextRow<'static> {
        // `_tr_<table>_<function>_<loop>_<inner loop>`
        let depth = element.attr("id").and_then(|id| id.strip_prefix("_tr_")?.matches('_').count().checked_sub(1));
        let mut row = TextRow { depth, ..TextRow::default() };
        for cell in element.child_elements() {
            let mut text = line_of(cell);
            let (label, _) = cells::unmark(&text);
            if label.ends_with("[...]") {
                row.regions = self.tooltip(cell).map_or_else(Vec::new, |regions| cells::places(&regions));
            } else if let Some(whole) = label.ends_with("...").then(|| self.tooltip(cell)).flatten() {
                text = text.replacen(label, &whole, 1);
            }
            if row.link.is_none() {
                row.link = cell.attr("data-_p").map(|key| key.trim_start_matches("b_charts/").to_owned());
            }
            row.cells.push(text.into());
        }
        row
    }

    fn tooltip(&self, cell: ElementRef) -> Option<String> {
        cell.descendent_elements().find_map(|element| {
            let title = element.attr("title").filter(|title| !title.is_empty()).map(str::to_owned);
            let scripted = || Some(unescape(self.tooltips.get(element.attr("tooltip_id")?.parse::<usize>().ok()?)?));
            title.or_else(scripted).map(|text| text.replace("<br>", "\n").trim().to_owned())
        })
    }
}

fn without_scripts(mut document: Html) -> Html {
    let elements = document.root_element().descendent_elements();
    let code: Vec<_> =
        elements.filter(|it| matches!(it.value().name(), "script" | "style")).map(|it| it.id()).collect();
    code.into_iter().for_each(|id| document.tree.get_mut(id).into_iter().for_each(|mut node| node.detach()));
    document
}

/// One entry a line. Some hold unescaped quotes, so they cannot be read as JavaScript strings.
fn tooltips(page: &str) -> Vec<String> {
    let Some((_, list)) = page.split_once("var tooltips_texts = ['") else { return Vec::new() };
    let list = list.split("</script>").next().unwrap_or(list).replace("\r\n", "\n");
    // More of the script may follow.
    let list = list.split_once(END_OF_TOOLTIPS).or(list.rsplit_once('\'')).map_or(list.as_str(), |(list, _)| list);
    list.split("',\n'").map(|entry| entry.replace("\\'", "'")).collect()
}

/// Decodes entities and nothing else: `vector<int>` is no tag.
fn unescape(markup: &str) -> String {
    if !markup.contains('&') {
        return markup.to_owned();
    }
    Html::parse_fragment(&markup.replace('<', "&lt;")).root_element().text().collect()
}

fn named<'a>(root: ElementRef<'a>, name: &'a str) -> impl Iterator<Item = ElementRef<'a>> {
    root.descendent_elements().filter(move |element| element.value().name() == name)
}

fn has_class(element: ElementRef, class: &str) -> bool {
    element.attr("class").is_some_and(|classes| classes.split_whitespace().any(|name| name == class))
}

/// A table's own rows, without those of tables inside it.
fn row_elements(table: ElementRef<'_>) -> impl Iterator<Item = ElementRef<'_>> {
    table.child_elements().flat_map(|section| section.child_elements()).filter(|row| row.value().name() == "tr")
}

/// The text of a cell on one line. A table inside it is left out.
fn line_of(cell: ElementRef) -> String {
    fn collect(element: ElementRef, text: &mut String) {
        for child in element.children() {
            match (child.value(), ElementRef::wrap(child)) {
                (Node::Text(words), _) => text.push_str(words),
                (_, Some(inner)) => match inner.value().name() {
                    "table" => {}
                    name => {
                        text.extend(matches!(name, "br" | "li").then_some(' '));
                        collect(inner, text);
                    }
                },
                _ => {}
            }
        }
    }
    let mut text = String::new();
    collect(cell, &mut text);
    text.trim().replace(['\n', '\t', '\u{a0}'], " ")
}
