//! One run of a routine, and what follows from its result.

use std::fmt::Debug;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::panics::{Contained, catch_panic};
use super::policy::Streak;
use super::settings::{KeyData, Settings};
use super::slot::{LastError, Slot};
use super::status::{Exit, RunError, State};
use crate::engine::{Failure, Options, Verdict};
use crate::platform::LONGEST_TIMER;
use crate::reason::Reason;
use crate::report::Details;
use crate::report::describe::{Description, Shown};

pub(super) struct Run<K, D> {
    pub(super) key_data: Arc<KeyData<K, D>>,
    /// Only with `reset_after`.
    pub(super) started: Option<Instant>,
}

/// When the driver looks for its next run.
pub(super) enum Next {
    At(Instant),
    /// After letting other tasks run.
    Now,
    /// No run is expected, so it looks once more and leaves.
    Never,
}

/// The number of the run that comes next in `streak`.
pub(super) fn next_attempt(streak: Option<&Streak>) -> u32 {
    streak.map_or(1, Streak::next_attempt)
}

impl<K: Debug, D> Run<K, D> {
    /// Records the result, tells the listeners, and says when the key is due again.
    pub(super) fn conclude<E: Debug>(
        self,
        result: Result<(), RunError<E>>,
        settings: &Settings<K, E, D>,
        slot: &Arc<Slot<K, E, D>>,
    ) -> Next {
        let mut error = result.err().map(Contained::new);
        let mut streak = self.take_streak(settings, slot);
        let attempt = next_attempt(streak.as_ref());
        let (state, next) = if slot.is_interrupted() {
            (None, Next::Now)
        } else {
            let decided =
                catch_panic(|| self.decide(error.as_deref(), &mut streak, settings, slot));
            let (state, next) = follow(decided.unwrap_or_else(|message| {
                // With a broken policy there is no telling when to retry.
                error = Some(Contained::new(RunError::Panicked(message)));
                Err(Reason::NotRetryable)
            }));
            (Some(state), next)
        };
        streak.take_if(|_| matches!(next, Next::Never));

        let exit = Exit { key: &*self.key_data.key, attempt, error: error.as_deref(), next: state };
        let (stop, _replaced_error) = self.record(&exit, &mut streak, slot);
        // Whatever the routine spawned under its token ends with it.
        stop.inspect(CancellationToken::cancel);
        for listener in &settings.listeners {
            let _ = catch_panic(|| listener(&exit));
        }
        // A listener that always restarts must not hog the thread.
        if slot.is_interrupted() { Next::Now } else { next }
    }

    /// The streak that this run continues, if any.
    fn take_streak<E>(
        &self,
        settings: &Settings<K, E, D>,
        slot: &Arc<Slot<K, E, D>>,
    ) -> Option<Streak> {
        let (streak, is_reloaded) = {
            let record = &mut *slot.lock().record;
            (record.streak.take(), mem::take(&mut record.is_reloaded))
        };
        let healthy = self.started.zip(settings.reset_after);
        let was_healthy = healthy.is_some_and(|(started, enough)| started.elapsed() >= enough);
        streak.filter(|_| !is_reloaded && !was_healthy)
    }

    /// Tells the engine how the run ended. Returns the wait before the next, or why there is none.
    fn decide<E: Debug>(
        &self,
        error: Option<&RunError<E>>,
        streak: &mut Option<Streak>,
        settings: &Settings<K, E, D>,
        slot: &Arc<Slot<K, E, D>>,
    ) -> Result<Duration, Reason> {
        let describe = |value| Description::new(Some(Shown::Debug(value)));
        let key = describe(&*self.key_data.key);
        let verdict = verdict(error, settings);
        if verdict == Verdict::Succeeded {
            if let Some(streak) = streak {
                streak.succeeded_with(None, Details { key, ..Details::NONE });
            }
            return Err(Reason::Succeeded);
        }
        let returned = error.and_then(RunError::returned);
        let shown = returned.map(|error| describe(error)).or(error.map(|error| describe(error)));
        let shown = shown.unwrap_or(Description::NONE);
        let mut failure = Failure::new(&settings.name, settings.function, verdict, shown);
        failure.details.key = key;
        let mut options = Options::none();
        options.hint_moves_deadline = true;
        let hint =
            settings.retry_after.as_ref().zip(returned).and_then(|(hint, error)| hint(error));
        let streak = streak.get_or_insert_with(|| {
            let policy = slot.lock().record.policy.clone();
            policy.start()
        });
        streak.failed(failure, Some(options.retry_after(hint).max_retry_after(Duration::MAX)));
        streak.next()
    }

    /// Returns what has to be cancelled and dropped outside the lock.
    fn record<E>(
        &self,
        exit: &Exit<'_, K, E>,
        streak: &mut Option<Streak>,
        slot: &Arc<Slot<K, E, D>>,
    ) -> (Option<CancellationToken>, LastError<E>) {
        let record = &mut *slot.lock().record;
        let mut replaced = None;
        // If the key was reset during the run, it keeps its fresh state.
        if Arc::ptr_eq(&record.key_data, &self.key_data) {
            record.streak = streak.take();
            if let Some(state) = exit.next {
                record.attempts = exit.attempt;
                let error = exit.error.cloned().map(Contained::new);
                replaced = mem::replace(&mut record.last_error, error);
                // A restart that came in meanwhile stands.
                if !slot.is_interrupted() {
                    record.state = state;
                }
            }
        }
        (record.stop.take(), replaced)
    }
}

fn verdict<K, E, D>(error: Option<&RunError<E>>, settings: &Settings<K, E, D>) -> Verdict {
    match error {
        None if settings.restarts_finished => Verdict::Finished,
        None => Verdict::Succeeded,
        Some(RunError::Panicked(_)) if settings.gives_up_on_panic => Verdict::NotRetryable,
        Some(RunError::Failed(error)) if settings.is_final.as_ref().is_some_and(|f| f(error)) => {
            Verdict::NotRetryable
        }
        Some(_) => Verdict::Failed,
    }
}

fn follow(decision: Result<Duration, Reason>) -> (State, Next) {
    match decision {
        Ok(delay) => {
            let time = Instant::now() + delay.min(LONGEST_TIMER);
            (State::Waiting(time), if delay.is_zero() { Next::Now } else { Next::At(time) })
        }
        Err(Reason::Succeeded) => (State::Finished, Next::Never),
        Err(reason) => (State::GaveUp(reason), Next::Never),
    }
}
