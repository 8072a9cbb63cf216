//! The decision "again, and after how long?", made in [`Retrier`] for sync functions, async
//! functions and the supervisor alike.

#[cfg(target_has_atomic = "ptr")]
mod budget;
mod deferred;
pub mod describe;
mod events;
mod failure;
mod outcome;
mod reason;
mod retrier;
mod telemetry;

#[cfg(target_has_atomic = "ptr")]
pub use budget::{Budget, budget, static_budget};
pub use deferred::{Deferred, Plan};
pub use events::{FinishEvent, RetryEvent, finish_event, retry_event};
pub use failure::{Failure, Verdict};
pub use outcome::{Fallible, Outcome};
pub use reason::Reason;
pub use retrier::{Decision, Retrier};
