//! Runs the parser. A page asks many questions of the same lines, so each thread keeps its last few trees.

use std::cell::RefCell;
use std::collections::VecDeque;

use tree_sitter::{Language, Parser, Tree};

/// Enough for a loop's own lines, those of its nest, and those of its function.
const KEPT: usize = 4;

pub(super) fn parse(grammar: Language, code: &str) -> Option<Tree> {
    thread_local!(static LAST: RefCell<VecDeque<(Language, String, Tree)>> = RefCell::default());
    LAST.with_borrow_mut(|last| {
        if let Some((.., tree)) = last.iter().find(|(language, text, _)| *language == grammar && text == code) {
            return Some(tree.clone());
        }
        let mut parser = Parser::new();
        parser.set_language(&grammar).ok()?;
        let tree = parser.parse(code, None)?;
        last.truncate(KEPT - 1);
        last.push_front((grammar, code.to_owned(), tree.clone()));
        Some(tree)
    })
}
