//! Where a test may lose a call's success, or interrupt its body.

use core::pin::Pin;
use core::task::{Context, Poll};
use std::format;

use super::plan::Plan;
use super::room::Room;
use super::state::{Call, Injected};
use crate::clock::Deadline;
use crate::scope::Scope;
use crate::test_util::wanted::Fault;
use crate::timeout::Race;

/// Each run starts over, so dropping a long transfer at every one of its pendings would take hours.
const MOST_INTERRUPTIONS: u8 = 8;

impl<P: Plan, D: Room<Deadline>, S: Room<Scope>> Call<P, D, S> {
    /// An attempt succeeded. Returns whether it is the first, and a test wants that lost.
    #[track_caller]
    pub fn loses_success(&mut self, name: &str) -> bool {
        let is_first = self.failing.get().is_none_or(|failing| !failing.injected.has_lost_success);
        let is_lost = is_first && Fault::LostReply.is_wanted_at(self.site, name);
        if is_lost {
            self.discard_attempt().has_lost_success = true;
            Fault::LostReply.announce(self.site, name, "lost its first success");
        }
        is_lost
    }

    /// At which of its pendings a test wants the next attempt dropped, if at any.
    pub fn interruption(&self, name: &str) -> Interruption {
        let dropped = self.failing.get().map_or(0, |failing| failing.injected.interruptions);
        let has_completed = self.next_attempt() - 1 > dropped.into();
        let is_due = !has_completed && dropped < MOST_INTERRUPTIONS;
        let is_wanted = is_due && Fault::Interruption.is_wanted_at(self.site, name);
        Interruption { pendings_to_pass: is_wanted.then_some(dropped) }
    }

    /// That attempt has been dropped.
    #[track_caller]
    pub fn interrupted(&mut self, name: &str) {
        let injected = self.discard_attempt();
        injected.interruptions += 1;
        let what = format!("was dropped at pending {}", injected.interruptions);
        Fault::Interruption.announce(self.site, name, &what);
    }

    /// The attempt keeps its number, but no limit counts it.
    fn discard_attempt(&mut self) -> &mut Injected {
        let failing = self.parts().0;
        failing.history.attempts = failing.history.attempts.saturating_add(1);
        &mut failing.injected
    }
}

/// Raced against an attempt, it is polled each time that the attempt is pending, and wins at the
/// chosen one.
#[derive(Debug, Default)]
pub struct Interruption {
    /// `None` if the attempt is left alone.
    pendings_to_pass: Option<u8>,
}

impl Interruption {
    /// Drops `attempt` if this ends first.
    pub fn limit<F: Future>(self, attempt: F) -> Race<F, Self> {
        Race::new(attempt, self)
    }
}

impl Future for Interruption {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        if self.pendings_to_pass == Some(0) {
            return Poll::Ready(());
        }
        self.pendings_to_pass = self.pendings_to_pass.map(|pendings| pendings - 1);
        Poll::Pending
    }
}
