//! What surrounds a page: the way back to the root, the sidebar, the breadcrumbs, previous and next.

use serde::Serialize;
use tera::{Context, Value};

use super::navigation::plan_title;
use super::{FileParts, Site};
use crate::advice::{Advice, WorkItem};
use crate::book::address::{self, Addresses};
use crate::profile::{Report, Row, Run, Subject};
use crate::support::error::Result;
use crate::text::Text;

#[derive(Debug, Clone, Serialize)]
pub(super) struct Link {
    pub label: String,
    pub href: String,
}

#[derive(Debug, Default)]
pub(super) struct Heading {
    pub title: String,
    /// The pages above this one, after the home page.
    pub crumbs: Vec<Link>,
    /// By default, the neighbours in the sidebar.
    pub neighbours: Option<[Option<Link>; 2]>,
}

impl Heading {
    pub(crate) fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// The `neighbours` of the page for `items[index]`.
    pub(crate) fn around<T>(items: &[T], index: usize, link: impl Fn(&T) -> Link) -> Option<[Option<Link>; 2]> {
        Some([index.checked_sub(1), Some(index + 1)].map(|index| items.get(index?).map(&link)))
    }
}

/// Shared by the pages that lie in one folder and under one entry of the sidebar.
pub(super) struct Frame<'a> {
    pub site: &'a Site<'a>,
    /// The position of the report that sentences on these pages are about.
    pub position: usize,
    /// The position of that report's run. Links to its loops, functions and files stay within it.
    pub run: usize,
    root: String,
    entry: String,
    sidebar: Value,
}

impl<'a> Site<'a> {
    /// The frame for pages beside the sidebar's entry at address `entry`.
    pub(super) fn frame(&'a self, entry: &str) -> Result<Frame<'a>> {
        self.frame_from(address::root_from(entry), entry)
    }

    /// The same for pages that reach the site's root through `root`.
    pub(super) fn frame_from(&'a self, root: String, entry: &str) -> Result<Frame<'a>> {
        self.frame_of(root, entry, self.navigation.report_of(entry).unwrap_or_default(), 0)
    }

    /// The frame for the pages of one run. `entry` is the address that they lie beside in the report's first run.
    pub(super) fn run_frame(&'a self, entry: &str, position: usize, run: usize) -> Result<Frame<'a>> {
        self.frame_of(address::root_from(entry), entry, position, run)
    }

    fn frame_of(&'a self, root: String, entry: &str, position: usize, run: usize) -> Result<Frame<'a>> {
        let mut frame = Frame { site: self, position, run, root, entry: entry.to_owned(), sidebar: Value::none() };
        frame.sidebar = frame.fragment("parts/sidebar.html", &self.navigation.sidebar(entry, run))?;
        Ok(frame)
    }
}

impl<'a> Frame<'a> {
    /// The same frame, for sentences about the first run of the report at `position`.
    pub(crate) fn about(&self, position: usize) -> Self {
        self.about_run(position, 0)
    }

    pub(crate) fn about_run(&self, position: usize, run: usize) -> Self {
        let (root, entry, sidebar) = (self.root.clone(), self.entry.clone(), self.sidebar.clone());
        Self { site: self.site, position, run, root, entry, sidebar }
    }

    pub(crate) fn report(&self) -> &'a Report {
        &self.site.results.book.reports[self.position]
    }

    pub(crate) fn addresses(&self) -> &'a Addresses {
        &self.site.results.addresses[self.position]
    }

    pub(crate) fn run(&self) -> &'a Run {
        &self.report().runs[self.run]
    }

    pub(crate) fn advice(&self) -> &'a Advice {
        &self.site.results.advice[self.position][self.run]
    }

    pub(crate) fn file_parts(&self) -> &'a FileParts<'a> {
        &self.site.file_parts[self.position]
    }

    pub(crate) fn row(&self, subject: impl Into<Subject>) -> Row<'a> {
        self.report().row(self.run(), subject)
    }

    /// Whether the run's tables list it.
    pub(crate) fn shows(&self, subject: impl Into<Subject>) -> bool {
        self.addresses().is_in_run(self.run, subject)
    }

    pub(crate) fn has_page(&self, subject: impl Into<Subject>) -> bool {
        self.addresses().has_page(self.run, subject)
    }

    pub(crate) fn link_to_plan(&self) -> Link {
        self.link(plan_title(self.report(), self.run), &self.addresses().run(self.run))
    }

    pub(crate) fn link_to_item(&self, item: &WorkItem) -> Link {
        self.link(&item.id, &format!("{}#{}", self.addresses().run(self.run), item.id))
    }

    pub(crate) fn href(&self, address: &str) -> String {
        [&self.root, address].concat()
    }

    pub(crate) fn link(&self, label: impl Into<String>, address: &str) -> Link {
        Link { label: label.into(), href: self.href(address) }
    }

    pub(crate) fn link_to(&self, subject: impl Into<Subject>) -> Link {
        let subject = subject.into();
        self.link(self.site.navigation.titles[self.position].of(subject), &self.addresses().in_run(self.run, subject))
    }

    /// The page of its source file, at the line of a loop or of a function's first loop.
    pub(crate) fn link_to_source(&self, subject: Subject) -> Option<Link> {
        let report = self.report();
        let file = &report.place(subject)?.file;
        let (page, own) = (self.addresses().file(self.run, file)?, subject.as_loop());
        let loops = if own.is_some() { own.as_slice() } else { &report[report.function_of(subject)].loops };
        let places = loops.iter().filter(|&&id| self.shows(id)).filter_map(|&id| report[id].place.as_ref());
        let Some(line) = places.filter(|place| place.file == *file).map(|place| place.first).min() else {
            return Some(self.link(file, &page));
        };
        let page = address::continued(&page, self.file_parts().part_of(file, (line, None)));
        Some(self.link(file, &format!("{page}#L{line}")))
    }

    /// A sentence as HTML that templates do not escape again.
    pub(crate) fn html(&self, text: &Text) -> Value {
        let address = |target| self.site.results.address_of(self.position, self.run, target);
        Value::safe_string(&text.html(&|target| Some(self.href(&address(target)))))
    }

    /// Renders a part of a page. The template sees `view` as `part`.
    pub(crate) fn fragment(&self, template: &str, view: &impl Serialize) -> Result<Value> {
        let mut context = Context::new();
        context.insert("root", &self.root);
        context.insert("part", view);
        Ok(Value::safe_string(&self.site.theme.render(template, &context)?))
    }

    /// Renders a page and hands it to the site. The template sees `view` as `page`.
    pub(crate) fn write(&self, address: &str, template: &str, heading: Heading, view: &impl Serialize) -> Result<()> {
        let [previous, next] = heading.neighbours.unwrap_or_else(|| {
            let entries = self.site.navigation.neighbours(&self.entry, self.run);
            entries.map(|entry| entry.map(|entry| self.link(entry.label, &entry.address)))
        });
        let mut context = Context::new();
        context.insert("root", &self.root);
        context.insert("sidebar", &self.sidebar);
        context.insert("title", &heading.title);
        context.insert("crumbs", &heading.crumbs);
        context.insert("previous", &previous);
        context.insert("next", &next);
        context.insert("page", view);
        self.site.theme.render_for(template, &context, |html| (self.site.sink)(address, html))
    }
}
