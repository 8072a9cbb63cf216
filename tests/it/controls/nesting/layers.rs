//! A hint that an inner call does not wait for reaches the other calls under its `total_retries`.

use std::time::Duration;

use reattempt::{CancelToken, Policy, Reason, Retrier, retry, retrying};
use tokio::time::{Instant, sleep};

use crate::support::{Log, ms, run, secs};

/// Answers every request with the same hint.
struct Server {
    hint: Duration,
    requests: Log<Instant>,
}

type Outcome = Result<(), Duration>;

fn hint(outcome: &Outcome) -> Option<Duration> {
    outcome.err()
}

impl Server {
    fn hinting(hint: Duration) -> Self {
        Self { hint, requests: Log::new() }
    }

    fn request(&self) -> Outcome {
        self.requests.push(Instant::now());
        Err(self.hint)
    }

    #[retry(fixed("10ms"), max_attempts = attempts, retry_after = hint)]
    async fn inner(&self, attempts: u32) -> Outcome {
        self.request()
    }

    fn gaps(&self) -> Vec<Duration> {
        self.requests.take().windows(2).map(|pair| pair[1] - pair[0]).collect()
    }
}

/// Runs `$body` under an outer call with `$option`s, and gives the reason why that ended.
macro_rules! outer { ($($option:ident = $value:expr),* => $body:expr) => {{
    let mut reason = None;
    let _ = run(retrying!(
        fixed("10ms"),
        $($option = $value,)*
        on_finish = |end| reason = Some(end.reason()),
        async || $body
    ));
    reason.unwrap()
}}}

#[test]
fn a_hint_past_the_deadline_ends_every_layer() {
    let server = Server::hinting(secs(60));
    let reason = outer!(deadline = "5s", timeout = None, total_retries = 4 => {
        retrying!(fixed("10ms"), async || server.inner(3).await).await
    });
    assert_eq!((server.requests.take().len(), reason), (1, Reason::Deadline));
}

#[test]
fn the_outer_call_waits_for_a_hint_that_the_inner_had_no_attempt_left_for() {
    let server = Server::hinting(secs(60));
    let reason = outer!(total_retries = 4 => server.inner(2).await);
    assert_eq!((server.gaps(), reason), (vec![secs(60); 4], Reason::TotalRetries));
}

#[test]
fn only_what_is_left_of_it_counts() {
    let server = Server::hinting(secs(60));
    for (cleanup, gap) in [(secs(45), secs(60)), (secs(70), ms(70_010))] {
        outer!(total_retries = 1 => {
            let outcome = server.inner(1).await;
            sleep(cleanup).await;
            outcome
        });
        assert_eq!(server.gaps(), [gap]);
    }
}

#[test]
fn the_outer_call_has_its_own_longest_hint() {
    let server = Server::hinting(secs(60));
    let reason = outer!(total_retries = 4, max_retry_after = "59s" => server.inner(1).await);
    assert_eq!((server.requests.take().len(), reason), (1, Reason::HintTooLong));
}

#[test]
fn it_passes_through_a_total_in_between_that_is_used_up() {
    let server = Server::hinting(secs(60));
    outer!(total_retries = 1 => retrying!(total_retries = 0, async || server.inner(3).await).await);
    assert_eq!(server.gaps(), [secs(60)]);
}

#[test]
fn without_a_total_it_stays_with_its_call() {
    let server = Server::hinting(secs(60));
    outer!(max_attempts = 2 => server.inner(1).await);
    assert_eq!(server.gaps(), [ms(10)]);
}

#[test]
fn a_sibling_waits_only_for_a_hint_that_was_given_up_on() {
    let (slow, quick) = (Server::hinting(secs(60)), Server::hinting(Duration::ZERO));
    for (attempts, gap) in [(1, secs(60)), (2, ms(10))] {
        outer!(max_attempts = 1, total_retries = 9 => {
            tokio::join!(biased; slow.inner(attempts), quick.inner(2)).0
        });
        assert_eq!(quick.gaps(), [gap]);
    }
}

#[test]
fn a_wait_that_the_outer_timeout_cuts_short_is_finished_by_the_outer_call() {
    let server = Server::hinting(secs(60));
    outer!(total_retries = 3, timeout = "1s", on_timeout = |_| Duration::ZERO => {
        server.inner(9).await
    });
    assert_eq!(server.gaps(), [secs(60)]);
}

#[test]
fn a_wait_cut_by_a_timeout_that_is_not_retried_is_finished_by_the_outer_call() {
    let server = Server::hinting(secs(60));
    outer!(total_retries = 3 => {
        let slow = |_| Duration::ZERO;
        retrying!(timeout = "5s", on_timeout = slow, when = |_| false, async || server.inner(9).await).await
    });
    assert_eq!(server.gaps(), [secs(60)]);
}

#[test]
fn a_wait_that_a_hook_or_a_token_ends_is_finished_by_the_outer_call() {
    let server = Server::hinting(secs(60));
    outer!(total_retries = 2 => {
        let fail = || Outcome::Err(Duration::ZERO);
        retrying!(retry_after = hint, on_retry = |_| fail(), async || server.request()).await
    });
    assert_eq!(server.gaps(), [secs(60)]);

    outer!(total_retries = 2 => {
        let stop = CancelToken::new();
        let call = retrying!(retry_after = hint, cancel = stop, async || server.request());
        tokio::join!(biased; call, async { stop.cancel() }).0
    });
    assert_eq!(server.gaps(), [secs(60)]);
}

#[test]
fn a_retrier_gives_and_takes_it() {
    let policy: Policy = "fixed(10ms), max_retries = 1".parse().unwrap();
    outer!(total_retries = 9 => {
        let mut retrier = Retrier::new(policy.clone().max_retries(0));
        assert_eq!(retrier.failed("slow down", Some(secs(60))), Err(Reason::Exhausted));
        assert_eq!(Retrier::new(&policy).failed("reset", None), Ok(secs(60)));
        Some(())
    });
}
