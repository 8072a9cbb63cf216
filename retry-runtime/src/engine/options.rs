use core::time::Duration;

use super::budget::Budget;
use super::total::Total;
use crate::policy::limits::Limits;

pub(crate) const DEFAULT_MAX_RETRY_AFTER: Duration = Duration::from_secs(5 * 60);

/// The options that bear on what follows a failure, and that the engine does not hold.
///
/// They are put together after the failure, so they take no room in a future and no time on success.
#[derive(Debug)]
pub struct Options<'a> {
    pub(super) case: Option<usize>,
    pub(super) limits: Limits,
    pub(super) hint: Duration,
    pub(super) max_hint: Duration,
    /// The time that a hint adds to a wait does not count towards the deadline.
    pub(crate) hint_moves_deadline: bool,
    pub(crate) budget: Option<&'a Budget>,
    pub(super) total: Option<&'a Total>,
    pub(super) is_cancelled: bool,
}

impl<'a> Options<'a> {
    /// None is written.
    pub const NONE: Self = Self {
        case: None,
        limits: Limits::NONE,
        hint: Duration::ZERO,
        max_hint: DEFAULT_MAX_RETRY_AFTER,
        hint_moves_deadline: false,
        budget: None,
        total: None,
        is_cancelled: false,
    };

    /// `NONE`, to call the setters on.
    #[cold]
    pub fn none() -> Self {
        Self::NONE
    }

    /// Sets which `case` the error matches.
    pub fn case(&mut self, index: Option<usize>) -> &mut Self {
        self.case = index;
        self
    }

    /// Sets `max_attempts`. Zero is like one, as the first attempt has already run.
    pub fn max_attempts(&mut self, attempts: u32) -> &mut Self {
        self.max_retries(attempts.saturating_sub(1))
    }

    /// Sets `max_retries`.
    pub fn max_retries(&mut self, retries: u32) -> &mut Self {
        self.limits.max_retries = Some(retries);
        self
    }

    /// Sets `max_elapsed`.
    pub fn max_elapsed(&mut self, total: Duration) -> &mut Self {
        self.limits.max_elapsed = Some(total);
        self
    }

    /// Sets what `retry_after` returned.
    pub fn retry_after(&mut self, hint: Option<Duration>) -> &mut Self {
        self.hint = hint.unwrap_or_default();
        self
    }

    /// Sets `max_retry_after`.
    pub fn max_retry_after(&mut self, max: Duration) -> &mut Self {
        self.max_hint = max;
        self
    }

    /// Sets `budget`.
    pub fn budget(&mut self, budget: &'a Budget) -> &mut Self {
        self.budget = Some(budget);
        self
    }

    /// Sets `total_retries`.
    pub fn total_retries(&mut self, total: &'a Total) -> &mut Self {
        self.total = Some(total);
        self
    }

    /// Sets whether the `cancel` token is cancelled already.
    pub fn cancel(&mut self, is_cancelled: bool) -> &mut Self {
        self.is_cancelled = is_cancelled;
        self
    }
}
