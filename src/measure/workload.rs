//! A kernel's inputs at one size, with its variants ready to be checked and called.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// What one call does. Bytes are the least that must move; either is 0 where it is not counted.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    pub bytes: f64,
    pub flops: f64,
}

/// How close a variant's output must be to that of the first variant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Agreement {
    Bits,
    /// Within so many units in the last place.
    Ulps(u64),
    /// Within this distance.
    Absolute(f64),
    /// Within this fraction of the largest output.
    Relative(f64),
}

impl Agreement {
    fn first_difference(self, expected: &[f64], found: &[f64]) -> Option<usize> {
        let largest = expected.iter().fold(0.0, |largest, x| x.abs().max(largest));
        let agree = |a: f64, b: f64| match self {
            Self::Bits => a.to_bits() == b.to_bits(),
            Self::Ulps(ulps) => a.to_bits().abs_diff(b.to_bits()) <= ulps,
            Self::Absolute(bound) => (a - b).abs() <= bound,
            Self::Relative(bound) => (a - b).abs() <= bound * largest,
        };
        expected.iter().zip(found).position(|(&a, &b)| !(b.is_finite() && agree(a, b)))
    }
}

/// What is known of a prepared variant.
#[derive(Clone, Debug)]
pub(crate) struct PreparedVariant {
    pub name: &'static str,
    pub work: Work,
    /// The time that it took to convert the inputs to this variant's format.
    pub conversion: Option<Duration>,
    pub agreement: Agreement,
    /// Which data it runs on, and which of that data's calls it is.
    place: (usize, usize),
}

/// A kernel's variants with their data. Start one with [`Workload::on`].
#[derive(Default)]
pub(crate) struct Workload {
    prepared_variants: Vec<PreparedVariant>,
    data: Vec<Box<dyn Callable>>,
}

impl Workload {
    /// Starts a workload whose variants share `state`.
    ///
    /// `restore` runs, untimed, before each sample. It puts back the inputs that calls change and
    /// clears the outputs, so that no variant passes its check on another's result.
    /// `output` lists the results of a call, for that check.
    pub(crate) fn on<S: Send + 'static>(
        state: S,
        restore: impl Fn(&mut S) + Send + 'static,
        output: impl Fn(&S) -> Vec<f64> + Send + 'static,
    ) -> Builder<S> {
        Builder::new(Self::default(), state, restore, output)
    }

    pub(crate) fn prepared_variants(&self) -> &[PreparedVariant] {
        &self.prepared_variants
    }

    /// Restores the inputs, then times `calls` calls of a variant.
    pub(crate) fn time(&mut self, variant: usize, calls: u32) -> Duration {
        let (data, call) = self.prepared_variants[variant].place;
        self.data[data].time(call, calls)
    }

    /// Calls each variant once and compares its output with that of the first.
    pub(crate) fn check(&mut self) -> Result<(), String> {
        let (mut expected, mut restored) = (None, Vec::new());
        for prepared in &self.prepared_variants {
            let (data, call) = (&mut self.data[prepared.place.0], prepared.place.1);
            let failure = |cause| format!("variant `{}` {cause}", prepared.name);
            let found = data.verified_output(call).map_err(failure)?;
            if call == 0 {
                restored = data.restored_output();
            }
            if found == restored {
                return Err(failure("leaves its output as it was restored".to_owned()));
            }
            match &expected {
                None => expected = Some(found),
                Some(expected) => compare(expected, &found, prepared.agreement).map_err(failure)?,
            }
        }
        Ok(())
    }
}

fn compare(expected: &[f64], found: &[f64], agreement: Agreement) -> Result<(), String> {
    if found.len() != expected.len() {
        return Err(format!("gives {} values instead of {}", found.len(), expected.len()));
    }
    match agreement.first_difference(expected, found) {
        Some(i) => Err(format!("gives {:e} instead of {:e} at index {i}", found[i], expected[i])),
        None => Ok(()),
    }
}

/// Adds variants to a [`Workload`], in the order of the kernel's description.
pub(crate) struct Builder<S> {
    workload: Workload,
    data: Data<S>,
}

impl<S: Send + 'static> Builder<S> {
    fn new(
        workload: Workload,
        state: S,
        restore: impl Fn(&mut S) + Send + 'static,
        output: impl Fn(&S) -> Vec<f64> + Send + 'static,
    ) -> Self {
        let data = Data {
            state,
            restore: Box::new(restore),
            restores_each_call: false,
            output: Box::new(output),
            verify: Box::new(|_| Ok(())),
            calls: Vec::new(),
        };
        Self { workload, data }
    }

    /// Adds a variant, which must give the same bits as the first unless [`Self::within`] follows.
    pub(crate) fn variant(mut self, name: &'static str, work: Work, call: impl FnMut(&mut S) + Send + 'static) -> Self {
        let place = (self.workload.data.len(), self.data.calls.len());
        let prepared = PreparedVariant { name, work, conversion: None, agreement: Agreement::Bits, place };
        self.workload.prepared_variants.push(prepared);
        self.data.calls.push(Box::new(call));
        self
    }

    /// Adds a variant that runs on another format. The conversion is timed apart, once.
    pub(crate) fn converted<F: Send + 'static>(
        self,
        name: &'static str,
        work: Work,
        convert: impl FnOnce(&S) -> F,
        call: impl Fn(&mut S, &mut F) + Send + 'static,
    ) -> Self {
        let start = Instant::now();
        let mut format = convert(&self.data.state);
        let conversion = start.elapsed();
        self.variant(name, work, move |state| call(state, black_box(&mut format)))
            .amend(|prepared| prepared.conversion = Some(conversion))
    }

    /// Lets the last variant differ from the first by a stated bound.
    pub(crate) fn within(self, agreement: Agreement) -> Self {
        self.amend(|prepared| prepared.agreement = agreement)
    }

    /// Changes the last variant, as when its [`Work`] is known only after its conversion.
    pub(crate) fn amend(mut self, change: impl FnOnce(&mut PreparedVariant)) -> Self {
        change(self.workload.prepared_variants.last_mut().expect("a variant comes first"));
        self
    }

    /// Restores the state before every call, for kernels that cannot run on their own output.
    pub(crate) fn restore_each_call(mut self) -> Self {
        self.data.restores_each_call = true;
        self
    }

    /// Checks the state after each variant against reference values. The error completes the
    /// sentence "variant `x` ...".
    pub(crate) fn verify(mut self, verify: impl Fn(&S) -> Result<(), String> + Send + 'static) -> Self {
        self.data.verify = Box::new(verify);
        self
    }

    /// Gives the next variants a state of their own, as [`Workload::on`] does.
    pub(crate) fn then_on<T: Send + 'static>(
        self,
        state: T,
        restore: impl Fn(&mut T) + Send + 'static,
        output: impl Fn(&T) -> Vec<f64> + Send + 'static,
    ) -> Builder<T> {
        Builder::new(self.finish(), state, restore, output)
    }

    pub(crate) fn finish(mut self) -> Workload {
        self.workload.data.push(Box::new(self.data));
        self.workload
    }
}

type Change<S> = Box<dyn FnMut(&mut S) + Send>;
type Reading<S, T> = Box<dyn Fn(&S) -> T + Send>;

/// A state and the calls that share it.
struct Data<S> {
    state: S,
    restore: Change<S>,
    restores_each_call: bool,
    output: Reading<S, Vec<f64>>,
    verify: Reading<S, Result<(), String>>,
    calls: Vec<Change<S>>,
}

/// [`Data`] without the type of its state.
trait Callable: Send {
    fn time(&mut self, call: usize, count: u32) -> Duration;
    fn verified_output(&mut self, call: usize) -> Result<Vec<f64>, String>;
    fn restored_output(&mut self) -> Vec<f64>;
}

impl<S: Send> Callable for Data<S> {
    fn time(&mut self, call: usize, count: u32) -> Duration {
        let (batches, batch) = if self.restores_each_call { (count, 1) } else { (1, count) };
        let mut total = Duration::ZERO;
        for _ in 0..batches {
            (self.restore)(&mut self.state);
            let start = Instant::now();
            for _ in 0..batch {
                (self.calls[call])(black_box(&mut self.state));
                black_box(&self.state);
            }
            total += start.elapsed();
        }
        total
    }

    fn verified_output(&mut self, call: usize) -> Result<Vec<f64>, String> {
        (self.restore)(&mut self.state);
        (self.calls[call])(&mut self.state);
        (self.verify)(&self.state).map(|()| (self.output)(&self.state))
    }

    fn restored_output(&mut self) -> Vec<f64> {
        (self.restore)(&mut self.state);
        (self.output)(&self.state)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pair(second: f64) -> Builder<f64> {
        Workload::on(0.0, |x| *x = 0.0, |x| vec![*x]).variant("first", Work::default(), |x| *x += 1.0).variant(
            "second",
            Work::default(),
            move |x| *x += second,
        )
    }

    #[test]
    fn variants_agree_to_the_bit_or_within_their_bound() {
        let next = 1.0 + f64::EPSILON;
        assert_eq!(pair(1.0).finish().check(), Ok(()));
        assert!(pair(next).finish().check().unwrap_err().contains("`second` gives"));
        for bound in [Agreement::Ulps(1), Agreement::Absolute(1e-15), Agreement::Relative(1e-15)] {
            assert_eq!(pair(next).within(bound).finish().check(), Ok(()));
            assert!(pair(1.001).within(bound).finish().check().is_err());
            assert!(pair(f64::NAN).within(bound).finish().check().is_err());
        }
    }

    #[test]
    fn a_variant_that_does_nothing_fails() {
        assert!(pair(0.0).finish().check().unwrap_err().contains("leaves its output"));
    }

    #[test]
    fn a_restore_that_leaves_the_last_result_fails() {
        let workload = Workload::on(0.0, |_| (), |x| vec![*x]).variant("only", Work::default(), |x| *x = 1.0);
        assert!(workload.finish().check().unwrap_err().contains("leaves its output"));
    }

    #[test]
    fn reference_values_are_checked() {
        let mut workload = pair(1.0).verify(|_| Err("misses the reference".into())).finish();
        assert_eq!(workload.check().unwrap_err(), "variant `first` misses the reference");
    }

    #[test]
    fn a_second_state_is_compared_with_the_first() {
        let mut workload = pair(1.0)
            .then_on(0u8, |n| *n = 0, |n| vec![f64::from(*n)])
            .converted("third", Work::default(), |_| 2, |n, step| *n += *step)
            .finish();
        assert!(workload.prepared_variants()[2].conversion.is_some());
        assert!(workload.check().unwrap_err().contains("`third` gives 2e0 instead of 1e0"));
    }
}
