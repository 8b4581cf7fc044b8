//! Sums a polynomial over a range, through iterators that only an optimized build makes cheap.

fn main() {
    let points: Vec<u64> = (0..std::hint::black_box(4096)).collect();
    let round = |round: u64| points.iter().map(|x| x.wrapping_mul(x ^ round)).fold(0, u64::wrapping_add);
    println!("{}", (0..4000).map(round).fold(0, u64::wrapping_add));
}
