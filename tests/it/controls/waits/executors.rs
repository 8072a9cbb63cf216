//! Real waits. Only lower bounds are checked, so load cannot fail these tests.

use std::cell::Cell;
use std::future::pending;
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use futures::executor::block_on;
use reattempt::retry;

use crate::support::{ms, secs, third_time};

#[retry(fixed("5ms"))]
async fn flaky(mut calls: u32) -> Result<u32, u32> {
    third_time(&mut calls)
}

#[track_caller]
fn assert_waits_and_succeeds(call: impl FnOnce() -> Result<u32, u32>) {
    let started = Instant::now();
    assert_eq!(call(), Ok(3));
    assert!(started.elapsed() >= ms(10));
}

#[test]
fn a_sync_function_sleeps_its_thread() {
    #[retry(fixed("5ms"))]
    fn blocking(mut calls: u32) -> Result<u32, u32> {
        third_time(&mut calls)
    }

    assert_waits_and_succeeds(|| blocking(0));
}

#[test]
fn outside_tokio() {
    #[retry(fixed("1ms"), timeout = "1ms", attempt = n, on_timeout = |_| 0)]
    async fn hanging() -> Result<u32, u32> {
        if n < 3 { pending().await } else { Ok(n) }
    }

    assert_waits_and_succeeds(|| block_on(flaky(0)));
    assert_eq!(block_on(hanging()), Ok(3));
}

#[test]
fn in_a_tokio_runtime_without_timers() {
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    assert_waits_and_succeeds(|| runtime.block_on(flaky(0)));
}

#[cfg(feature = "tokio")]
#[tokio::test(start_paused = true)]
async fn tokios_paused_clock_is_followed() {
    #[retry(exponential(initial = "2s", multiplier = 1.5, max = "30s"), max_attempts = 5, attempt = n, resume(calls))]
    async fn failing(started: tokio::time::Instant, calls: &mut Vec<Duration>) -> Result<(), u32> {
        calls.push(started.elapsed());
        Err(n)
    }

    let (started, mut calls) = (tokio::time::Instant::now(), Vec::new());
    assert_eq!(failing(started, &mut calls).await, Err(5));
    assert_eq!(calls, [0, 2000, 5000, 9500, 16_250].map(ms));
    assert_eq!(started.elapsed(), ms(16_250));
}

#[tokio::test(start_paused = true)]
async fn a_sync_deadline_ignores_the_paused_clock() {
    #[retry(fixed("1ms"), deadline = "20ms", max_attempts = 100, attempt = n)]
    fn failing() -> Result<(), u32> {
        Err(n)
    }

    assert!(failing().unwrap_err() <= 20);
}

#[test]
fn a_zero_wait_yields_once_and_uses_no_timer() {
    #[retry(fixed("0"))]
    async fn eager(calls: &Cell<u32>) -> Option<()> {
        calls.set(calls.get() + 1);
        None
    }

    let calls = Cell::new(0);
    let mut call = pin!(eager(&calls));
    let polls = [(); 3]
        .map(|()| (call.as_mut().poll(&mut Context::from_waker(Waker::noop())), calls.get()));
    assert_eq!(polls, [(Poll::Pending, 1), (Poll::Pending, 2), (Poll::Ready(None), 3)]);
}

#[tokio::test(start_paused = true)]
async fn the_longest_wait_begins_and_dropping_the_future_ends_it() {
    #[retry(fixed(Duration::MAX))]
    async fn patient(calls: &mut u32) -> Result<u32, u32> {
        third_time(calls)
    }

    let mut calls = 0;
    assert!(tokio::time::timeout(secs(86_400), patient(&mut calls)).await.is_err());
    assert_eq!(calls, 1);

    let outside_tokio = || pin!(patient(&mut 0)).poll(&mut Context::from_waker(Waker::noop()));
    assert!(std::thread::spawn(outside_tokio).join().unwrap().is_pending());
}
