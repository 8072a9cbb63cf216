use std::boxed::Box;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::pin::Pin;
use std::task::{Context, Poll};

/// Any timer. It is boxed, to keep it out of the future of every call that never fails.
///
/// It has every auto trait, so that a future which has one without the attribute keeps it.
pub struct Timer(Pin<Box<dyn Future<Output = ()> + Send + Sync>>);

impl UnwindSafe for Timer {}
impl RefUnwindSafe for Timer {}

impl Timer {
    pub(crate) fn new(timer: impl Future<Output = ()> + Send + Sync + 'static) -> Self {
        Self(Box::pin(timer))
    }
}

impl Future for Timer {
    type Output = ();

    #[cold]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        self.0.as_mut().poll(cx)
    }
}

impl fmt::Debug for Timer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timer").finish_non_exhaustive()
    }
}
