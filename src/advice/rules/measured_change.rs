//! A change that no finding asked for was timed on the program, and paid.

use super::prelude::*;

pub(crate) static RULE: Rule = Rule {
    id: "measured-change",
    title: "A change that paid",
    group: Group::Program,
    summary: "`loopbook try` timed a change that no other rule asked for, such as your own patch, and it paid.",
    examples: &[],
    speedup: None,
    guide: Guide {
        remedy: "Apply the change that was measured",
        when: "The book holds trials of this program, and one that paid answers no finding of this run. It may be your \
            own patch, or a fix for what became the bottleneck after an earlier change.",
        why: "A measurement on your own program outranks every estimate.",
        fix: "Apply its patch, and add its flags and settings.",
        gain: "The part of the run that the trial saved.",
        risk: "The same output on one input does not prove a change right for all inputs.",
        check: "The next recording is shorter by that part.",
        ..Guide::EMPTY
    },
    // No profile shows it: its work items come from trials.
    logic: Logic::Run(|_| None),
};
