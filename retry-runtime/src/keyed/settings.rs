//! What the builder collects: the user's code and timings.

use std::boxed::Box;
use std::string::String;
use std::sync::Arc;
use std::time::Duration;
use std::vec::Vec;

use tokio::runtime::Handle;

use super::driver::Driver;
use super::{CancellationToken, Exit};
use crate::decision::Retrier;
use crate::platform::Clock;
use crate::policy::execution::LeanExecution;
use crate::{BackOff, BackOffExecution};

/// The failures of one key since it last succeeded.
pub(super) type Streak = Box<Retrier<dyn BackOffExecution + Send>>;

/// A policy of any type. It starts a streak.
pub(super) type AnyPolicy = Box<dyn Fn() -> Streak + Send + Sync>;

pub(super) fn erase<B>(policy: B) -> AnyPolicy
where
    B: BackOff<Execution: Send> + Send + Sync + 'static,
{
    fn streak(execution: impl BackOffExecution + Send + 'static) -> Streak {
        Box::new(Retrier::new(execution, Clock::Task))
    }
    match policy.to_policy().map(Arc::new) {
        Some(shared) => Box::new(move || streak(LeanExecution::new(Arc::clone(&shared)))),
        None => Box::new(move || streak(policy.start())),
    }
}

type Of<T, R> = Box<dyn Fn(&T) -> R + Send + Sync>;
type Listener<K, E> = Box<dyn Fn(&Exit<'_, K, E>) + Send + Sync>;
type Spawner<K, E, D> = Box<dyn Fn(Driver<K, E, D>, &Handle) + Send + Sync>;

pub(super) struct Settings<K, E, D> {
    /// Holds the routine, whose type is thus kept out of `Keyed`'s.
    pub(super) spawn: Spawner<K, E, D>,
    pub(super) data: Of<K, D>,
    pub(super) policy: AnyPolicy,
    /// Takes the place of `policy`.
    pub(super) policy_for: Option<Of<K, AnyPolicy>>,
    pub(super) is_final: Option<Of<E, bool>>,
    pub(super) listeners: Vec<Listener<K, E>>,
    pub(super) release_delay: Duration,
    pub(super) grace_period: Duration,
    pub(super) reset_after: Option<Duration>,
    /// A child of the user's token, so that we may cancel it too.
    pub(super) parent: Option<CancellationToken>,
    pub(super) name: String,
}

/// A key with what the user's constructors made for it. A reset makes a new one.
pub(super) struct Tenant<K, D> {
    pub(super) key: K,
    pub(super) data: D,
    policy: Option<AnyPolicy>,
}

impl<K, E, D> Settings<K, E, D> {
    pub(super) fn tenant(&self, key: K) -> Arc<Tenant<K, D>> {
        let policy = self.policy_for.as_ref().map(|policy_for| policy_for(&key));
        Arc::new(Tenant { data: (self.data)(&key), policy, key })
    }

    pub(super) fn start_streak(&self, tenant: &Tenant<K, D>) -> Streak {
        tenant.policy.as_ref().unwrap_or(&self.policy)()
    }
}
