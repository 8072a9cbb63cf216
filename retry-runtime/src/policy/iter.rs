use core::iter::Fuse;
use core::time::Duration;

use super::back_off::{BackOff, BackOffExecution};

/// A policy made of any list or iterator of waits. It stops where they end.
///
/// ```
/// use reattempt::{IterBackOff, retry};
/// use std::time::Duration;
///
/// #[retry(policy = IterBackOff::new((1..4).map(|n| Duration::from_millis(n * n))), attempt = n)]
/// fn call() -> Result<(), u32> {
///     Err(n)
/// }
///
/// assert_eq!(call(), Err(4));
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct IterBackOff<I>(I);

impl<I: IntoIterator<Item = Duration> + Clone> IterBackOff<I> {
    /// Each run goes through a fresh clone of `waits`.
    pub const fn new(waits: I) -> Self {
        Self(waits)
    }
}

impl<I: IntoIterator<Item = Duration> + Clone> BackOff for IterBackOff<I> {
    type Execution = IterExecution<I::IntoIter>;

    fn start(&self) -> Self::Execution {
        IterExecution(self.0.clone().into_iter().fuse())
    }
}

/// One run through an [`IterBackOff`].
///
/// ```
/// use reattempt::{BackOff, BackOffExecution, IterBackOff};
/// use std::time::Duration;
///
/// let mut execution = IterBackOff::new([Duration::ZERO]).start();
/// assert_eq!(execution.next_back_off(), Some(Duration::ZERO));
/// assert_eq!(execution.next_back_off(), None);
/// ```
#[derive(Clone, Debug)]
pub struct IterExecution<I>(Fuse<I>);

impl<I: Iterator<Item = Duration>> BackOffExecution for IterExecution<I> {
    fn next_back_off(&mut self) -> Option<Duration> {
        self.0.next()
    }
}
