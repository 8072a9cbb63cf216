use std::error::Error;
use std::future::pending;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use reattempt::{Reason, retry};
use tokio::time::{Instant, sleep};

use crate::support::{ms, secs};

#[tokio::test(start_paused = true)]
async fn a_slow_attempt_is_dropped_and_retried() {
    #[retry(fixed("1s"), timeout = "2s", attempt = n, on_retry = |_| assert_eq!(Arc::strong_count(held), 1))]
    async fn call(held: &Arc<()>) -> io::Result<u32> {
        let _held = Arc::clone(held);
        sleep(secs(if n < 3 { 60 } else { 1 })).await;
        Ok(n)
    }

    let started = Instant::now();
    assert_eq!((call(&Arc::new(())).await.unwrap(), started.elapsed()), (3, secs(7)));
}

#[tokio::test(start_paused = true)]
async fn the_timeout_becomes_the_functions_own_error() {
    macro_rules! hanging { ($output:ty $(, $($option:tt)*)?) => {{
        #[retry(timeout = "1.5s" $(, $($option)*)?)]
        async fn hang() -> $output {
            pending().await
        }
        hang().await
    }}}

    assert_eq!(hanging!(io::Result<()>).unwrap_err().kind(), io::ErrorKind::TimedOut);
    assert_eq!(
        hanging!(Result<(), Box<dyn Error>>).unwrap_err().to_string(),
        "the attempt timed out after 1.5s"
    );
    assert!(hanging!(anyhow::Result<()>).unwrap_err().is::<reattempt::TimedOut>());
    assert_eq!(
        hanging!(Result<(), Duration>, on_timeout = |timed_out| timed_out.limit()),
        Err(ms(1500))
    );
    assert_eq!(hanging!(Option<()>), None);
}

#[tokio::test(start_paused = true)]
async fn a_commit_that_outlasts_its_timeout_is_not_repeated_by_a_filter_for_other_errors() {
    #[retry(when = |error| error.kind() == io::ErrorKind::WouldBlock, timeout = "200ms")]
    async fn insert(rows: &mut u32) -> io::Result<()> {
        *rows += 1;
        sleep(ms(if *rows == 1 { 300 } else { 0 })).await;
        Ok(())
    }

    let mut rows = 0;
    assert_eq!((insert(&mut rows).await.unwrap_err().kind(), rows), (io::ErrorKind::TimedOut, 1));
}

#[tokio::test(start_paused = true)]
async fn each_filter_judges_a_timeout_like_any_other_error() {
    const SLOW: u8 = 1;
    macro_rules! ends { ($($option:tt)*) => {{
        #[retry(timeout = "1s", on_timeout = |_| SLOW, recover = |_, end| Ok((end.attempts(), end.reason())), $($option)*)]
        async fn hang() -> Result<(u32, Reason), u8> {
            pending().await
        }
        hang().await.unwrap()
    }}}

    assert_eq!(ends!(except = SLOW), (1, Reason::NotRetryable));
    assert_eq!(ends!(on = 0), (1, Reason::NotRetryable));
    assert_eq!(ends!(on = SLOW), (3, Reason::Exhausted));
    assert_eq!(ends!(on = 0, case(SLOW, max_retries = 5)), (6, Reason::Exhausted));
}

#[tokio::test(start_paused = true)]
async fn the_deadline_follows_the_paused_clock() {
    #[retry(fixed("10ms"), deadline = "500ms", timeout = None, attempt = n)]
    async fn slow() -> Result<(), u32> {
        sleep(ms(300)).await;
        Err(n)
    }

    assert_eq!(slow().await, Err(2));
}

#[tokio::test]
async fn an_attempt_that_is_always_busy_still_times_out() {
    #[retry(timeout = "1ms", max_attempts = 1)]
    async fn busy() -> Option<()> {
        loop {
            tokio::task::coop::consume_budget().await;
        }
    }

    assert_eq!(busy().await, None);
}
