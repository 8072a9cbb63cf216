//! A new user's first program. `.ci/packages` builds it with one dependency line, and `.ci/wasi`
//! runs it where there are no threads.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use reattempt::{Policy, retry};

#[retry(exponential(initial = "1ms", jitter = full), deadline = "1m", max_attempts = 5, attempt = n)]
fn blocking() -> Result<(), u32> {
    Err(n)
}

#[retry(policy = policy, timeout = "1m", on_retry = async |event| seen.push(event.attempt()))]
async fn asynchronous(policy: &Policy, seen: &mut Vec<u32>) -> Option<usize> {
    Some(seen.len()).filter(|retries| *retries == 2)
}

fn main() {
    assert_eq!(blocking(), Err(5));

    let (policy, mut seen) = ("fixed(1ms)".parse().unwrap(), Vec::new());
    let mut call = pin!(asynchronous(&policy, &mut seen));
    let outcome = loop {
        if let Poll::Ready(outcome) = call.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            break outcome;
        }
    };
    assert_eq!(outcome, Some(2));
}
