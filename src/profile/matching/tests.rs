use proptest::prelude::*;

use super::*;
use crate::profile::{Function, FunctionId, Loop, LoopId, Place, Report, Run, Share, Timing};

/// A loop of a made-up profile.
#[derive(Debug, Clone)]
pub(crate) struct Made {
    pub function: String,
    pub place: Option<Place>,
    pub id: u32,
    pub seconds: f64,
}

pub(crate) fn made(function: &str, file: &str, first: u32, last: u32, seconds: f64) -> Made {
    Made { function: function.into(), place: Some(Place { file: file.into(), first, last }), id: first, seconds }
}

/// A loops table of one thread, which spends all its time in these loops.
pub(crate) fn report(loops: &[Made]) -> Report {
    let wall_s: f64 = loops.iter().map(|made| made.seconds).sum();
    let run = Run {
        wall_s: Some(wall_s),
        profiled_s: Some(wall_s),
        threads: Some(1),
        sampling_period_s: Some(0.005),
        ..Run::default()
    };
    let mut report = Report { runs: vec![run], ..Report::default() };
    let mut functions = HashMap::new();
    for Made { function: name, place, id, seconds } in loops.iter().cloned() {
        let function = *functions.entry(name.clone()).or_insert_with(|| {
            report.functions.push(Function { key: name.clone(), name, place: place.clone(), ..Function::default() });
            report.runs[0].functions.push(Some(Timing::default()));
            FunctionId(report.functions.len() - 1)
        });
        let share = Share { coverage: Some(100.0 * seconds / wall_s), wall_s: Some(seconds), max_s: Some(seconds) };
        report.runs[0].loops.push(Some(Timing { exclusive: share, threads: Some(1), ..Timing::default() }));
        report.loops.push(Loop { key: format!("exec:{id}"), id, function, place, ..Loop::default() });
    }
    report.link();
    report
}

/// Functions of a few loops each, in two files; the compiler's name for a region is among the names.
pub(crate) fn programs() -> impl Strategy<Value = Vec<Made>> {
    let loops = prop::collection::vec((1..12_u32, 0..6_u32, 0.5..20.0), 1..7);
    prop::collection::vec((0..3_usize, any::<bool>(), loops), 1..12).prop_map(|functions| {
        let (mut all, mut line) = (Vec::new(), 10);
        for (number, (style, is_second, loops)) in functions.into_iter().enumerate() {
            let name = [format!("f{number}"), format!("f{number}._omp_fn.0"), format!(".omp_outlined..{number}")];
            for (gap, length, seconds) in loops {
                all.push(made(
                    &name[style],
                    if is_second { "b.c" } else { "a.c" },
                    line + gap,
                    line + gap + length,
                    seconds,
                ));
                line += gap + length;
            }
        }
        all
    })
}

/// A program, and the same after lines were added above and between its functions, with new ids in a new order.
/// Each loop keeps its seconds, which tell the tests which one it is.
pub(crate) fn rebuilt_programs() -> impl Strategy<Value = (Vec<Made>, Vec<Made>)> {
    (programs(), 0..400_u32, 0..30_u32, any::<prop::sample::Index>()).prop_flat_map(|(old, above, between, at)| {
        let edited = &old[at.index(old.len())].function;
        let edit = old.iter().position(|made| &made.function == edited).unwrap();
        let mut new = old.clone();
        for (index, made) in new.iter_mut().enumerate() {
            let (place, shift) = (made.place.as_mut().unwrap(), above + if index >= edit { between } else { 0 });
            (place.first, place.last, made.id) = (place.first + shift, place.last + shift, 9000 - made.id);
        }
        (Just(old), Just(new).prop_shuffle())
    })
}

/// The ids of each pair of loops, in the order of the new ones.
fn matched(old: &[Made], new: &[Made]) -> Vec<(Vec<u32>, Vec<u32>, Option<Certainty>)> {
    let (old, new) = (report(old), report(new));
    let ids = |report: &Report, side: &[Subject]| side.iter().map(|it| report[it.as_loop().unwrap()].id).collect();
    let matching = Matching::new(&Outline::new(&old), &Outline::new(&new));
    matching.loops.iter().map(|pair| (ids(&old, &pair.old), ids(&new, &pair.new), pair.certainty)).collect()
}

proptest! {
    #![proptest_config(crate::support::testing::seeded(300))]

    #[test]
    fn a_rebuilt_program_matches_loop_for_loop((old, new) in rebuilt_programs()) {
        let seconds = |all: &[Made], id: u32| all.iter().find(|made| made.id == id).unwrap().seconds;
        for (olds, news, _) in matched(&old, &new) {
            prop_assert_eq!((olds.len(), news.len()), (1, 1));
            prop_assert_eq!(seconds(&old, olds[0]), seconds(&new, news[0]));
        }
    }
}

#[test]
fn regions_match_across_compilers_and_versions_stay_together() {
    let gcc = [made("relax._omp_fn.1", "ams.c", 72, 75, 9.0), made("axpy._omp_fn.0", "vector.c", 52, 52, 1.0)];
    let peel = Made { id: 73, ..made(".omp_outlined..30#0x4751", "ls/ams.c", 72, 75, 1.0) };
    let clang = [
        peel,
        made(".omp_outlined..30#0x4751", "ls/ams.c", 72, 75, 8.0),
        made(".omp_outlined..16", "vector.c", 51, 52, 1.0),
    ];
    assert_eq!(
        matched(&gcc, &clang),
        [(vec![72], vec![72, 73], Some(Certainty::Same)), (vec![52], vec![51], Some(Certainty::Overlapping))]
    );
    let matching = Matching::new(&Outline::new(&report(&gcc)), &Outline::new(&report(&clang)));
    assert!(matching.functions.iter().all(|pair| pair.certainty == Some(Certainty::SameLoops)));
}

#[test]
fn a_loop_between_two_that_stayed_has_not_moved() {
    let around = [made("f", "a.c", 10, 14, 1.0), made("f", "a.c", 90, 99, 1.0)];
    let with = |first| [&around[..], &[made("f", "a.c", first, first + 2, 1.0)]].concat();
    assert_eq!(matched(&with(30), &with(60))[2..], [(vec![], vec![60], None), (vec![30], vec![], None)]);
}

#[test]
fn a_loop_that_became_a_nest_stays_one() {
    let whole = made("f", "a.c", 10, 30, 1.0);
    let mut nest = report(&[whole.clone(), whole.clone()]);
    nest.loops[1].parent = Some(LoopId(0));
    nest.link();
    let whole = report(&[whole]);
    for [old, new] in [[&whole, &nest], [&nest, &whole]] {
        let pairs = Matching::new(&Outline::new(old), &Outline::new(new)).loops;
        assert_eq!(pairs.iter().map(|pair| pair.old.len() + pair.new.len()).collect::<Vec<_>>(), [3]);
    }
}

#[test]
fn renumbered_regions_follow_their_loops() {
    let old = report(&[made("f._omp_fn.0", "a.c", 10, 14, 1.0), made("f._omp_fn.1", "a.c", 20, 29, 1.0)]);
    let new = report(&[
        made("f._omp_fn.0", "a.c", 5, 6, 1.0),
        made("f._omp_fn.1", "a.c", 17, 21, 1.0),
        made("f._omp_fn.2", "a.c", 27, 36, 1.0),
    ]);
    let matching = Matching::new(&Outline::new(&old), &Outline::new(&new));
    let olds: Vec<_> = matching.functions.iter().map(|pair| pair.old.first().copied()).collect();
    assert_eq!(olds, [None, Some(FunctionId(0).into()), Some(FunctionId(1).into())]);
}

#[test]
fn names_that_share_a_cut_prefix_are_never_merged() {
    let twins = |lines: [u32; 2]| {
        let mut report =
            report(&[made("a", "a.cpp", lines[0], lines[0] + 3, 1.0), made("b", "a.cpp", lines[1], lines[1] + 3, 2.0)]);
        report.functions.iter_mut().for_each(|function| function.name = "sweep<Mesh<double, 3>, Fi...".into());
        report
    };
    let functions = |old: &Report, new: &Report| Matching::new(&Outline::new(old), &Outline::new(new)).functions;
    let apart = functions(&twins([10, 50]), &twins([50, 10]));
    let sides: Vec<_> = apart.iter().map(|pair| (pair.old.clone(), pair.new.clone())).collect();
    let only = |id| vec![Subject::from(FunctionId(id))];
    assert_eq!(sides, [(only(1), only(0)), (only(0), only(1))]);
    assert!(functions(&twins([10, 10]), &twins([10, 10])).iter().all(|pair| pair.certainty.is_none()));
}

#[test]
fn loops_without_lines_match_by_their_order() {
    let blind = |ids: [u32; 2]| ids.map(|id| Made { place: None, ..made("f", "", id, id, 1.0) });
    let probable = Some(Certainty::Probable);
    assert_eq!(matched(&blind([3, 4]), &blind([9, 8])), [(vec![4], vec![9], probable), (vec![3], vec![8], probable)]);
}

#[test]
fn fused_loops_can_be_declared_the_same() {
    let old = report(&[made("f", "a.c", 10, 12, 1.0), made("f", "a.c", 20, 22, 1.0)]);
    let new = report(&[made("f", "a.c", 10, 13, 1.0)]);
    let mut matching = Matching::new(&Outline::new(&old), &Outline::new(&new));
    matching.declare(LoopId(1).into(), LoopId(0).into());
    assert_eq!(matching.loops.len(), 1);
    assert_eq!((matching.loops[0].old.len(), matching.loops[0].certainty), (2, Some(Certainty::Declared)));
}

#[test]
fn one_remembered_loop_or_function_is_found_again() {
    let now = report(&[made("f.lto_priv.0", "a.c", 40, 44, 1.0), made(".omp_outlined..7", "a.c", 80, 90, 1.0)]);
    let outline = Outline::new(&now);
    let at = |file: &str, first, last| Place { file: file.into(), first, last };
    assert_eq!(outline.find_loop("f", &at("a.c", 40, 44)), Some((LoopId(0), Certainty::Same)));
    assert_eq!(outline.find_loop("f", &at("a.c", 10, 14)), Some((LoopId(0), Certainty::Probable)));
    assert_eq!(outline.find_loop("g._omp_fn.1", &at("a.c", 78, 90)), Some((LoopId(1), Certainty::Overlapping)));
    assert_eq!(outline.find_loop("f", &at("b.c", 40, 44)), None);
    assert_eq!(outline.find_function("f", None), Some((FunctionId(0), Certainty::Same)));
    assert_eq!(outline.find_function(".omp_outlined..9", Some(&at("a.c", 80, 90))).unwrap().0, FunctionId(1));
    assert_eq!(outline.find_function("h", None), None);
}

#[test]
fn a_track_passes_over_other_programs_and_missing_reports() {
    let with = |shift: u32| {
        report(&[made("f", "a.c", 10 + shift, 14 + shift, 1.0), made("f", "a.c", 30 + shift, 39 + shift, 1.0)])
    };
    let reports = [with(0), report(&[made("main", "z.c", 10, 14, 1.0)]), with(100), with(200)];
    let tracks = Tracks::new(&reports.each_ref(), &[], |_, _| ());
    let seen: Vec<usize> = tracks.of(3, LoopId(1).into()).iter().map(|sighting| sighting.report).collect();
    assert_eq!(seen, [0, 2, 3]);
    assert!(tracks.of(1, LoopId(0).into()).is_empty());
}

#[test]
fn loops_still_match_when_each_side_lists_only_some() {
    use proptest::strategy::ValueTree;
    let mut runner = proptest::test_runner::TestRunner::new(crate::support::testing::seeded(300));
    let (mut shared, mut right, mut wrong) = (0, 0, 0);
    for _ in 0..300 {
        let (mut old, mut new) = rebuilt_programs().new_tree(&mut runner).unwrap().current();
        old.retain(|made| made.seconds.fract() > 0.1);
        new.retain(|made| made.seconds.fract() < 0.9);
        shared += old.iter().filter(|made| made.seconds.fract() < 0.9).count();
        for (olds, news, _) in matched(&old, &new).into_iter().filter(|pair| pair.2.is_some()) {
            *(if olds[0] + news[0] == 9000 { &mut right } else { &mut wrong }) += 1;
        }
    }
    assert!(right * 100 >= shared * 98 && wrong * 100 <= shared, "{right} right and {wrong} wrong of {shared}");
}
