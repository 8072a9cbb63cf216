//! Passing time: waits between attempts, and what cuts a wait or an attempt short.

#[cfg(not(feature = "std"))]
mod bare;
#[cfg(feature = "std")]
mod cancel;
mod own;
#[cfg(feature = "std")]
mod race;
#[cfg(feature = "std")]
mod sleep;
mod timed_out;
#[cfg(feature = "std")]
mod token;
mod yield_once;

#[cfg(not(feature = "std"))]
pub use bare::{block, sleep, timeout};
#[cfg(feature = "std")]
pub use cancel::{Cancel, block_unless_cancelled, block_with_unless_cancelled, unless_cancelled};
pub(crate) use own::{Later, Now};
pub use own::{Step, block_with, sleep_with};
#[cfg(feature = "keyed")]
pub(crate) use sleep::LONGEST_TIMER;
#[cfg(feature = "std")]
pub use sleep::{block, sleep, timeout};
pub use timed_out::{FromTimedOut, TimedOut};
#[cfg(feature = "std")]
pub use token::CancelToken;
