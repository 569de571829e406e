//! Times several contenders in turns, so that a noisy moment hits them all alike.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::report::{Peer, median};

const ROUNDS: usize = 101;
const BATCH: Duration = Duration::from_millis(3);

/// Runs the job a given number of times.
pub type Contender<'a> = (Peer, Box<dyn Fn(u32) + 'a>);

pub fn contender<'a, T>(peer: Peer, job: impl Fn() -> T + 'a) -> Contender<'a> {
    (peer, Box::new(move |count| (0..count).for_each(|_| drop(black_box(job())))))
}

/// The median nanoseconds for one job.
pub fn race(contenders: &[Contender<'_>]) -> Vec<(Peer, f64)> {
    let time = |(_, run): &Contender<'_>, count: u32| {
        let start = Instant::now();
        run(count);
        start.elapsed()
    };
    let batch_size =
        |contender| (0..28).map(|power| 1 << power).find(|count| time(contender, *count) >= BATCH);
    let counts: Vec<u32> =
        contenders.iter().map(|contender| batch_size(contender).unwrap_or(1 << 28)).collect();
    let mut samples = vec![Vec::new(); contenders.len()];
    for _ in 0..ROUNDS {
        for ((contender, count), samples) in contenders.iter().zip(&counts).zip(&mut samples) {
            samples.push(time(contender, *count).as_secs_f64() * 1e9 / f64::from(*count));
        }
    }
    contenders.iter().zip(samples).map(|((peer, _), samples)| (*peer, median(samples))).collect()
}

/// The result is dropped after the clock has stopped.
pub fn milliseconds<T>(job: impl FnOnce() -> crate::Outcome<T>) -> crate::Outcome<f64> {
    let start = Instant::now();
    let _result = black_box(job()?);
    Ok(start.elapsed().as_secs_f64() * 1e3)
}
