//! Finds the variant of a port that makes the change which a finding advises and shows.

use crate::advice::FixKind;
use crate::measure::catalog::Variant;
use crate::measure::link::Links;
use crate::profile::{Report, Subject};

/// `shown_fixes` are those of a finding on `subject`.
pub(crate) fn advised_variant(
    links: &Links,
    report: &Report,
    subject: Subject,
    shown_fixes: &[FixKind],
) -> Option<&'static Variant> {
    let making = |fix: &FixKind| links.variants_changing(report, subject).find(|it| it.fixes.contains(&fix.id()));
    shown_fixes.iter().find_map(making)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::Path;

    use super::*;
    use crate::book::Book;
    use crate::book::results::BookResults;

    /// The loop or the port, the rule, its fix and the variant. Before adding a line, read the upstream loop, the example
    /// and the variant, and see that they are one change.
    const TIMED: &str = "
        ams.c:3388 scalar-loop vectorize simd
        ams.c:3659 scalar-fill drop-copy no-copy
        ams.c:3662 costly-outer-loop smaller-data runs
        ams.c:3664 costly-outer-loop smaller-data runs
        ams.c:3672 sparse-gather smaller-data runs
        csr_matvec.c:256 costly-outer-loop smaller-data runs
        csr_matvec.c:259 sparse-gather smaller-data runs
        csr_matvec.c:307 costly-outer-loop smaller-data runs
        csr_matvec.c:310 sparse-gather smaller-data runs
        csr_matvec.c:337 sparse-gather smaller-data runs
        par_multi_interp.c:488 few-threads parallelize parallel
        par_multi_interp.c:488 serial-code parallelize parallel
        par_multi_interp.c:491 few-threads parallelize parallel
        par_multi_interp.c:491 serial-code parallelize parallel
        par_multi_interp.c:550 few-threads parallelize parallel
        par_multi_interp.c:550 serial-code parallelize parallel
        par_multi_interp.c:554 few-threads parallelize parallel
        par_multi_interp.c:554 serial-code parallelize parallel
        par_strength.c:451 branchy-loop select select
        par_strength.c:498 branchy-loop select select
        vector.c:415 streaming fuse fused
        vector.c:451 streaming fuse fused
        vector.c:485 scalar-loop vectorize simd-sum
        vector.c:486 scalar-cause-unknown vectorize simd-sum
        multipass irregular-access locality renumbered
        pmis irregular-access locality renumbered
        spgemm irregular-access locality renumbered
        strength2 irregular-access locality renumbered
        accelerate hidden-regular-access nest-loops nested
        advec_cell hidden-regular-access nest-loops nested
        advec_mom hidden-regular-access nest-loops nested
        calc_dt hidden-regular-access nest-loops nested
        flux_calc hidden-regular-access nest-loops nested
        ideal_gas hidden-regular-access nest-loops nested
        pdv hidden-regular-access nest-loops nested
        reset_field hidden-regular-access nest-loops nested
        revert hidden-regular-access nest-loops nested
        viscosity partly-vectorized nest-loops nested
    ";

    /// The loops with 1 % of a run whose verdict advises a change to the code that their port does not make.
    const UNTIMED: &str = "
        # The sweep reads the old values of neighbours, so the copy cannot be fused with it.
        ams.c:3659 streaming fuse
        # The advice holds only if the stride is 1, and it is not.
        csr_matvec.c:577 runtime-stride unit-stride
        # Neither of the advice's two cases holds: the loop is a chain of tests.
        amg.c:1406 scalar-cause-unknown smaller-data
        # The ports of these have nothing to move out.
        IJMatrix_parcsr.c:3291 costly-outer-loop hoist
        IJMatrix_parcsr.c:3383 costly-outer-loop hoist
        par_strength.c:492 costly-outer-loop hoist
        # Of the serial loops, `parallel` shares out only the search.
        par_multi_interp.c:385 serial-code parallelize
        par_multi_interp.c:628 serial-code parallelize
        par_multi_interp.c:646 serial-code parallelize
        par_multi_interp.c:651 serial-code parallelize
        par_multi_interp.c:651 few-threads parallelize
    ";

    #[test]
    fn in_the_example_book_advice_example_and_variant_are_one_change() {
        let book = Book::open(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap();
        let results = BookResults::new(&book);
        let (mut timed, mut untimed) = (BTreeSet::new(), BTreeSet::new());
        for (report, advice) in book.reports.iter().zip(&results.advice) {
            let (links, advice) = (Links::new(report), &advice[0]);
            for (id, kernel) in report.loop_ids().filter_map(|id| Some((id, links.port_of(id)?))) {
                let (place, row) = (report[id].place.as_ref().unwrap(), report.first_row(id));
                let is_hot = row.elapsed_s() >= row.run.wall_s.map(|wall_s| wall_s / 100.0);
                for (rank, verdict) in advice.verdicts(id).iter().enumerate() {
                    let (rule, words) = (verdict.finding.rule.id, advice.explain(report, verdict.finding));
                    let (at, shown) = (format!("{}:{}", place.file_name(), place.first), words.shown_fixes());
                    match (advised_variant(&links, report, id.into(), shown), words.fixes.first()) {
                        (Some(variant), Some(&first)) => {
                            let made = words.fixes.iter().find(|fix| variant.fixes.contains(&fix.id())).unwrap();
                            assert!(words.example.is_none_or(|it| [it.fix, *made] == [first; 2]), "{at}, {rule}");
                            // All the loops of such a kernel are changed alike.
                            let at = if variant.lines.is_empty() { kernel.name } else { &at };
                            timed.insert(format!("{at} {rule} {} {}", made.id(), variant.name));
                        }
                        (None, Some(&first)) if is_hot && rank == 0 && first != FixKind::Flags => {
                            untimed.insert(format!("{at} {rule} {}", first.id()));
                        }
                        _ => {}
                    }
                }
            }
        }
        let listed = |table: &str| {
            let entries = table.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
            BTreeSet::from_iter(entries.map(String::from))
        };
        assert_eq!([timed, untimed], [TIMED, UNTIMED].map(listed));
    }
}
