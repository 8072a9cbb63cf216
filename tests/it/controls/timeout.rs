use std::error::Error;
use std::future::pending;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use reattempt::{Policy, Reason, retry};
use tokio::time::{Instant, sleep};

use crate::support::{ms, secs};

#[tokio::test(start_paused = true)]
async fn a_slow_attempt_is_dropped_and_retried_whatever_the_conditions_say() {
    #[retry(fixed("1s"), timeout = "2s", when = |_| false, attempt = n, on_retry = |_| assert_eq!(Arc::strong_count(held), 1))]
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
async fn the_deadline_cuts_an_attempt_only_with_a_timeout() {
    #[retry(policy = policy, timeout = "3s", on_finish = |end| assert_eq!(end.reason(), Reason::Deadline))]
    async fn cut(policy: Policy) -> Option<()> {
        pending().await
    }

    #[retry(deadline = "5s")]
    async fn uncut() -> Option<()> {
        sleep(secs(60)).await;
        Some(())
    }

    let started = Instant::now();
    assert_eq!(
        (cut("fixed(1s), deadline = 5s".parse().unwrap()).await, started.elapsed()),
        (None, secs(5))
    );
    assert_eq!(uncut().await, Some(()));
}

#[tokio::test(start_paused = true)]
async fn the_deadline_follows_the_paused_clock() {
    #[retry(fixed("10ms"), deadline = "500ms", attempt = n)]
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
