//! The task that runs one key's routine again and again. It ends when no run is due.

use std::boxed::Box;
use std::fmt::Debug;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use tokio::runtime::Handle;
use tokio::task::coop::{Unconstrained, unconstrained};
use tokio::time::{Instant, Sleep, sleep, sleep_until};

use super::run::Run;
use super::settings::Tenant;
use super::slot::Slot;
use super::supervisor::Supervisor;
use super::{CancellationToken, Key, RunError, State, shield};
use crate::wait::LONGEST_TIMER;

pub(super) struct Driver<K, E, D> {
    supervisor: Arc<Supervisor<K, E, D>>,
    slot: Arc<Slot<K, E, D>>,
    /// It has told the slot that it is gone, so the slot may have another driver by now.
    has_left: bool,
}

impl<K, E, D> Driver<K, E, D> {
    pub(super) fn new(supervisor: Arc<Supervisor<K, E, D>>, slot: Arc<Slot<K, E, D>>) -> Self {
        supervisor.driver_started();
        Self { supervisor, slot, has_left: false }
    }

    /// Claims the run that is due. If there is none, leaves under the same lock, so none is missed.
    fn begin(&mut self, waker: &Waker) -> Option<(Run<K, D>, CancellationToken)> {
        self.supervisor.heed_parent();
        let mut locked = self.slot.lock();
        if !locked.is_active() || self.supervisor.is_paused() || self.supervisor.is_closed() {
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
        if !self.supervisor.is_closed() {
            self.supervisor.change(|table, effects| table.sweep(&self.slot, effects));
        }
    }
}

impl<K: Key, E: Debug + Send + Sync + 'static, D: Clone + Send + Sync + 'static> Driver<K, E, D> {
    pub(super) fn spawn<F, Routine>(mut self, start: Arc<F>, runtime: &Handle)
    where
        F: Fn(K, D, CancellationToken) -> Routine + Send + Sync + 'static,
        Routine: Future<Output = Result<(), E>> + Send + 'static,
    {
        // One async block, because each `async fn` would keep a second copy of its arguments.
        runtime.spawn(async move {
            loop {
                let next = {
                    let mut routine = pin!(None);
                    let (mut run, mut grace) = (None, None);
                    // One closure for the start and the run, so that the task stores nothing between them.
                    let result = poll_fn(|cx| {
                        if run.is_none() {
                            let Some((begun, stop)) = self.begin(cx.waker()) else {
                                return Poll::Ready(Ok(()));
                            };
                            let Tenant { key, data, .. } = &*run.insert(begun).tenant;
                            shield(|| routine.set(Some(start(key.clone(), data.clone(), stop))))?;
                        }
                        self.poll_run(routine.as_mut(), &mut grace, cx)
                    })
                    .await;
                    let Some(run) = run else { return };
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
    fn poll_run(
        &self,
        routine: Pin<&mut Option<impl Future<Output = Result<(), E>>>>,
        grace: &mut Option<Pin<Box<Unconstrained<Sleep>>>>,
        cx: &mut Context<'_>,
    ) -> Poll<Result<(), RunError<E>>> {
        let polled = shield(|| routine.as_pin_mut().map(|routine| routine.poll(cx)))?;
        if let Some(Poll::Ready(result)) = polled {
            return Poll::Ready(result.map_err(|error| RunError::Failed(Arc::new(error))));
        }
        if !self.slot.is_interrupted() {
            return Poll::Pending;
        }
        let period = self.supervisor.settings.grace_period.min(LONGEST_TIMER);
        // Unconstrained, or a routine that uses up the task's budget could never be aborted.
        let grace = grace.get_or_insert_with(|| Box::pin(unconstrained(sleep(period))));
        grace.as_mut().poll(cx).map(|()| Err(RunError::Aborted))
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
        self.supervisor.driver_ended();
    }
}
