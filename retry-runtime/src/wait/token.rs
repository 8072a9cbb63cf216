use std::collections::BTreeMap;
use std::future::poll_fn;
use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};

/// Ends waits early, in sync and async functions alike. Clones share one state.
///
/// ```
/// use reattempt::{CancelToken, retry};
///
/// #[retry(fixed("1h"), forever, cancel = stop)]
/// fn connect(stop: &CancelToken) -> Result<(), &'static str> {
///     Err("refused")
/// }
///
/// let stop = CancelToken::new();
/// std::thread::scope(|scope| {
///     let call = scope.spawn(|| connect(&stop));
///     stop.cancel();
///     assert_eq!(call.join().unwrap(), Err("refused"));
/// });
/// ```
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<Mutex<State>>);

#[derive(Debug, Default)]
struct State {
    is_cancelled: bool,
    next_waiter: u64,
    waiters: BTreeMap<u64, Waker>,
}

impl CancelToken {
    /// A token that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends every wait on this token, now and later.
    pub fn cancel(&self) {
        let mut state = self.state();
        state.is_cancelled = true;
        let waiters = mem::take(&mut state.waiters);
        drop(state);
        waiters.into_values().for_each(Waker::wake);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.state().is_cancelled
    }

    /// Ends when the token is cancelled.
    pub async fn cancelled(&self) {
        let waiter = Waiter::new(self);
        poll_fn(|cx| waiter.poll(cx.waker())).await;
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Takes its waker back when dropped, so that a long-lived token does not collect them.
///
/// Wakers are dropped outside the lock: one may own a task that holds another waiter.
struct Waiter<'a> {
    token: &'a CancelToken,
    id: u64,
}

impl<'a> Waiter<'a> {
    fn new(token: &'a CancelToken) -> Self {
        let mut state = token.state();
        state.next_waiter += 1;
        Self { token, id: state.next_waiter }
    }

    fn poll(&self, waker: &Waker) -> Poll<()> {
        let mut state = self.token.state();
        if state.is_cancelled {
            return Poll::Ready(());
        }
        let _replaced = state.waiters.insert(self.id, waker.clone());
        drop(state);
        Poll::Pending
    }
}

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        let _removed = self.token.state().waiters.remove(&self.id);
    }
}

#[cfg(test)]
mod tests {
    use std::boxed::Box;
    use std::task::Context;

    use super::*;

    #[test]
    fn a_wait_that_is_dropped_leaves_no_waker_behind() {
        let token = CancelToken::new();
        let mut wait = Box::pin(token.cancelled());
        assert!(wait.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
        assert_eq!(token.state().waiters.len(), 1);
        drop(wait);
        assert!(token.state().waiters.is_empty());
    }
}
