//! One tree for the expressions and statements of all three languages.

use std::ops::Range;

use tree_sitter::Node;

use crate::profile::Language;

/// Bytes of the text.
pub(crate) type ByteRange = Range<usize>;

/// What lies deeper in a tree is not read.
pub(super) const DEEPEST: usize = 120;
const LARGEST_LOOP: usize = 10_000;
/// The name of the matrix in `(*this)(i, j)`.
pub(super) const THIS: &str = "*this";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    C,
    Cpp,
    FreeFortran,
    FixedFortran,
}

impl Dialect {
    pub(crate) fn of_file(file: &str) -> Option<Self> {
        match (Language::of_file(file)?, file.rsplit('.').next()?.to_ascii_lowercase().as_str()) {
            (Language::C, _) => Some(Self::C),
            (Language::Cpp, _) => Some(Self::Cpp),
            (Language::Fortran, "f" | "for" | "ftn" | "f77") => Some(Self::FixedFortran),
            (Language::Fortran, _) => Some(Self::FreeFortran),
            (Language::Rust, _) => None,
        }
    }

    pub(crate) fn is_fortran(self) -> bool {
        matches!(self, Self::FreeFortran | Self::FixedFortran)
    }

    /// What opens a directive of OpenMP.
    pub(crate) fn openmp(self) -> &'static str {
        if self.is_fortran() { "!$omp" } else { "#pragma omp" }
    }

    /// The line is blank, or looks like part of a comment.
    pub(crate) fn has_no_code(self, line: &str) -> bool {
        let words = line.trim();
        words.is_empty()
            || match self {
                Self::C | Self::Cpp => words == "*" || ["//", "/*", "* ", "*/"].iter().any(|it| words.starts_with(it)),
                Self::FreeFortran => words.starts_with('!'),
                Self::FixedFortran => line.starts_with(['c', 'C', '*']) || words.starts_with('!'),
            }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Construct {
    pub form: SyntaxKind,
    pub span: ByteRange,
    /// A name, an operator, a literal or a type, as the form says. Fortran's are in lower case.
    pub word: String,
    pub parts: Vec<Construct>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum SyntaxKind {
    Number,
    Name,
    /// An array, and then its subscripts.
    Index,
    /// The word is the field, and the part its struct.
    Member,
    /// What is called, and then the arguments. Fortran's arrays look the same.
    Call,
    Unary,
    Binary,
    /// Parentheses.
    Group,
    /// The word is the type.
    Cast,
    /// Any other expression that only reads its parts. The word of `a ? b : c` is `?`.
    Other,
    /// A target and a value. `i++` is `i += 1`.
    Assign,
    /// The word is the name, and the part its first value, if it has one.
    Declare(Box<Variable>),
    /// Parts in the scope around them: a statement of C with its semicolon, or a list with commas.
    Sequence,
    Block,
    /// A condition, a block, and perhaps another block.
    If,
    /// The word is the index. The parts are its first value, its limit, its step and a block.
    Loop(Box<LoopHeader>),
    /// A loop that is not counted.
    While,
    /// The word is its name. It has the names of its parameters.
    Function(Vec<String>),
    /// `continue` in C, `cycle` in Fortran.
    Skip,
    Break,
    Return,
    /// It may do anything: I/O, a jump, a call of a subroutine, or text that does not parse.
    Opaque,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Variable {
    /// With its qualifiers, as written.
    pub type_name: String,
    pub is_pointer: bool,
    pub is_reference: bool,
    /// Of an array: the length of its first dimension as written, which may be empty.
    pub extent: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct LoopHeader {
    /// `for (...)`, or `i = 1, n`.
    pub span: ByteRange,
    /// Where the header declares the index.
    pub index_type: Option<String>,
    /// Between the index and its limit. Empty for a loop over a container.
    pub comparison: String,
    /// A numbered `do` that ends at the same statement as the loop around it.
    pub shares_end: bool,
}

impl Construct {
    pub(super) fn new(form: SyntaxKind, span: ByteRange, word: impl Into<String>, parts: Vec<Self>) -> Self {
        Self { form, span, word: word.into(), parts }
    }

    /// A number that the text implies and does not spell.
    pub(super) fn implied(number: &str) -> Self {
        Self::new(SyntaxKind::Number, 0..0, number, Vec::new())
    }

    /// Itself and all inside it, in the order of the text.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Self> {
        self.all_but(|_| false)
    }

    /// The same, without what lies inside the constructs that are closed.
    pub(crate) fn all_but(&self, is_closed: impl Fn(&Self) -> bool) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let next = stack.pop()?;
            stack.extend(next.parts.iter().rev().filter(|_| !is_closed(next)));
            Some(next)
        })
    }

    /// Without the parentheses, braces or semicolon around it.
    pub(crate) fn bare(&self) -> &Self {
        match (&self.form, self.parts.as_slice()) {
            (SyntaxKind::Group | SyntaxKind::Block | SyntaxKind::Sequence, [only]) => only.bare(),
            _ => self,
        }
    }

    pub(crate) fn is(&self, form: SyntaxKind, word: &str) -> bool {
        self.form == form && self.word == word
    }

    pub(crate) fn mentions(&self, name: &str) -> bool {
        self.all().any(|it| it.is(SyntaxKind::Name, name))
    }

    /// They are written alike, but for spaces and outer parentheses.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let (one, other) = (self.bare(), other.bare());
        (&one.form, &one.word, one.parts.len()) == (&other.form, &other.word, other.parts.len())
            && one.parts.iter().zip(&other.parts).all(|(one, other)| one.is_like(other))
    }

    pub(crate) fn variable(&self) -> Option<&Variable> {
        if let SyntaxKind::Declare(variable) = &self.form { Some(variable) } else { None }
    }

    pub(crate) fn header(&self) -> Option<&LoopHeader> {
        if let SyntaxKind::Loop(header) = &self.form { Some(header) } else { None }
    }

    pub(crate) fn is_loop(&self) -> bool {
        matches!(self.form, SyntaxKind::Loop(_) | SyntaxKind::While)
    }

    pub(crate) fn is_function(&self) -> bool {
        matches!(self.form, SyntaxKind::Function(_))
    }

    pub(crate) fn has_inner_loops(&self) -> bool {
        self.all().skip(1).any(Self::is_loop)
    }

    /// Each write of a loop is tested against each other use, so its names, numbers and operators have a limit.
    pub(crate) fn is_too_large(&self) -> bool {
        self.all().nth(LARGEST_LOOP).is_some()
    }

    /// The statements of a loop. One that is not counted has them only if they stand in a block.
    pub(crate) fn body(&self) -> &[Self] {
        self.parts.iter().rfind(|it| it.form == SyntaxKind::Block).map_or(&[], |block| &block.parts)
    }

    /// The first value, the limit and the step of a counted loop.
    pub(crate) fn bounds(&self) -> &[Self] {
        &self.parts[..3]
    }

    pub(crate) fn counts_down(&self) -> bool {
        self.parts[2].bare().is(SyntaxKind::Unary, "-") || self.parts[2].word.starts_with('-')
    }
}

/// The names and numbers in a text.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The named children of one of tree-sitter's nodes, without comments.
pub(super) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|it| it.kind() != "comment").collect()
}
