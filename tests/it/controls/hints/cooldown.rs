//! `cooldown`: a hint to one call holds them all back.

use std::sync::{Arc, Barrier, Mutex};
use std::thread;
use std::time::Duration;

use reattempt::test_util::VirtualTime;
use reattempt::{Budget, CancelToken, Cooldown, Policy, Reason, Retrier, retry, retrying};
use tokio::time::{Instant, sleep, timeout};

use crate::support::{Log, budget_without_refill, ms, run, secs};

/// An error is the hint that came with it.
type Outcome = Result<(), Option<Duration>>;

const RESET: Outcome = Err(None);
/// The error of a call that made no attempt.
const NOT_SENT: Option<Duration> = Some(Duration::MAX);

fn hint(outcome: &Outcome) -> Option<Duration> {
    outcome.err()?
}

fn running_for(time: Duration) -> Cooldown {
    let cooldown = Cooldown::new();
    cooldown.extend(time);
    cooldown
}

/// In whole seconds, rounded up, because the real clock runs on under virtual time.
fn seconds(waits: impl IntoIterator<Item = Duration>) -> Vec<u128> {
    waits.into_iter().map(|wait| wait.as_millis().div_ceil(1000)).collect()
}

macro_rules! tests { ($($async:tt)?) => {
    /// Plays `replies`, and then succeeds. Another call's hint comes in during each hook.
    #[retry(
        fixed("1s"), max_attempts = 2, deadline = "200s", when = |&hint| hint != Some(secs(7)),
        retry_after = hint, max_retry_after = "5m", cooldown = cooldown, attempt = n,
        on_timeout = |_| NOT_SENT,
        on_retry = |_| cooldown.extend(meanwhile),
        on_finish = |end| ends.push((end.attempts(), end.reason())),
    )]
    $($async)? fn call(cooldown: &Cooldown, replies: &[Outcome], meanwhile: Duration, ends: &Log<(u32, Reason)>) -> Outcome {
        replies.get(n as usize - 1).copied().unwrap_or(Ok(()))
    }

    /// The waits and the end of a call that finds a cooldown of `at_first`, and what it leaves of that.
    fn play(at_first: u64, replies: &[Outcome], meanwhile: u64) -> (Vec<u128>, (u32, Reason), Vec<u128>) {
        let (time, ends, cooldown) = (VirtualTime::start(), Log::new(), running_for(secs(at_first)));
        let outcome = finish(call(&cooldown, replies, secs(meanwhile), &ends));
        let (attempts, reason) = ends.take()[0];
        let reply = |last| replies.get(last as usize).copied().unwrap_or(Ok(()));
        assert_eq!(outcome, attempts.checked_sub(1).map_or(Err(NOT_SENT), reply));
        (seconds(time.waits()), (attempts, reason), seconds(cooldown.remaining()))
    }

    #[test]
    fn an_idle_one_changes_nothing() {
        assert_eq!(play(0, &[], 0), (vec![], (1, Reason::Succeeded), vec![]));
        assert_eq!(play(0, &[RESET], 0), (vec![1], (2, Reason::Succeeded), vec![]));
    }

    #[test]
    fn a_first_attempt_waits_and_no_retry_is_used_up() {
        assert_eq!(play(60, &[RESET], 0), (vec![60, 1], (2, Reason::Succeeded), vec![]));
    }

    #[test]
    fn a_call_that_cannot_wait_makes_no_attempt() {
        assert_eq!(play(250, &[], 0), (vec![], (0, Reason::Deadline), vec![250]));
        assert_eq!(play(400, &[], 0), (vec![], (0, Reason::HintTooLong), vec![400]));
    }

    #[test]
    fn a_last_attempt_starts_it_too() {
        let replies = [RESET, Err(Some(secs(60)))];
        assert_eq!(play(0, &replies, 0), (vec![1], (2, Reason::Exhausted), vec![60]));
    }

    #[test]
    fn a_hint_that_is_too_long_starts_it_for_up_to_an_hour_unless_its_error_is_final() {
        assert_eq!(play(0, &[Err(Some(secs(300)))], 0), (vec![], (1, Reason::Deadline), vec![300]));
        assert_eq!(play(0, &[Err(Some(secs(301)))], 0), (vec![], (1, Reason::HintTooLong), vec![301]));
        assert_eq!(play(0, &[Err(Some(secs(9999)))], 0), (vec![], (1, Reason::HintTooLong), vec![3600]));
        assert_eq!(play(0, &[Err(Some(secs(7)))], 0), (vec![], (1, Reason::NotRetryable), vec![]));
    }

    #[test]
    fn a_retry_waits_again_if_it_began_or_grew_meanwhile() {
        assert_eq!(play(0, &[RESET], 60), (vec![1, 59], (2, Reason::Succeeded), vec![]));
        let throttled = [Err(Some(secs(20)))];
        assert_eq!(play(0, &throttled, 60), (vec![20, 40], (2, Reason::Succeeded), vec![]));
        assert_eq!(play(0, &throttled, 10), (vec![20], (2, Reason::Succeeded), vec![]));
    }

    #[test]
    fn a_retry_returns_its_last_outcome_if_the_cooldown_grew_too_long() {
        assert_eq!(play(0, &[RESET], 250), (vec![1], (1, Reason::Deadline), vec![249]));
        assert_eq!(play(0, &[RESET], 400), (vec![1], (1, Reason::HintTooLong), vec![399]));
    }
}}

mod sync {
    use std::convert::identity as finish;

    use super::*;

    tests!();
}

mod asynchronous {
    use futures::executor::block_on as finish;

    use super::*;

    tests!(async);
}

/// Callers that share a cooldown, under tokio's paused clock.
struct Client {
    cooldown: Arc<Cooldown>,
    budget: Budget,
    stop: CancelToken,
    started: Instant,
    attempts: Log<Duration>,
}

impl Client {
    fn cooling_for(time: Duration) -> Self {
        let (cooldown, budget) = (Arc::new(running_for(time)), budget_without_refill(10, 0.0));
        Self {
            cooldown,
            budget,
            stop: CancelToken::new(),
            started: Instant::now(),
            attempts: Log::new(),
        }
    }

    #[retry(policy = policy, cooldown = self.cooldown, budget = self.budget, cancel = self.stop, on_timeout = |_| NOT_SENT, resume(self.attempts))]
    async fn call(&self, policy: &Policy, outcome: Outcome) -> Outcome {
        self.attempts.push(self.started.elapsed());
        outcome
    }
}

fn policy(text: &str) -> Policy {
    text.parse().unwrap()
}

#[test]
fn first_attempts_wait_again_when_it_grows_and_take_no_token() {
    run(async {
        let (client, policy) = (Client::cooling_for(secs(10)), policy("fixed(1s)"));
        let extend = async {
            sleep(secs(9)).await;
            client.cooldown.extend(secs(21));
        };
        let _ = tokio::join!(client.call(&policy, Ok(())), client.call(&policy, Ok(())), extend);
        assert_eq!((client.attempts.take(), client.budget.tokens()), (vec![secs(30); 2], 10.0));
    });
}

#[test]
fn a_random_policy_spreads_them_over_a_quarter_more() {
    run(async {
        let (client, policy) = (Client::cooling_for(secs(40)), policy("fixed(jitter = full)"));
        let policies: Vec<_> = (0..200).map(|seed| policy.clone().seed(seed)).collect();
        futures::future::join_all(policies.iter().map(|policy| client.call(policy, Ok(())))).await;
        let starts = client.attempts.take();
        assert!((secs(40)..secs(41)).contains(&starts[0]), "{starts:?}");
        assert!((secs(49)..=secs(50)).contains(&starts[199]), "{starts:?}");
    });
}

#[test]
fn a_waiting_caller_that_is_dropped_holds_nothing_up() {
    run(async {
        let (client, policy) = (Client::cooling_for(secs(10)), policy("fixed(1s)"));
        let (dropped, kept) = tokio::join!(
            timeout(secs(5), client.call(&policy, Ok(()))),
            client.call(&policy, Ok(()))
        );
        assert!(dropped.is_err() && kept.is_ok());
        assert_eq!((client.attempts.take(), client.cooldown.remaining()), (vec![secs(10)], None));
    });
}

#[test]
fn cancel_ends_the_wait_and_nothing_more_is_sent() {
    for (at_first, attempts, outcome) in [(60, vec![], Err(NOT_SENT)), (0, vec![secs(0)], RESET)] {
        run(async {
            let (client, policy) = (Client::cooling_for(secs(at_first)), policy("fixed(1s)"));
            let interfere = async {
                sleep(ms(500)).await;
                client.cooldown.extend(secs(30));
                sleep(ms(4500)).await;
                client.stop.cancel();
            };
            assert_eq!(tokio::join!(client.call(&policy, RESET), interfere).0, outcome);
            assert_eq!((client.attempts.take(), client.started.elapsed()), (attempts, secs(5)));
        });
    }
}

#[test]
fn an_outer_deadline_bounds_the_wait() {
    run(async {
        let (client, once) = (Client::cooling_for(secs(60)), policy("fixed, max_attempts = 1"));
        let call = async || client.call(&once, RESET).await;
        let _ = retrying!(
            fixed("1s"),
            deadline = "30s",
            timeout = None,
            total_retries = 5,
            async || call().await
        )
        .await;
        assert_eq!((client.attempts.take(), client.started.elapsed()), (vec![], secs(0)));
    });
}

#[test]
fn an_outer_timeout_that_cuts_the_first_wait_short_waits_out_the_rest() {
    run(async {
        let (client, policy, waits) = (Client::cooling_for(secs(60)), policy("fixed"), Log::new());
        let outcome = retrying!(
            fixed("1s"),
            timeout = "5s",
            on_timeout = |_| None,
            total_retries = 5,
            on_retry = |retry| waits.push(retry.delay()),
            async || client.call(&policy, Ok(())).await
        );
        assert_eq!((outcome.await, waits.take()), (Ok(()), vec![secs(55)]));
    });
}

#[test]
fn one_that_grows_too_long_for_a_retry_ends_the_outer_call_too() {
    run(async {
        let (client, policy) = (Client::cooling_for(Duration::ZERO), policy("fixed(1s)"));
        let outer =
            retrying!(fixed("1s"), total_retries = 5, async || client.call(&policy, RESET).await);
        let extend = async {
            sleep(ms(500)).await;
            client.cooldown.extend(secs(3600));
        };
        assert_eq!(tokio::join!(outer, extend).0, RESET);
        assert_eq!(client.attempts.take(), [Duration::ZERO]);
    });
}

#[test]
fn a_sleeper_that_returns_early_lets_no_attempt_through() {
    let (cooldown, mut waits) = (running_for(secs(120)), 0);
    assert_eq!(retrying!(cooldown = cooldown, sleep = |_| waits += 1, || Some(())), None);
    assert_eq!(waits, 2);
}

#[test]
fn the_error_of_a_call_that_made_no_attempt_gives_the_cause() {
    macro_rules! error { ($($option:tt)*) => {
        run(async {
            let cooldown = running_for(secs(600));
            let call = retrying!(cooldown = cooldown, $($option)*, async || std::io::Result::Ok(()));
            call.await.unwrap_err().to_string()
        })
    }}

    let stop = CancelToken::new();
    stop.cancel();
    let start = "no attempt was made: the cooldown has 10m left, and";
    assert_eq!(error!(max_attempts = 2), format!("{start} `max_retry_after` allows no such wait"));
    assert_eq!(error!(deadline = "1m"), format!("{start} the deadline comes first"));
    assert_eq!(error!(forever, cancel = stop), format!("{start} the call was cancelled"));
}

#[test]
fn an_endless_call_waits_out_any_cooldown() {
    run(async {
        let client = Client::cooling_for(secs(86_400));
        assert_eq!(client.call(&policy("forever"), Ok(())).await, Ok(()));
        assert_eq!(client.attempts.take(), [secs(86_400)]);
    });
}

#[test]
fn a_caller_that_others_keep_overtaking_ends_within_max_retry_after() {
    run(async {
        let (client, policy) =
            (Client::cooling_for(secs(10)), policy("fixed(jitter = full), seed = 1"));
        let poller = async {
            loop {
                sleep(secs(10)).await;
                client.cooldown.extend(secs(11));
            }
        };
        tokio::select! {
            outcome = client.call(&policy, Ok(())) => assert_eq!(outcome, Err(NOT_SENT)),
            _ = timeout(secs(301), poller) => panic!("the call is still waiting"),
        }
    });
}

#[tokio::test(start_paused = true)]
async fn time_spent_on_it_is_not_a_healthy_run_of_a_retrier() {
    let cooldown = Cooldown::new();
    let retrier = Retrier::new(policy("fixed(1s)")).max_retries(2).reset_after(secs(30));
    let mut retrier = retrier.cooldown(&cooldown);
    for _ in 0..2 {
        sleep(retrier.failed("down", None).unwrap()).await;
        cooldown.extend(secs(60));
        sleep(secs(60)).await;
    }
    assert_eq!(retrier.failed("down", None), Err(Reason::Exhausted));
}

#[test]
fn time_spent_on_it_is_not_a_healthy_run_of_a_call_round_the_one_that_waits() {
    run(async {
        let (client, once) = (Client::cooling_for(secs(0)), policy("max_attempts = 1"));
        let outcome = retrying!(max_attempts = 3, reset_after = "30s", attempt = n, async || {
            client.cooldown.extend(secs(60));
            client.call(&once, if n < 9 { RESET } else { Ok(()) }).await
        });
        assert_eq!((outcome.await, client.attempts.take().len()), (RESET, 3));
    });
}

#[test]
fn the_body_may_change_what_holds_it() {
    #[derive(Default)]
    struct Session {
        cooldown: Cooldown,
        calls: u32,
    }

    #[retry(fixed("0"), cooldown = session.lock().unwrap().cooldown)]
    async fn call(session: &Mutex<Session>) -> Option<()> {
        session.lock().unwrap().calls += 1;
        None
    }

    let session = Mutex::default();
    run(call(&session));
    assert_eq!(session.lock().unwrap().calls, 3);
}

#[test]
fn a_hint_on_one_thread_reaches_sync_and_async_callers_on_others() {
    static COOLDOWN: Cooldown = Cooldown::new();
    let (hinted, waits) = (Barrier::new(5), Log::new());
    thread::scope(|scope| {
        for is_async in [false, true, false, true] {
            let (hinted, waits) = (&hinted, &waits);
            scope.spawn(move || {
                hinted.wait();
                let record = |wait| waits.push(wait);
                if is_async {
                    run(retrying!(cooldown = COOLDOWN, sleep = record, async || Some(())))
                } else {
                    retrying!(cooldown = COOLDOWN, sleep = record, || Some(()))
                }
            });
        }
        let _ = retrying!(
            max_attempts = 1,
            retry_after = hint,
            cooldown = COOLDOWN,
            on_timeout = |_| None,
            || Err(Some(secs(300)))
        );
        hinted.wait();
    });
    assert_eq!(waits.take().iter().filter(|&&wait| wait > secs(200)).count(), 4);
}

#[test]
fn retriers_share_it() {
    run(async {
        let (cooldown, policy) = (Arc::new(Cooldown::new()), policy("fixed(1s)"));
        let mut first =
            Retrier::new(&policy).cooldown(&*cooldown).budget(budget_without_refill(10, 0.1));
        let mut second = Retrier::new(&policy).cooldown(Arc::clone(&cooldown));
        assert_eq!(first.failed("slow down", Some(secs(60))), Ok(secs(60)));
        sleep(secs(20)).await;
        assert_eq!(second.failed("reset", None), Ok(secs(40)));
        assert_eq!(first.failed("go away", Some(secs(3600))), Err(Reason::HintTooLong));
        assert_eq!(cooldown.remaining(), Some(secs(3600)));
    });
}

#[test]
fn the_longest_hint_holds_and_none_overflows() {
    run(async {
        let cooldown = running_for(Duration::ZERO);
        assert_eq!(cooldown.remaining(), None);
        for (hint, remaining) in [(9, 9), (3, 9), (u64::MAX, u64::MAX)] {
            cooldown.extend(secs(hint));
            assert_eq!(cooldown.remaining(), Some(secs(remaining)));
        }
    });
}

#[tokio::test(start_paused = true)]
async fn one_that_ends_just_at_the_deadline_is_not_waited_for() {
    let (cooldown, left) = (running_for(secs(10)), ms(8500));
    tokio::time::advance(ms(1500)).await;
    retrying!(cooldown = cooldown, deadline = left, async || Some(())).await;
    assert_eq!(cooldown.remaining(), Some(left));
}
