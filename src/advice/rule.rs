//! What a rule is made of.

use super::context::RunContext;
use super::estimate::Estimate;
use super::flags::Action;
use super::input::RuleInput;
use super::wording::Wording;
use super::{Confidence, Example};
use crate::profile::Subject;
use crate::profile::metric::Metric;
use crate::profile::toolchain::Toolchain;
use crate::text::Text;

#[derive(Debug)]
pub struct Rule {
    pub id: &'static str,
    /// Names the problem, in a few words.
    pub title: &'static str,
    pub group: Group,
    /// One sentence, in Markdown.
    pub summary: &'static str,
    pub examples: &'static [Example],
    /// The speedup of a loop that the gain model assumes at least and at most, where it has such bounds.
    pub(crate) speedup: Option<(f64, f64)>,
    pub(super) guide: Guide,
    pub(super) logic: Logic,
}

/// What holds wherever a rule fires. Backticks are the only markup; a part with nothing to say is empty.
#[derive(Debug)]
pub(super) struct Guide {
    /// Opens the title of a work item: "Move fewer bytes".
    pub remedy: &'static str,
    pub when: &'static str,
    pub why: &'static str,
    pub fix: &'static str,
    /// The requests to the compiler that `fix` speaks of.
    pub flags: &'static [Action],
    pub gain: &'static str,
    /// Beyond the risks of those requests.
    pub risk: &'static str,
    /// What the next profile shows if the change worked.
    pub check: &'static str,
}

impl Guide {
    pub(crate) const EMPTY: Self =
        Self { remedy: "", when: "", why: "", fix: "", flags: &[], gain: "", risk: "", check: "" };

    /// The remedy, for the middle of a sentence.
    pub(crate) fn clause(&self) -> String {
        let mut clause = self.remedy.to_owned();
        clause.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
        clause
    }
}

#[derive(Debug)]
pub(super) enum Logic {
    /// Looks at each loop and function in turn.
    Row(RowLogic),
    /// Looks at the run once, after the rows.
    Run(fn(RunContext) -> Option<Diagnosis>),
}

#[derive(Debug)]
pub(super) struct RowLogic {
    pub stage: Stage,
    pub confidence: Confidence,
    pub columns: &'static [&'static Metric],
    /// The fix is the same edit everywhere, so many functions make one work item.
    pub sweeping: bool,
    pub test: fn(&RuleInput) -> Option<Estimate>,
    pub word: fn(&RuleInput) -> Wording,
}

impl RowLogic {
    pub(crate) fn uses_strides(&self) -> bool {
        self.columns.iter().any(|column| column.id.starts_with("stride"))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// On any loop or function, beside its verdict.
    Threads,
    /// On any loop of the program whose machine code loopbook has read, beside all the other causes.
    Cause {
        /// The ids of the rules that say the same less exactly, or would mislead beside it.
        replaces: &'static [&'static str],
        /// The ids of later rules whose change pays only after this one's.
        unlocks: &'static [&'static str],
    },
    /// On any loop, unless an earlier rule has given the verdict.
    AnyVerdict,
    /// The same, but only on a loop that holds no other.
    Verdict,
    /// On such a loop with or without a verdict: the test decides.
    Beside,
}

/// What a rule finds in a whole run.
#[derive(Debug, Clone)]
pub(super) struct Diagnosis {
    pub wording: Wording,
    pub confidence: Confidence,
    /// The rows that it would save time on; none for a notice.
    pub parts: Vec<(Option<Subject>, Estimate)>,
}

impl Diagnosis {
    pub(crate) fn notice(wording: Wording) -> Option<Self> {
        Some(Self { wording, confidence: Confidence::High, parts: Vec::new() })
    }
}

impl Rule {
    /// When it fires, why it matters, what to do, the gain and the risk: Markdown with headings of level 2.
    pub(crate) fn explanation(&self) -> String {
        let Guide { when, why, fix, flags, gain, risk, check, .. } = self.guide;
        let toolchain = Toolchain::default();
        let flags = flags.iter().filter_map(|&action| {
            let advice = crate::text!("Use {}. {}", toolchain.spell(action)?, toolchain.caveat(action));
            Some(format!("\n- **{}.** {}", action.purpose(), advice.markdown(&|_| None).trim_end()))
        });
        let fix = format!("{fix}\n{}", flags.collect::<String>());
        let sections = [
            ("When it fires", when),
            ("Why it matters", why),
            ("What to do", fix.trim()),
            ("The gain", gain),
            ("The risk", risk),
            ("How to tell that it worked", check),
        ];
        let sections = sections.iter().filter(|(_, body)| !body.is_empty());
        sections.map(|(heading, body)| format!("## {heading}\n\n{body}\n")).collect::<Vec<_>>().join("\n")
    }

    pub(super) fn headline(&self, wording: &Wording) -> Text {
        if wording.headline.is_empty() { self.title.into() } else { wording.headline.clone() }
    }

    pub(super) fn row_logic(&self) -> Option<&RowLogic> {
        match &self.logic {
            Logic::Row(logic) => Some(logic),
            Logic::Run(_) => None,
        }
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Threads,
    Program,
    Loop,
    Notice,
}

impl Group {
    pub const ALL: [Self; 4] = [Self::Threads, Self::Program, Self::Loop, Self::Notice];

    pub fn title(self) -> &'static str {
        match self {
            Self::Threads => "Threads",
            Self::Program => "Libraries and build",
            Self::Loop => "Loops",
            Self::Notice => "Notices",
        }
    }
}
