//! GCC's `*.opt-record.json.gz`: one array of metadata, passes and records.

use std::collections::HashSet;
use std::fmt;
use std::io::{BufReader, Read};

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, IgnoredAny, SeqAccess, Visitor};
use serde_json::Value;

use super::gcc;
use crate::profile::Cause;
use crate::profile::toolchain::Compiler::Gcc;
use crate::read::remarks::cause;
use crate::read::remarks::notes::{Collector, Location, Outcome};
use crate::support::error::{Error, Result};

#[derive(Deserialize)]
struct Pass {
    id: String,
    name: String,
    #[serde(default)]
    children: Vec<Pass>,
}

#[derive(Deserialize)]
struct Record {
    kind: String,
    pass: Option<String>,
    location: Option<Position>,
    #[serde(default)]
    message: Vec<Value>,
    #[serde(default)]
    children: Vec<Record>,
}

#[derive(Deserialize)]
struct Position {
    file: Option<String>,
    line: u32,
}

pub(crate) fn read(text: impl Read, notes: &mut Collector) -> Result<()> {
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(text));
    let reader = Reader { notes, vectorizer: None, reasons: Vec::new() };
    reader.deserialize(&mut json).map_err(|error| {
        Error::new(format!("GCC's optimization record is damaged: {error}")).help("compile its source again")
    })
}

/// Visits the outer array, then the array of records, which it never holds whole.
struct Reader<'a, 'b> {
    notes: &'a mut Collector<'b>,
    /// The ids of the loop vectorizer's passes, once they are read.
    vectorizer: Option<HashSet<String>>,
    /// The first message for each cause, since the analysis of the current loop began.
    reasons: Vec<(Cause, String)>,
}

impl Reader<'_, '_> {
    fn take(&mut self, record: &Record) {
        record.children.iter().for_each(|child| self.take(child));
        let Some(Position { file: Some(file), line }) = &record.location else { return };
        if record.kind != "success" && record.kind != "failure" {
            return;
        }
        let message: String = record.message.iter().filter_map(text_of).collect();
        let message = message.trim_start().lines().next().unwrap_or_default();
        if let Some(outcome) = gcc::verdict(message) {
            let header = Location { file: file.clone(), line: *line };
            self.notes.on_header(Gcc, &header, outcome, message);
            for (cause, reason) in self.reasons.drain(..).filter(|_| outcome == Outcome::Missed(None)) {
                self.notes.on_header(Gcc, &header, Outcome::Missed(Some(cause)), &reason);
            }
        } else if let Some(cause) = cause::of(message).filter(|cause| self.reasons.iter().all(|(old, _)| old != cause))
        {
            self.reasons.push((cause, message.to_owned()));
        }
    }
}

fn text_of(piece: &Value) -> Option<&str> {
    piece.as_str().or_else(|| ["expr", "stmt", "symtab_node"].iter().find_map(|key| piece.get(key)?.as_str()))
}

fn vectorizer_ids(passes: Vec<Pass>) -> HashSet<String> {
    let ids = |pass: Pass| vectorizer_ids(pass.children).into_iter().chain((pass.name == "vect").then_some(pass.id));
    passes.into_iter().flat_map(ids).collect()
}

impl<'de> DeserializeSeed<'de> for Reader<'_, '_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Reader<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        let Some(vectorizer) = self.vectorizer.take() else {
            items.next_element::<IgnoredAny>()?;
            self.vectorizer = items.next_element()?.map(vectorizer_ids);
            return items.next_element_seed(self)?.ok_or_else(|| de::Error::custom("it has no list of records"));
        };
        while let Some(record) = items.next_element::<Record>()? {
            if record.pass.as_ref().is_some_and(|pass| vectorizer.contains(pass)) {
                if record.kind == "scope" {
                    self.reasons.clear();
                }
                self.take(&record);
            }
        }
        Ok(())
    }
}
