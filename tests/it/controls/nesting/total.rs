//! Which calls are under a `total_retries`. `nested_model` checks the arithmetic.

use std::future::pending;
use std::panic::catch_unwind;
use std::pin::pin;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::task::{Context, Poll, Waker};
use std::thread;

use reattempt::{Reason, retry, retrying};

use crate::support::{budget_without_refill, run};

/// Gives the number of its last attempt: 9 unless something else limits it.
#[retry(fixed("0"), max_attempts = 9, attempt = n)]
async fn inner() -> Result<(), u32> {
    Err(n)
}

#[retry(fixed("0"), max_attempts = 9, attempt = n)]
fn inner_sync() -> Result<(), u32> {
    Err(n)
}

#[test]
fn three_layers_run_the_innermost_body_five_times() {
    let (mut runs, mut reason) = (0, None);
    retrying!(
        fixed("0"),
        max_attempts = 3,
        total_retries = 4,
        on_finish = |end| reason = Some(end.reason()),
        || {
            retrying!(fixed("0"), || {
                retrying!(fixed("0"), || {
                    runs += 1;
                    None::<()>
                })
            })
        }
    );
    assert_eq!((runs, reason), (5, Some(Reason::TotalRetries)));
}

#[test]
fn alone_it_replaces_the_default_count() {
    assert_eq!(retrying!(fixed("0"), total_retries = 6, attempt = n, || Err::<(), _>(n)), Err(7));
}

#[test]
fn joined_and_selected_calls_share_it_and_a_sibling_does_not() {
    let joined = retrying!(total_retries = 4, async || Some(tokio::join!(inner(), inner())));
    let (joined, sibling) = run(async { tokio::join!(joined, inner()) });
    let (first, second) = joined.unwrap();
    assert_eq!((first.unwrap_err() + second.unwrap_err(), sibling), (6, Err(9)));

    let selected = retrying!(total_retries = 2, async || tokio::select! {
        result = inner() => Some(result),
        () = pending() => None,
    });
    assert_eq!(run(selected), Some(Err(3)));
}

#[test]
fn a_sync_call_inside_is_under_it_and_a_thread_or_a_task_is_not() {
    let all = run(retrying!(total_retries = 2, async || {
        let spawned = tokio::spawn(inner()).await.ok()?;
        Some([spawned, thread::spawn(inner_sync).join().ok()?, inner_sync()])
    }));
    assert_eq!(all, Some([Err(9), Err(9), Err(3)]));
}

#[cfg(feature = "tokio")]
#[test]
fn a_task_that_a_sync_attempt_happens_to_poll_is_not_under_it() {
    let both = retrying!(total_retries = 2, || {
        run(async { Some([tokio::spawn(inner()).await.ok()?, inner().await]) })
    });
    assert_eq!(both, Some([Err(9), Err(3)]));
}

#[test]
fn it_follows_its_future_from_thread_to_thread() {
    let mut call = pin!(retrying!(total_retries = 3, async || inner().await));
    let result = loop {
        let poll = || (call.as_mut().poll(&mut Context::from_waker(Waker::noop())), inner_sync());
        let (polled, beside) = thread::scope(|scope| scope.spawn(poll).join().unwrap());
        assert_eq!(beside, Err(9));
        if let Poll::Ready(result) = polled {
            break result;
        }
    };
    assert_eq!(result, Err(4));
}

#[test]
fn a_panic_or_a_dropped_future_leaves_nothing_behind() {
    assert!(catch_unwind(|| retrying!(total_retries = 0, || -> Option<()> { panic!() })).is_err());
    let panics = || run(retrying!(total_retries = 0, async || -> Option<()> { panic!() }));
    assert!(catch_unwind(panics).is_err());
    let mut hangs = Box::pin(retrying!(total_retries = 0, async || pending::<Option<()>>().await));
    assert!(hangs.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
    drop(hangs);
    assert_eq!(inner_sync(), Err(9));
}

#[test]
fn an_empty_budget_inside_uses_up_the_rest() {
    let (budget, runs) = (budget_without_refill(3, 0.1), AtomicU32::new(0));
    assert!(budget.record_failure());
    retrying!(fixed("0"), total_retries = 9, || {
        retrying!(budget = budget, || (runs.fetch_add(1, Relaxed) > 99).then_some(()))
    });
    assert_eq!(runs.into_inner(), 1);
}

#[cfg(feature = "tokio")]
#[tokio::test(start_paused = true)]
async fn inner_waits_and_hooks_keep_to_the_deadline_beside_total_retries() {
    use tokio::time::{Instant, sleep};

    use crate::support::secs;

    macro_rules! ends { ($($option:tt)*) => {{
        let (started, mut reason) = (Instant::now(), None);
        let call = retrying!(total_retries = 99, max_attempts = 1, deadline = "10s", async || {
            retrying!(fixed("3s"), forever, on_finish = |end| reason = Some(end.reason()), $($option)* async || None::<()>).await
        });
        call.await;
        (started.elapsed(), reason.unwrap())
    }}}

    assert_eq!(ends!(), (secs(9), Reason::Deadline));
    assert_eq!(ends!(on_retry = async |_| sleep(secs(600)).await,), (secs(10), Reason::Deadline));
}
