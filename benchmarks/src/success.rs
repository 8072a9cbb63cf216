//! What is added to a trivial function that succeeds first time.

use std::hint::black_box;
use std::pin::pin;
use std::sync::LazyLock;
use std::task::{Context, Waker};

use anyhow::{Result, bail};
use reattempt::{ExponentialBackOff, Policy, retry};
use subjects::Outcome;

use crate::callgrind::counts;

subjects!("2s" = 2000 ms, 5 attempts, attempt(u64));

#[inline(always)]
fn attempt(input: u64) -> Outcome {
    black_box(Ok(input))
}

#[inline(never)]
fn plain_sync(input: u64) -> Outcome {
    attempt(input)
}

async fn plain_async(input: u64) -> Outcome {
    attempt(input)
}

static POLICY: LazyLock<Policy> = LazyLock::new(|| Policy::default().max_attempts(5));
const BACK_OFF: ExponentialBackOff = ExponentialBackOff::new().max_retries(4);

macro_rules! with_options {
    ($sync:ident, $async:ident, $($options:tt)*) => {
        #[inline(never)]
        #[retry($($options)*)]
        fn $sync(input: u64) -> Outcome {
            attempt(input)
        }

        #[retry($($options)*)]
        async fn $async(input: u64) -> Outcome {
            attempt(input)
        }
    };
}

with_options!(constant_sync, constant_async, policy = BACK_OFF);
with_options!(configured_sync, configured_async, policy = *POLICY);
with_options!(deadline_sync, deadline_async, max_attempts = 5, deadline = "1m");

pub fn repeat<T>(count: u64, function: fn(u64) -> T) {
    for input in 0..count {
        let _ = black_box(function(black_box(input)));
    }
}

/// The future is hidden from the optimiser between its creation and its poll, as a spawned one is.
pub fn repeat_async<F: Future>(count: u64, function: impl Fn(u64) -> F) {
    let mut context = Context::from_waker(Waker::noop());
    for input in 0..count {
        let future = pin!(function(black_box(input)));
        let _ = black_box(black_box(future).poll(&mut context));
    }
}

pub fn child(subject: &str, count: u64) -> Result<()> {
    match subject {
        "plain, sync" => repeat(count, plain_sync),
        "reattempt, sync" => repeat(count, subjects::reattempt_sync),
        "with a constant `policy`, sync" => repeat(count, constant_sync),
        "with a run-time `policy`, sync" => repeat(count, configured_sync),
        "with a `deadline`, sync" => repeat(count, deadline_sync),
        "backon, sync" => repeat(count, subjects::backon_sync),
        "plain, async" => repeat_async(count, plain_async),
        "reattempt, async" => repeat_async(count, subjects::reattempt_async),
        "with a constant `policy`, async" => repeat_async(count, constant_async),
        "with a run-time `policy`, async" => repeat_async(count, configured_async),
        "with a `deadline`, async" => repeat_async(count, deadline_async),
        "backon, async" => repeat_async(count, subjects::backon_async),
        "retry-if, async" => repeat_async(count, subjects::retry_if_async),
        "tokio-retry, async" => repeat_async(count, subjects::tokio_retry_async),
        _ => bail!("unknown subject `{subject}`"),
    }
    Ok(())
}

pub fn report() -> Result<()> {
    let count = |name: &str, mode: &str| counts("success", &format!("{name}, {mode}"));
    let (plain_in_sync, plain_in_async) = (count("plain", "sync")?, count("plain", "async")?);
    println!(
        "| | Instructions, sync | Instructions, async | Future size | Allocations | Clock reads |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for (name, has_sync, size) in [
        ("reattempt", true, size_of_val(&subjects::reattempt_async(0))),
        ("with a constant `policy`", true, size_of_val(&constant_async(0))),
        ("with a run-time `policy`", true, size_of_val(&configured_async(0))),
        ("with a `deadline`", true, size_of_val(&deadline_async(0))),
        ("retry-if", false, size_of_val(&subjects::retry_if_async(0))),
        ("tokio-retry", false, size_of_val(&subjects::tokio_retry_async(0))),
        ("backon", true, size_of_val(&subjects::backon_async(0))),
    ] {
        let in_async = count(name, "async")?;
        let in_sync = has_sync.then(|| count(name, "sync")).transpose()?;
        let other = in_sync.unwrap_or(in_async);
        println!(
            "| {name} | {} | {:+} | +{} B | {} | {} |",
            in_sync.map_or(String::new(), |counts| {
                format!("{:+}", counts.instructions - plain_in_sync.instructions)
            }),
            in_async.instructions - plain_in_async.instructions,
            size - size_of_val(&plain_async(0)),
            in_async.allocations.max(other.allocations),
            in_async.clock_reads.max(other.clock_reads),
        );
    }
    Ok(())
}
