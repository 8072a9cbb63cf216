//! One budget or cooldown shared by two threads. None of the peers has one, so tower's budget stands in.

use std::hint::black_box;
use std::thread;
use std::time::Instant;

use anyhow::Result;
use reattempt::{Budget, Cooldown, retry};
use tower::retry::budget::{Budget as _, TpsBudget};

use crate::measure::median;

const CALLS: u32 = 2_000_000;

/// The time of one call on each thread, where one call in `period` fails, or none.
fn nanos(period: Option<u32>, succeed: impl Fn() + Sync, fail: impl Fn() -> bool + Sync) -> f64 {
    let work = || {
        for call in 0..CALLS {
            if period.is_some_and(|period| call % period == 0) {
                black_box(fail());
            } else {
                succeed();
            }
        }
    };
    let sample = |_| {
        let started = Instant::now();
        thread::scope(|scope| drop([scope.spawn(work), scope.spawn(work)]));
        started.elapsed().as_secs_f64() * 1e9 / f64::from(CALLS)
    };
    median((0..7).map(sample).collect())
}

#[retry(budget = budget)]
fn with_budget(budget: &Budget) -> Option<u32> {
    black_box(Some(1))
}

#[retry(cooldown = cooldown)]
fn with_cooldown(cooldown: &Cooldown) -> Option<u32> {
    black_box(Some(1))
}

pub fn report() -> Result<()> {
    println!("| | All succeed | One in ten fails |\n|---|--:|--:|");
    let ours = Budget::new(100, 0.1);
    let [calm, mixed] = [None, Some(10)]
        .map(|period| nanos(period, || ours.record_success(), || ours.record_failure()));
    println!("| reattempt | {calm:.1} ns | {mixed:.1} ns |");
    let towers = TpsBudget::default();
    let [calm, mixed] =
        [None, Some(10)].map(|period| nanos(period, || towers.deposit(), || towers.withdraw()));
    println!("| tower's `TpsBudget` | {calm:.1} ns | {mixed:.1} ns |");

    println!("\n| A call that succeeds | Time |\n|---|--:|");
    let (full, cooldown) = (Budget::new(100, 0.1), Cooldown::new());
    let budgeted = nanos(None, || _ = black_box(with_budget(black_box(&full))), || true);
    println!("| with a full budget | {budgeted:.1} ns |");
    let cooled = nanos(None, || _ = black_box(with_cooldown(black_box(&cooldown))), || true);
    println!("| with a cooldown that is not running | {cooled:.1} ns |");
    Ok(())
}
