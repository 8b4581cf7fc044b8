//! Picks from the timings of kernels what informs the estimates on a report.

use crate::advice::{Roofline, Timed, TimedPort};
use crate::measure::catalog::{Kernel, Regime, Variant};
use crate::measure::link::Links;
use crate::measure::timings::Timings;
use crate::profile::{Report, Run};

pub(crate) fn timed(report: &Report, sessions: &[&Timings]) -> Timed {
    if sessions.is_empty() {
        return Timed::default();
    }
    let links = Links::new(report);
    let ports = report.loop_ids().filter_map(|id| {
        let kernel = links.port_of(id)?;
        let timed = links.variants_changing(report, id.into()).filter_map(|variant| port(kernel, variant, sessions));
        Some((id.into(), timed.collect()))
    });
    Timed { rooflines: report.runs.iter().map(|run| roofline(run, sessions)).collect(), ports: ports.collect() }
}

/// What a variant gave, in all the timings of it that a loop's page may show.
fn port(kernel: &Kernel, variant: &Variant, sessions: &[&Timings]) -> Option<TimedPort> {
    let ratios = sessions.iter().flat_map(|session| session.of(kernel)).filter_map(|timing| {
        let (baseline, changed) =
            (timing.variants.first()?, timing.variants.iter().find(|it| it.name == variant.name)?);
        Some(changed.speedup.map_or(baseline.median_s / changed.median_s, |paired| paired.median))
    });
    let ends = ratios.filter(|ratio| ratio.is_finite()).map(|ratio| (ratio, ratio));
    let speedups = ends.reduce(|(low, high), (ratio, _)| (low.min(ratio), high.max(ratio)))?;
    Some(TimedPort { fixes: variant.fixes, speedups })
}

/// From a sound timing of the run's processor, on as many threads as the run has or on over half as many.
fn roofline(run: &Run, sessions: &[&Timings]) -> Option<Roofline> {
    let (cpu, threads) = (run.machine.cpu.as_deref()?, run.threads? as usize);
    let is_same = |other: &str| other.split_whitespace().eq(cpu.split_whitespace());
    let machines = sessions.iter().map(|session| &session.machine).filter(|it| it.cpu.as_deref().is_some_and(is_same));
    let sound = machines
        .flat_map(|machine| &machine.ceilings)
        .filter(|it| it.unreliable.is_none() && it.triad_regime == Some(Regime::Memory))
        .filter(|it| it.triad_gb_s > 0.0 && it.peak_gflop_s > 0.0);
    let ceiling = sound.filter(|it| (threads / 2 + 1..=threads).contains(&it.threads)).max_by_key(|it| it.threads)?;
    // More threads share the same memory, but each brings a core of its own.
    Some(Roofline {
        triad_gb_s: (ceiling.triad_gb_s / threads as f64) as f32,
        peak_gflop_s: (ceiling.peak_gflop_s / ceiling.threads as f64) as f32,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::{Bounds, advise_within};
    use crate::measure::catalog;
    use crate::measure::machine::{Ceiling, Testbed};
    use crate::measure::timings::{FORMAT, KernelTiming, VariantTiming};
    use crate::profile::{Analysis, Function, Loop, LoopId, Machine, Place, Share, Strides, Timing};

    fn session() -> Timings {
        let kernel = catalog::find("l1_jacobi").unwrap();
        let timing = |(variant, median_s): (&catalog::Variant, f64)| VariantTiming {
            name: variant.name.into(),
            median_s,
            ..VariantTiming::default()
        };
        let variants = kernel.variants.iter().zip([1.8, 1.0]).map(timing).collect();
        let (name, version) = (kernel.name.into(), Some(kernel.version));
        let triad_regime = Some(Regime::Memory);
        let ceiling = Ceiling { threads: 4, triad_gb_s: 60.0, triad_regime, peak_gflop_s: 200.0, unreliable: None };
        Timings {
            format: FORMAT,
            machine: Testbed { cpu: Some("Acme  9000".into()), ceilings: vec![ceiling], ..Testbed::default() },
            kernels: vec![KernelTiming { name, version, variants, ..KernelTiming::default() }],
            skipped: Vec::new(),
        }
    }

    #[test]
    fn ceilings_count_only_for_the_same_processor_and_about_as_many_threads() {
        let of = |cpu: &str, threads| {
            let machine = Machine { cpu: Some(cpu.into()), ..Machine::default() };
            roofline(&Run { machine, threads: Some(threads), ..Run::default() }, &[&session()])
        };
        assert_eq!(of("Acme 9000", 6), Some(Roofline { triad_gb_s: 10.0, peak_gflop_s: 50.0 }));
        assert_eq!([of("Acme 7000", 4), of("Acme 9000", 1), of("Acme 9000", 64)], [None; 3]);
    }

    #[test]
    fn no_estimate_ends_below_what_the_same_change_gave_on_the_port() {
        let strides = Some(Strides { constant: 0.0, unit: 2.0, fixed: 0.0, unknown: 0.0, indirect: 1.0 });
        let analysis = Analysis { strides, flop: Some(2.0), vectorization_ratio: Some(0.0), ..Analysis::default() };
        let place = Some(Place { file: "ams.c".into(), first: 3672, last: 3675 });
        let exclusive = Share { coverage: Some(90.0), wall_s: Some(9.0), max_s: Some(9.0) };
        let loops = vec![Some(Timing { exclusive, ..Timing::default() })];
        let mut report = Report {
            functions: vec![Function { name: "hypre_ParCSRRelax".into(), ..Function::default() }],
            loops: vec![Loop { place, analysis, ..Loop::default() }],
            runs: vec![Run { wall_s: Some(10.0), functions: vec![None], loops, ..Run::default() }],
            ..Report::default()
        };
        report.link();
        let advice =
            advise_within(&report, &Default::default(), &Bounds::new(), &timed(&report, &[&session()])).remove(0);
        let finding = advice.findings(LoopId(0))[0];
        assert_eq!(finding.gain.unwrap().text().to_string(), "0.43 to 4.0 s");
        let arithmetic = advice.explain(&report, &finding).arithmetic.to_string();
        assert!(arithmetic.contains("timed at 1.8×") && arithmetic.contains("locality would save up to 2.6 s"));

        // The same advice on lines that the variant leaves as they are.
        report.loops[0].place = Some(Place { file: "ams.c".into(), first: 3677, last: 3680 });
        let advice =
            advise_within(&report, &Default::default(), &Bounds::new(), &timed(&report, &[&session()])).remove(0);
        assert_eq!(advice.findings(LoopId(0))[0].gain.unwrap().text().to_string(), "0.43 to 2.6 s");
    }
}
