//! Passing time: waits between attempts, and what cuts a wait, a hook or an attempt short.

#[cfg(feature = "std")]
mod cancel;
mod cutoff;
mod lazy_timer;
mod own;
mod race;
mod sleep;
mod step;
mod timed_out;
mod timeout;
#[cfg(feature = "std")]
mod token;

#[cfg(feature = "std")]
pub use cancel::{Cancel, block_unless_cancelled, block_with_unless_cancelled};
pub use cutoff::Cutoff;
pub use own::{block_with, sleep_with};
pub use sleep::{block, sleep};
pub use step::Step;
pub(crate) use step::{Later, Now};
pub use timed_out::{FromTimedOut, TimedOut};
pub use timeout::Timeout;
#[cfg(feature = "std")]
pub use token::CancelToken;
