use proptest::prelude::*;

use super::*;
use crate::support::testing::{damaged, seeded};

const NOTES: &str = r#"
[[note]]
report = "amg"
loop = 220
function = "relax"
status = "Won’t-Fix"
owner = " "
ticket = "HTTPS://example.org/1"
comment = """
two
lines"""

[[note]]
item = "amber-otter"
"#;

#[test]
fn notes_are_read_as_people_type_them() {
    let notes = parse(&NOTES.replace('\n', "\r\n")).unwrap();
    assert_eq!(notes[0].about().to_string(), "loop 220 in function relax");
    assert_eq!(
        (notes[0].status, &notes[0].owner, notes[0].comment.as_deref()),
        (Status::WontFix, &None, Some("two\nlines"))
    );
    assert_eq!((notes[1].status, notes[1].line), (Status::Open, 13));
}

#[test]
fn a_fault_names_its_line_and_the_way_out() {
    for (line, message) in [
        ("status = \"dnoe\"", "line 3: unknown status `dnoe`"),
        ("status = \"dnoe\"", "the nearest is `done`"),
        ("ownr = \"a\"", "the nearest is `owner`"),
        ("owner = [\"a\"]", "line 3: expected text in quotes"),
        ("ticket = \"javascript://%0Aalert(1)\"", "line 3: a ticket is a web address"),
        ("ticket = \"https://a b\"", "line 3: a ticket is a web address"),
        ("class = \"core bound\"", "line 1: only a loop or a function has a `class`"),
        ("class = \"memory\"", "line 3: unknown class `memory`"),
        ("rule = \"r\"", "line 1: this note is about several things"),
        ("[[note]]", "line 3: this note is about nothing"),
        (&format!("owner = {}", "[".repeat(100_000)), "line 3"),
    ] {
        let error = parse(&format!("[[note]]\nitem = \"a\"\n{line}")).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn damaged_notes_are_read_soundly_or_refused_with_a_line(text in damaged(NOTES)) {
        match parse(&text) {
            Ok(notes) => for note in notes {
                prop_assert!(!note.about().is_empty());
                prop_assert!(note.ticket.is_none_or(|ticket| ticket.to_lowercase().starts_with("http")));
            },
            Err(error) => prop_assert!(error.line.is_some(), "{}", error),
        }
    }
}
