//! What the supervisor tells about its keys.

use std::any::Any;
use std::boxed::Box;
use std::fmt;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use tokio::time::Instant;

use crate::Reason;

/// What a key is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// Its routine is running, or starts as soon as the previous run has ended.
    Running,
    /// Its routine failed, and runs again at this time.
    Waiting(Instant),
    /// Its routine starts when the supervisor is resumed.
    Paused,
    /// Its routine returned `Ok`.
    Finished,
    /// Its routine failed, and is not run again for this reason.
    GaveUp(Reason),
}

/// A snapshot of one key.
#[derive(Debug)]
pub struct Status<E> {
    pub(super) state: State,
    pub(super) attempts: u32,
    pub(super) last_error: Option<RunError<E>>,
}

impl<E> Status<E> {
    /// What the key is doing.
    pub fn state(&self) -> State {
        self.state
    }

    /// The number of the latest run within its streak, from 1, or 0 before the first. A run that
    /// the supervisor stopped does not use up its number.
    pub fn attempts(&self) -> u32 {
        self.attempts
    }

    /// The latest failure, until a success or a reset clears it.
    pub fn last_error(&self) -> Option<&RunError<E>> {
        self.last_error.as_ref()
    }
}

impl<E> Clone for Status<E> {
    fn clone(&self) -> Self {
        Self { last_error: self.last_error.clone(), ..*self }
    }
}

/// How a run went wrong.
#[derive(Debug)]
#[non_exhaustive]
pub enum RunError<E> {
    /// The routine returned this error.
    Failed(Arc<E>),
    /// The routine panicked with this message.
    Panicked(Arc<str>),
    /// The routine ignored its token for the whole grace period, and was dropped.
    Aborted,
}

impl<E> RunError<E> {
    /// The error, if the routine returned one.
    pub fn returned(&self) -> Option<&E> {
        match self {
            Self::Failed(error) => Some(error),
            Self::Panicked(_) | Self::Aborted => None,
        }
    }

    pub(super) fn from_panic(payload: Box<dyn Any + Send>) -> Self {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or_else(|| payload.downcast_ref::<&str>().copied());
        Self::Panicked(message.unwrap_or("(no message)").into())
    }
}

impl<E> Clone for RunError<E> {
    fn clone(&self) -> Self {
        match self {
            Self::Failed(error) => Self::Failed(Arc::clone(error)),
            Self::Panicked(message) => Self::Panicked(Arc::clone(message)),
            Self::Aborted => Self::Aborted,
        }
    }
}

impl<E: fmt::Display> fmt::Display for RunError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Failed(error) => error.fmt(f),
            Self::Panicked(message) => write!(f, "the routine panicked: {message}"),
            Self::Aborted => f.write_str("the routine ignored its token and was aborted"),
        }
    }
}

/// What an exit listener sees when a run has ended.
#[derive(Debug)]
pub struct Exit<'a, K, E> {
    pub(super) key: &'a K,
    pub(super) attempt: u32,
    pub(super) error: Option<&'a RunError<E>>,
    pub(super) next: Option<State>,
}

impl<K, E> Exit<'_, K, E> {
    /// Whose run it was.
    pub fn key(&self) -> &K {
        self.key
    }

    /// The number of the run within its streak, from 1.
    pub fn attempt(&self) -> u32 {
        self.attempt
    }

    /// How it went wrong, or `None` if it returned `Ok`.
    pub fn error(&self) -> Option<&RunError<E>> {
        self.error
    }

    /// The state that the run led to: waiting, finished or gave up. `None` if the supervisor had
    /// stopped it, in which case its result does not count.
    pub fn next(&self) -> Option<State> {
        self.next
    }
}

/// What [`Keyed::sync`](super::Keyed::sync) did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes<K> {
    /// The keys that are new or whose pending removal was called off, in the order given.
    pub added: Vec<K>,
    /// The keys whose removal began, in no particular order.
    pub removed: Vec<K>,
}
