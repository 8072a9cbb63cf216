use core::time::Duration;
#[cfg(feature = "std")]
use std::{boxed::Box, sync::Arc};

use super::Policy;

/// A retry policy: a recipe for a sequence of waits.
///
/// References, `Box`, `Arc` and `Option` of a policy are policies too, and `None` never retries.
/// A policy works in `#[retry(policy = ..)]`, in the supervisor, and in a loop of your own:
///
/// ```
/// use reattempt::{BackOff, BackOffExecution, FixedBackOff};
/// use std::time::Duration;
///
/// let mut execution = FixedBackOff::new(Duration::from_millis(1)).max_retries(2).start();
/// let mut calls = 0;
/// loop {
///     calls += 1; // An attempt that fails.
///     match execution.next_back_off() {
///         Some(wait) => std::thread::sleep(wait),
///         None => break,
///     }
/// }
/// assert_eq!(calls, 3);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a retry policy",
    label = "does not implement `BackOff`",
    note = "use a schedule such as `ExponentialBackOff::new()`, a `Policy` (text parses into one), or implement `reattempt::BackOff`"
)]
pub trait BackOff {
    /// The state of one run through the waits.
    type Execution: BackOffExecution;

    /// Begins a run that is independent of all others.
    ///
    /// `#[retry]` calls this before the first attempt, so keep it cheap.
    fn start(&self) -> Self::Execution;

    /// The same policy as data, if it is a built-in one, so that many runs can share one copy.
    #[doc(hidden)]
    fn to_policy(&self) -> Option<Policy> {
        None
    }
}

/// One run through a policy's waits.
pub trait BackOffExecution {
    /// The wait before the next attempt, or `None` to stop.
    fn next_back_off(&mut self) -> Option<Duration>;

    /// Hands over the duty to keep the policy's deadline, to a caller that also has timeouts and
    /// server hints to hold against it.
    #[doc(hidden)]
    fn take_deadline(&mut self) -> Option<Duration> {
        None
    }
}

macro_rules! forward_back_off {
    ($pointer:ty) => {
        #[diagnostic::do_not_recommend]
        impl<B: BackOff + ?Sized> BackOff for $pointer {
            type Execution = B::Execution;

            fn start(&self) -> Self::Execution {
                B::start(self)
            }

            fn to_policy(&self) -> Option<Policy> {
                B::to_policy(self)
            }
        }
    };
}

forward_back_off!(&B);
forward_back_off!(&mut B);
#[cfg(feature = "std")]
forward_back_off!(Box<B>);
#[cfg(feature = "std")]
forward_back_off!(Arc<B>);

impl<B: BackOff> BackOff for Option<B> {
    type Execution = Option<B::Execution>;

    fn start(&self) -> Self::Execution {
        self.as_ref().map(B::start)
    }

    fn to_policy(&self) -> Option<Policy> {
        self.as_ref()?.to_policy()
    }
}

impl<E: BackOffExecution> BackOffExecution for Option<E> {
    fn next_back_off(&mut self) -> Option<Duration> {
        self.as_mut()?.next_back_off()
    }

    fn take_deadline(&mut self) -> Option<Duration> {
        self.as_mut()?.take_deadline()
    }
}

#[cfg(feature = "std")]
impl<E: BackOffExecution + ?Sized> BackOffExecution for Box<E> {
    fn next_back_off(&mut self) -> Option<Duration> {
        E::next_back_off(self)
    }

    fn take_deadline(&mut self) -> Option<Duration> {
        E::take_deadline(self)
    }
}
