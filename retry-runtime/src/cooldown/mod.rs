mod shared;

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::platform::{HasClock, Platform};
use shared::{Shared, State};

/// Shares a server's hints among all calls to it, so that when one is told to wait, they all do.
///
/// While it runs, every attempt waits for its end. While it does not, a call takes no lock and reads
/// no clock. It keeps no list of those who wait, so one that is dropped holds nothing up.
///
/// Keep one for each rate limit, in a `static`, a field or an `Arc`:
///
/// ```
/// use reattempt::{Cooldown, retry};
/// use std::time::Duration;
///
/// static COOLDOWN: Cooldown = Cooldown::new();
///
/// #[retry(max_attempts = 1, retry_after = |outcome| outcome.err(), cooldown = COOLDOWN)]
/// fn call(reply: Result<(), Duration>) -> Result<(), Duration> {
///     reply
/// }
///
/// let time = reattempt::test_util::VirtualTime::start();
/// assert!(call(Err(Duration::from_secs(60))).is_err());
/// assert!(call(Ok(())).is_ok());
/// assert!(time.elapsed() > Duration::from_secs(59));
/// ```
#[derive(Debug)]
pub struct Cooldown(Shared<AtomicBool, Mutex<State>>);

impl Cooldown {
    /// A cooldown that is not running.
    ///
    /// The `Platform` bound holds wherever the target has a clock.
    pub const fn new() -> Self
    where
        for<'a> Platform<'a>: HasClock,
    {
        Self(Shared { may_be_running: AtomicBool::new(false), state: Mutex::new(State::IDLE) })
    }

    /// For a loop of your own: how long to wait before the next attempt, if at all. Ask again after
    /// that wait, as it may have been extended.
    #[inline]
    pub fn remaining(&self) -> Option<Duration> {
        self.running().map(|(remaining, _)| remaining)
    }

    /// For a loop of your own: makes it run for `hint` from now, unless it runs longer already.
    ///
    /// Any length is taken, so put a bound on a hint that comes from a server.
    #[inline]
    pub fn extend(&self, hint: Duration) {
        self.0.extend(hint);
    }

    /// What remains, and how often it has been extended.
    #[inline]
    pub(crate) fn running(&self) -> Option<(Duration, u64)> {
        self.0.running()
    }
}

impl Default for Cooldown
where
    for<'a> Platform<'a>: HasClock,
{
    fn default() -> Self {
        Self::new()
    }
}
