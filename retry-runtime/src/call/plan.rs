//! A policy as a call holds it until its first failure.
//!
//! Every wait comes from a [`BackOffExecution`]. A policy of the user's is started before the first
//! attempt, because the body may change or drop it. Nobody can tell when a built-in one starts, so
//! that is put off until it is needed, which keeps a success cheap and its future small.

use core::time::Duration;

use super::site::Site;
use crate::policy::{BackOff, BackOffExecution, BuiltIn, OwnedDelays, Policy, Run, Terms};

/// A policy that is ready to start.
pub trait Plan {
    /// What it starts.
    type Execution: BackOffExecution;

    /// Called once at most.
    fn start(&mut self, site: &'static Site) -> Self::Execution;
}

/// A plan, and its policy's deadline, which the call takes over.
pub(crate) type WithDeadline<P> = (P, Option<Duration>);

/// The site's constant policy. A written deadline is never part of that.
#[derive(Debug)]
pub struct Written;

impl Plan for Written {
    type Execution = Run<&'static Site>;

    fn start(&mut self, site: &'static Site) -> Self::Execution {
        if site.keeps_seed { Run::new(site) } else { Run::reseeding(site) }
    }
}

/// A copy of a built-in policy, so that the body may change the original.
#[derive(Debug)]
pub struct Copied {
    owned_delays: OwnedDelays,
    terms: Terms,
}

impl Copied {
    #[inline]
    pub(super) fn new(Policy { owned_delays, terms, deadline }: Policy) -> WithDeadline<Self> {
        (Self { owned_delays, terms }, deadline)
    }
}

impl Plan for Copied {
    type Execution = Run<Policy>;

    #[inline]
    fn start(&mut self, _: &'static Site) -> Run<Policy> {
        Run::new(Policy {
            owned_delays: self.owned_delays.take(),
            terms: self.terms,
            deadline: None,
        })
    }
}

/// The values of a written schedule that are known only at run time, and the code that makes a policy
/// of them. That runs at the first failure, so a success only reads the values.
#[derive(Debug)]
pub struct Deferred<V> {
    values: V,
    build: fn(V) -> Policy,
}

impl<V> Deferred<V> {
    /// A written deadline is no part of the policy.
    pub fn new(values: V, build: fn(V) -> Policy) -> WithDeadline<Self> {
        (Self { values, build }, None)
    }
}

impl<V: Copy> Plan for Deferred<V> {
    type Execution = Run<Policy>;

    fn start(&mut self, _: &'static Site) -> Run<Policy> {
        Run::new((self.build)(self.values))
    }
}

/// An execution that has been started already.
#[derive(Debug)]
pub struct Started<E>(Option<E>);

impl<E: BackOffExecution> Started<E> {
    pub(crate) fn new(mut execution: E) -> WithDeadline<Self> {
        let deadline = execution.take_deadline();
        (Self(Some(execution)), deadline)
    }
}

impl<E: BackOffExecution> Plan for Started<E> {
    type Execution = Option<E>;

    fn start(&mut self, _: &'static Site) -> Option<E> {
        self.0.take()
    }
}

/// Calls `$method` of [`Found`] for the value of `policy = EXPR`, in two method lookups. The first
/// looks through any pointer or guard until it finds a `BackOff`. The second tries the inherent
/// method, for a built-in policy, before the one of [`AnyPolicy`].
#[doc(hidden)]
#[macro_export]
macro_rules! __find_policy {
    ($policy:expr, $method:ident) => {{
        use $crate::__private::{AnyPolicy as _, AsPolicy as _};
        $crate::__private::Found($policy.as_retry_policy()).$method()
    }};
}

/// The first lookup.
pub trait AsPolicy {
    /// The policy itself.
    fn as_retry_policy(&self) -> &Self {
        self
    }
}

impl<B: BackOff + ?Sized> AsPolicy for B {}

/// The policy that the first lookup found.
#[derive(Debug)]
pub struct Found<'a, B: ?Sized>(pub &'a B);

impl<B: BuiltIn + ?Sized> Found<'_, B> {
    /// A copy of it, for the call.
    #[inline]
    pub fn retry_plan(self) -> WithDeadline<Copied> {
        Copied::new(self.0.copy())
    }
}

/// The second lookup, for any policy.
pub trait AnyPolicy<B: BackOff + ?Sized>: Sized {
    /// A run through it, for a `case`.
    fn retry_execution(self) -> B::Execution;

    /// A run through it, for the call.
    fn retry_plan(self) -> WithDeadline<Started<B::Execution>> {
        Started::new(self.retry_execution())
    }
}

impl<B: BackOff + ?Sized> AnyPolicy<B> for Found<'_, B> {
    fn retry_execution(self) -> B::Execution {
        self.0.start()
    }
}
