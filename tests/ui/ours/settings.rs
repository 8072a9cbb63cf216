use std::time::Duration;

use reattempt::retry;

#[retry(fixed("1s", jitter = spred))]
fn misspelt(spread: f64) -> Option<f64> {
    Some(spread)
}

#[retry(exponential(initial = pause, multiplier = 0.5))]
fn literal_beside(pause: Duration) -> Option<Duration> {
    Some(pause)
}

#[retry(decorrelated(multiplier = 0))]
fn shrinking() -> Option<()> {
    None
}

#[retry(retry_if = |outcome| outcome.is_err(), when = |_| true, until = |_| true)]
fn judged_twice() -> Result<(), ()> {
    Ok(())
}

#[retry(retry_if = true)]
fn no_closure() -> Option<()> {
    None
}

#[retry(exponential(initial = pause))]
mod requests {
    #[retry]
    pub fn with(pause: std::time::Duration) -> Option<()> {
        None
    }

    #[retry]
    pub fn without() -> Option<()> {
        None
    }
}

fn main() {}
