//! A key's policy, with its type erased so that it stays out of `Keyed`'s.

use std::boxed::Box;
use std::sync::Arc;
use std::time::Duration;

use super::panics::Contained;
use crate::engine::{Engine, Source, Waits};
use crate::policy::limits::Deadline;
use crate::policy::{BackOff, BackOffExecution, Policy};

/// The failures of one key since it was last healthy. Few have a deadline, so that is boxed.
pub(super) type Streak = Engine<KeyWaits, Option<Box<Deadline>>>;

#[derive(Clone)]
pub(super) enum KeyPolicy {
    /// Every streak shares the one copy.
    BuiltIn(Arc<Policy>),
    Custom(Arc<dyn Fn() -> KeyWaits + Send + Sync>),
}

impl KeyPolicy {
    pub(super) fn new(policy: impl BackOff<Execution: Send> + Send + Sync + 'static) -> Self {
        let policy = Contained::new(policy);
        match policy.to_policy() {
            Some(built_in) => Self::BuiltIn(Arc::new(built_in)),
            None => Self::Custom(Arc::new(move || {
                KeyWaits::Custom(Box::new(Contained::new(policy.start())))
            })),
        }
    }

    pub(super) fn start(&self) -> Streak {
        let waits = match self {
            Self::BuiltIn(policy) => KeyWaits::BuiltIn(Arc::clone(policy)),
            Self::Custom(start) => start(),
        };
        Engine::driven_by_hand(waits, |deadline| deadline.map(Box::new))
    }
}

pub(super) enum KeyWaits {
    BuiltIn(Arc<Policy>),
    Custom(Box<dyn Waits + Send>),
}

impl Waits for KeyWaits {
    fn source(&mut self) -> Source<'_> {
        match self {
            Self::BuiltIn(policy) => Source::Data(policy),
            Self::Custom(execution) => execution.source(),
        }
    }

    fn take_deadline(&mut self) -> Option<Duration> {
        match self {
            Self::BuiltIn(policy) => policy.deadline,
            Self::Custom(execution) => execution.take_deadline(),
        }
    }
}

impl<E: BackOffExecution> Waits for Contained<E> {
    fn source(&mut self) -> Source<'_> {
        Source::of(self.get_mut())
    }

    fn take_deadline(&mut self) -> Option<Duration> {
        self.get_mut().take_deadline()
    }
}
