use core::time::Duration;
#[cfg(feature = "std")]
use std::{boxed::Box, rc::Rc, sync::Arc, sync::LazyLock};

use super::data::Policy;
use super::limits::Limits;

/// A retry policy: a recipe for a sequence of waits.
///
/// A reference, `Box`, `Rc`, `Arc`, `LazyLock` or `Option` of a policy is a policy too, and `None`
/// never retries. A policy works in `#[retry(policy = ..)]`, in the supervisor, and in a loop of your own:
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

    /// The same policy as data, if it is a built-in one. That can be copied, shared and compared.
    #[doc(hidden)]
    fn to_policy(&self) -> Option<Policy> {
        None
    }
}

/// One run through a policy's waits.
///
/// A policy that wraps another should pass on its limits:
///
/// ```
/// use reattempt::{BackOff, BackOffExecution, Limits};
/// use std::time::Duration;
///
/// /// Waits twice as long as the policy or the execution inside it.
/// struct Doubled<T>(T);
///
/// impl<B: BackOff> BackOff for Doubled<B> {
///     type Execution = Doubled<B::Execution>;
///
///     fn start(&self) -> Self::Execution {
///         Doubled(self.0.start())
///     }
/// }
///
/// impl<E: BackOffExecution> BackOffExecution for Doubled<E> {
///     fn next_back_off(&mut self) -> Option<Duration> {
///         Some(self.0.next_back_off()?.saturating_mul(2))
///     }
///
///     fn take_limits(&mut self) -> Limits {
///         self.0.take_limits()
///     }
/// }
/// ```
pub trait BackOffExecution {
    /// The wait before the next attempt, or `None` to stop.
    fn next_back_off(&mut self) -> Option<Duration>;

    /// Hands the policy's limits over to the caller, who has to keep them: from then on, a built-in
    /// execution no longer stops at them by itself. Each call gives the same limits. To read them only,
    /// see [`PolicyExecution::limits`](crate::PolicyExecution::limits).
    ///
    /// `#[retry]`, `Retrier` and the supervisor take them before the first wait, and again at each failure.
    /// They know what an execution cannot: the waits that a `case` gave, the time that a hook took,
    /// the other limits that were written. **If your execution wraps another, forward this call.**
    /// Otherwise the inner one can hold only its own waits against its limits.
    fn take_limits(&mut self) -> Limits {
        Limits::default()
    }
}

macro_rules! forward_back_off {
    ($pointer:ty $(, ?$sized:ident)?) => {
        #[diagnostic::do_not_recommend]
        impl<B: BackOff $(+ ?$sized)?> BackOff for $pointer {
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

forward_back_off!(&B, ?Sized);
forward_back_off!(&mut B, ?Sized);
#[cfg(feature = "std")]
forward_back_off!(Box<B>, ?Sized);
#[cfg(feature = "std")]
forward_back_off!(Arc<B>, ?Sized);
#[cfg(feature = "std")]
forward_back_off!(Rc<B>, ?Sized);
#[cfg(feature = "std")]
forward_back_off!(LazyLock<B>);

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

    fn take_limits(&mut self) -> Limits {
        self.as_mut().map_or(Limits::NONE, E::take_limits)
    }
}

#[cfg(feature = "std")]
impl<E: BackOffExecution + ?Sized> BackOffExecution for Box<E> {
    fn next_back_off(&mut self) -> Option<Duration> {
        E::next_back_off(self)
    }

    fn take_limits(&mut self) -> Limits {
        E::take_limits(self)
    }
}
