use core::iter::FusedIterator;
use core::time::Duration;

use super::back_off::{BackOff, BackOffExecution};
use super::data::Policy;
use super::limits::Deadline;
use super::progress::Progress;

/// One run through a [`Policy`] or a built-in schedule.
///
/// It is an iterator of waits, so a policy can also drive backon or tokio-retry.
///
/// ```
/// use reattempt::{BackOff, Policy};
/// use std::time::Duration;
///
/// let policy: Policy = "linear(initial = 1s), max_retries = 3".parse()?;
/// assert!(policy.start().eq([1, 2, 3].map(Duration::from_secs)));
/// # Ok::<(), reattempt::PolicyError>(())
/// ```
#[derive(Clone, Debug)]
pub struct PolicyExecution {
    policy: Policy,
    progress: Progress,
    /// The policy's, unless that was taken.
    deadline: Option<Deadline>,
}

impl BackOff for Policy {
    type Execution = PolicyExecution;

    #[inline]
    fn start(&self) -> PolicyExecution {
        let deadline = self.deadline.map(Deadline::start_without_lane);
        PolicyExecution { policy: self.clone(), progress: Progress::START, deadline }
    }

    fn to_policy(&self) -> Option<Policy> {
        Some(self.clone())
    }
}

impl BackOffExecution for PolicyExecution {
    fn next_back_off(&mut self) -> Option<Duration> {
        let wait = self.progress.propose(&self.policy)?;
        self.progress.tally.add(wait);
        if self.deadline.as_ref().is_some_and(|deadline| wait >= deadline.time_left()) {
            // Stay stopped, although a later draw might fit.
            self.policy.limits.max_retries = Some(0);
            return None;
        }
        Some(wait)
    }

    #[inline]
    fn take_deadline(&mut self) -> Option<Duration> {
        self.deadline.take().map(|deadline| deadline.limit())
    }

    fn unstarted_policy(&self) -> Option<&Policy> {
        (self.progress.tally.retries == 0 && self.deadline.is_none()).then_some(&self.policy)
    }
}

impl Iterator for PolicyExecution {
    type Item = Duration;

    fn next(&mut self) -> Option<Duration> {
        self.next_back_off()
    }
}

impl FusedIterator for PolicyExecution {}
