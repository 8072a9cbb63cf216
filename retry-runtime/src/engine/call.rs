use core::time::Duration;

use super::budget::Budget;
use super::case::Cases;
use super::failure::Failure;
use super::health::Health;
use super::history::History;
use super::lazy::Lazy;
use super::options::Options;
use super::rules::{self, Parts};
use super::timing::{Timed, Timing, Untimed};
use super::total::{self, Total};
use super::waits::Waits;
use crate::platform::{Clock, HasClock, HasStd, Lane, Platform};
use crate::policy::limits::Deadline;
use crate::reason::Reason;
use crate::report::describe::Description;
use crate::report::{Details, Event, IS_REPORTING};
use crate::scope::Scope;

/// All that one call remembers.
///
/// `W` gives the waits, `T` holds the deadline and `C` the `case`s. The last two take no room unless
/// they are used, and the history is made at the first failure, so a success pays for none of them.
#[derive(Debug)]
pub struct Engine<W, T = Untimed, C = ()> {
    history: Lazy<History>,
    timing: T,
    waits: W,
    cases: C,
}

impl<W: Waits> Engine<W> {
    /// For waits that come with no deadline.
    #[inline]
    pub fn new(waits: W) -> Self {
        Self { history: Lazy::new(), timing: Untimed, waits, cases: () }
    }
}

impl<W: Waits> Engine<W, Timed> {
    /// For waits that may come with a deadline. It does not run until one of the methods below.
    #[inline]
    pub fn timed(waits: W) -> Self {
        Self { history: Lazy::new(), timing: None, waits, cases: () }
    }
}

impl<W: Waits, C> Engine<W, Timed, C> {
    /// Takes over the policy's deadline, if it has one. It runs from now.
    #[inline]
    pub fn start_deadline(&mut self, clock: Clock) {
        if let Some(limit) = self.waits.take_deadline() {
            self.timing = Some(Deadline::start(limit, clock));
        }
    }

    /// Like `start_deadline`, with a written one. The earlier of that and the policy's holds.
    #[inline]
    pub fn start_written_deadline(&mut self, limit: Duration, clock: Clock)
    where
        for<'a> Platform<'a>: HasClock,
    {
        let limit = self.waits.take_deadline().map_or(limit, |own| own.min(limit));
        self.timing = Some(Deadline::start(limit, clock));
    }
}

impl<W: Waits, T: Timing> Engine<W, T> {
    /// For a driver that does not run the call in its [`lane`](Self::lane).
    pub(crate) fn driven_by_hand(mut waits: W, keep: impl FnOnce(Option<Deadline>) -> T) -> Self {
        let timing = keep(waits.take_deadline().map(Deadline::start_without_lane));
        Self { history: Lazy::new(), timing, waits, cases: () }
    }

    /// Gives the policy back, for a `case`.
    #[inline]
    pub fn into_waits(self) -> W {
        self.waits
    }

    /// Adds the `case`s.
    #[inline]
    pub fn with_cases<C: Cases>(self, cases: C) -> Engine<W, T, C> {
        Engine { history: self.history, timing: self.timing, waits: self.waits, cases }
    }
}

/// The events of a call.
impl<W: Waits, T: Timing, C: Cases> Engine<W, T, C> {
    /// An attempt succeeded, which ends the call.
    #[inline]
    pub fn succeeded(&mut self, budget: Option<&Budget>) {
        self.succeeded_with(budget, Details::NONE);
    }

    #[inline]
    pub(crate) fn succeeded_with(&mut self, budget: Option<&Budget>, details: Details<'_>) {
        if let Some(budget) = budget {
            budget.record_success();
        }
        if let Some(history) = self.history.get_mut().filter(|_| IS_REPORTING) {
            history.succeed(details);
        }
    }

    /// An attempt failed. Returns whether another follows, after [`delay`](Self::delay).
    #[cold]
    #[inline(never)]
    pub fn failed(&mut self, failure: Failure<'_>, options: Option<&Options<'_>>) -> bool {
        let options = options.unwrap_or(&Options::NONE);
        let history = self.history.get_or_start();
        let mut parts = Parts {
            source: self.waits.source(),
            case: options.case.and_then(|index| self.cases.get(index)),
            deadline: self.timing.deadline_mut(),
        };
        let next = rules::decide(&mut parts, &mut history.progress, failure.verdict, options);
        history.fail(failure, next)
    }

    /// The attempt that failed had been healthy. Starts the schedules and counts afresh, with the
    /// policies of a `fresh` engine. The deadline and the attempt's number go on.
    pub fn begin_streak(&mut self, mut fresh: Self) {
        fresh.waits.take_deadline();
        (self.waits, self.cases) = (fresh.waits, fresh.cases);
        self.history.get_or_start().progress = History::default().progress;
    }

    /// `on_retry` has ended, or was cut off. Returns whether the retry still follows.
    #[cold]
    pub fn hook_ended(&mut self, ended: Result<(), Reason>, error: Description<'_>) -> bool {
        let is_too_late = self.time_left().is_some_and(|left| self.delay() >= left);
        let Some(reason) = ended.err().or(is_too_late.then_some(Reason::Deadline)) else {
            return true;
        };
        self.give_up(reason, error);
        false
    }

    /// The wait is over, and the next attempt begins.
    #[inline]
    pub fn waited(&mut self) {
        if let Some(history) = self.history.get_mut() {
            history.next = History::UNDECIDED;
        }
    }

    /// The `cancel` token ended the wait, and with it the call.
    #[cold]
    pub fn cancelled(&mut self, error: Description<'_>) {
        self.give_up(Reason::Cancelled, error);
    }

    /// An attempt succeeded, and a test wants the first success lost. Returns whether this was it.
    #[cfg(feature = "test-util")]
    pub fn lose_success(&mut self) -> bool {
        self.history.get_or_start().lose_success()
    }

    fn give_up(&mut self, reason: Reason, error: Description<'_>) {
        let details = Details { error, ..Details::NONE };
        self.history.get_or_start().record(Event::GiveUp(reason), details);
    }
}

/// What a driver can ask.
impl<W, T: Timing, C> Engine<W, T, C> {
    /// The number of the attempt that runs next, from 1.
    #[inline]
    pub fn next_attempt(&self) -> u32 {
        self.attempts().saturating_add(1)
    }

    /// How many attempts have ended, not counting a success that ended the call.
    #[inline]
    pub fn attempts(&self) -> u32 {
        self.history.get().map_or(0, |history| history.attempts)
    }

    /// The wait before the next attempt, or why there is none.
    #[inline]
    pub(crate) fn next(&self) -> Result<Duration, Reason> {
        self.history.get().map_or(Err(Reason::Succeeded), |history| history.next)
    }

    /// The wait before the next attempt.
    #[inline]
    pub fn delay(&self) -> Duration {
        self.next().unwrap_or_default()
    }

    /// How many attempts a call that has ended made, and why it made no more.
    #[inline]
    pub fn end(&self) -> (u32, Reason) {
        match self.next() {
            Err(Reason::Succeeded) | Ok(_) => (self.next_attempt(), Reason::Succeeded),
            Err(reason) => (self.attempts(), reason),
        }
    }

    /// The time until the call's own deadline, or that of an enclosing `total_retries`.
    pub fn time_left(&self) -> Option<Duration> {
        rules::time_left(self.timing.deadline())
    }

    /// The call's own deadline.
    #[inline]
    pub(crate) fn deadline(&self) -> Option<&Deadline> {
        self.timing.deadline()
    }

    /// The call's share of virtual time. Its attempts, hooks and waits run in this scope.
    #[inline]
    pub fn lane(&self) -> Lane {
        self.deadline().map_or(Lane::NONE, Deadline::lane)
    }

    /// Starts to time an attempt, for `reset_after`.
    pub fn time_attempt(&self, reset_after: Duration, clock: Clock) -> Health
    where
        for<'a> Platform<'a>: HasClock,
    {
        let _entered = self.lane().enter();
        Health::start(reset_after, clock)
    }

    /// The retries that this call shares with the calls inside its attempts.
    pub fn total_retries(&self, retries: u32) -> Total
    where
        for<'a> Platform<'a>: HasStd,
    {
        total::new(retries, self.deadline())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::FixedBackOff;
    use crate::engine::Verdict;

    #[test]
    fn the_largest_count_is_reached() {
        let mut engine = Engine::new(FixedBackOff::new(Duration::ZERO).into_policy());
        let history = engine.history.get_or_start();
        (history.attempts, history.progress.tally.retries) = (u32::MAX - 1, u32::MAX - 1);
        let failure = Failure::new("", "", Verdict::Failed, Description::NONE);
        let mut fail = || engine.failed(failure, Some(Options::none().max_retries(u32::MAX)));
        assert_eq!([fail(), fail()], [true, false]);
        assert_eq!(engine.end(), (u32::MAX, Reason::Exhausted));
    }

    #[test]
    fn a_wait_is_forgotten_once_it_is_over() {
        let wait = Duration::from_secs(5);
        let mut engine = Engine::new(FixedBackOff::new(wait).into_policy());
        engine.failed(Failure::new("", "", Verdict::Failed, Description::NONE), None);
        assert_eq!(engine.next(), Ok(wait));
        engine.waited();
        assert_eq!(engine.next(), History::UNDECIDED);
    }
}
