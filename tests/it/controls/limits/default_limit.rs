//! The default of 3 attempts: where it applies, where it gives way, and where it ends waits of zero.

use std::time::Duration;

use reattempt::test_util::VirtualTime;
use reattempt::{BackOff, FixedBackOff, IterBackOff, Policy, Retrier, retrying};

use crate::support::secs;

/// A call that gets this far has no limit.
const MANY: u32 = 50;

fn policy(text: &str) -> Policy {
    text.parse().unwrap()
}

macro_rules! attempts { ($($option:tt)*) => {{
    let _time = VirtualTime::start();
    let (Ok(n) | Err(n)) = retrying!(attempt = n, $($option)*, || if n < MANY { Err(n) } else { Ok(n) });
    n
}}}

fn attempts_of(mut retrier: Retrier<impl BackOff>) -> u32 {
    (1..MANY).find(|_| retrier.failed("down", None).is_err()).unwrap_or(MANY)
}

#[test]
fn a_policy_with_no_limit_gives_three_attempts_alone_and_prints_none() {
    let unlimited = policy("fixed(1s)");
    assert_eq!(attempts!(policy = unlimited), 3);
    assert_eq!((attempts_of(Retrier::new(&unlimited)), unlimited.start().count()), (3, 2));
    assert_eq!(unlimited.to_string(), "fixed(interval = 1s)");
}

#[test]
fn it_gives_way_to_any_limit_or_forever_beside_it() {
    let unlimited = policy("fixed(1s)");
    assert_eq!(attempts!(policy = unlimited, forever), MANY);
    assert_eq!(attempts!(policy = unlimited, max_attempts = 7), 7);
    assert_eq!(attempts!(policy = unlimited, max_elapsed = "7s"), 8);
    assert_eq!(attempts!(policy = unlimited, deadline = "7.5s"), 8);
    assert_eq!(attempts!(policy = unlimited, total_retries = 7), 8);
    assert_eq!(attempts_of(Retrier::new(&unlimited).max_retries(7)), 8);
}

#[cfg(feature = "serde")]
#[test]
fn the_default_of_a_table_gives_way_to_a_limit_beside_it() {
    let unlimited: Policy = serde_json::from_str(r#"{ "initial": "100ms" }"#).unwrap();
    assert_eq!([attempts!(policy = unlimited), attempts!(policy = unlimited, forever)], [3, MANY]);
}

#[test]
fn a_limit_that_the_policy_writes_still_holds() {
    assert_eq!(attempts!(policy = policy("max_attempts = 3"), forever), 3);
    assert_eq!(attempts!(policy = policy("max_attempts = 3"), max_attempts = 7), 3);
}

#[test]
fn waits_of_zero_count_towards_it_where_max_elapsed_is_the_only_limit() {
    let (zero, minute) = (FixedBackOff::new(Duration::ZERO), secs(60));
    assert_eq!(attempts!(policy = zero, max_elapsed = "1m"), 3);
    assert_eq!(attempts!(policy = zero.into_policy().max_elapsed(minute)), 3);
    assert_eq!(
        attempts!(policy = IterBackOff::new(std::iter::repeat(Duration::ZERO)), max_elapsed = "1m"),
        3
    );
    assert_eq!(attempts!(fixed("1s"), max_elapsed = "1m", case(_, fixed("0"))), 3);
    assert_eq!(attempts!(policy = zero, max_elapsed = "1m", retry_after = |_| Some(secs(1))), 3);
    assert_eq!(attempts_of(Retrier::new(zero).max_elapsed(minute)), 3);
}

#[test]
fn waits_of_zero_do_not_count_towards_it_beside_another_limit() {
    assert_eq!(attempts!(fixed("0"), max_elapsed = "1m", max_attempts = 9), 9);
    assert_eq!(attempts!(fixed("1s"), max_elapsed = "1m", case(_, fixed("0"), max_retries = 8)), 9);
    assert_eq!(attempts!(linear(initial = "0", step = "1s"), max_elapsed = "10s"), 6);
}
