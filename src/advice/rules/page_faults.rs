//! The program hands memory back to the kernel, and then asks for it again.

use super::allocator_time;
use super::prelude::*;
use crate::profile::{LoopId, Paging};

/// No fault takes longer, even in a virtual machine. Further time in the kernel has other causes.
const LONGEST_FAULT_S: f64 = 3e-6;
const FROM_PART_OF_RUN: f64 = 0.03;
/// Keeps glibc's `malloc` from handing memory back.
const KEEP_MEMORY: &str =
    "GLIBC_TUNABLES=glibc.malloc.trim_threshold=4000000000:glibc.malloc.mmap_threshold=4000000000";

pub(crate) static RULE: Rule = Rule {
    id: "page-faults",
    title: "Memory that is obtained again and again",
    group: Group::Program,
    summary: "The program hands memory back to the kernel, and then asks for it again.",
    examples: allocator_time::RULE.examples,
    speedup: None,
    guide: Guide {
        remedy: "Keep memory instead of handing it back",
        when: "A recorded program has more than twice as many page faults as it ever holds pages, and its time in the \
            kernel is 3 % of the run or more.",
        why: "`free` returns a large block to the kernel. After the next `malloc`, each page faults and is cleared \
            when it is first touched. Samples do not see that time, so no function shows it.",
        fix: "Allocate temporary arrays once, outside the loop over steps. Without a change to the code, tell `malloc` \
            to keep what is freed.",
        gain: "Half to all of the average thread's time in the kernel, as far as the repeated faults explain it.",
        risk: "The program then holds its peak of memory until it ends.",
        check: "The time in the kernel falls.",
        ..Guide::EMPTY
    },
    logic: Logic::Run(diagnose),
};

/// The loop that allocates and frees, and holds most of the run.
fn allocating_loop(context: RunContext) -> Option<LoopId> {
    let calls = |id: LoopId, words: &[&str]| {
        let mut names = context.report[id].facts.iter().flat_map(|it| &it.calls).filter_map(|it| it.name.as_deref());
        names.any(|name| words.iter().any(|word| name.contains(word)))
    };
    let allocates = |id| calls(id, &["alloc", "memalign", "operator new"]) && calls(id, &["free", "operator delete"]);
    let tree = &context.run.sampling.as_ref()?.call_tree;
    let loops = tree.iter().filter_map(|node| Some((node.subject.as_loop()?, node.seconds)));
    let own = loops.filter(|&(id, _)| context.library(id).is_none() && allocates(id));
    own.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
}

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    let sampling = context.run.sampling.as_ref()?;
    let (Paging { faults, peak_pages }, kernel_s) = sampling.paging.zip(sampling.kernel_s)?;
    let held = peak_pages.saturating_mul(context.run.processes.unwrap_or(1).into());
    let repeated = faults.checked_sub(held).filter(|&repeated| repeated > held)?;
    let of_s = kernel_s.min(repeated as f64 * LONGEST_FAULT_S) / f64::from(context.run.threads?.max(1));
    if of_s < FROM_PART_OF_RUN * context.wall_s()? {
        return None;
    }
    let looped = allocating_loop(context);
    let reuse = match looped {
        Some(id) => {
            text!("Allocate once, before {}, what it allocates and frees in each iteration.", context.locate(id))
        }
        None => "Keep large temporary arrays from one step to the next.".into(),
    };
    let grouped = |count: u64| text::number::grouped(count as usize);
    let wording = Wording {
        observation: text!(
            "The threads spend {} in the kernel. The program has {} page faults, though it never holds more than {} \
             pages, so it gets the same memory again and again.",
            seconds(kernel_s),
            grouped(faults),
            grouped(held)
        ),
        action: in_order([
            propose(&[Allocator], text!("With glibc, run it with {}, which keeps freed memory.", code(KEEP_MEMORY))),
            propose(&[ReuseMemory], text!("The lasting fix is in the code. {}", reuse)),
        ]),
        ..Wording::default()
    };
    let estimate = Estimate::Part { of_s, low: 0.5, high: 1.0, what: "of page faults" };
    Some(Diagnosis { wording, confidence: Confidence::High, parts: vec![(looped.map(Into::into), estimate)] })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;
    use crate::profile::{CallNode, Sampling, Share, Timing};

    fn faulting(faults: u64, peak_pages: u64) -> Fixture {
        let call_tree = vec![CallNode { parent: None, subject: LoopId(0).into(), seconds: 60.0 }];
        let paging = Some(Paging { faults, peak_pages });
        let sampling = Sampling { kernel_s: Some(60.0), paging, call_tree, ..Sampling::default() };
        on(2).changed(|run| run.sampling = Some(sampling.into())).with(read([]).calling("malloc").calling("free"))
    }

    #[test]
    fn names_the_loop_that_allocates_and_counts_only_what_the_faults_explain() {
        assert_says(&faulting(90_000_000, 1_000).words(&RULE), &["90,000,000 page faults", "before loop 0 (solver.c"]);
        assert_eq!(faulting(90_000_000, 1_000).gain(&RULE), "15.0 to 30.0 s");
        assert_eq!(faulting(4_001_000, 1_000).gain(&RULE), "3.0 to 6.0 s");
    }

    #[test]
    fn counts_beside_a_rebuild_though_the_loop_has_no_samples_of_its_own() {
        let mut fixture = faulting(90_000_000, 1_000).changed(|run| {
            run.flags = Some("GNU C17 12.2.0 -O0".into());
            run.loops[0] =
                Some(Timing { exclusive: Share { wall_s: Some(0.0), ..Share::default() }, ..Timing::default() });
        });
        fixture = fixture.with(scalar());
        let items = fixture.advice().plan.items;
        assert!(items.iter().any(|item| *item.lead.rule == RULE && item.gain.high_s == 30.0));
    }

    #[test]
    fn may_save_more_than_was_sampled() {
        let mut fixture =
            faulting(90_000_000, 1_000).changed(|run| (run.threads, run.profiled_s) = (Some(1), Some(10.0)));
        let items = fixture.advice().plan.items;
        let item = items.iter().find(|item| *item.lead.rule == RULE).unwrap();
        assert!(item.gain.low_s == 30.0 && item.gain.high_s > 50.0, "{:?}", item.gain);
    }

    #[test]
    fn spares_memory_that_is_touched_once_and_other_work_of_the_kernel() {
        assert!(!faulting(90_000_000, 80_000_000).fires(&RULE));
        assert!(!faulting(9_000, 1_000).fires(&RULE));
    }
}
