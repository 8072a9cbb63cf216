//! Where a call's waits come from.

use core::time::Duration;

use crate::policy::progress::Progress;
use crate::policy::{BackOffExecution, Policy};

/// A policy in the form in which an engine holds it.
pub trait Waits {
    /// The policy, with its type erased.
    fn source(&mut self) -> Source<'_>;

    /// See [`BackOffExecution::take_deadline`].
    fn take_deadline(&mut self) -> Option<Duration>;
}

/// A built-in policy is plain data, which the engine steps through with its own tally.
#[expect(missing_debug_implementations, reason = "an execution need not be `Debug`")]
pub enum Source<'a> {
    /// A schedule written in the attribute.
    Written(&'static Policy),
    /// A built-in policy that was chosen at run time.
    Data(&'a Policy),
    /// A policy of the user's.
    Custom(&'a mut dyn BackOffExecution),
}

impl<'a> Source<'a> {
    pub(crate) fn of(execution: &'a mut dyn BackOffExecution) -> Self {
        // Asked twice, because the borrow checker cannot yet see that only one branch keeps a borrow.
        if execution.unstarted_policy().is_none() {
            return Self::Custom(execution);
        }
        Self::Data(execution.unstarted_policy().expect("it was there a moment ago"))
    }

    pub(super) fn next(&mut self, progress: &mut Progress) -> Option<Duration> {
        match self {
            // A written schedule takes a new seed for each draw. One seed would do, but it would
            // change the waits that users' tests have recorded under `VirtualTime`.
            Self::Written(policy) => progress.forget_seed().propose(policy),
            Self::Data(policy) => progress.propose(policy),
            Self::Custom(execution) => execution.next_back_off(),
        }
    }

    pub(super) fn policy(&self) -> Option<&Policy> {
        match self {
            Self::Written(policy) => Some(policy),
            Self::Data(policy) => Some(policy),
            Self::Custom(_) => None,
        }
    }
}

impl Waits for &'static Policy {
    #[inline]
    fn source(&mut self) -> Source<'_> {
        Source::Written(self)
    }

    /// A written deadline goes straight to the engine, and is never part of the constant.
    #[inline]
    fn take_deadline(&mut self) -> Option<Duration> {
        None
    }
}

impl Waits for Policy {
    #[inline]
    fn source(&mut self) -> Source<'_> {
        Source::Data(self)
    }

    #[inline]
    fn take_deadline(&mut self) -> Option<Duration> {
        self.deadline
    }
}

/// The execution of any policy.
#[derive(Debug)]
pub struct Running<E>(pub(crate) E);

impl<E: BackOffExecution> Waits for Running<E> {
    fn source(&mut self) -> Source<'_> {
        Source::of(&mut self.0)
    }

    fn take_deadline(&mut self) -> Option<Duration> {
        self.0.take_deadline()
    }
}
