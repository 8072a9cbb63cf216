use core::iter;
use core::ops::RangeInclusive;
use core::time::Duration;

use super::data::Policy;
use super::progress::Progress;

impl Policy {
    /// The range of each wait that this policy can hand out, in order, with no random draw.
    ///
    /// The list is as long as a run can be: it assumes the shortest waits and attempts that take no
    /// time. It is endless if the policy is.
    ///
    /// ```
    /// use reattempt::Policy;
    /// use std::time::Duration;
    ///
    /// let policy: Policy = "exponential(initial = 2s, multiplier = 2, jitter = equal)".parse()?;
    /// let s = Duration::from_secs;
    /// assert_eq!(policy.waits().collect::<Vec<_>>(), [s(1)..=s(2), s(2)..=s(4)]);
    /// # Ok::<(), reattempt::PolicyError>(())
    /// ```
    pub fn waits(&self) -> impl Iterator<Item = RangeInclusive<Duration>> + '_ {
        let (mut shortest, mut longest) = (Progress::START, Progress::START);
        iter::from_fn(move || {
            if self.limits.are_reached(&shortest.tally) {
                return None;
            }
            let low = shortest.step(self, |range| *range.start())?;
            let high = longest.step(self, |range| *range.end())?;
            shortest.tally.add(low);
            longest.tally.add(high);
            let in_time = self.deadline.is_none_or(|deadline| shortest.tally.waited < deadline);
            in_time.then_some(low..=high)
        })
        .fuse()
    }
}
