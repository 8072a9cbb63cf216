//! The time of a call that fails once and is retried with a zero wait.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::Result;
use reattempt::Overrides;
use subjects::Outcome;

use crate::callgrind::counts;
use crate::measure::{median, runtime};

subjects!("0" = 0 ms, 5 attempts, attempt(&Cell<u64>));

/// Fails every other time.
fn attempt(calls: &Cell<u64>) -> Outcome {
    calls.set(std::hint::black_box(calls.get()) + 1);
    if calls.get().is_multiple_of(2) { Ok(1) } else { Err(1) }
}

async fn nanos(call: impl AsyncFn(&Cell<u64>) -> Outcome) -> String {
    let mut samples = Vec::new();
    for _ in 0..7 {
        let (calls, started) = (Cell::new(0), Instant::now());
        while started.elapsed() < Duration::from_millis(100) {
            for _ in 0..100 {
                assert!(call(&calls).await.is_ok());
            }
        }
        samples.push(started.elapsed().as_secs_f64() * 1e9 / (calls.get() / 2) as f64);
    }
    format!("{:.0} ns", median(samples))
}

pub fn child(subject: &str, count: u64) -> Result<()> {
    let call = if subject == "backon" { subjects::backon_sync } else { subjects::reattempt_sync };
    let calls = Cell::new(0);
    (0..count).for_each(|_| assert!(call(&calls).is_ok()));
    Ok(())
}

pub fn report() -> Result<()> {
    // The others come as near to picking the subjects as they can.
    let others = (1..1000).map(|n| format!("benchmarks::retries::site{n} => fixed(1s);"));
    let overrides: Overrides = (others.collect::<String>() + "retries => fixed(0)").parse()?;
    println!("| | Sync | Async |\n|---|--:|--:|");
    runtime()?.block_on(async {
        let sync = nanos(async |calls| subjects::reattempt_sync(calls)).await;
        println!("| reattempt | {sync} | {} |", nanos(subjects::reattempt_async).await);
        overrides.install();
        let sync = nanos(async |calls| subjects::reattempt_sync(calls)).await;
        println!(
            "| reattempt, 1,000 overrides | {sync} | {} |",
            nanos(subjects::reattempt_async).await
        );
        Overrides::default().install();
        println!("| retry-if | | {} |", nanos(subjects::retry_if_async).await);
        println!("| tokio-retry | | {} |", nanos(subjects::tokio_retry_async).await);
        let sync = nanos(async |calls| subjects::backon_sync(calls)).await;
        println!("| backon | {sync} | {} |", nanos(subjects::backon_async).await);
        let sync = nanos(async |calls| subjects::relentless_sync(calls)).await;
        println!("| relentless | {sync} | {} |", nanos(subjects::relentless_async).await);
    });
    let [ours, backon] = ["reattempt", "backon"].map(|subject| counts("retries", subject));
    let (ours, backon) = (ours?.instructions, backon?.instructions);
    println!("\nIn sync code that is {ours} instructions, against {backon} for backon.");
    Ok(())
}
