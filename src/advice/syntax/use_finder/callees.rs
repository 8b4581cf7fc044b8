//! Looks into the functions and the macros of the same file.

use super::UseFinder;
use crate::advice::syntax::construct::{Construct, SyntaxKind, words};
use crate::advice::syntax::reference::is_math;
use crate::advice::syntax::uses::{ArrayUse, Uses};

/// How far calls and macros are followed.
const DEEPEST_CALL: usize = 3;

impl UseFinder<'_> {
    /// Notes what a function of the file reads, as uses at its call. It is false if the function also writes.
    ///
    /// Where the call is assigned to, the elements that it names are written.
    pub(super) fn call(&mut self, name: &str, at: usize, is_assigned: bool) -> bool {
        let source = self.source;
        self.calls < DEEPEST_CALL
            && source.functions(name).into_iter().all(|function| {
                let SyntaxKind::Function(parameters) = &function.form else { return false };
                let mut callee = UseFinder::new(source, self.known, self.calls + 1);
                let declared = function.parts.iter().flat_map(|it| it.all_but(|it| it.form != SyntaxKind::Sequence));
                // What Fortran passes, it passes by reference; only the result is the function's own.
                let is_passed =
                    |it: &Construct| source.is_fortran() && parameters.iter().skip(1).any(|name| *name == it.word);
                callee.locals.extend(parameters.first().filter(|_| source.is_fortran()).map(|it| (it.clone(), false)));
                declared.filter(|it| it.variable().is_some() && !is_passed(it)).for_each(|it| callee.visit(it));
                let is_statement = |it: &&Construct| it.form != SyntaxKind::Sequence;
                function.parts.iter().filter(is_statement).for_each(|it| callee.statement(it));
                let Uses { arrays, scalars, is_opaque, .. } = callee.uses;
                let is_pure =
                    !is_opaque && !arrays.iter().any(|it| it.is_write) && !scalars.values().any(|it| it.is_written);
                // The callee would read the shared variable, and not the copy that a clause gives the loop.
                let reads_changing =
                    scalars.keys().any(|it| !parameters.contains(it) && self.known.changing.contains(it));
                let shared = arrays.into_iter().filter(|it| !parameters.contains(&it.path[0]));
                self.uses.arrays.extend(shared.map(|it| ArrayUse {
                    is_write: it.is_write || (is_assigned && !it.subscripts.is_empty()),
                    through: Some(name.to_owned()),
                    at,
                    subscripts: Vec::new(),
                    ..it
                }));
                is_pure && !reads_changing
            })
    }

    /// Notes the names in the body of a macro, which must be an expression without effects.
    pub(super) fn note_macro(&mut self, name: &str, at: usize, is_write: bool, depth: usize) {
        let Some((parameters, body)) = self.source.macro_named(name) else { return };
        let tested =
            ["==", "<=", ">=", "!="].iter().fold(body.replace([' ', '\t'], ""), |body, it| body.replace(it, "<"));
        self.uses.is_opaque |= depth > DEEPEST_CALL || ["=", "++", "--", ";"].iter().any(|it| tested.contains(it));
        let is_free =
            |word: &&str| !word.starts_with(|it: char| it.is_ascii_digit()) && !words(parameters).any(|it| it == *word);
        for word in words(body).filter(is_free).filter(|_| depth <= DEEPEST_CALL) {
            let is_before = |bracket| tested.contains(&format!("{word}{bracket}"));
            self.uses.is_opaque |= is_before('(') && !is_math(word) && self.source.macro_named(word).is_none();
            // Its subscripts say too little if it names an index itself.
            self.uses.is_opaque |= is_write && self.known.changing.contains(word);
            self.read_scalar(word);
            self.note_macro(word, at, is_write, depth + 1);
            let (path, through) = (vec![word.to_owned()], Some(name.to_owned()));
            let is_write = is_write && is_before('[');
            self.uses.arrays.push(ArrayUse { path, is_write, through, at, ..ArrayUse::default() });
        }
    }
}
