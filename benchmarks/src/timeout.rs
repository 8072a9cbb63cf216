//! What a `timeout` adds to an attempt that is pending once, and so needs a timer.

use std::future::poll_fn;
use std::hint::black_box;
use std::mem;
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use anyhow::{Result, bail};
use backon::{ExponentialBuilder, Retryable};
use reattempt::retry;

use crate::callgrind::counts;
use crate::measure::runtime;

pub const OURS: &str = "reattempt";
const BACKON: &str = "backon with `tokio::time::timeout`";
const RELENTLESS: &str = "relentless with `tokio::time::timeout`";
pub const PEERS: [&str; 2] = [BACKON, RELENTLESS];

async fn attempt(input: u64) -> Result<u64, u32> {
    let mut is_ready = false;
    poll_fn(|_| if mem::replace(&mut is_ready, true) { Poll::Ready(()) } else { Poll::Pending })
        .await;
    black_box(Ok(input))
}

#[retry(max_attempts = 5, timeout = "5s", on_timeout = |_| 0)]
async fn ours(input: u64) -> Result<u64, u32> {
    attempt(input).await
}

/// An `async fn` would hold its argument twice, which the peers' users need not pay for.
macro_rules! limited {
    ($input:ident) => {
        async {
            tokio::time::timeout(Duration::from_secs(5), attempt($input)).await.unwrap_or(Err(0))
        }
    };
}

async fn backon(input: u64) -> Result<u64, u32> {
    (|| limited!(input)).retry(ExponentialBuilder::new().with_max_times(4)).await
}

async fn relentless(input: u64) -> Result<u64, u32> {
    let retry = relentless::retry_async(|_| limited!(input)).stop(relentless::stop::attempts(5));
    retry.clock(relentless::clock::TokioClock::new()).call().await.map_err(|_| 0)
}

fn repeat<F: Future>(count: u64, function: impl Fn(u64) -> F) {
    let mut context = Context::from_waker(Waker::noop());
    for input in 0..count {
        let mut future = pin!(function(black_box(input)));
        while black_box(black_box(future.as_mut()).poll(&mut context)).is_pending() {}
    }
}

pub fn child(subject: &str, count: u64) -> Result<()> {
    let runtime = runtime()?;
    let _context = runtime.enter();
    match subject {
        "plain" => repeat(count, attempt),
        OURS => repeat(count, ours),
        BACKON => repeat(count, backon),
        RELENTLESS => repeat(count, relentless),
        _ => bail!("unknown subject `{subject}`"),
    }
    Ok(())
}

pub fn added_instructions(subject: &str) -> Result<i64> {
    Ok(counts("timeout", subject)?.instructions - counts("timeout", "plain")?.instructions)
}

pub fn report() -> Result<()> {
    println!("| | Instructions |\n|---|--:|");
    for subject in [OURS, BACKON, RELENTLESS] {
        println!("| {subject} | {:+} |", added_instructions(subject)?);
    }
    Ok(())
}
