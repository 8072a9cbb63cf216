//! The task that runs one key's routine again and again. It ends when no run is due.

use std::boxed::Box;
use std::fmt::Debug;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Poll, Waker};

use tokio::time::{Instant, sleep, sleep_until};

use super::run::{Run, shield};
use super::slot::Slot;
use super::supervisor::Supervisor;
use super::{CancellationToken, Key, RunError, State};
use crate::wait::LONGEST_TIMER;

pub(super) struct Driver<K, E, D> {
    supervisor: Arc<Supervisor<K, E, D>>,
    slot: Arc<Slot<K, E, D>>,
    /// It has told the slot that it is gone, so the slot may have another driver by now.
    has_left: bool,
}

impl<K, E, D> Driver<K, E, D> {
    pub(super) fn new(supervisor: Arc<Supervisor<K, E, D>>, slot: Arc<Slot<K, E, D>>) -> Self {
        Self { supervisor, slot, has_left: false }
    }

    /// Claims the run that is due. If there is none, leaves under the same lock, so none is missed.
    fn begin(&mut self, waker: &Waker) -> Option<(Run<K, D>, CancellationToken)> {
        self.supervisor.heed_parent();
        let mut locked = self.slot.lock();
        if !locked.is_active() || self.supervisor.is_paused() {
            self.has_left = true;
            let is_vacant = locked.leave();
            drop(locked);
            if is_vacant {
                self.sweep();
            }
            return None;
        }
        locked.clear_interrupt();
        let record = &mut *locked.record;
        record.waker.get_or_insert_with(|| waker.clone());
        record.state = State::Running;
        let started = self.supervisor.settings.reset_after.map(|_| Instant::now());
        let run = Run { tenant: Arc::clone(&record.tenant), streak: record.streak.take(), started };
        record.attempts = run.attempt();
        Some((run, record.stop.insert(CancellationToken::new()).clone()))
    }

    fn sweep(&self) {
        self.supervisor.change(|table, effects| table.sweep(&self.slot, effects));
    }
}

impl<K: Key, E: Debug + Send + Sync + 'static, D: Clone + Send + Sync + 'static> Driver<K, E, D> {
    pub(super) fn spawn<F, Routine>(mut self, start: Arc<F>)
    where
        F: Fn(K, D, CancellationToken) -> Routine + Send + Sync + 'static,
        Routine: Future<Output = Result<(), E>> + Send + 'static,
    {
        let supervisor = Arc::clone(&self.supervisor);
        // One async block, because each `async fn` would keep a second copy of its arguments.
        supervisor.runtime.spawn(async move {
            loop {
                let next = {
                    let mut routine = pin!(None);
                    let begun = poll_fn(|cx| Poll::Ready(self.begin(cx.waker()))).await;
                    let Some((run, stop)) = begun else { return };
                    let tenant = &run.tenant;
                    let result = match shield(|| {
                        routine.set(Some(start(tenant.key.clone(), tenant.data.clone(), stop)))
                    }) {
                        Ok(()) => self.supervise(routine.as_mut()).await,
                        Err(panic) => Err(panic),
                    };
                    // The routine is gone before anyone hears that it has ended.
                    let result = result.and(shield(|| routine.set(None)));
                    self.supervisor.heed_parent();
                    run.conclude(result, &self.supervisor.settings, &self.slot)
                };
                match next {
                    Next::At(time) => {
                        let mut timer = pin!(sleep_until(time));
                        poll_fn(|cx| {
                            if self.slot.is_interrupted() {
                                Poll::Ready(())
                            } else {
                                timer.as_mut().poll(cx)
                            }
                        })
                        .await;
                    }
                    Next::Now => tokio::task::yield_now().await,
                    Next::Never => {}
                }
            }
        });
    }

    /// Polls the routine to its end, or to the end of the grace period once it is told to stop.
    fn supervise<'a, Routine: Future<Output = Result<(), E>>>(
        &'a self,
        mut routine: Pin<&'a mut Option<Routine>>,
    ) -> impl Future<Output = Result<(), RunError<E>>> {
        let mut grace = None;
        poll_fn(move |cx| {
            let polled = shield(|| routine.as_mut().as_pin_mut().map(|routine| routine.poll(cx)))?;
            if let Some(Poll::Ready(result)) = polled {
                return Poll::Ready(result.map_err(|error| RunError::Failed(Arc::new(error))));
            }
            if !self.slot.is_interrupted() {
                return Poll::Pending;
            }
            let period = self.supervisor.settings.grace_period.min(LONGEST_TIMER);
            // Unconstrained, or a routine that uses up the task's budget could never be aborted.
            let grace = grace
                .get_or_insert_with(|| Box::pin(tokio::task::coop::unconstrained(sleep(period))));
            grace.as_mut().poll(cx).map(|()| Err(RunError::Aborted))
        })
    }
}

/// When the driver looks for its next run.
pub(super) enum Next {
    At(Instant),
    /// After letting other tasks run.
    Now,
    /// No run is expected, so it looks once more and leaves.
    Never,
}

/// If the runtime shuts down, `shutdown` must not wait for this task for ever.
impl<K, E, D> Drop for Driver<K, E, D> {
    fn drop(&mut self) {
        if !self.has_left {
            let stop = {
                let mut locked = self.slot.lock();
                locked.leave();
                locked.record.stop.take()
            };
            stop.inspect(CancellationToken::cancel);
            self.sweep();
        }
    }
}
