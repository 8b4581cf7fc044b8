//! What some statements read and write.

use std::collections::{BTreeMap, BTreeSet};

use super::construct::{Construct, SyntaxKind, words};
use super::parsed::ParsedSource;
use super::polynomial::Polynomial;
use super::reference::{Designator, is_math};

/// A read or a write of an array or a field.
#[derive(Debug, Clone, Default)]
pub(crate) struct ArrayUse {
    /// The variable and then its fields.
    pub path: Vec<String>,
    /// `None` for one that is no sum of products. A whole array has none.
    pub subscripts: Vec<Option<Polynomial>>,
    /// Its last field comes after its last subscript, as in `p[i].x`.
    pub ends_in_field: bool,
    /// It is written `a(i, j)`, which in C and C++ does not tell which subscript runs along a row.
    pub is_call: bool,
    pub is_write: bool,
    /// It adds to the element, with this operator.
    pub operator: Option<&'static str>,
    /// The macro or the function behind which it is hidden.
    pub through: Option<String>,
    pub at: usize,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct ScalarUse {
    pub is_written: bool,
    /// It may be read before it is written, and so get a value from outside.
    pub is_read_first: bool,
    /// A write of it may be skipped.
    pub is_conditional: bool,
    pub(super) operator: Option<&'static str>,
    pub(super) has_other_uses: bool,
}

impl ScalarUse {
    /// The operator, if all its uses add to it.
    pub(crate) fn reduction(&self) -> Option<&'static str> {
        self.operator.filter(|_| !self.has_other_uses)
    }

    /// One iteration hands it to the next.
    pub(crate) fn is_carried(&self) -> bool {
        self.is_written && self.is_read_first && self.reduction().is_none()
    }
}

/// Variables that the statements declare themselves are left out.
#[derive(Debug, Clone, Default)]
pub(crate) struct Uses {
    pub arrays: Vec<ArrayUse>,
    pub scalars: BTreeMap<String, ScalarUse>,
    /// They may do more than this says: call an unknown function, do I/O or jump away.
    pub is_opaque: bool,
    /// They may end the iteration early.
    pub skips: bool,
    /// Names that are taken for arrays, though no declaration shows it.
    pub trusted: BTreeSet<String>,
    /// The scalars that change among them, their own included.
    pub(super) changing: BTreeSet<String>,
}

impl ArrayUse {
    /// One is the other, or a field of it.
    pub(crate) fn shares_path(&self, path: &[String]) -> bool {
        self.path.iter().zip(path).all(|(one, other)| one == other)
    }

    /// The same, but that an element of a matrix, `a(i, j)`, is none of its plain fields, such as `a.rows`.
    pub(super) fn may_reach(&self, path: &[String], is_subscripted: bool) -> bool {
        self.shares_path(path) && (is_subscripted || self.subscripts.is_empty() || path.len() <= self.path.len())
    }
}

impl Uses {
    pub(crate) fn writes(&self, name: &str) -> bool {
        self.scalars.get(name).is_some_and(|it| it.is_written) || self.writes_to(&[name.to_owned()], true)
    }

    /// The name stands for something else from one iteration to the next.
    pub(crate) fn changes(&self, name: &str) -> bool {
        self.changing.contains(name)
    }

    fn writes_to(&self, path: &[String], is_subscripted: bool) -> bool {
        self.arrays.iter().any(|it| it.is_write && it.may_reach(path, is_subscripted))
    }

    /// The statements leave the value of an expression as it is.
    pub(crate) fn is_fixed(&self, source: &ParsedSource, it: &Construct) -> bool {
        let inquired = source.inquiry(it).and_then(|array| source.reference(array));
        let is_inquiry = inquired.is_some();
        match (inquired.or_else(|| source.reference(it)), &it.form) {
            (Some(Designator { path, subscripts, .. }), _) => {
                let hidden = source.macro_named(&path[0]).map_or("", |(_, body)| body);
                !words(hidden).chain([&*path[0]]).any(|name| self.changing.contains(name))
                    && (is_inquiry || !self.writes_to(&path, !subscripts.is_empty()))
                    && subscripts.iter().all(|it| self.is_fixed(source, it))
            }
            (_, SyntaxKind::Call) => is_math(&it.word) && it.parts[1..].iter().all(|it| self.is_fixed(source, it)),
            (
                _,
                SyntaxKind::Number
                | SyntaxKind::Unary
                | SyntaxKind::Binary
                | SyntaxKind::Group
                | SyntaxKind::Cast
                | SyntaxKind::Other,
            ) => it.parts.iter().all(|it| self.is_fixed(source, it)),
            _ => false,
        }
    }
}
