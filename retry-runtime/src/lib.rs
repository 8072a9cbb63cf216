//! The runtime of `reattempt`. Depend on that crate, which re-exports everything here.
//!
//! Modules come in layers, and each uses only those before it:
//!
//! 1. `platform`, `duration`, `vocabulary`, `error` and the other plain types
//! 2. `policy`
//! 3. `language`, which reads and writes policies, and `engine`, which decides and `report`s
//! 4. the engine's drivers: `wait` and `expansion` for generated code, `retrier` and `keyed`
//!
//! What few programs use is `#[inline]`, so that only their builds generate code for it.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

#[cfg(any(feature = "std", test))]
extern crate std;

mod duration;
mod engine;
mod error;
mod escape;
mod expansion;
#[cfg(feature = "http")]
pub mod http;
#[cfg(feature = "keyed")]
pub mod keyed;
mod language;
mod outcome;
mod platform;
mod policy;
mod reason;
mod report;
mod retrier;
mod scope;
#[cfg(feature = "test-util")]
pub mod test_util;
mod vocabulary;
mod wait;

pub use duration::{DurationError, parse_duration};
#[cfg(target_has_atomic = "ptr")]
pub use engine::Budget;
pub use error::PolicyError;
pub use expansion::{FinishEvent, RecoverEvent, RetryEvent};
#[cfg(feature = "keyed")]
pub use keyed::Keyed;
#[cfg(feature = "serde")]
pub use language::as_table;
pub use outcome::{Fallible, Outcome};
#[cfg(feature = "std")]
pub use policy::DynBackOff;
pub use policy::{
    BackOff, BackOffExecution, DecorrelatedBackOff, DelaysBackOff, ExponentialBackOff,
    FibonacciBackOff, FixedBackOff, IterBackOff, IterExecution, Jitter, LinearBackOff, Policy,
    PolicyExecution,
};
pub use reason::Reason;
pub use retrier::Retrier;
#[cfg(feature = "std")]
pub use wait::CancelToken;
pub use wait::TimedOut;

/// What the code that the macros write calls. Not public API.
#[doc(hidden)]
pub mod __private {
    pub use crate::engine::{Case, Engine, Failure, Health, Options, Verdict};
    pub use crate::expansion::*;
    pub use crate::platform::Clock;
    pub use crate::report::describe;
    pub use crate::scope::{Scope, scoped};
    pub use crate::wait::*;
    pub use crate::{
        __describe_error as describe_error, __describe_inferred_error as describe_inferred_error,
        __engine_for as engine_for, __function_path as function_path, __if_lost as if_lost,
        __pass_error as pass_error,
    };
}

/// What the macro itself calls, to read its options by the runtime's rules. Not public API.
#[doc(hidden)]
pub mod __language {
    pub use crate::duration::DurationText;
    pub use crate::language::{Draft, Setting, Value};
    pub use crate::policy::schedule::DEFAULT_INTERVAL;
    pub use crate::vocabulary::{Control, Dialect, Field, Kind, Word};
}
