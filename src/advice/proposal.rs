//! Sentences that say what to do, bound to the fixes that they propose.

use super::fix::{Fix, FixKind, merged};
use super::flags::Action;
use crate::profile::toolchain::Toolchain;
use crate::text::Text;

/// A fix gets in only with its sentence, and a flag only with its caveat, so pages and exports cannot disagree.
#[derive(Debug, Clone, Default)]
pub(crate) struct Proposal {
    text: Text,
    fixes: Vec<Fix>,
    caveats: Text,
}

/// Words that propose these changes, in this order.
pub(super) fn propose(kinds: &[FixKind], words: impl Into<Text>) -> Proposal {
    Proposal { fixes: kinds.iter().copied().map(Fix::from).collect(), ..Proposal::from(words.into()) }
}

/// One after the other. A part may be empty.
pub(super) fn in_order<const N: usize>(parts: [Proposal; N]) -> Proposal {
    let (mut texts, mut fixes, mut caveats) = (Vec::new(), Vec::new(), Vec::new());
    for part in parts {
        texts.push(part.text);
        fixes.extend(part.fixes);
        caveats.push(part.caveats);
    }
    Proposal { text: Text::join(texts, " "), fixes: merged(fixes), caveats: Text::join(caveats, " ") }
}

impl Toolchain {
    /// A sentence with the flags or the directive in place of `{}`; nothing where the compiler has none.
    pub(super) fn propose(&self, template: &'static str, action: Action) -> Proposal {
        let Some(phrase) = self.spell(action) else { return Proposal::default() };
        let spelling = self.spelling(action).unwrap_or_default();
        let fix = |kind| Fix {
            kind,
            flags: spelling.arguments(),
            directives: Vec::from_iter(spelling.directive.map(String::from)),
        };
        Proposal {
            text: Text::Template(template, vec![phrase]),
            fixes: Vec::from_iter(action.fix().map(fix)),
            caveats: self.caveat(action).into(),
        }
    }
}

impl Proposal {
    pub(crate) fn text(&self) -> Text {
        self.text.clone()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub(crate) fn fixes(&self) -> &[Fix] {
        &self.fixes
    }

    /// What its flags and directives risk.
    pub(crate) fn caveats(&self) -> Text {
        self.caveats.clone()
    }

    /// Rewrites some of its directives, in its words and its fixes alike.
    pub(crate) fn with_directives(mut self, rewritten: impl Fn(&str) -> Option<String>) -> Self {
        let mut rewrite = |code: &mut String| *code = rewritten(code).unwrap_or_else(|| code.clone());
        self.fixes.iter_mut().flat_map(|fix| &mut fix.directives).for_each(&mut rewrite);
        // Where the compiler is not known, only the words have them.
        for_each_code(&mut self.text, &mut rewrite);
        self
    }

    /// All that it says is one change, of this kind.
    pub(crate) fn into_one(self, kind: FixKind) -> Self {
        let parts = self.fixes.into_iter().map(|fix| Fix { kind, ..fix });
        Self { fixes: merged([kind.into()].into_iter().chain(parts)), ..self }
    }
}

fn for_each_code(text: &mut Text, visit: &mut dyn FnMut(&mut String)) {
    match text {
        Text::Code(code) => visit(code),
        Text::Template(_, parts) | Text::Sequence(parts) => parts.iter_mut().for_each(|it| for_each_code(it, visit)),
        _ => {}
    }
}

/// Words that propose no change to the program, such as where to look.
impl From<Text> for Proposal {
    fn from(text: Text) -> Self {
        Self { text, ..Self::default() }
    }
}

impl From<&'static str> for Proposal {
    fn from(words: &'static str) -> Self {
        Text::from(words).into()
    }
}

impl From<Option<Proposal>> for Proposal {
    fn from(proposal: Option<Proposal>) -> Self {
        proposal.unwrap_or_default()
    }
}
