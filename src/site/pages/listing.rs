//! What the listings of loops, functions and files share.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::{ROWS_PER_PAGE, Tab, part_tabs, run_tabs};
use crate::profile::{Row, Subject};
use crate::site::Frame;
use crate::site::chart::Chart;
use crate::site::parts::tables::Layout;
use crate::site::table::{Table, TableRow};

/// One page of a listing.
#[derive(Serialize)]
pub(super) struct ListingPage<'a> {
    pub count: String,
    pub runs: Vec<Tab>,
    pub parts: Vec<Tab>,
    pub menus: &'a [Menu<'a>],
    pub table: Table,
    pub chart: Option<Chart>,
}

impl ListingPage<'_> {
    /// Page `part` of a run's `loops`, `functions` or `files`, which has `rows` in all.
    pub(crate) fn new(frame: &Frame<'_>, kind: &str, rows: usize, part: usize, table: Table) -> Self {
        let address = |run| frame.addresses().listing(kind, run);
        let parts = part_tabs(frame, &address(frame.run), page_count(rows), part);
        Self { count: String::new(), runs: run_tabs(frame, address), parts, menus: &[], table, chart: None }
    }
}

pub(super) fn page_count(rows: usize) -> usize {
    rows.div_ceil(ROWS_PER_PAGE).max(1)
}

/// What a filter offers: each value that a row on any page has, with its label.
#[derive(Serialize)]
pub(super) struct Menu<'a> {
    name: &'static str,
    choices: Vec<(&'a str, String)>,
}

/// What the rows of a listing can be chosen by.
pub(super) struct Filters<'a> {
    frame: &'a Frame<'a>,
    /// The ids of the work items that list each.
    items: HashMap<Subject, Vec<&'a str>>,
    pub menus: [Menu<'a>; 3],
}

impl<'a> Filters<'a> {
    pub(crate) fn new(frame: &'a Frame<'a>, rows: &[Row<'_>]) -> Self {
        let (report, advice) = (frame.report(), frame.advice());
        let mut items: HashMap<Subject, Vec<&str>> = HashMap::new();
        let mut item_choices = Vec::new();
        for item in advice.plan.all_items().filter(|item| !item.members.parts.is_empty()) {
            item.members.parts.iter().for_each(|member| items.entry(member.subject).or_default().push(&item.id));
            item_choices.push((item.id.as_str(), format!("{}: {}", item.id, item.title)));
        }
        let modules = rows.iter().filter_map(|row| report[report.function_of(row.subject)].module.as_deref());
        let rules = rows.iter().flat_map(|row| advice.findings(row.subject)).map(|finding| finding.rule.id);
        let items_menu = Menu { name: "item", choices: item_choices };
        Self { frame, items, menus: [menu("module", modules), menu("rule", rules), items_menu] }
    }

    /// A row with what it can be chosen by.
    pub(crate) fn row(&self, layout: &Layout<'_>, row: &Row<'_>) -> TableRow {
        let (mut cells, findings) = (layout.row(row), self.frame.advice().findings(row.subject));
        cells.module.clone_from(&row.report[row.report.function_of(row.subject)].module);
        cells.rules = findings.iter().map(|finding| finding.rule.id).collect::<Vec<_>>().join(" ");
        cells.items = self.items.get(&row.subject).map(|ids| ids.join(" ")).unwrap_or_default();
        cells
    }
}

fn menu<'a>(name: &'static str, values: impl Iterator<Item = &'a str>) -> Menu<'a> {
    let mut choices = BTreeMap::new();
    values.for_each(|value| _ = choices.entry(value).or_insert_with(|| value.to_owned()));
    Menu { name, choices: choices.into_iter().collect() }
}
