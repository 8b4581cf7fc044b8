//! The input is a table of figures, without the code, the flags or the machine.

use super::prelude::*;
use crate::profile::{Kind, Machine};

pub(crate) static RULE: Rule = Rule {
    id: "table-only",
    title: "Only a table",
    group: Group::Notice,
    summary: "The input is a table of figures, without the code, the flags or the machine.",
    examples: &[],
    speedup: None,
    guide: Guide {
        when: "The report has no assembly, no build flags and no word of the machine, as with a pasted table.",
        why: "Columns show what kind of fault a loop has. Which line, array or flag causes it can only be read from \
            the code and the build.",
        fix: "Give loopbook the report's whole folder, or record the program with `loopbook record`.",
        ..Guide::EMPTY
    },
    logic: Logic::Run(diagnose),
};

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    let (report, run) = (context.report, context.run);
    let is_bare = report.kind != Kind::Static
        && run.machine == Machine::default()
        && run.flags.is_none()
        && report.loops.iter().all(|code| code.listing.assembly.is_empty() && code.facts.is_none());
    is_bare.then_some(())?;
    Diagnosis::notice(Wording {
        observation: "This advice rests on the columns of a table alone.".into(),
        action: text!(
            "The full report would add the build flags, the processor and the code of each loop. A recording made with \
             `loopbook record` would also add the time of each line, the strides that ran and the callers of libraries."
        )
        .into(),
        ..Wording::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn says_what_more_input_would_add_unless_there_is_more() {
        assert_says(&on(1).with(scalar()).words(&RULE), &["full report would add", "loopbook record"]);
        assert!(!on(1).with(scalar()).changed(|run| run.machine.cpu = Some("Xeon".into())).fires(&RULE));
    }
}
