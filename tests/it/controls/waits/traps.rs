//! Traps that the manual names, each beside its remedy.

use std::time::Duration;

use futures::FutureExt;
use reattempt::test_util::VirtualTime;
use reattempt::{retry, retrying};

use crate::support::{Log, budget_without_refill, run, secs};

#[test]
fn a_handler_repeats_an_inner_call_that_gave_up_unless_it_has_one_attempt() {
    #[retry(timeout = "1s", retry_if = |_| false)]
    async fn charge(sent: &mut u32) -> Option<()> {
        *sent += 1;
        std::future::pending().await
    }

    let sent = |attempts| {
        let mut sent = 0;
        run(retrying!(total_retries = 4, max_attempts = attempts, async || charge(&mut sent).await));
        sent
    };
    assert_eq!([sent(9), sent(1)], [5, 1]);
}

#[test]
fn a_case_advances_the_calls_own_schedule_unless_the_other_errors_have_a_case_too() {
    let error = |n| Err::<(), _>(if n == 1 { 429 } else { 500 });
    let time = VirtualTime::start();
    let _ = retrying!(linear(initial = "1s"), case(429, fixed("9s")), attempt = n, || error(n));
    let _ =
        retrying!(case(429, fixed("9s")), case(_, linear(initial = "1s")), attempt = n, || error(
            n
        ));
    assert_eq!(time.waits(), [9, 2, 9, 1].map(secs));
}

#[test]
fn the_longest_duration_is_no_limit() {
    let never = Duration::MAX;
    let call = retrying!(
        max_attempts = 4,
        deadline = never,
        timeout = never,
        max_elapsed = never,
        attempt = n,
        async || {
            tokio::time::sleep(secs(86_400)).await;
            Err::<(), _>(std::io::Error::other(n.to_string()))
        }
    );
    assert_eq!(run(call).unwrap_err().to_string(), "4");
}

#[test]
fn a_dropped_future_skips_on_finish_but_drops_its_once_variables() {
    struct Guard<'a>(&'a Log<&'static str>);

    impl Drop for Guard<'_> {
        fn drop(&mut self) {
            self.0.push("dropped");
        }
    }

    #[retry(fixed("1h"), once(_guard = Guard(log)), on_finish = |_| log.push("finished"))]
    async fn fail(log: &Log<&'static str>) -> Option<()> {
        None
    }

    let log = Log::new();
    assert_eq!((fail(&log).now_or_never(), log.take()), (None, vec!["dropped"]));
}

#[test]
fn a_final_error_refunds_nothing_and_a_rejected_value_spends_a_token() {
    let (_time, budget) = (VirtualTime::start(), budget_without_refill(10, 1.0));
    retrying!(budget = budget, until = |_| false, || Some(()));
    let _ = retrying!(budget = budget, on = 503, || Err::<(), _>(404));
    assert_eq!(budget.tokens(), 7.0);
}

#[test]
fn a_hook_of_a_moving_future_counts_on_a_copy_unless_it_has_a_reference() {
    let (mut copied, mut shared) = (0, 0);
    let reference = &mut shared;
    run(retrying!(
        on_retry = |_| (copied, *reference) = (copied + 1, *reference + 1),
        || async move { None::<()> }
    ));
    assert_eq!((copied, shared), (0, 2));
}
