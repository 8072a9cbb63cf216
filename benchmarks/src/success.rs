//! What is added to a trivial function that succeeds first time.

use std::hint::black_box;
use std::pin::pin;
use std::sync::LazyLock;
use std::task::{Context, Waker};

use anyhow::{Result, bail};
use reattempt::{Policy, retry};
use subjects::Outcome;

use crate::measure::instructions;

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

#[inline(never)]
#[retry(policy = *POLICY)]
fn configured_sync(input: u64) -> Outcome {
    attempt(input)
}

#[retry(policy = *POLICY)]
async fn configured_async(input: u64) -> Outcome {
    attempt(input)
}

fn repeat(count: u64, function: fn(u64) -> Outcome) {
    for input in 0..count {
        let _ = black_box(function(black_box(input)));
    }
}

/// The future is hidden from the optimiser between its creation and its poll, as a spawned one is.
fn repeat_async<F: Future>(count: u64, function: impl Fn(u64) -> F) {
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
        "reattempt with `policy =`, sync" => repeat(count, configured_sync),
        "backon, sync" => repeat(count, subjects::backon_sync),
        "plain, async" => repeat_async(count, plain_async),
        "reattempt, async" => repeat_async(count, subjects::reattempt_async),
        "reattempt with `policy =`, async" => repeat_async(count, configured_async),
        "backon, async" => repeat_async(count, subjects::backon_async),
        "retry-if, async" => repeat_async(count, subjects::retry_if_async),
        "tokio-retry, async" => repeat_async(count, subjects::tokio_retry_async),
        _ => bail!("unknown subject `{subject}`"),
    }
    Ok(())
}

pub fn report() -> Result<()> {
    let count = |name: &str, mode: &str| instructions("success", &format!("{name}, {mode}"));
    let (base_sync, base_async) = (count("plain", "sync")?, count("plain", "async")?);
    println!("| | Instructions, sync | Instructions, async | Future size |\n|---|--:|--:|--:|");
    for (name, has_sync, size) in [
        ("reattempt", true, size_of_val(&subjects::reattempt_async(0))),
        ("reattempt with `policy =`", true, size_of_val(&configured_async(0))),
        ("retry-if", false, size_of_val(&subjects::retry_if_async(0))),
        ("tokio-retry", false, size_of_val(&subjects::tokio_retry_async(0))),
        ("backon", true, size_of_val(&subjects::backon_async(0))),
    ] {
        let sync = if has_sync {
            format!("{:+}", count(name, "sync")? - base_sync)
        } else {
            String::new()
        };
        let added = count(name, "async")? - base_async;
        println!("| {name} | {sync} | {added:+} | +{} B |", size - size_of_val(&plain_async(0)));
    }
    Ok(())
}
