//! A supervisor for long-running tasks: one per key, each restarted at its own pace.
//!
//! Start with [`Keyed`].

mod builder;
mod driver;
mod effects;
mod guard;
mod handle;
mod membership;
mod run;
mod settings;
mod slot;
mod status;
mod supervisor;
mod table;

use std::fmt::Debug;
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use builder::Builder;
pub use guard::KeyGuard;
pub use handle::{Keyed, WeakKeyed};
pub use status::{Changes, Exit, RunError, State, Status};
/// tokio-util's token, which tells a routine to stop.
#[doc(no_inline)]
pub use tokio_util::sync::CancellationToken;

/// What a supervisor's keys must be. Every type with these traits is one.
pub trait Key: Clone + Eq + Hash + Debug + Send + Sync + 'static {}

impl<K: Clone + Eq + Hash + Debug + Send + Sync + 'static> Key for K {}

/// A panic under one of our locks can only come from a key's `Eq`, which changes nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps a panic in the user's code from reaching other keys. The panic hook has reported it.
fn shield<T, E>(user_code: impl FnOnce() -> T) -> Result<T, RunError<E>> {
    catch_unwind(AssertUnwindSafe(user_code)).map_err(RunError::from_panic)
}
