use std::collections::HashSet;

use proptest::prelude::*;
use pulldown_cmark::{Event, HeadingLevel, Tag};

use super::*;
use crate::support::testing::{damaged, seeded};

const CHAPTER: &str = "\
---\ntitle: Stated\n---\n# One {{#wall}}\n\n> {{#elapsed of function a*b*<T>\n> in r/é}}[^n] `{{#code}}`\n\n\
| a | b |\n|--|--|\n| {{#function operator|}} | [x]({{#loop 7}}) |\n\n<details>\n\n- ![i](i.png) <b onclick=x>\n\n\
</details>\n\n# Two {#one}\n\n```c\n{{#code}}\n```\n<!-- {{#hidden}} -->\n\n[^n]: Note\n";

const SUMMARY_TEXT: &str = "\
# Summary\n\n[Preface](README.md)\n---\n# Part\n\n- [One `a`](a.md)\n    * [Two](<b c.md>)\n- [Draft]()\n";

fn parse(text: &str) -> Prose {
    Prose::parse(text, Vec::new(), "Untitled").unwrap()
}

fn headings(prose: &Prose) -> Vec<(HeadingLevel, String)> {
    let events = prose.pieces.iter().filter_map(|(_, piece)| piece.event());
    let headings = events.filter_map(|event| match event {
        Event::Start(Tag::Heading { level, id, .. }) => Some((*level, id.as_ref().unwrap().to_string())),
        _ => None,
    });
    headings.collect()
}

fn fault_lines(prose: &Prose) -> Vec<usize> {
    prose.pieces.iter().filter(|(_, piece)| matches!(piece, Piece::Fault(_))).map(|(line, _)| *line).collect()
}

#[test]
fn references_keep_their_names_and_are_left_alone_in_code() {
    let prose = parse(CHAPTER);
    let found: Vec<_> = prose.references().collect();
    assert_eq!(found.iter().map(|it| it.word.as_str()).collect::<Vec<_>>(), ["wall", "elapsed", "function", "loop"]);
    assert_eq!(found[1].of, Some(("function".into(), "a*b*<T>".into())));
    assert_eq!(found[1].report.as_deref(), Some("r/é"));
    assert_eq!(found[2].argument, "operator|");
    assert_eq!((prose.title.as_str(), fault_lines(&prose)), ("Stated", vec![]));
}

#[test]
fn a_backslash_keeps_the_braces() {
    let prose = parse(r"\{{#wall}} and {{ x }}, but \\{{#gain}}");
    assert_eq!(prose.references().map(|it| it.word.as_str()).collect::<Vec<_>>(), ["gain"]);
    let events = prose.pieces.iter().filter_map(|(_, piece)| piece.event());
    assert_eq!(words(events), r"Untitled{{#wall}} and {{ x }}, but \");
}

#[test]
fn a_reference_that_would_be_lost_is_a_fault() {
    let prose = parse("{{#wall\n\n}}\n\n<div>\n{{#plan}}\n\n[a](b{{#loop 1}})\n\n[c]: {{#loop 2}}\n");
    assert_eq!(fault_lines(&prose), [1, 6, 8, 10]);
}

#[test]
fn there_is_one_top_heading_and_no_id_twice() {
    use HeadingLevel::*;
    let of = |text| headings(&parse(text));
    assert_eq!(
        of("## Page content\n## !"),
        [(H1, "untitled".into()), (H2, "page-content-1".into()), (H2, "section".into())]
    );
    assert_eq!(
        of("# A\n## B\n# A\n## C {#b}"),
        [(H1, "a".into()), (H2, "b".into()), (H2, "a-1".into()), (H3, "b-1".into())]
    );
}

#[test]
fn front_matter_is_told_from_a_rule() {
    assert_eq!(parse("\n+++\ntitle = \"A: b\"\n+++ \n# H").title, "A: b");
    assert_eq!(parse("---\n# Heading\n---\n").title, "Heading");
    assert_eq!(parse("---\nSome words: here\n\n---\n").references().count(), 0);
    assert_eq!(parse("---\nSee {{#wall}}\n\n---\n").references().count(), 1);
}

#[test]
fn only_plain_tags_pass() {
    let html = "<details open><br/><!-- secret --><script>a<b</script><b onclick=x><T>";
    assert_eq!(
        raw_html::filter(html),
        "<details open><br/>&lt;script&gt;a&lt;b&lt;/script&gt;&lt;b onclick=x&gt;&lt;T&gt;"
    );
}

#[test]
fn deep_or_long_prose_is_refused() {
    let refusal = |text: String| Prose::parse(&text, Vec::new(), "").unwrap_err().cause;
    assert!(refusal("> ".repeat(100_000) + "a").contains("nested more than 100"));
    assert!(refusal("word ".repeat(300_000)).contains("1 MiB"));
}

#[test]
fn a_summary_has_parts_levels_and_drafts() {
    let (entries, faults) = summary::parse(SUMMARY_TEXT);
    let entries: Vec<_> = entries.iter().map(|it| (it.label.as_str(), it.depth, it.link.as_str())).collect();
    let expected =
        [("Preface", 0, "README.md"), ("Part", 0, ""), ("One a", 0, "a.md"), ("Two", 1, "b c.md"), ("Draft", 0, "")];
    assert_eq!((&entries[..], faults), (&expected[..], vec![]));
    let (_, faults) = summary::parse("    - [Code](a.md)\n\n- [Space](b c.md)\n- d.md\n");
    assert_eq!(faults.iter().map(|fault| fault.line.unwrap()).collect::<Vec<_>>(), [1, 3, 4]);
}

#[test]
fn a_summary_may_hold_prose_and_lower_headings() {
    let text = "\
<!-- A comment -->\n# Summary\n\nEdit `SUMMARY.md` as [the guide](https://example.org/a.md) says, and read [this](p.md).\n\n\
## Basics\n\n- [A](a.md): more than b.md or [C](c.md)\n\n### See [D](d.md)\n\n# Part\n\n[E](e.md) comes later.\n\n\
1. [F](f.md)\n\n```\n- [G](g.md)\n```\n\nLast, [H](h.md).\n";
    let listed = |text| {
        let (entries, faults) = summary::parse(text);
        assert_eq!(faults, []);
        entries.into_iter().map(|entry| entry.label).collect::<Vec<_>>()
    };
    assert_eq!(listed(text), ["this", "A", "Part", "F", "H"]);
    assert_eq!(listed("## Basics\n# Part\n[A](a.md)\n"), ["Part", "A"]);
    assert_eq!(summary::parse("- [A](a.md)\n- Words\n").1[0].line, Some(2));
}

#[test]
fn links_stay_inside_the_source_folder() {
    assert_eq!(locate("a/b.md", "../c%20d/./e.md").as_deref(), Some("c d/e.md"));
    assert_eq!(locate("a/b.md", "/e.md").as_deref(), Some("e.md"));
    assert_eq!(locate("a/b.md", r"f\g.png").as_deref(), Some("a/f/g.png"));
    assert_eq!(locate("a/b.md", "%2e%2e/../book.toml"), None);
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_damaged_chapter_still_makes_a_sound_page(text in damaged(CHAPTER)) {
        let prose = parse(&unix_lines(&text));
        let headings = headings(&prose);
        prop_assert_eq!(headings.iter().filter(|(level, _)| *level == HeadingLevel::H1).count(), 1);
        prop_assert_eq!(headings.iter().map(|(_, id)| id).collect::<HashSet<_>>().len(), headings.len());
        for (_, piece) in &prose.pieces {
            if let Some(Event::Html(html) | Event::InlineHtml(html)) = piece.event() {
                prop_assert!(!html.contains("<b on"), "{}", html);
            }
        }
    }

    #[test]
    fn a_damaged_summary_names_lines_that_exist(text in damaged(SUMMARY_TEXT)) {
        let (entries, faults) = summary::parse(&text);
        let lines = 1..=unix_lines(&text).lines().count();
        prop_assert!(entries.iter().all(|entry| lines.contains(&entry.line)));
        prop_assert!(faults.iter().all(|fault| fault.line.is_some_and(|line| lines.contains(&line))));
    }
}
