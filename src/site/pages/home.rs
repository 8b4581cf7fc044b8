//! The front page: the introduction, and a card for each report.

use serde::Serialize;
use tera::Value;

use super::report::setting;
use crate::book::address;
use crate::site::{Frame, Heading, Link, Site, chapters, compare};
use crate::support::error::Result;
use crate::text::{self, counted};

#[derive(Serialize)]
struct View {
    introduction: Option<Value>,
    reports: Vec<Card>,
    comparisons: Vec<Link>,
}

#[derive(Serialize)]
struct Card {
    link: Link,
    setting: Vec<String>,
    wall: Option<Value>,
    gain: Option<Value>,
    /// The first piece of work or, without one, what the report has to say.
    first: Value,
    first_gain: Option<Value>,
}

pub(in crate::site) fn write(site: &Site<'_>) -> Result<()> {
    let frame = site.frame(address::HOME)?;
    let view = View {
        introduction: chapters::introduction(&frame)?,
        reports: (0..site.results.book.reports.len()).map(|position| card(&frame.about(position))).collect(),
        comparisons: compare::entries(site.results)
            .iter()
            .map(|entry| frame.link(&entry.label, &entry.address))
            .collect(),
    };
    frame.write(address::HOME, "home.html", Heading::new(&site.results.book.project.config.book.title), &view)
}

fn card(frame: &Frame<'_>) -> Card {
    let (report, advice) = (frame.report(), &frame.site.results.advice[frame.position][0]);
    let (run, first) = (&report.runs[0], advice.plan.items.first());
    let mut setting = setting(report, run);
    setting.extend((report.runs.len() > 1).then(|| format!("first of {}", counted(report.runs.len(), "run"))));
    Card {
        link: frame.link(&report.title, &frame.addresses().run(0)),
        setting,
        wall: run.wall_s.map(|wall_s| frame.html(&text::seconds(wall_s))),
        gain: first.and(advice.plan.total()).filter(|total| total.high_s > 0.0).map(|total| frame.html(&total.text())),
        first: frame.html(first.map_or(&advice.summary[1], |item| &item.title)),
        first_gain: first.map(|item| frame.html(&item.gain.text())),
    }
}
