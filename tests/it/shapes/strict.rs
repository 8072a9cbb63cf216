//! Every option, under lints that a generated `allow` or a stray span would trip.

#![forbid(unused, unsafe_code, unreachable_code, unused_qualifications, unused_results)]
#![forbid(trivial_casts, let_underscore_drop, single_use_lifetimes)]
#![deny(clippy::pedantic, clippy::nursery, clippy::shadow_unrelated, clippy::unwrap_used)]
#![deny(clippy::let_underscore_untyped, clippy::arithmetic_side_effects, clippy::allow_attributes)]

use std::io;
use std::time::Duration;

use reattempt::{Budget, CancelToken, Policy, retry};

use crate::support::run;

static BUDGET: Budget = Budget::new(100, 0.1);
const PAUSE: Duration = Duration::ZERO;

fn positive<T: Default + PartialOrd>(value: &T) -> bool {
    *value > T::default()
}

#[rustfmt::skip]
#[retry]
fn one_line() -> Option<u8> { "1".parse().ok() }

#[retry(
    linear(initial = PAUSE, jitter = 0.5),
    max_retries = 2,
    on = "busy" | "locked",
    except = error if error.is_empty(),
    when = |error| error.is_ascii(),
    until = |value| positive(value),
    otherwise = |value| Ok(value),
    retry_after = |_| None,
    budget = BUDGET,
    cancel = stop,
    on_retry = |event| log.push(event.attempt()),
    on_finish = |event| log.push(event.attempts()),
    recover = |_| Ok(0),
    clone(text),
    attempt = n,
    sleep = |_| {},
    name = "blocking",
)]
fn blocking(text: String, log: &mut Vec<u32>, stop: &CancelToken) -> Result<u32, &'static str> {
    drop(text);
    if n < 3 { Err("busy") } else { Ok(n) }
}

#[retry(
    policy = policy,
    deadline = "1m",
    timeout = "1s",
    when = |error| error.kind() != io::ErrorKind::NotFound,
    recover = |error| Err(error),
    sleep = |delay| tokio::time::sleep(delay),
    on_retry = |event| log.push(event.attempt()),
)]
async fn asynchronous(policy: &Policy, log: &mut Vec<u32>, text: String) -> io::Result<()> {
    tokio::task::yield_now().await;
    Err(io::Error::other(text.clone()))
}

#[deny(clippy::implicit_return)]
mod explicit {
    use reattempt::{retry, retrying};

    #[retry(when = |error| return *error > 0, recover = |_| return Ok(1))]
    pub fn blocking() -> Result<u8, u8> {
        return retrying!(fixed("0"), || return Err(0));
    }

    #[retry]
    pub async fn asynchronous() -> Option<u8> {
        return retrying!(async || return Some(1)).await;
    }
}

#[test]
fn they_run() {
    assert_eq!((explicit::blocking(), run(explicit::asynchronous())), (Ok(1), Some(1)));
    let mut log = Vec::new();
    assert_eq!(one_line(), Some(1));
    assert_eq!(blocking(String::new(), &mut log, &CancelToken::new()), Ok(3));
    assert!(
        run(asynchronous(&Policy::default().max_attempts(3), &mut log, String::new())).is_err()
    );
    assert_eq!(log, [1, 2, 3, 1, 2]);
}
