//! What a driver tells a call about an attempt.

use core::time::Duration;

use crate::budget::Budget;
use crate::cooldown::Cooldown;
use crate::policy::Limits;

pub(crate) const DEFAULT_MAX_RETRY_AFTER: Duration = Duration::from_secs(5 * 60);

/// What the conditions make of an attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The call is done.
    Succeeded,
    /// An error that the conditions rule out.
    NotRetryable,
    /// An error that may be retried.
    Failed,
    /// A value that `until` or `retry_if` wants retried.
    Rejected,
    /// The attempt ran past its `timeout`.
    TimedOut,
    /// A supervised routine returned `Ok`, and is meant to run again.
    Finished,
}

impl Verdict {
    /// Whether only a limit stands between this attempt and another.
    pub const fn is_retryable(self) -> bool {
        !matches!(self, Self::Succeeded | Self::NotRetryable)
    }

    /// The `reason` of a retry in logs and metrics.
    pub(super) const fn as_str(self) -> &'static str {
        match self {
            Self::Rejected => "rejected",
            Self::TimedOut => "timed_out",
            Self::Finished => "finished",
            Self::Succeeded | Self::NotRetryable | Self::Failed => "failed",
        }
    }
}

/// What may show that an attempt was healthy before it failed.
#[derive(Clone, Copy, Debug)]
pub struct Health {
    /// How long it ran, if `reset_after` is set.
    pub lasted: Duration,
    /// The option of that name.
    pub reset_after: Option<Duration>,
    /// It changed the value of `progress`.
    pub has_progressed: bool,
}

impl Health {
    /// Whether the failure is the first of a new streak. A server that hangs makes an attempt last
    /// too, so one that timed out has only its progress to show.
    pub fn starts_streak(self, verdict: Verdict) -> bool {
        let has_lasted = self.reset_after.is_some_and(|enough| self.lasted >= enough);
        self.has_progressed || (has_lasted && verdict != Verdict::TimedOut)
    }
}

/// A failed attempt, with the options that bear on what follows it.
///
/// They are read after the failure, so they take no room in a future and no time on success. It
/// borrows none of them, so that one option's lock is released before the next is read.
#[derive(Debug)]
pub struct Failure {
    pub(super) verdict: Verdict,
    /// Which `case` the error matches.
    pub case: Option<usize>,
    /// What `retry_after` returned.
    pub hint: Option<Duration>,
    /// The option of that name.
    pub max_retry_after: Duration,
    /// The `cancel` token is cancelled already.
    pub is_cancelled: bool,
    pub(crate) limits: Limits,
    pub(super) is_within_budget: bool,
    /// The call has been told its name since this failure, and has found its override by that.
    pub(super) is_named: bool,
}

impl Failure {
    /// A failure of a call that has none of these options.
    pub fn new(verdict: Verdict) -> Self {
        Self {
            verdict,
            case: None,
            limits: Limits::NONE,
            hint: None,
            max_retry_after: DEFAULT_MAX_RETRY_AFTER,
            is_within_budget: true,
            is_cancelled: false,
            is_named: false,
        }
    }

    /// Sets `max_attempts`. Zero is like one, as the first attempt has already run.
    pub fn max_attempts(&mut self, attempts: u32) {
        self.max_retries(attempts.saturating_sub(1));
    }

    /// Sets `max_retries`.
    pub fn max_retries(&mut self, retries: u32) {
        self.limits.max_retries = Some(retries);
    }

    /// Sets `max_elapsed`.
    pub fn max_elapsed(&mut self, total: Duration) {
        self.limits.max_elapsed = Some(total);
    }

    /// Takes a token for a retryable failure, even if it turns out to be the last.
    pub fn budget(&mut self, budget: &Budget) {
        self.is_within_budget = !self.verdict.is_retryable() || budget.record_failure();
    }

    /// Shares the hint, and takes on those of other calls. It comes after the other options.
    pub fn cooldown(&mut self, cooldown: &Cooldown) -> Heeded {
        if let Some(hint) = self.hint.filter(|&hint| hint <= self.max_retry_after) {
            cooldown.extend(hint);
        }
        let (remaining, extensions) =
            cooldown.running().filter(|_| self.verdict.is_retryable()).unzip();
        self.hint = self.hint.max(remaining);
        Heeded { extensions, case: self.case }
    }
}

/// The state of its cooldown that a call's wait has allowed for.
///
/// A call waits again only if that has changed. So one whose `sleep` returns early does not spin.
#[derive(Debug, Default)]
pub struct Heeded {
    pub(super) extensions: Option<u64>,
    /// The `case` that the wait is under.
    pub(super) case: Option<usize>,
}
