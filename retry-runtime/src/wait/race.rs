use core::pin::Pin;
use core::task::{Context, Poll};

pin_project_lite::pin_project! {
    /// Ends with `Ok` if `favourite` is ready, or else with `Err` if `other` is.
    ///
    /// An `async fn` would do, but would hold each future twice: as an argument, and pinned.
    #[derive(Debug)]
    pub struct Race<A, B> {
        #[pin]
        favourite: A,
        #[pin]
        other: B,
    }
}

impl<A, B> Race<A, B> {
    pub(super) fn new(favourite: A, other: B) -> Self {
        Self { favourite, other }
    }
}

impl<A: Future, B: Future> Future for Race<A, B> {
    type Output = Result<A::Output, B::Output>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let race = self.project();
        match race.favourite.poll(cx) {
            Poll::Ready(output) => Poll::Ready(Ok(output)),
            Poll::Pending => race.other.poll(cx).map(Err),
        }
    }
}
