//! The translations in `docs/migrating.md`, against the real crates.

use std::time::{Duration, SystemTime};

use backoff::backoff::Backoff as _;
use backon::{BackoffBuilder, BlockingRetryable, ConstantBuilder};
use backon::{ExponentialBuilder, FibonacciBuilder};
use reattempt::{BackOff, IterBackOff, Policy, PolicyExecution, retrying};
use retry_policies::{Jitter, RetryDecision, RetryPolicy, policies};
use tokio_retry::strategy::{ExponentialBackoff, FibonacciBackoff, FixedInterval, jitter};

const SECOND: Duration = Duration::from_secs(1);

fn ours(text: &str) -> PolicyExecution {
    text.parse::<Policy>().unwrap().start()
}

/// The first 30 waits must agree to one part in a thousand, since ours round to whole milliseconds.
#[track_caller]
fn assert_same(theirs: impl Iterator<Item = Duration>, text: &str) {
    let (theirs, ours): (Vec<_>, Vec<_>) =
        (theirs.take(30).collect(), ours(text).take(30).collect());
    let is_close = |(a, b): (&Duration, &Duration)| a.abs_diff(*b) <= *b / 1000;
    let agree = theirs.len() == ours.len() && theirs.iter().zip(&ours).all(is_close);
    assert!(agree, "{text}:\n theirs {theirs:?}\n ours {ours:?}");
}

/// The lowest and the highest of many draws, in tenths of a second.
fn spread(draw: impl FnMut() -> Duration) -> (u32, u32) {
    let tenths = |wait: Duration| (wait.as_secs_f64() * 10.0).round() as u32;
    let draws: Vec<_> = std::iter::repeat_with(draw).take(5000).map(tenths).collect();
    (*draws.iter().min().unwrap(), *draws.iter().max().unwrap())
}

fn our_spread(text: &str, retry: usize) -> (u32, u32) {
    spread(|| ours(text).nth(retry).unwrap())
}

#[test]
fn backon() {
    let exponential = "exponential(initial = 1s, multiplier = 2, max = 1m)";
    let default = ExponentialBuilder::default();
    assert_same(default.build(), &format!("{exponential}, max_retries = 3"));
    assert_same(default.without_max_times().build(), &format!("{exponential}, forever"));
    assert_same(ConstantBuilder::default().build(), "fixed(1s), max_retries = 3");
    let fibonacci = FibonacciBuilder::default();
    assert_same(fibonacci.build(), "fibonacci(initial = 1s, max = 1m), max_retries = 3");
    assert_same(
        fibonacci.without_max_times().build(),
        "fibonacci(initial = 1s, max = 1m), forever",
    );
    let tuned = default.with_min_delay(SECOND / 10).with_factor(3.0).with_max_delay(SECOND * 5);
    let text = "exponential(initial = 100ms, multiplier = 3, max = 5s), max_retries = 7";
    assert_same(tuned.with_max_times(7).build(), text);
}

#[test]
fn backon_jitters_from_one_wait_to_two() {
    let theirs = spread(|| ExponentialBuilder::default().with_jitter().build().nth(1).unwrap());
    assert_eq!(theirs, (20, 40));
    assert_eq!(theirs, our_spread("exponential(initial = 2s, multiplier = 2, jitter = equal)", 1));
}

#[test]
fn backon_does_not_begin_the_wait_that_would_pass_its_total() {
    let theirs =
        ExponentialBuilder::default().without_max_times().with_total_delay(Some(SECOND * 10));
    assert_same(theirs.build(), "delays(1s, 2s, 4s)");
    assert_same(
        ours("exponential(initial = 1s, multiplier = 2), max_elapsed = 10s"),
        "delays(1s, 2s, 4s, 8s)",
    );
}

#[test]
fn tokio_retry() {
    let text = "exponential(initial = 10ms, multiplier = 10, max = 1d), max_retries = 4";
    assert_same(ExponentialBackoff::from_millis(10).take(4), text);
    let doubling = ExponentialBackoff::from_millis(2).factor(50).max_delay(SECOND * 5);
    assert_same(doubling, "exponential(initial = 100ms, multiplier = 2, max = 5s), forever");
    let fibonacci = FibonacciBackoff::from_millis(100).max_delay(SECOND * 5);
    assert_same(fibonacci, "fibonacci(initial = 100ms, max = 5s), forever");
    assert_same(FixedInterval::from_millis(100).take(4), "fixed(100ms), max_retries = 4");
    assert_eq!(spread(|| jitter(SECOND)), our_spread("fixed(1s, jitter = full)", 0));
}

#[test]
fn backoff() {
    let schedule = "initial = 500ms, multiplier = 1.5, max = 1m";
    let default = backoff::ExponentialBackoff::default;
    let mut exact = backoff::ExponentialBackoff { randomization_factor: 0.0, ..default() };
    let waits = std::iter::from_fn(|| exact.next_backoff());
    assert_same(waits, &format!("exponential({schedule}), forever"));

    let text = format!("exponential({schedule}, jitter = 0.5), deadline = 15m");
    let third = |mut theirs: backoff::ExponentialBackoff| {
        std::iter::from_fn(|| theirs.next_backoff()).nth(2)
    };
    assert_eq!(spread(|| third(default()).unwrap()), our_spread(&text, 2));
    assert_eq!(default().max_elapsed_time, text.parse::<Policy>().unwrap().get_deadline());
}

/// reqwest-retry takes its policies from retry-policies, which answers with a time of day.
#[test]
fn reqwest_retry() {
    let wait = |policy: &policies::ExponentialBackoff, retries| {
        let now = SystemTime::now();
        match policy.should_retry(now, retries) {
            RetryDecision::Retry { execute_after } => execute_after.duration_since(now).ok(),
            RetryDecision::DoNotRetry => None,
        }
    };
    // The least of several readings leaves out the time that a busy machine adds.
    let least = |policy, retries| (0..50).filter_map(|_| wait(policy, retries)).min();
    let builder = policies::ExponentialBackoff::builder;
    let schedule = "initial = 1s, multiplier = 2, max = 30m";

    let exact = builder().jitter(Jitter::None).build_with_max_retries(14);
    let waits = (0..).map_while(|retries| least(&exact, retries));
    assert_same(waits, &format!("exponential({schedule}), max_retries = 14"));
    assert_eq!(builder().build_with_max_retries(3).jitter, Jitter::Full);
}

#[test]
fn a_policy_drives_the_peers() {
    let (mut waits, text) = (Vec::new(), "linear(initial = 1ms), max_attempts = 4");
    let failing = || Err::<(), _>("down");
    let outcome = failing.retry(ours(text)).sleep(|_| {}).notify(|_, wait| waits.push(wait)).call();
    assert_eq!(outcome, Err("down"));
    assert_same(waits.into_iter(), text);

    let mut calls = 0;
    let attempt = || {
        calls += 1;
        std::future::ready(failing())
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    assert_eq!(runtime.block_on(tokio_retry::Retry::start(ours(text), attempt)), Err("down"));
    assert_eq!(calls, 4);
}

#[test]
fn a_peer_is_a_policy() {
    let (mut waits, theirs) = (Vec::new(), FibonacciBackoff::from_millis(10).take(5));
    retrying!(
        policy = IterBackOff::new(theirs.clone()),
        sleep = |wait| waits.push(wait),
        || None::<()>
    );
    assert_eq!(waits, theirs.collect::<Vec<_>>());
}
