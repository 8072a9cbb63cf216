//! State that a call shows, through a thread-local, to the calls made inside it.

use core::pin::Pin;
use core::task::{Context, Poll};

/// Something that can be put in force on the current thread.
pub trait Scope {
    /// Keeps it in force until dropped.
    type Guard;

    /// Puts it in force.
    fn enter(&self) -> Self::Guard;
}

impl<S: Scope> Scope for &S {
    type Guard = S::Guard;

    fn enter(&self) -> S::Guard {
        S::enter(self)
    }
}

/// Puts `scope` in force during each poll of `future`. So the scope follows the future from thread
/// to thread, and other futures on those threads never see it.
#[inline]
pub fn scoped<S: Scope, F: Future>(scope: S, future: F) -> Scoped<S, F> {
    Scoped { scope, future }
}

pin_project_lite::pin_project! {
    /// The future of [`scoped`].
    #[derive(Debug)]
    pub struct Scoped<S, F> {
        scope: S,
        #[pin]
        future: F,
    }
}

impl<S: Scope, F: Future> Future for Scoped<S, F> {
    type Output = F::Output;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<F::Output> {
        let this = self.project();
        let _entered = this.scope.enter();
        this.future.poll(cx)
    }
}
