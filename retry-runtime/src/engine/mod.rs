//! Decides "again, and after how long?" for generated code, `Retrier` and the supervisor alike.
//!
//! Those three only run attempts, wait, and tell the [`Engine`] what happened. It does no I/O. It
//! alone applies the limits, touches the budget and reports.

#[cfg_attr(not(target_has_atomic = "ptr"), path = "budget/absent.rs")]
mod budget;
mod call;
mod case;
mod failure;
mod health;
mod history;
mod lazy;
mod options;
mod rules;
mod timing;
#[cfg_attr(not(feature = "std"), path = "total_absent.rs")]
mod total;
mod waits;

pub use budget::Budget;
pub use call::Engine;
pub use case::Case;
pub use failure::{Failure, Verdict};
pub use health::Health;
pub(crate) use options::DEFAULT_MAX_RETRY_AFTER;
pub use options::Options;
pub(crate) use timing::{Timed, Timing};
pub(crate) use waits::Running;
#[cfg(feature = "keyed")]
pub(crate) use waits::{Source, Waits};
