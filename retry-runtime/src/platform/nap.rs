//! A timer for a target with one thread and no reactor.

use std::future::poll_fn;
use std::task::Poll;
use std::thread;
use std::time::{Duration, Instant};

/// Short enough that the executor's other tasks stay responsive, long enough to leave the CPU idle.
const NAP: Duration = Duration::from_millis(1);

/// Waits for `delay` in short sleeps of the thread, and yields after each.
pub(super) fn naps(delay: Duration) -> impl Future<Output = ()> {
    let started = Instant::now();
    poll_fn(move |cx| {
        let left = delay.saturating_sub(started.elapsed());
        if left.is_zero() {
            return Poll::Ready(());
        }
        thread::sleep(left.min(NAP));
        cx.waker().wake_by_ref();
        Poll::Pending
    })
}

#[cfg(test)]
mod tests {
    use std::pin::pin;
    use std::task::{Context, Waker};

    use super::*;

    #[test]
    fn it_yields_and_never_ends_early() {
        let mut cx = Context::from_waker(Waker::noop());
        assert!(pin!(naps(Duration::MAX)).poll(&mut cx).is_pending());

        let (started, delay) = (Instant::now(), NAP * 5);
        let mut timer = pin!(naps(delay));
        while timer.as_mut().poll(&mut cx).is_pending() {}
        assert!(started.elapsed() >= delay);
    }
}
