//! What is added to a trivial function that succeeds first time.

use std::hint::black_box;
use std::pin::pin;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::task::{Context, Waker};
use std::time::Duration;

use anyhow::{Context as _, Result};
use reattempt::{ExponentialBackOff, Policy, retry, retrying};
use subjects::Outcome;

use crate::callgrind::counts;
use crate::measure::runtime;

subjects!("2s" = 2000 ms, 5 attempts, attempt(u64));

#[inline(always)]
fn attempt(input: u64) -> Outcome {
    black_box(Ok(input))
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
with_options!(deadline_sync, deadline_async, max_attempts = 5, deadline = "1m", on_timeout = |_| 0);

/// What a client would hold in its fields. The atomic keeps the optimiser from taking it as constant.
struct Settings {
    initial: Duration,
    max: Duration,
    retries: AtomicU32,
}

static SETTINGS: Settings = Settings {
    initial: Duration::from_secs(2),
    max: Duration::from_secs(30),
    retries: AtomicU32::new(4),
};

with_options!(
    settings_sync,
    settings_async,
    once(settings = &SETTINGS),
    exponential(initial = settings.initial, max = settings.max),
    max_retries = settings.retries.load(Relaxed)
);

#[retry(max_attempts = 5, timeout = "5s", on_timeout = |_| 0)]
async fn timeout_async(input: u64) -> Outcome {
    attempt(input)
}

#[inline(never)]
fn expression_sync(input: u64) -> Outcome {
    retrying!(max_attempts = 5, || attempt(input))
}

fn expression_async(input: u64) -> impl Future<Output = Outcome> {
    retrying!(max_attempts = 5, async move || attempt(input))
}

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

type Run = fn(u64);

/// One row of the table.
struct Subject {
    name: &'static str,
    sync: Option<Run>,
    asynchronous: Run,
    future_size: fn() -> usize,
}

macro_rules! subject {
    ($name:expr, $sync:expr, $async:path) => {
        Subject {
            name: $name,
            sync: $sync,
            asynchronous: |count| repeat_async(count, $async),
            future_size: || size_of_val(&$async(0)),
        }
    };
}

pub const WRITTEN: &str = "reattempt";
pub const EXPRESSION: &str = "as `retrying!`";
pub const FROM_FIELDS: &str = "with settings from fields";
pub const CONFIGURED: &str = "with a run-time `policy`";
pub const DEADLINE: &str = "with a `deadline`";
pub const TIMEOUT: &str = "with a `timeout`";
pub const PEERS: [&str; 4] = ["retry-if", "tokio-retry", "backon", "relentless"];

/// The first is the function with no retries.
const SUBJECTS: [Subject; 12] = [
    subject!("plain", Some(|count| repeat(count, subjects::plain_sync)), plain_async),
    subject!(
        WRITTEN,
        Some(|count| repeat(count, subjects::reattempt_sync)),
        subjects::reattempt_async
    ),
    subject!(EXPRESSION, Some(|count| repeat(count, expression_sync)), expression_async),
    subject!(FROM_FIELDS, Some(|count| repeat(count, settings_sync)), settings_async),
    subject!(
        "with a constant `policy`",
        Some(|count| repeat(count, constant_sync)),
        constant_async
    ),
    subject!(CONFIGURED, Some(|count| repeat(count, configured_sync)), configured_async),
    subject!(DEADLINE, Some(|count| repeat(count, deadline_sync)), deadline_async),
    subject!(TIMEOUT, None, timeout_async),
    subject!("retry-if", None, subjects::retry_if_async),
    subject!("tokio-retry", None, subjects::tokio_retry_async),
    subject!("backon", Some(|count| repeat(count, subjects::backon_sync)), subjects::backon_async),
    subject!(
        "relentless",
        Some(|count| repeat(count, subjects::relentless_sync)),
        subjects::relentless_async
    ),
];

pub fn child(subject: &str, count: u64) -> Result<()> {
    let (name, mode) = subject.rsplit_once(", ").context("no mode")?;
    let subject = find(name)?;
    black_box(&SETTINGS);
    let runtime = runtime()?;
    let _context = runtime.enter();
    subject.sync.filter(|_| mode == "sync").unwrap_or(subject.asynchronous)(count);
    Ok(())
}

fn find(name: &str) -> Result<&'static Subject> {
    SUBJECTS.iter().find(|subject| subject.name == name).context("no such subject")
}

/// What a subject adds to the plain function.
pub struct Added {
    pub sync: Option<i64>,
    pub asynchronous: i64,
    pub future_size: i64,
    pub allocations: i64,
    pub clock_reads: i64,
}

pub fn added(name: &str) -> Result<Added> {
    let (subject, plain) = (find(name)?, &SUBJECTS[0]);
    let count = |subject: &Subject, mode| counts("success", &format!("{}, {mode}", subject.name));
    let in_async = count(subject, "async")?;
    let in_sync = subject.sync.map(|_| count(subject, "sync")).transpose()?;
    let plain_in_sync = count(plain, "sync")?.instructions;
    let other = in_sync.unwrap_or(in_async);
    Ok(Added {
        sync: in_sync.map(|counts| counts.instructions - plain_in_sync),
        asynchronous: in_async.instructions - count(plain, "async")?.instructions,
        future_size: ((subject.future_size)() - (plain.future_size)()) as i64,
        allocations: in_async.allocations.max(other.allocations),
        clock_reads: in_async.clock_reads.max(other.clock_reads),
    })
}

pub fn report() -> Result<()> {
    println!(
        "| | Instructions, sync | Instructions, async | Future size | Allocations | Clock reads |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for Subject { name, .. } in &SUBJECTS[1..] {
        let Added { sync, asynchronous, future_size, allocations, clock_reads } = added(name)?;
        let sync = sync.map_or(String::new(), |count| format!("{count:+}"));
        println!(
            "| {name} | {sync} | {asynchronous:+} | +{future_size} B | {allocations} | {clock_reads} |"
        );
    }
    Ok(())
}
