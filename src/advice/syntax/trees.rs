//! Runs the parser. Pages ask many questions of the same lines, so each thread keeps its last few trees.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use tree_sitter::{Language, Node, Parser};

use super::construct::Construct;

/// Enough for the nests that one function's page points at.
const KEPT: usize = 8;

/// `read` must give the same for the same `grammar` and `code`.
pub(super) fn parse(grammar: Language, code: &str, read: impl FnOnce(Node) -> Construct) -> Option<Rc<Construct>> {
    thread_local!(static LAST: RefCell<VecDeque<(Language, String, Rc<Construct>)>> = RefCell::default());
    LAST.with_borrow_mut(|last| {
        if let Some((.., root)) = last.iter().find(|(language, text, _)| *language == grammar && text == code) {
            return Some(root.clone());
        }
        let mut parser = Parser::new();
        parser.set_language(&grammar).ok()?;
        let root = Rc::new(read(parser.parse(code, None)?.root_node()));
        last.truncate(KEPT - 1);
        last.push_front((grammar, code.to_owned(), root.clone()));
        Some(root)
    })
}
