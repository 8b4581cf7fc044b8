//! Two timing files as a section of a summary. The intervals of their times stand in for noise.

use serde_json::json;

use super::summary::{Data, Line, MOST_ROWS, Section};
use super::wording::{relative, signed};
use super::{Gate, Status};
use crate::measure::stats::Change;
use crate::measure::timings::{KernelTiming, Timings, VariantTiming};
use crate::measure::words;
use crate::text;
use crate::text::{Text, code, counted, number};

/// One variant of a kernel in both files.
struct Couple<'a> {
    kernel: &'a KernelTiming,
    name: &'a str,
    old: Option<&'a VariantTiming>,
    new: Option<&'a VariantTiming>,
    /// One of the two timings is marked as not to be quoted.
    is_doubtful: bool,
}

impl Section<'_> {
    pub(crate) fn of_timings(old: &Timings, new: &Timings, gate: Option<Gate>) -> Self {
        let couples = couples(old, new);
        let fails = |couple: &Couple<'_>| gate.is_some_and(|gate| couple.fails(gate));
        let count = |status| couples.iter().filter(|couple| couple.status() == status).count();
        let compared = couples.len() - count(Status::New) - count(Status::Gone);
        let headline = text!(
            "Of {} in both files, {} got slower and {} faster, beyond their intervals.",
            counted(compared, "kernel variant"),
            count(Status::Slower),
            count(Status::Faster)
        );
        let objections = objections(old, new);
        let is_judged = |couple: &Couple<'_>| couple.ratio().is_some() && !couple.is_doubtful;
        let blind_spot = (!couples.iter().any(is_judged)).then(|| match compared {
            0 => text!("The files have no timing in common."),
            _ => text!("Every timing that the files share is marked unreliable."),
        });
        let mut shown: Vec<&Couple<'_>> = couples.iter().filter(|it| it.status() != Status::Unchanged).collect();
        let size = |couple: &Couple<'_>| couple.ratio().map_or(0.0, |ratio| ratio.ln().abs());
        shown.sort_by(|a, b| fails(b).cmp(&fails(a)).then(size(b).total_cmp(&size(a))));
        let rows = couples.iter().map(|it| {
            json!({
                "kernel": it.kernel.name, "variant": it.name, "size": it.kernel.size, "threads": it.kernel.threads,
                "old_s": it.old.map(|old| old.median_s), "new_s": it.new.map(|new| new.median_s),
                "status": it.status(), "fails": fails(it),
            })
        });
        Self {
            data: Data::Kernels(rows.collect()),
            sentences: vec![headline],
            notices: objections.iter().chain(&blind_spot).cloned().collect(),
            objections,
            blind_spot,
            failures: shown
                .iter()
                .filter(|it| fails(it))
                .map(|it| text!("{} ({})", it.mention(), it.standing()))
                .collect(),
            lines: shown.iter().take(MOST_ROWS).map(|couple| couple.line(fails(couple))).collect(),
            changes: shown.len(),
        }
    }
}

fn objections(old: &Timings, new: &Timings) -> Vec<Text> {
    let cpus = new.machine.cpu.clone().zip(old.machine.cpu.clone()).filter(|(new, old)| new != old);
    let differs = |kernel: &&KernelTiming| {
        old.kernels.iter().any(|it| it.name == kernel.name) && !old.kernels.iter().any(|it| it.is_like(kernel))
    };
    let unlike: Vec<Text> = new.kernels.iter().filter(differs).map(|kernel| code(&kernel.name)).take(5).collect();
    let objections = [
        cpus.map(|(new, old)| text!("The machines differ ({} against {}).", new, old)),
        (!unlike.is_empty()).then(|| {
            text!(
                "The size, the threads or the version differ for {}; set `--size` and `--threads`.",
                Text::list(unlike)
            )
        }),
    ];
    objections.into_iter().flatten().collect()
}

impl KernelTiming {
    /// Whether the two timed the same work.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let versions_agree = self.version.zip(other.version).is_none_or(|(own, other)| own == other);
        (&self.name, self.size, self.threads) == (&other.name, other.size, other.threads) && versions_agree
    }
}

fn couples<'a>(old: &'a Timings, new: &'a Timings) -> Vec<Couple<'a>> {
    let find = |file: &'a Timings, kernel: &KernelTiming, name: &str| {
        let other = file.kernels.iter().find(|other| other.is_like(kernel))?;
        Some((other, other.variants.iter().find(|variant| variant.name == name)?))
    };
    let variants =
        |file: &'a Timings| file.kernels.iter().flat_map(|it| it.variants.iter().map(move |variant| (it, variant)));
    let present = variants(new).map(|(kernel, variant)| {
        let before = find(old, kernel, &variant.name);
        let is_doubtful = kernel.unreliable.or(before.and_then(|(kernel, _)| kernel.unreliable)).is_some();
        Couple { kernel, name: &variant.name, old: before.map(|(_, variant)| variant), new: Some(variant), is_doubtful }
    });
    let gone = variants(old).filter(|(kernel, variant)| find(new, kernel, &variant.name).is_none());
    let gone = gone.map(|(kernel, it)| Couple { kernel, name: &it.name, old: Some(it), new: None, is_doubtful: false });
    present.chain(gone).collect()
}

impl Couple<'_> {
    fn ratio(&self) -> Option<f64> {
        Some(self.new?.median_s / self.old?.median_s)
    }

    fn status(&self) -> Status {
        let (Some(old), Some(new)) = (self.old, self.new) else {
            return if self.old.is_none() { Status::New } else { Status::Gone };
        };
        // Its own `speedup` is over its kernel's first variant, not over the other file.
        match (VariantTiming { speedup: None, ..new.clone() }).change_from(old) {
            Change::Faster(_) => Status::Faster,
            Change::Slower(_) => Status::Slower,
            Change::None => Status::Unchanged,
        }
    }

    fn fails(&self, gate: Gate) -> bool {
        !self.is_doubtful && self.status() == Status::Slower && self.ratio() > Some(1.0 + gate.percent / 100.0)
    }

    fn mention(&self) -> Text {
        text!("{}, {}", code(&self.kernel.name), self.name.to_owned())
    }

    fn standing(&self) -> String {
        self.ratio().map_or_else(|| if self.old.is_none() { "new" } else { "gone" }.to_owned(), relative)
    }

    fn line(&self, fails: bool) -> Line {
        let missing = || number::MISSING.to_owned();
        let [old, new] = [self.old, self.new].map(|it| it.map_or_else(missing, |it| words::time(it.median_s)));
        let delta_s = self.old.zip(self.new).map(|(old, new)| new.median_s - old.median_s);
        let delta = delta_s.map_or_else(missing, |delta_s| signed(&words::time(delta_s.abs()), delta_s));
        let doubt = self.is_doubtful.then(|| "marked unreliable, so not judged".to_owned());
        let notes = [self.kernel.conditions()].into_iter().chain(doubt).collect();
        Line { fails, figures: [old, new, delta, self.standing()], subject: self.mention(), notes }
    }
}
