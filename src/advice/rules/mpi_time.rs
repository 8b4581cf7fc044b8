//! A large part of the run goes to communication, or to waiting for other processes.

use super::prelude::*;
use crate::advice::usage::Usage;
use crate::profile::CategoryKind;
use crate::profile::library::is_copy;
const FROM_COVERAGE: f64 = 10.0;

pub(crate) static RULE: Rule = Rule {
    id: "mpi-time",
    title: "Time in MPI",
    group: Group::Program,
    summary: "A large part of the run goes to communication, or to waiting for other processes.",
    examples: EXAMPLES,
    speedup: None,
    guide: Guide {
        remedy: "Spend less time in MPI",
        when: "MPI and its transport libraries hold 10 % of the samples or more, with the system calls and copies that \
            they make.",
        why: "A process that waits for a slower one spins inside MPI, so a profile cannot tell slow messages from \
            uneven work.",
        fix: "Even out the work first. Then send fewer and larger messages, overlap them with computation, or use \
            fewer processes.",
        gain: "10 to 50 % of the time in MPI.",
        risk: "A buffer must not be touched while a non-blocking call is using it.",
        check: "The share of MPI falls, and the run gets shorter with it.",
        ..Guide::EMPTY
    },
    logic: Logic::Run(diagnose),
};

fn diagnose(context: RunContext) -> Option<Diagnosis> {
    let usage =
        Usage::of(context, Library::Mpi, Some(CategoryKind::Mpi)).filter(|usage| usage.coverage >= FROM_COVERAGE)?;
    let copies = usage.rows.iter().filter(|(row, _)| is_copy(&context.report[context.report.function_of(row.subject)]));
    let is_copying = total_coverage(copies.map(|&(row, _)| row)) > usage.coverage / 2.0;
    let (cause, action) = if is_copying {
        (
            "Most of that is copying messages, not waiting.",
            propose(
                &[FewerMessages, ThreadCount],
                "Send fewer bytes: exchange less often, avoid packing, or use fewer processes with threads inside.",
            ),
        )
    } else {
        (
            "That includes waiting for slower processes.",
            propose(
                &[Partition, FewerMessages, OverlapMessages],
                "Check that all processes have the same work. Then merge messages and overlap them with computation.",
            ),
        )
    };
    let wording = Wording {
        observation: sentences([usage.sentence("MPI takes"), cause.into()]),
        action,
        next: "An MPI trace shows which calls wait, and for whom.".into(),
        examples: is_copying.then_some(&[]),
        risk: is_copying
            .then_some("With fewer processes, each needs more memory, and code that is not threaded gets slower."),
        futile: Some(FutileIdea {
            idea: "Tuning the code of the MPI library".into(),
            reason: "Its time follows from what the program sends and from how long it waits.".into(),
        }),
        ..Wording::default()
    };
    Some(Diagnosis { wording, confidence: Confidence::Medium, parts: usage.parts(0.1, 0.5, "spent in MPI") })
}

const EXAMPLES: &[Example] = &[
    Example::c(
        OverlapMessages,
        r"
void start_exchange(void), finish_exchange(void);
void update_interior(void), update_edges(void);

void step(void) {
  start_exchange(); /* MPI_Irecv, MPI_Isend */
  finish_exchange(); /* MPI_Waitall */
  update_interior();
  update_edges();
}",
        r"
void start_exchange(void), finish_exchange(void);
void update_interior(void), update_edges(void);

void step(void) {
  start_exchange();
  update_interior(); /* while messages travel */
  finish_exchange();
  update_edges();
}",
    ),
    Example::fortran(
        OverlapMessages,
        r"
subroutine step()
  call start_exchange()  ! MPI_Irecv, MPI_Isend
  call finish_exchange() ! MPI_Waitall
  call update_interior()
  call update_edges()
end subroutine",
        r"
subroutine step()
  call start_exchange()
  call update_interior() ! while messages travel
  call finish_exchange()
  call update_edges()
end subroutine",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::fixtures::*;

    #[test]
    fn fires_on_modules_or_on_the_category_alone() {
        assert_eq!(on(8).function("progress", "libmpi.so.40", lasting(20.0)).gain(&RULE), "2.0 to 10.0 s");
        let category = crate::profile::Category { name: "MPI".into(), percent: 40.0, kind: CategoryKind::Mpi };
        assert_eq!(on(8).changed(|run| run.categories.push(category)).gain(&RULE), "4.0 to 20.0 s");
    }

    #[test]
    fn spares_a_small_share() {
        assert!(!on(8).function("progress", "libmpi.so.40", lasting(9.0)).fires(&RULE));
    }
}
