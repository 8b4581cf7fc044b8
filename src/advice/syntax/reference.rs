//! What an expression names: a variable, an element of an array, or a function.

use super::construct::{Construct, SyntaxKind, THIS, words};
use super::parsed::ParsedSource;

/// Functions that depend on their arguments alone. C adds `f` or `l` to some, and Fortran puts `d` before some.
const MATH: &str = "abs acos acosh aimag aint alog amax1 amin1 anint asin asinh atan atan2 atanh btest cbrt ceil \
    ceiling clamp cmplx conj conjg copysign cos cosh dble dim dot_product epsilon erf erfc exp exp10 exp2 expm1 fabs \
    fdim float floor fma fmax fmin fmod huge hypot iabs iand ieor int ior ishft isfinite isinf isnan kind labs ldexp \
    log log10 log1p log2 lrint lround max max0 max1 maxval merge min min0 min1 minval mod modulo nearbyint nint norm2 \
    pow real rint round sign sin sinh sngl sqrt sum tan tanh tgamma tiny trunc";
/// They ask for the shape of an array, and read none of its elements.
const INQUIRIES: [&str; 9] = ["size", "lbound", "ubound", "length", "rows", "cols", "extent", "stride", "data"];

pub(crate) fn is_math(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let stems = [Some(name.as_str()), name.strip_suffix(['f', 'l']), name.strip_prefix('d')];
    words(MATH).any(|known| stems.contains(&Some(known)))
}

/// Its name says that it keeps the state of random numbers.
fn is_random(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["rand", "rng", "lcg"].iter().any(|it| name.contains(it))
        || name.trim_end_matches(['0', '1', '2', '3', 'f']) == "ran"
}

/// `p[i].x[k]` has the path `p`, `x` and the subscripts `i`, `k`.
#[derive(Debug, Clone)]
pub(crate) struct Designator<'a> {
    pub path: Vec<String>,
    pub subscripts: Vec<&'a Construct>,
    /// A field is taken before any subscript, as in `p->x[k]`.
    pub starts_with_field: bool,
}

impl ParsedSource {
    pub(crate) fn reference<'a>(&self, it: &'a Construct) -> Option<Designator<'a>> {
        self.reference_if(it, false)
    }

    /// What is assigned to is no call, whatever it looks like.
    pub(crate) fn target<'a>(&self, it: &'a Construct) -> Option<Designator<'a>> {
        self.reference_if(it, true)
    }

    fn reference_if<'a>(&self, it: &'a Construct, is_target: bool) -> Option<Designator<'a>> {
        let it = it.bare();
        let (base, subscripts) = match it.form {
            SyntaxKind::Name => {
                return Some(Designator {
                    path: vec![it.word.clone()],
                    subscripts: Vec::new(),
                    starts_with_field: false,
                });
            }
            SyntaxKind::Member => {
                let mut whole = self.reference_if(&it.parts[0], is_target)?;
                whole.starts_with_field |= whole.subscripts.is_empty();
                whole.path.push(it.word.clone());
                return Some(whole);
            }
            SyntaxKind::Call if it.parts[0].is(SyntaxKind::Member, "at") => (&it.parts[0].parts[0], &it.parts[1..]),
            SyntaxKind::Call if !is_target && !self.is_element(it) => return None,
            SyntaxKind::Index | SyntaxKind::Call => (&it.parts[0], &it.parts[1..]),
            _ => return None,
        };
        let mut whole = self.reference_if(base, is_target)?;
        whole.subscripts.extend(subscripts);
        Some(whole)
    }

    /// What looks like a call is an element of an array: in Fortran, of a C++ matrix, or through a macro.
    fn is_element(&self, call: &Construct) -> bool {
        let name = call.word.as_str();
        let declared: Vec<_> = self.declarations(name, call.span.start).filter_map(Construct::variable).collect();
        if self.is_fortran() && declared.iter().any(|it| it.extent.is_some()) {
            return true;
        }
        if call.parts.len() < 2 || is_math(name) || is_random(name) || !self.functions(name).is_empty() {
            return false;
        }
        if self.is_fortran() {
            let is_called = self.called.iter().any(|it| is_symbol_of(it, name));
            return declared.is_empty() && !is_called && self.inquiry(call).is_none();
        }
        let is_callable =
            |type_name: &str| ["auto", "function", "distribution"].iter().any(|it| type_name.contains(it));
        match declared.first() {
            Some(variable) => !variable.is_pointer && !is_callable(&variable.type_name) && self.called.is_empty(),
            None if name == THIS => self.called.is_empty(),
            None => self.macro_named(name).is_some() || (!name.is_empty() && !name.contains(char::is_lowercase)),
        }
    }

    /// The array whose shape a call asks for.
    pub(super) fn inquiry<'a>(&self, call: &'a Construct) -> Option<&'a Construct> {
        match call.parts.first().filter(|_| call.form == SyntaxKind::Call && INQUIRIES.contains(&call.word.as_str()))? {
            method if method.form == SyntaxKind::Member => method.parts.first().filter(|_| !self.is_fortran()),
            _ => call.parts.get(1),
        }
    }

    /// A name that stands for a whole array.
    pub(crate) fn is_array(&self, name: &str, at: usize) -> bool {
        // Fortran may give the type in one statement and the shape in another.
        let declared = self.declarations(name, at).take(if self.is_fortran() { 2 } else { 1 });
        let function = declared.map(|it| (self.function_around(it).map(|it| it.span.start), it)).collect::<Vec<_>>();
        function.iter().any(|(own, it)| *own == function[0].0 && it.variable().is_some_and(|it| it.extent.is_some()))
    }
}

/// Compilers put the module before the name of a procedure, and an underscore after it.
fn is_symbol_of(symbol: &str, name: &str) -> bool {
    symbol.trim_end_matches('_').strip_suffix(name).is_some_and(|rest| !rest.ends_with(char::is_alphanumeric))
}
