use std::time::Duration;

use reattempt::{Budget, retry};

const SHRINKING: f64 = 0.5;
const HOUR: Duration = Duration::from_secs(3600);
const TOO_MUCH: f64 = 2.0;
const BUDGET: Budget = Budget::new(10, 0.1);

#[retry(exponential(initial = "1s", multiplier = SHRINKING))]
fn multiplier() -> Option<()> {
    None
}

#[retry(exponential(initial = HOUR))]
async fn initial() -> Option<()> {
    None
}

#[retry(fixed(jitter = TOO_MUCH))]
fn jitter() -> Option<()> {
    None
}

#[retry(fixed(Duration::ZERO), max_elapsed = "1s")]
fn endless() -> Option<()> {
    None
}

#[retry(budget = BUDGET)]
fn copied() -> Option<()> {
    None
}

fn main() {}
