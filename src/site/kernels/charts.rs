//! The charts of a timing: its variants, its roofline and its thread scaling.

use crate::measure::machine::Testbed;
use crate::measure::timings::{KernelTiming, VariantTiming};
use crate::measure::words;
use crate::site::chart::{Bar, Bars, Chart, Hint, Ink, Plot, Point, Series, Shape};
use crate::text::counted;

/// Grey for the baseline. Blue and orange stay with profiled and estimated figures.
fn ink(variant: usize) -> Ink {
    const OTHERS: [Ink; 4] = [Ink::Green, Ink::Pink, Ink::Sky, Ink::Red];
    variant.checked_sub(1).map_or(Ink::Grey, |other| OTHERS[other % OTHERS.len()])
}

fn hint(text: String) -> Hint {
    Hint { text, href: None }
}

pub(crate) fn times(variants: &[VariantTiming]) -> Option<Chart> {
    let baseline = variants.first()?;
    let (unit, scale) = words::time_unit(baseline.median_s);
    let bar = |(index, variant): (usize, &VariantTiming)| {
        let time = words::time(variant.median_s);
        Bar {
            label: variant.name.clone(),
            value: variant.median_s * scale,
            low: variant.low_s.unwrap_or(variant.median_s) * scale,
            high: variant.high_s.unwrap_or(variant.median_s) * scale,
            figure: if index == 0 { time } else { format!("{time}, {}", variant.change_from(baseline)) },
            ink: ink(index.min(1)),
            ..Bar::default()
        }
    };
    let bars = variants.iter().enumerate().map(bar).collect();
    Bars { description: "The time of each variant".into(), axis_title: format!("Time, {unit}"), bars }.draw()
}

/// `None` for a kernel that counts no flops, and for a machine without ceilings.
pub(crate) fn roofline(machine: &Testbed, timings: &[&KernelTiming]) -> Option<Chart> {
    let first = timings.first()?;
    let ceiling = machine.ceiling(first.threads)?;
    let point = |timing: &KernelTiming, index: usize| {
        let variant = timing.variants.get(index).filter(|_| timing.threads == first.threads)?;
        let (intensity, rate) = (variant.flops? / variant.bytes?, variant.gigaflops()?);
        let place = timing.regime.map(|regime| format!(", {}", words::regime(regime))).unwrap_or_default();
        let text = format!(
            "{}{place}: {} GFLOP/s at {} FLOP a byte",
            variant.name,
            words::figure(rate),
            words::figure(intensity)
        );
        Some(Point { hint: hint(text), ..Point::at(intensity, rate) })
    };
    let dots = |(index, variant): (usize, &VariantTiming)| Series {
        name: variant.name.clone(),
        shape: Shape::Dots,
        ink: ink(index),
        points: timings.iter().filter_map(|timing| point(timing, index)).collect(),
    };
    let mut series: Vec<Series> = first.variants.iter().enumerate().map(dots).collect();

    let ridge = ceiling.peak_gflop_s / ceiling.triad_gb_s;
    let intensities = || series.iter().flat_map(|series| &series.points).map(|point| point.x);
    let (least, most) = (intensities().reduce(f64::min)?.min(ridge), intensities().fold(ridge, f64::max));
    let roof = [least / 2.0, ridge, most * 2.0].map(|x| Point::at(x, ceiling.peak_gflop_s.min(x * ceiling.triad_gb_s)));
    series.insert(0, Series { name: String::new(), shape: Shape::Line, ink: Ink::Text, points: roof.into() });
    let (x_title, y_title) = ("FLOP for each byte moved".into(), "GFLOP/s".into());
    let description = "Each variant against the machine's roofline".into();
    Plot { description, x_title, y_title, log_x: true, log_y: true, series, ..Plot::default() }.draw()
}

/// The first and last variants' speed, against that of the first on the fewest threads.
pub(crate) fn scaling(timing: &KernelTiming) -> Option<Chart> {
    let fewest = timing.scaling.first()?;
    let reference_s = fewest.variants.first()?.median_s;
    let line = |name: &String| {
        let points = timing.by_threads().filter_map(|(threads, variants)| {
            let variant = variants.iter().find(|variant| variant.name == *name)?;
            Some(Point {
                range: variant.interval().map(|time| (reference_s / time.high, reference_s / time.low)),
                hint: hint(format!("{name} on {}: {}", counted(threads, "thread"), words::time(variant.median_s))),
                ..Point::at(threads as f64, reference_s / variant.median_s)
            })
        });
        let index = timing.variants.iter().position(|variant| variant.name == *name).unwrap_or_default();
        Series { name: name.clone(), shape: Shape::Line, ink: ink(index), points: points.collect() }
    };
    Plot {
        description: "Speed against the number of threads".into(),
        x_title: "Threads".into(),
        y_title: format!("Speed, where the first variant on {} is 1", counted(fewest.threads, "thread")),
        log_x: true,
        series: fewest.variants.iter().map(|variant| line(&variant.name)).collect(),
        ..Plot::default()
    }
    .draw()
}
