//! The runtime of `reattempt`. Depend on that crate, which re-exports everything here.
//!
//! Modules come in layers, and each uses only those before it: `platform` and `duration`, `policy`
//! and its `language`, the `decision` to retry, the `wait`, and on top `expansion`, the supervisor
//! and the integrations.
//!
//! What few programs use is `#[inline]`, so that only their builds generate code for it.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

#[cfg(any(feature = "std", test))]
extern crate std;

mod decision;
mod duration;
mod expansion;
#[cfg(feature = "http")]
pub mod http;
#[cfg(feature = "keyed")]
pub mod keyed;
mod language;
mod platform;
mod policy;
#[cfg(feature = "test-util")]
pub mod test_util;
mod wait;

#[cfg(target_has_atomic = "ptr")]
pub use decision::Budget;
pub use decision::{Fallible, FinishEvent, Outcome, Reason, RetryEvent};
pub use duration::{DurationError, parse_duration};
#[cfg(feature = "keyed")]
pub use keyed::Keyed;
pub use language::PolicyError;
#[cfg(feature = "std")]
pub use policy::DynBackOff;
pub use policy::{
    BackOff, BackOffExecution, DecorrelatedBackOff, DelaysBackOff, ExponentialBackOff,
    FibonacciBackOff, FixedBackOff, Jitter, LinearBackOff, Policy, PolicyExecution,
};
#[cfg(feature = "std")]
pub use wait::CancelToken;
pub use wait::TimedOut;

/// What the code that `#[retry]` writes calls. Not public API.
#[doc(hidden)]
pub mod __private {
    pub use crate::__describe_error as describe_error;
    pub use crate::decision::{
        Decision, Deferred, Failure, Plan, Retrier, Verdict, describe, finish_event, retry_event,
    };
    #[cfg(target_has_atomic = "ptr")]
    pub use crate::decision::{budget, static_budget};
    pub use crate::expansion::*;
    pub use crate::platform::Clock;
    pub use crate::wait::*;
}

/// What the macro itself calls, to read its options by the runtime's rules. Not public API.
#[doc(hidden)]
pub mod __language {
    pub use crate::duration::DurationText;
    pub use crate::language::{Control, Dialect, Draft, Field, Kind, Setting, Value, Word};
    pub use crate::policy::schedule::DEFAULT_INTERVAL;
}
