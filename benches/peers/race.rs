//! Interleaved timing of several ways to compute one result.

use std::hint::black_box;
use std::time::Instant;

/// One sample: the seconds that a call took, and its result.
type Sampler<'a> = Box<dyn Fn() -> (f64, Vec<f64>) + 'a>;

/// Peers come first, and the first entrant's result is the reference.
#[derive(Default)]
pub(crate) struct Race<'a> {
    entrants: Vec<(&'static str, Sampler<'a>)>,
    peers: usize,
}

impl<'a> Race<'a> {
    pub(crate) fn peer(&mut self, name: &'static str, sample: impl Fn() -> (f64, Vec<f64>) + 'a) {
        self.entrants.insert(self.peers, (name, Box::new(sample)));
        self.peers += 1;
    }

    pub(crate) fn ours(&mut self, name: &'static str, sample: impl Fn() -> (f64, Vec<f64>) + 'a) {
        self.entrants.push((name, Box::new(sample)));
    }

    /// Checks the results, which also warms up, then takes samples in the order ABC CBA ABC...
    /// It prints each median, and the median and range of the speed-ups within a round.
    pub(crate) fn run(self, rounds: usize, tolerance: f64) -> Result<(), String> {
        self.check(tolerance)?;
        let mut seconds = vec![Vec::new(); self.entrants.len()];
        let mut order: Vec<_> = (0..self.entrants.len()).collect();
        for _ in 0..rounds {
            for &entrant in &order {
                seconds[entrant].push(self.entrants[entrant].1().0);
            }
            order.reverse();
        }

        for (entrant, (name, _)) in self.entrants.iter().enumerate() {
            print!("  {name:<18}{:>10.3} ms", 1e3 * spread(seconds[entrant].clone())[1]);
            for (peer, (peer_name, _)) in self.entrants[..self.peers].iter().enumerate() {
                let ratios = seconds[peer].iter().zip(&seconds[entrant]).map(|(peer, own)| peer / own);
                let [least, median, most] = spread(ratios.collect());
                print!("  {median:>5.2}x {peer_name} ({least:.2}-{most:.2})");
            }
            println!();
        }
        Ok(())
    }

    /// Every value must be within `tolerance` times the largest of the reference.
    fn check(&self, tolerance: f64) -> Result<(), String> {
        let (first, sample) = &self.entrants[0];
        let (_, expected) = sample();
        let bound = tolerance * expected.iter().fold(0.0, |largest, x| x.abs().max(largest));
        for (name, sample) in &self.entrants[1..] {
            let (_, found) = sample();
            if found.len() != expected.len() {
                return Err(format!("{name} gives {} values and {first} gives {}", found.len(), expected.len()));
            }
            let agree = |i: usize| (found[i] - expected[i]).abs() <= bound;
            if let Some(i) = (0..found.len()).find(|&i| !agree(i)) {
                return Err(format!("value {i} is {} by {name} and {} by {first}", found[i], expected[i]));
            }
        }
        Ok(())
    }
}

/// The mean seconds of some calls, and the result of the last.
pub(crate) fn timed<T>(calls: u32, mut call: impl FnMut() -> T) -> (f64, T) {
    let start = Instant::now();
    for _ in 1..calls {
        black_box(call());
    }
    let result = black_box(call());
    (start.elapsed().as_secs_f64() / f64::from(calls), result)
}

/// The least, the median and the greatest.
fn spread(mut values: Vec<f64>) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [values[0], values[values.len() / 2], values[values.len() - 1]]
}
