//! Many spawned calls at once, each of which fails twice.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use anyhow::{Result, bail};
use subjects::Outcome;

use crate::measure::{costs, print_cost, runtime};

subjects!("10ms" = 10 ms, 5 attempts, attempt(&'static AtomicU8));

const SUBJECTS: [&str; 5] = ["reattempt", "retry-if", "tokio-retry", "backon", "relentless"];

fn attempt(calls: &AtomicU8) -> Outcome {
    if calls.fetch_add(1, Relaxed) < 2 { Err(1) } else { Ok(1) }
}

fn run<F>(count: u64, call: impl Fn(&'static AtomicU8) -> F) -> Result<()>
where
    F: Future<Output = Outcome> + Send + 'static,
{
    let counters = Vec::from_iter((0..count).map(|_| AtomicU8::new(0))).leak();
    print_cost(count, &runtime()?, async {
        for task in Vec::from_iter(counters.iter().map(|calls| tokio::spawn(call(calls)))) {
            assert!(matches!(task.await, Ok(Ok(_))));
        }
    })
}

pub fn child(subject: &str, count: u64) -> Result<()> {
    match subject {
        "reattempt" => run(count, subjects::reattempt_async),
        "retry-if" => run(count, subjects::retry_if_async),
        "tokio-retry" => run(count, subjects::tokio_retry_async),
        "backon" => run(count, subjects::backon_async),
        "relentless" => run(count, subjects::relentless_async),
        _ => bail!("unknown subject `{subject}`"),
    }
}

pub fn report() -> Result<()> {
    let (small, large) = (costs("crowd", SUBJECTS, 100_000)?, costs("crowd", SUBJECTS, 1_000_000)?);
    println!(
        "| | 100,000: CPU | Peak memory | 1,000,000: CPU | Peak memory |\n|---|--:|--:|--:|--:|"
    );
    for ((name, small), large) in SUBJECTS.iter().zip(small).zip(large) {
        println!(
            "| {name} | {:.0} ms | {:.0} MB | {:.0} ms | {:.0} MB |",
            small.cpu_micros * 100.0,
            small.peak_bytes / 10.0,
            large.cpu_micros * 1000.0,
            large.peak_bytes,
        );
    }
    Ok(())
}
