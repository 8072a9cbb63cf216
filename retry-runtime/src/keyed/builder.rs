use std::boxed::Box;
use std::fmt::{self, Debug};
use std::string::String;
use std::sync::Arc;
use std::time::Duration;
use std::vec::Vec;

use super::settings::{Settings, erase};
use super::supervisor::Supervisor;
use super::{CancellationToken, Exit, Key, Keyed};
use crate::platform::{HasClock, Platform};
use crate::{BackOff, FixedBackOff};

const DEFAULT_GRACE_PERIOD: Duration = Duration::from_secs(10);

impl<K: Key, E: Debug + Send + Sync + 'static> Keyed<K, E> {
    /// Begins a supervisor that runs `routine` for each key. The routine should return soon after
    /// its token is cancelled.
    pub fn builder<F, Run>(routine: F) -> Builder<K, E>
    where
        F: Fn(K, CancellationToken) -> Run + Send + Sync + 'static,
        Run: Future<Output = Result<(), E>> + Send + 'static,
    {
        Self::builder_with_data(|_| (), move |key, (), stop| routine(key, stop))
    }
}

impl<K: Key, E: Debug + Send + Sync + 'static, D: Clone + Send + Sync + 'static> Keyed<K, E, D> {
    /// Like [`builder`](Keyed::builder), with data for each key.
    ///
    /// `data` is called when a key is inserted or reset. Each run gets a clone, so put state that
    /// runs should share behind an `Arc`.
    pub fn builder_with_data<F, Run>(
        data: impl Fn(&K) -> D + Send + Sync + 'static,
        routine: F,
    ) -> Builder<K, E, D>
    where
        F: Fn(K, D, CancellationToken) -> Run + Send + Sync + 'static,
        Run: Future<Output = Result<(), E>> + Send + 'static,
    {
        let routine = Arc::new(routine);
        Builder(Settings {
            spawn: Box::new(move |driver, runtime| driver.spawn(Arc::clone(&routine), runtime)),
            data: Box::new(data),
            policy: erase(None::<FixedBackOff>),
            policy_for: None,
            is_final: None,
            listeners: Vec::new(),
            release_delay: Duration::ZERO,
            grace_period: DEFAULT_GRACE_PERIOD,
            reset_after: None,
            parent: None,
            name: "keyed".into(),
        })
    }
}

/// Sets up a [`Keyed`] supervisor.
#[must_use = "nothing runs until `build` is called"]
pub struct Builder<K, E, D = ()>(Settings<K, E, D>);

impl<K: Key, E: Send + Sync + 'static, D: Send + Sync + 'static> Builder<K, E, D> {
    /// One policy for all keys, each with its own run through it. Replaces
    /// [`back_off`](Self::back_off). With neither, a failure is final.
    pub fn retry<B>(mut self, policy: B) -> Self
    where
        B: BackOff<Execution: Send> + Send + Sync + 'static,
    {
        self.0.policy = erase(policy);
        self.0.policy_for = None;
        self
    }

    /// A policy for each key, chosen when it is inserted or reset. Replaces [`retry`](Self::retry).
    ///
    /// Return an `Option`, whose `None` makes a failure final. To mix kinds of policy, return
    /// [`Policy`](crate::Policy) or [`DynBackOff`](crate::DynBackOff).
    pub fn back_off<B>(mut self, policy_for: impl Fn(&K) -> B + Send + Sync + 'static) -> Self
    where
        B: BackOff<Execution: Send> + Send + Sync + 'static,
    {
        self.0.policy_for = Some(Box::new(move |key| erase(policy_for(key))));
        self
    }

    /// Makes the errors that `is_final` picks end the key's retries. Replaces an earlier test.
    pub fn give_up_if(mut self, is_final: impl Fn(&E) -> bool + Send + Sync + 'static) -> Self {
        self.0.is_final = Some(Box::new(is_final));
        self
    }

    /// Starts the backoff afresh after a run that lasted this long. Off by default.
    pub fn reset_after(mut self, healthy: Duration) -> Self {
        self.0.reset_after = Some(healthy);
        self
    }

    /// Lets a removed key carry on this long, in case it is wanted again. Zero by default.
    pub fn release_delay(mut self, delay: Duration) -> Self {
        self.0.release_delay = delay;
        self
    }

    /// How long a routine may take to stop before it is dropped. 10 s by default.
    pub fn grace_period(mut self, grace: Duration) -> Self {
        self.0.grace_period = grace;
        self
    }

    /// Shuts the supervisor down when `parent` is cancelled.
    pub fn parent(mut self, parent: &CancellationToken) -> Self {
        self.0.parent = Some(parent.child_token());
        self
    }

    /// Adds a listener that is called after every run, on that key's task. It should not block.
    pub fn on_exit(mut self, listener: impl Fn(&Exit<'_, K, E>) + Send + Sync + 'static) -> Self {
        self.0.listeners.push(Box::new(listener));
        self
    }

    /// The name in logs and metrics. `"keyed"` by default.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.0.name = name.into();
        self
    }

    /// The supervisor, with no keys. Its routines run on the current tokio runtime.
    ///
    /// # Panics
    ///
    /// Outside a tokio runtime, or in one that has no timers.
    #[track_caller]
    pub fn build(self) -> Keyed<K, E, D>
    where
        for<'a> Platform<'a>: HasClock,
    {
        // Fail here, not at some key's first retry.
        drop(tokio::time::sleep(Duration::ZERO));
        Keyed::new(Supervisor::start(self.0, tokio::runtime::Handle::current()))
    }
}

impl<K, E, D> Debug for Builder<K, E, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("name", &self.0.name).finish_non_exhaustive()
    }
}
