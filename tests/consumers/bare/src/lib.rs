//! A user with no operating system and no allocator, who has also renamed the crate. `.ci/platforms`
//! builds and runs it.

#![cfg_attr(not(feature = "std"), no_std)]

use core::time::Duration;

use retries::{Budget, Policy, retry, retrying};

static BUDGET: Budget = Budget::new(10, 0.1);

pub trait Board {
    fn read(&mut self) -> Result<u16, u8>;
    fn random(&mut self) -> u64;
    fn delay(&mut self, time: Duration);
    fn timer(&self, time: Duration) -> impl Future<Output = ()>;
}

#[retry(crate = retries, delays("1ms", "5ms"), on = 1, budget = BUDGET, sleep = |time| board.delay(time))]
pub fn blocking(board: &mut impl Board) -> Result<u16, u8> {
    board.read()
}

#[retry(crate = retries, fixed(jitter = full), seed = board.random(), sleep = |time| board.timer(time))]
pub async fn jittered(board: &mut impl Board) -> Result<u16, u8> {
    board.read()
}

#[retry(crate = retries, policy = text.parse::<Policy>().ok(), sleep = |time| board.delay(time))]
pub fn configured(board: &mut impl Board, text: &str) -> Result<u16, u8> {
    board.read()
}

pub fn expression(board: &mut impl Board) -> Result<u16, u8> {
    retrying!(crate = retries, case(1, fixed("1ms")), sleep = |time| board.delay(time), || board
        .read())
}

#[cfg(feature = "embassy")]
pub const DEADLINE: u8 = 9;

#[cfg(feature = "embassy")]
#[retry(
    crate = retries,
    fixed("100ms"),
    deadline = "1s",
    timeout = "300ms",
    on_timeout = |error| if error.is_deadline() { DEADLINE } else { 0 },
    on_retry = async |_| {},
)]
pub async fn timed(board: &mut impl Board, hangs: bool) -> Result<u16, u8> {
    if hangs { core::future::pending().await } else { board.read() }
}

#[cfg(feature = "no-std")]
#[retry(crate = retries, total_retries = 4, sleep = drop)]
pub fn no_thread_locals() -> Option<()> {
    None
}

#[cfg(feature = "no-sleeper")]
#[retry(crate = retries)]
pub fn no_sleeper() -> Option<()> {
    None
}

#[cfg(feature = "no-clock")]
#[retry(crate = retries, deadline = "10s", sleep = drop)]
pub fn no_clock() -> Option<()> {
    None
}

#[cfg(feature = "no-timer")]
#[retry(crate = retries, timeout = "1s", sleep = drop)]
pub async fn no_timer() -> Option<()> {
    None
}

#[cfg(feature = "no-seed")]
#[retry(crate = retries, fixed(jitter = full), sleep = drop)]
pub fn no_seed() -> Option<()> {
    None
}

#[cfg(not(any(feature = "std", feature = "hosted")))]
#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}

#[cfg(feature = "stream")]
#[retry(crate = retries, sleep = drop)]
pub fn next_reading(readings: &mut impl Iterator<Item = u8>) -> Option<u8> {
    readings.next()
}
