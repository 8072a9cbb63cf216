//! Where a test may lose a call's success, or interrupt its body.

use core::cell::Cell;
use core::pin::Pin;
use core::task::{Context, Poll};

use super::plan::Plan;
use super::room::Room;
use super::state::Call;
use crate::clock::Deadline;
use crate::scope::Scope;
use crate::site::{Runner, Site};
use crate::test_util::nest::{InRun, Nest};
use crate::test_util::wanted::Fault;

/// Each run starts over, so dropping a long transfer at every one of its pendings would take hours.
/// This many reach the commit of a transaction with dozens of statements.
const MOST_INTERRUPTIONS: u8 = 128;
/// The same inside a call that is interrupted itself, which drops this one at its later pendings too.
const MOST_INNER_INTERRUPTIONS: u8 = 8;

std::thread_local! {
    /// How many pendings the runs that were dropped on this thread had passed. A call round them does
    /// not count those, or they would use up its interruptions before it got to its end.
    static UNDONE_PENDINGS: Cell<u32> = const { Cell::new(0) };
}

/// What a test has done to a call so far.
#[derive(Default)]
pub(super) struct Injected {
    has_lost_success: bool,
    interruptions: u8,
    /// Only in sync code. An async call has to leave the run whenever it is pending.
    _after_lost_success: Option<InRun>,
}

impl<P: Plan, D: Room<Deadline>, S: Room<Scope>> Call<P, D, S> {
    /// An attempt succeeded. Returns whether it is the first, and a test wants that lost.
    #[track_caller]
    pub fn loses_success(&mut self, name: &str) -> bool {
        let (fault, site) = (Fault::LostReply, self.site);
        let is_lost = !self.has_lost_success()
            && fault.is_wanted_at(site, name)
            && Nest::of(fault).admits(site);
        if is_lost {
            let injected = self.discard_attempt();
            injected.has_lost_success = true;
            injected._after_lost_success =
                (site.runner == Runner::Sync).then(|| Nest::enter(fault, site));
            fault.announce(site, name);
        }
        is_lost
    }

    /// What a test wants done to the next attempt of an async call.
    pub fn interruption(&self, name: &str) -> Interruption {
        let (fault, site) = (Fault::Interruption, self.site);
        let nest = Nest::of(fault);
        let most =
            if let Nest::Outside = nest { MOST_INTERRUPTIONS } else { MOST_INNER_INTERRUPTIONS };
        let dropped = self.failing.get().map_or(0, |failing| failing.injected.interruptions);
        let has_completed = self.next_attempt() - 1 > dropped.into();
        let is_due = !has_completed && dropped < most && nest.admits(site);
        if is_due && fault.is_wanted_at(site, name) {
            return Interruption(Some((site, Run::ToDrop { after: dropped, passed: 0 })));
        }
        Interruption(self.has_lost_success().then_some((site, Run::AfterLostSuccess)))
    }

    /// That attempt has been dropped.
    #[track_caller]
    pub fn interrupted(&mut self, name: &str) {
        self.discard_attempt().interruptions += 1;
        Fault::Interruption.announce(self.site, name);
    }

    fn has_lost_success(&self) -> bool {
        self.failing.get().is_some_and(|failing| failing.injected.has_lost_success)
    }

    /// The attempt keeps its number, but no limit counts it, and the deadline starts afresh.
    fn discard_attempt(&mut self) -> &mut Injected {
        if let Some(Deadline { stopwatch, .. }) = self.deadline.get() {
            *stopwatch = stopwatch.source.clone().start_stopwatch();
        }
        let failing = self.parts().0;
        failing.history.attempts = failing.history.attempts.saturating_add(1);
        &mut failing.injected
    }
}

/// What a test does to one attempt. `None` if that is an ordinary one.
#[derive(Debug, Default)]
pub struct Interruption(Option<(&'static Site, Run)>);

#[derive(Debug)]
enum Run {
    /// It is dropped when it is pending `after` it has `passed` that many pendings.
    ToDrop {
        after: u8,
        passed: u8,
    },
    AfterLostSuccess,
}

impl Interruption {
    /// Runs `attempt`, or ends with `None` where that is to be dropped.
    pub fn limit<F: Future>(self, attempt: F) -> Interruptible<F> {
        Interruptible { interruption: self, attempt }
    }
}

pin_project_lite::pin_project! {
    /// The future of [`Interruption::limit`].
    #[derive(Debug)]
    pub struct Interruptible<F> {
        interruption: Interruption,
        #[pin]
        attempt: F,
    }
}

impl<F: Future> Future for Interruptible<F> {
    type Output = Option<F::Output>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let this = self.project();
        let Some((site, Run::ToDrop { after, passed })) = &mut this.interruption.0 else {
            let site = this.interruption.0.as_ref().map(|(site, _)| *site);
            let _in_run = site.map(|site| Nest::enter(Fault::LostReply, site));
            return this.attempt.poll(cx).map(Some);
        };
        let (_in_run, before) = (Nest::enter(Fault::Interruption, site), UNDONE_PENDINGS.get());
        if let Poll::Ready(output) = this.attempt.poll(cx) {
            return Poll::Ready(Some(output));
        }
        let undone = UNDONE_PENDINGS.get().wrapping_sub(before);
        *passed = passed.saturating_sub(undone.try_into().unwrap_or(u8::MAX));
        if passed == after {
            UNDONE_PENDINGS.set(UNDONE_PENDINGS.get().wrapping_add((*passed).into()));
            return Poll::Ready(None);
        }
        *passed += 1;
        Poll::Pending
    }
}
