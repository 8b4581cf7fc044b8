//! Splits its time among two loops and two threads, and prints the processor time that each loop took on each.

use std::hint::black_box;

fn now() -> f64 {
    extern "C" {
        fn clock_gettime(clock: i32, time: *mut [i64; 2]) -> i32;
    }
    const THREAD_CPU_TIME: i32 = 3;
    let mut time = [0; 2];
    unsafe { clock_gettime(THREAD_CPU_TIME, &mut time) };
    time[0] as f64 + 1e-9 * time[1] as f64
}

#[inline(never)]
fn heavy(x: f64, n: u64) -> f64 {
    (0..n).fold(x, |x, _| x * 0.999 + 0.1) // heavy
}

#[inline(never)]
fn light(x: f64, n: u64) -> f64 {
    (0..n).fold(x, |x, _| x * 0.998 + 0.2) // light
}

fn repeat(work: fn(f64, u64) -> f64, seconds: f64) -> f64 {
    let start = now();
    while now() < start + seconds {
        black_box(work(black_box(1.0), black_box(1_000_000)));
    }
    now() - start
}

fn work(seconds: f64) {
    println!("heavy {}\nlight {}", repeat(heavy, seconds), repeat(light, 0.15));
}

fn main() {
    let other = std::thread::spawn(|| work(0.2));
    work(0.5);
    other.join().unwrap();
}
