//! A key's policy, with its type erased so that it stays out of `Keyed`'s.

use std::boxed::Box;
use std::sync::Arc;

use super::panics::Contained;
use crate::call::{Call, Plan, Site, Started, WithDeadline};
use crate::clock::Deadline;
use crate::policy::{BackOff, BackOffExecution, Policy, Run, forward_execution};

/// A key from a failure until it finishes or gives up. Few have a deadline, so that is boxed.
pub(super) type KeyCall = Call<NoPlan, (), Option<Box<Deadline>>>;

type AnyExecution = Box<dyn BackOffExecution + Send>;

#[derive(Clone)]
pub(super) enum KeyPolicy {
    /// Every streak shares the one copy.
    BuiltIn(Arc<Policy>),
    Custom(Arc<dyn Fn() -> AnyExecution + Send + Sync>),
}

impl KeyPolicy {
    pub(super) fn new(policy: impl BackOff<Execution: Send> + Send + Sync + 'static) -> Self {
        let policy = Contained::new(policy);
        match policy.to_policy() {
            Some(built_in) => Self::BuiltIn(Arc::new(built_in)),
            None => Self::Custom(Arc::new(move || Box::new(policy.start()))),
        }
    }

    /// A policy of the user's cannot be compared, and may read a config each time that it starts.
    pub(super) fn is_known_to_equal(&self, other: &Self) -> bool {
        matches!((self, other), (Self::BuiltIn(one), Self::BuiltIn(other)) if one == other)
    }

    pub(super) fn start(self) -> WithDeadline<Started<KeyExecution>> {
        Started::new(match self {
            Self::BuiltIn(policy) => KeyExecution::BuiltIn(Run::new(policy)),
            Self::Custom(start) => KeyExecution::Custom(Contained::new(start())),
        })
    }
}

pub(super) enum KeyExecution {
    BuiltIn(Run<Arc<Policy>>),
    Custom(Contained<AnyExecution>),
}

impl BackOffExecution for KeyExecution {
    forward_execution!(|self| Some::<&mut dyn BackOffExecution>(match self {
        Self::BuiltIn(run) => run,
        Self::Custom(execution) => execution.get_mut(),
    }));
}

/// A key's call is made at a failure and begins a streak at once, so it has no policy to hold.
pub(super) struct NoPlan;

impl Plan for NoPlan {
    type Execution = Option<KeyExecution>;

    fn start(&mut self, _: &'static Site) -> Self::Execution {
        None
    }
}
