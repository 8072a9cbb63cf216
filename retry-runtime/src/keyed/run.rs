//! One run of a routine, and what follows from its result.

use std::fmt::Debug;
use std::mem;
use std::sync::Arc;

use tokio::time::Instant;

use super::driver::Next;
use super::settings::{Settings, Streak, Tenant};
use super::slot::Slot;
use super::{CancellationToken, Exit, RunError, State, shield};
use crate::decision::describe::{Description, Shown};
use crate::decision::{Decision, Failure, Retrier, Verdict};
use crate::wait::LONGEST_TIMER;
use crate::{BackOffExecution, Reason};

pub(super) struct Run<K, D> {
    pub(super) tenant: Arc<Tenant<K, D>>,
    pub(super) streak: Option<Streak>,
    /// Only with `reset_after`.
    pub(super) started: Option<Instant>,
}

impl<K, D> Run<K, D> {
    pub(super) fn attempt(&self) -> u32 {
        self.streak.as_ref().map_or(1, |streak| streak.failures().saturating_add(1))
    }
}

impl<K: Debug, D> Run<K, D> {
    /// Records the result, tells the listeners, and says when the key is due again.
    pub(super) fn conclude<E: Debug>(
        mut self,
        result: Result<(), RunError<E>>,
        settings: &Settings<K, E, D>,
        slot: &Arc<Slot<K, E, D>>,
    ) -> Next {
        let healthy = self.started.zip(settings.reset_after);
        if healthy.is_some_and(|(started, enough)| started.elapsed() >= enough) {
            self.end_streak();
        }
        let attempt = self.attempt();
        let mut error = result.err();
        let (state, next) = match &error {
            _ if slot.is_interrupted() => (None, Next::Now),
            None => (Some(State::Finished), Next::Never),
            Some(failure) => match shield(|| self.decide(failure, settings)) {
                Ok(Decision::Retry(delay)) => {
                    let time = Instant::now() + delay.min(LONGEST_TIMER);
                    (
                        Some(State::Waiting(time)),
                        if delay.is_zero() { Next::Now } else { Next::At(time) },
                    )
                }
                Ok(Decision::Stop(reason)) => (Some(State::GaveUp(reason)), Next::Never),
                // With a broken policy there is no telling when to retry.
                Err(panic) => {
                    error = Some(panic);
                    (Some(State::GaveUp(Reason::NotRetryable)), Next::Never)
                }
            },
        };
        if let Next::Never = next {
            self.end_streak();
        }

        let mut locked = slot.lock();
        let record = &mut *locked.record;
        let mut replaced = None;
        // After a reset, the history belongs to nobody.
        if Arc::ptr_eq(&record.tenant, &self.tenant) {
            record.streak = self.streak.take();
            if let Some(state) = state {
                record.attempts = attempt;
                replaced = mem::replace(&mut record.last_error, error.clone());
                // A restart that came in meanwhile stands.
                if !slot.is_interrupted() {
                    record.state = state;
                }
            }
        }
        let stop = record.stop.take();
        drop(locked);

        // Whatever the routine spawned under its token ends with it.
        stop.inspect(CancellationToken::cancel);
        let exit = Exit { key: &self.tenant.key, attempt, error: error.as_ref(), next: state };
        for listener in &settings.listeners {
            let _ = shield::<_, E>(|| listener(&exit));
        }
        let _ = shield::<_, E>(|| drop((replaced, error, self)));
        // A listener that always restarts must not hog the thread.
        if slot.is_interrupted() { Next::Now } else { next }
    }

    fn decide<E: Debug>(&mut self, error: &RunError<E>, settings: &Settings<K, E, D>) -> Decision {
        let test = settings.is_final.as_ref().zip(error.returned());
        let is_final = test.is_some_and(|(is_final, error)| is_final(error));
        let verdict = if is_final { Verdict::NotRetryable } else { Verdict::Failed };
        let shown: &dyn Debug = error.returned().map_or(error, |returned| returned);
        let describe = |value| Description::new(Some(Shown::Debug(value)));
        let mut failure = Failure::new(&settings.name, verdict, describe(shown));
        failure.key = describe(&self.tenant.key);
        let streak = self.streak.get_or_insert_with(|| settings.start_streak(&self.tenant));
        Retrier::<dyn BackOffExecution>::decide_erased(&mut **streak, &failure)
    }

    fn end_streak(&mut self) {
        let _ = shield::<_, ()>(|| self.streak = None);
    }
}
