//! What a call has been through since its first failure.

use core::time::Duration;

use super::failure::Failure;
use crate::policy::progress::Progress;
use crate::reason::Reason;
use crate::report::{Details, Event, Subject, report};

#[derive(Debug)]
pub(super) struct History {
    /// The attempts that have ended without ending the call in success.
    pub(super) attempts: u32,
    /// The current streak of failures.
    pub(super) progress: Progress,
    /// The latest decision: a wait, or why there is none.
    pub(super) next: Result<Duration, Reason>,
    subject: Subject,
    has_lost_success: bool,
}

impl Default for History {
    fn default() -> Self {
        Self {
            attempts: 0,
            progress: Progress::START,
            next: Self::UNDECIDED,
            subject: Subject::default(),
            has_lost_success: false,
        }
    }
}

impl History {
    /// An attempt is running. Unless the engine hears otherwise, it is the one that succeeds.
    pub(super) const UNDECIDED: Result<Duration, Reason> = Err(Reason::Succeeded);

    /// Returns whether a retry follows.
    pub(super) fn fail(&mut self, failure: Failure<'_>, next: Result<Duration, Reason>) -> bool {
        self.attempts = self.attempts.saturating_add(1);
        self.subject.update(failure.names);
        let event = match next {
            Ok(delay) => Event::Retry { delay, cause: failure.verdict.as_str() },
            Err(reason) => Event::GiveUp(reason),
        };
        self.record(event, failure.details);
        next.is_ok()
    }

    #[cold]
    pub(super) fn succeed(&mut self, details: Details<'_>) {
        // A lost success leaves a history with no failure in it.
        if self.attempts > self.has_lost_success.into() {
            self.record(Event::Recovery, details);
        }
    }

    #[cfg(feature = "test-util")]
    pub(super) fn lose_success(&mut self) -> bool {
        let is_first = !core::mem::replace(&mut self.has_lost_success, true);
        self.attempts = self.attempts.saturating_add(is_first.into());
        is_first
    }

    pub(super) fn record(&mut self, event: Event, details: Details<'_>) {
        let attempt;
        (attempt, self.next) = match event {
            Event::Retry { delay, .. } => (self.attempts, Ok(delay)),
            Event::GiveUp(reason) => (self.attempts, Err(reason)),
            Event::Recovery => (self.attempts.saturating_add(1), Err(Reason::Succeeded)),
        };
        report(&self.subject, attempt, event, details);
    }
}
