//! What the target offers: a clock, random numbers and a way to sleep.
//!
//! A function that needs one carries a bound such as `for<'a> Platform<'a>: HasClock`. Where the
//! bound does not hold, a call is a compile error that says what to supply. The lifetime only
//! keeps rustc from rejecting the false bound where the function is declared.

#[cfg_attr(not(feature = "std"), path = "bare.rs")]
mod system;
#[cfg(feature = "test-util")]
pub(crate) mod timeline;

use core::marker::PhantomData;

pub(crate) use system::{Stopwatch, fresh_seed};

/// Whose time counts. They differ when tokio's clock is paused, which a sleeping thread never moves.
#[derive(Clone, Copy, Debug)]
pub enum Clock {
    /// The system's monotonic clock.
    Thread,
    /// tokio's clock inside a tokio runtime, and the system's elsewhere.
    Task,
}

/// Whether the target has all three. `wasm32-unknown-unknown` has `std`, but its clock and its sleep
/// panic, and its seeds are constant.
pub(crate) const HOSTED: bool =
    cfg!(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown"))));

#[cfg(all(feature = "std", not(all(target_family = "wasm", target_os = "unknown"))))]
const _: () = {
    impl HasSleeper for Platform<'_> {}
    impl HasClock for Platform<'_> {}
    impl HasEntropy for Platform<'_> {}
};

/// The target that is being compiled for.
#[derive(Debug)]
pub struct Platform<'a>(PhantomData<&'a ()>);

/// The target can wait.
#[diagnostic::on_unimplemented(
    message = "this target has no built-in way to wait between attempts",
    label = "needs a sleeper",
    note = "add `sleep = your_sleep` to the attribute: a function that takes a `Duration` and returns `()` or a future",
    note = "on a target with an operating system, enabling reattempt's `std` feature also works"
)]
pub trait HasSleeper {}

/// The target can tell the time.
#[diagnostic::on_unimplemented(
    message = "this target has no clock, which `deadline`, `timeout` and `Keyed` need",
    label = "needs a clock",
    note = "limit the waits with `max_elapsed = ..`, or read your own clock in `when = |_| ..`",
    note = "on a target with an operating system, enabling reattempt's `std` feature also works"
)]
pub trait HasClock {}

/// The target has random numbers.
#[diagnostic::on_unimplemented(
    message = "this target has no random numbers, which `jitter` and `decorrelated` need",
    label = "needs a seed",
    note = "supply a `u64` that differs between devices: `seed = ..` in the attribute, or `seeded_jitter` or `DecorrelatedBackOff::seeded` in code",
    note = "on a target with an operating system, enabling reattempt's `std` feature also works"
)]
pub trait HasEntropy {}
