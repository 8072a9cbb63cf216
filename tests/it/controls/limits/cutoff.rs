//! Nothing that we await outlasts a limit.

use std::future::pending;
use std::time::Duration;

use reattempt::{CancelToken, Reason, TimedOut, retry, retrying};
use tokio::time::{Instant, sleep};

use crate::support::{ms, secs};

struct Session {
    stop: CancelToken,
    reason: Option<Reason>,
}

impl Session {
    async fn refresh(&mut self) {
        sleep(secs(600)).await;
    }
}

/// The result, the time taken and the reason, where the token is cancelled after 5 s.
macro_rules! ends { ($session:ident, $($option:tt)*) => {{
    #[retry(fixed("1s"), attempt = n, timeout = None, on_finish = |end| $session.reason = Some(end.reason()), $($option)*)]
    async fn call($session: &mut Session) -> Result<(), u32> {
        Err(n)
    }
    let (started, mut session) = (Instant::now(), Session { stop: CancelToken::new(), reason: None });
    let stop = session.stop.clone();
    tokio::spawn(async move {
        sleep(secs(5)).await;
        stop.cancel();
    });
    let task = tokio::spawn(async move { (call(&mut session).await, session.reason.unwrap()) });
    let (result, reason) = task.await.unwrap();
    (result, started.elapsed(), reason)
}}}

#[tokio::test(start_paused = true)]
async fn a_hook_is_dropped_at_the_deadline() {
    let expected = (Err(1), secs(10), Reason::Deadline);
    assert_eq!(ends!(it, deadline = "10s", on_retry = async |_| it.refresh().await), expected);
    assert_eq!(
        ends!(
            it,
            deadline = "10s",
            cancel = None::<CancelToken>,
            on_retry = async |_| it.refresh().await
        ),
        expected
    );
}

#[tokio::test(start_paused = true)]
async fn a_hook_that_borrows_the_tokens_owner_is_dropped_when_cancelled() {
    let expected = (Err(1), secs(5), Reason::Cancelled);
    assert_eq!(ends!(it, cancel = it.stop, on_retry = async |_| it.refresh().await), expected);
    assert_eq!(
        ends!(it, cancel = it.stop, deadline = "1m", on_retry = async |_| it.refresh().await),
        expected
    );
}

#[tokio::test(start_paused = true)]
async fn a_sleeper_that_oversleeps_is_woken_for_a_last_attempt() {
    assert_eq!(
        ends!(it, deadline = "10s", sleep = |_| it.refresh()),
        (Err(2), secs(10), Reason::Deadline)
    );
}

#[tokio::test(start_paused = true)]
async fn an_attempt_that_the_deadline_cuts_says_so() {
    let error = retrying!(
        fixed("1s"),
        deadline = "2650ms",
        timeout = "5s",
        async || -> anyhow::Result<()> {
            sleep(ms(300)).await;
            anyhow::bail!("refused")
        }
    );
    let error: TimedOut = error.await.unwrap_err().downcast().unwrap();
    assert_eq!(error.to_string(), "the deadline of 2.65s was reached during the attempt");
    assert_eq!((error.is_deadline(), error.limit()), (true, ms(50)));

    let slow = retrying!(max_attempts = 1, deadline = "1m", timeout = "5s", async || pending::<
        Result<(), TimedOut>,
    >()
    .await);
    assert_eq!(slow.await, Err(TimedOut::new(secs(5))));
    assert!(!TimedOut::new(secs(5)).is_deadline());
}

#[tokio::test(start_paused = true)]
async fn a_timeout_can_be_final() {
    #[retry(timeout = "1s", when = |&error| error != 0 || is_idempotent, attempt = n, on_timeout = |_| 0, recover = |_, end| Ok((end.attempts(), end.reason())))]
    async fn post(is_idempotent: bool) -> Result<(u32, Reason), u32> {
        if n == 1 { Err(n) } else { pending().await }
    }

    assert_eq!(post(false).await, Ok((2, Reason::NotRetryable)));
    assert_eq!(post(true).await, Ok((3, Reason::Exhausted)));
}

#[tokio::test(start_paused = true)]
async fn the_time_of_the_first_poll_counts_towards_a_timeout() {
    let started = Instant::now();
    let call = retrying!(timeout = "5s", max_attempts = 1, async || {
        tokio::time::advance(secs(4)).await;
        sleep(Duration::MAX).await;
        Some(())
    });
    assert_eq!((call.await, started.elapsed()), (None, secs(5)));
}
