//! `on_retry = function` in an async function, where only types tell whether the hook is async.
//!
//! An async hook needs the outcome to cross an await. A sync one must not make it do so, or an
//! outcome that is not `Send` would cost the future its `Send`. So the hook is written at two places,
//! one on each side of the outcome's scope, and its pace picks the one that runs.

use core::future::{Ready, ready};
use core::marker::PhantomData;

use crate::wait::{Later, Now, Step};

/// Whether a step has to be awaited.
pub trait Pace: Default {
    const IS_ASYNC: bool;
}

impl Pace for Now {
    const IS_ASYNC: bool = false;
}

impl Pace for Later {
    const IS_ASYNC: bool = true;
}

/// Runs `hook` if it is sync, and then also gives what it returned.
pub fn hook_now<R: Step<P>, P: Pace>(hook: impl FnOnce() -> R) -> (P, Option<R::Output>) {
    (P::default(), if P::IS_ASYNC { None } else { hook().done() })
}

impl Now {
    /// Drops the outcome.
    pub fn hold<O>(self, _: O) -> Dropped<O> {
        Dropped(PhantomData)
    }
}

impl Later {
    /// Keeps the outcome.
    pub fn hold<O>(self, outcome: O) -> Kept<O> {
        Kept(Some(outcome))
    }
}

/// Where the outcome was. It is `Send` whatever `O` is.
#[derive(Debug)]
pub struct Dropped<O>(PhantomData<fn() -> O>);

impl<O> Dropped<O> {
    /// Does nothing, as the hook has run.
    pub fn finish<'a, R>(&'a mut self, _: impl FnOnce(&'a mut O) -> R) -> Ready<()> {
        ready(())
    }

    /// Nothing.
    pub fn take(&mut self) -> Option<O> {
        None
    }
}

/// The outcome, until it is taken.
#[derive(Debug)]
pub struct Kept<O>(Option<O>);

impl<O> Kept<O> {
    /// Starts the hook.
    pub fn finish<'a, R>(&'a mut self, hook: impl FnOnce(&'a mut O) -> R) -> R {
        hook(self.0.as_mut().expect("the hook runs before the outcome is taken"))
    }

    /// The outcome.
    pub fn take(&mut self) -> Option<O> {
        self.0.take()
    }
}
