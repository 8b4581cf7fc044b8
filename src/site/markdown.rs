//! Markdown to HTML, with anchors on headings and highlighted code. Never give it text from a report.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd, html};
use tera::Value;

use super::code::highlight;
use crate::book::chapters::{Anchors, OPTIONS, words};
use crate::profile::Language;

pub(super) fn render(markdown: &str) -> Value {
    render_events(Parser::new_ext(markdown, OPTIONS))
}

/// One paragraph, without its tags.
pub(super) fn render_inline(markdown: &str) -> Value {
    let is_inline = |event: &Event<'_>| !matches!(event, Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph));
    render_events(Parser::new_ext(markdown, OPTIONS).filter(is_inline))
}

pub(super) fn render_events<'a>(mut events: impl Iterator<Item = Event<'a>>) -> Value {
    let mut anchors = Anchors::default();
    let mut dressed = Vec::new();
    while let Some(event) = events.next() {
        match event {
            Event::Start(Tag::Heading { level, id, classes, attrs }) => {
                let end = Event::End(TagEnd::Heading(level));
                let inside: Vec<_> = events.by_ref().take_while(|event| *event != end).collect();
                let id = id.unwrap_or_else(|| anchors.of_heading(&words(&inside)).into());
                dressed.push(Event::Start(Tag::Heading { level, id: Some(id), classes, attrs }));
                dressed.extend(inside.into_iter().chain([end]));
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                let inside: Vec<_> =
                    events.by_ref().take_while(|event| *event != Event::End(TagEnd::CodeBlock)).collect();
                let code = highlight(language(&kind), &words(&inside));
                dressed.push(Event::Html(format!("<pre tabindex=\"0\"><code>{code}</code></pre>").into()));
            }
            // A table that scrolls must be within reach of the keyboard.
            Event::Start(Tag::Table(_)) => {
                dressed.extend([Event::Html("<div class=\"scroll\" tabindex=\"0\">".into()), event])
            }
            Event::End(TagEnd::Table) => dressed.extend([event, Event::Html("</div>".into())]),
            event => dressed.push(event),
        }
    }
    let mut rendered = String::new();
    html::push_html(&mut rendered, dressed.into_iter());
    Value::safe_string(&rendered)
}

fn language(kind: &CodeBlockKind<'_>) -> Option<Language> {
    let CodeBlockKind::Fenced(info) = kind else { return None };
    match info.split([' ', ',']).next()?.to_ascii_lowercase().as_str() {
        "fortran" => Some(Language::Fortran),
        "rust" => Some(Language::Rust),
        extension => Language::of_file(&format!(".{extension}")),
    }
}
