//! The async waits in progress, in the order in which they end.

use std::collections::BTreeMap;
use std::task::Waker;
use std::time::Duration;

/// When a wait ends, and a number that puts equal ends in the order in which they began.
pub(super) type Ticket = (Duration, u64);

#[derive(Debug, Default)]
pub(super) struct Queue {
    wakers: BTreeMap<Ticket, Waker>,
    joined: u64,
}

pub(super) enum Place {
    First,
    Behind(Ticket),
    /// A later wait lost patience with it.
    Overtaken,
}

impl Queue {
    pub(super) fn join(&mut self, end: Duration) -> Ticket {
        self.joined += 1;
        self.wakers.insert((end, self.joined), Waker::noop().clone());
        (end, self.joined)
    }

    /// Where `ticket` stands. `waker` is kept for when it comes first.
    pub(super) fn place(&mut self, ticket: Ticket, waker: &Waker) -> Place {
        let Some(kept) = self.wakers.get_mut(&ticket) else { return Place::Overtaken };
        kept.clone_from(waker);
        match self.wakers.first_key_value() {
            Some((first, _)) if *first != ticket => Place::Behind(*first),
            _ => Place::First,
        }
    }

    /// Takes `ticket` out. Returns its waker and that of the wait which now comes first, for the
    /// caller to wake or drop once it holds no lock.
    pub(super) fn leave(&mut self, ticket: Ticket) -> [Option<Waker>; 2] {
        [self.wakers.remove(&ticket), self.wakers.values().next().cloned()]
    }
}
