//! A server's hint does not put a fleet in step.

use std::time::Duration;

use reattempt::test_util::VirtualTime;
use reattempt::{DynBackOff, Policy, Retrier, retrying};

use crate::support::{ms, secs};

/// The shortest and the longest first wait of 1,000 calls that are given a hint of 30 s.
macro_rules! range { ($($option:tt)*) => {{
    let time = VirtualTime::start();
    for _ in 0..1000 {
        let _ = retrying!(max_attempts = 2, retry_after = |_| Some(secs(30)), $($option)*, || Err::<(), _>(1));
    }
    let waits = time.waits();
    assert_eq!(waits.len(), 1000);
    (*waits.iter().min().unwrap(), *waits.iter().max().unwrap())
}}}

#[track_caller]
fn assert_spread_up_to((low, high): (Duration, Duration), most: Duration) {
    assert!(
        (secs(30)..ms(30_100)).contains(&low) && (most - ms(100)..=most).contains(&high),
        "{low:?} {high:?}"
    );
}

#[test]
fn a_random_policy_adds_up_to_a_quarter() {
    let decorrelated: Policy = "decorrelated".parse().unwrap();
    assert_spread_up_to(range!(exponential(jitter = full)), ms(37_500));
    assert_spread_up_to(range!(policy = decorrelated), ms(37_500));
    assert_spread_up_to(range!(policy = DynBackOff::new(Some(decorrelated.clone()))), ms(37_500));
    assert_spread_up_to(range!(case(1, fixed(jitter = 0.5))), ms(37_500));
}

#[test]
fn the_spread_of_a_hint_passes_neither_the_deadline_nor_the_longest_hint() {
    assert_spread_up_to(range!(fixed(jitter = full), deadline = "32s"), secs(32));
    assert_spread_up_to(range!(fixed(jitter = full), max_retry_after = "31s"), secs(31));
}

#[cfg(feature = "tokio")]
#[tokio::test(start_paused = true)]
async fn the_spread_ends_just_before_the_deadline() {
    let policy: Policy = "fixed(jitter = full), deadline = 30s".parse().unwrap();
    let hint = secs(30) - Duration::from_nanos(1);
    for seed in 0..20 {
        assert_eq!(Retrier::new(policy.clone().seed(seed)).failed("", Some(hint)), Ok(hint));
    }
}

#[test]
fn a_hint_that_the_wait_covers_changes_nothing() {
    let policy: Policy = "fixed(1m, jitter = equal), seed = 7".parse().unwrap();
    let first_wait = |hint| Retrier::new(&policy).failed("", hint).unwrap();
    assert_eq!(first_wait(Some(first_wait(None))), first_wait(None));
}

#[test]
fn any_other_policy_waits_exactly() {
    assert_eq!(range!(exponential), (secs(30), secs(30)));
}

#[test]
fn a_seed_fixes_the_spread_and_leaves_the_policys_own_draws_alone() {
    let policy: Policy = "fixed(1s, jitter = full), seed = 7".parse().unwrap();
    let waits = |hint| {
        let mut retrier = Retrier::new(&policy);
        [hint, None].map(|hint| retrier.failed("", hint).unwrap())
    };
    assert_eq!(waits(Some(secs(30))), waits(Some(secs(30))));
    assert!(waits(Some(secs(30)))[0] > secs(30));
    assert_eq!(waits(Some(secs(30)))[1], waits(None)[1]);
}
