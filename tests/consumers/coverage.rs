//! `.ci/coverage` checks that llvm-cov gives each line the count in its comment, which is how often it runs.

use std::future::Future;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

use reattempt::{retry, retrying};

type Outcome = Result<u32, u32>;

/// Fails twice, and then succeeds.
fn step(calls: &mut u32) -> Outcome {
    *calls += 1; // 30
    if *calls < 3 { Err(*calls) } else { Ok(*calls) }
}

#[retry(fixed("0"))]
fn blocking(calls: &mut u32) -> Outcome {
    let value = step(calls)?; // 3
    if value > 100 {
        return Err(0); // 0
    }
    Ok(value) // 1
}

#[retry(fixed("0"))]
fn never_called() -> Outcome {
    Ok(1) // 0
}

#[retry(fixed("0"))]
async fn never_awaited() -> Outcome {
    Ok(1) // 0
}

#[retry(fixed("0"), timeout = "1m", on_timeout = |_| 0, clone(label), attempt = n)]
async fn awaiting(calls: &mut u32, label: String) -> Outcome {
    drop((label, n)); // 3
    let value = async { step(calls) }.await?;
    if value > 100 {
        return Err(0); // 0
    }
    Ok(value) // 1
}

#[retry(fixed("0"))]
fn boxed(calls: &mut u32) -> Pin<Box<dyn Future<Output = Outcome> + '_>> {
    let most = 100; // 1
    Box::pin(async move {
        let value = step(calls)?; // 3
        if value > most {
            return Err(0); // 0
        }
        Ok(value) // 1
    })
}

struct Client(u32);

#[retry(
    fixed("0"),
    when = |error| {
        *error < 100 // 2
    },
    until = |value| *value > 0, // 1
    otherwise = |value| Ok(value + 1), // 0
    on_retry = async |_| std::future::ready(()).await, // 2
)]
impl Client {
    #[retry]
    async fn get(&mut self) -> Outcome {
        let value = step(&mut self.0)?; // 3
        Ok(value) // 1
    }
}

#[retry(
    fixed("0"),
    when = |error| {
        if *error > 100 {
            return false; // 0
        }
        true // 2
    },
    until = |value| *value > 0, // 1
    otherwise = |value| Ok(value + 1), // 0
    retry_after = |outcome| outcome.err().and(None), // 2
    on_retry = async |event| {
        let attempt = event.attempt(); // 2
        if attempt > 100 {
            println!("{attempt}"); // 0
        }
    },
    sleep = |_| async {
        std::thread::yield_now(); // 2
    },
    on_finish = |end| {
        assert_eq!(end.attempts(), 3); // 1
    },
    recover = |error| Ok(error + 1), // 0
)]
async fn with_options(calls: &mut u32) -> Outcome {
    step(calls) // 3
}

#[retry(
    fixed("0"),
    on_retry = |event| std::mem::drop(event), // 2
    recover = async |error| Ok(error + 1), // 0
)]
async fn with_a_hook_of_unknown_pace(calls: &mut u32) -> Outcome {
    step(calls) // 3
}

fn expression(mut calls: u32) -> Outcome {
    let mut retries = 0; // 1
    let value = retrying!(
        fixed("0"),
        on_retry = |event| retries = event.attempt(), // 2
        || -> Outcome {
            let value = step(&mut calls)?; // 3
            if value > 100 {
                return Err(0); // 0
            }
            Ok(value) // 1
        }
    )?;
    Ok(value + retries) // 1
}

fn short_expression(mut calls: u32) -> Outcome {
    retrying!(
        fixed("0"),
        || step(&mut calls) // 3
    )
}

async fn short_async_expression(mut calls: u32) -> Outcome {
    retrying!(
        fixed("0"),
        async || step(&mut calls) // 3
    )
    .await
}

async fn async_expression(mut calls: u32) -> Outcome {
    retrying!(fixed("0"), async move || {
        let value = step(&mut calls)?; // 3
        if value > 100 {
            return Err(0); // 0
        }
        Ok(value) // 1
    })
    .await
}

fn run(future: impl Future<Output = Outcome>) -> Outcome {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(outcome) = future.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        {
            return outcome;
        }
    }
}

fn main() {
    let outcomes = [
        blocking(&mut 0),
        run(awaiting(&mut 0, String::new())),
        run(boxed(&mut 0)),
        run(Client(0).get()),
        run(with_options(&mut 0)),
        run(with_a_hook_of_unknown_pace(&mut 0)),
        expression(0),
        short_expression(0),
        run(short_async_expression(0)),
        run(async_expression(0)),
    ];
    if outcomes.iter().any(Result::is_err) {
        panic!("{outcomes:?} {:?}", (never_called(), run(never_awaited())));
    }
}
