//! What each column means.

use serde::Serialize;

use crate::book::address;
use crate::profile::metric::{self, Metric};
use crate::site::{Heading, Site};
use crate::support::error::Result;

#[derive(Serialize)]
struct View {
    profiled: Vec<Term>,
    analysed: Vec<Term>,
}

#[derive(Serialize)]
struct Term {
    id: &'static str,
    label: &'static str,
    unit: &'static str,
    meaning: &'static str,
}

pub(in crate::site) fn write(site: &Site<'_>) -> Result<()> {
    let term = |metric: &&Metric| Term {
        id: metric.id,
        label: metric.label,
        unit: metric.unit.symbol(),
        meaning: metric.meaning,
    };
    let view = View {
        profiled: metric::PROFILED.iter().map(term).collect(),
        analysed: metric::ANALYSED.iter().map(term).collect(),
    };
    site.frame(address::GLOSSARY)?.write(address::GLOSSARY, "glossary.html", Heading::new("Glossary"), &view)
}
