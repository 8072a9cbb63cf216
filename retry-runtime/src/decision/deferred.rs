//! A [`Retrier`] that is not made until the first failure, so that a success pays for none.

use core::borrow::BorrowMut;

use super::{Decision, Failure, Retrier};
use crate::Policy;
use crate::platform::Clock;
use crate::policy::execution::StaticExecution;

type Started = Retrier<StaticExecution>;

/// For a constant schedule with no deadline. `Storage` holds the retrier once there is one.
#[derive(Debug)]
pub struct Deferred<Storage = Started>(Option<Storage>);

/// For async functions, where it adds one pointer to the future.
#[cfg(feature = "std")]
pub type BoxedDeferred = Deferred<std::boxed::Box<Started>>;
/// For async functions. There is no allocator to box it with.
#[cfg(not(feature = "std"))]
pub type BoxedDeferred = Deferred;

impl<Storage: From<Started> + BorrowMut<Started>> Deferred<Storage> {
    /// Before the first attempt.
    pub const IDLE: Self = Self(None);

    /// Decides what follows `failure`, and reports it.
    #[cold]
    #[inline(never)]
    pub fn decide(&mut self, policy: &'static Policy, failure: &Failure<'_>) -> Decision {
        if let Some(retrier) = &mut self.0 {
            return retrier.borrow_mut().decide(failure);
        }
        let mut retrier = Retrier::new(StaticExecution::new(policy), Clock::Thread);
        let decision = retrier.decide(failure);
        // An error that is not retried, such as "not found", then allocates nothing.
        if let Decision::Retry(_) = decision {
            self.0 = Some(retrier.into());
        }
        decision
    }

    /// How many attempts have failed, once one has been retried.
    #[inline]
    pub fn failures(&self) -> u32 {
        self.0.as_ref().map_or(0, |retrier| retrier.borrow().failures())
    }
}
