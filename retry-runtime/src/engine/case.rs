//! `case(..)`: a schedule and a count for one kind of error.

use core::time::Duration;

use super::waits::{Source, Waits};
use crate::policy::limits::Deadline;
use crate::policy::progress::Progress;

/// One `case`, and how far its errors have taken it.
#[derive(Debug)]
pub struct Case<W> {
    /// `None` leaves the waits to the call's own policy.
    waits: Option<W>,
    max_retries: Option<u32>,
    progress: Progress,
    /// Only a `policy = ..` can bring one.
    deadline: Option<Deadline>,
}

impl<W: Waits> Case<W> {
    /// A case that no error has matched yet.
    #[inline]
    pub fn new(mut waits: Option<W>, max_retries: Option<u32>) -> Self {
        let deadline = waits.as_mut().and_then(W::take_deadline).map(Deadline::start_without_lane);
        Self { waits, max_retries, progress: Progress::START, deadline }
    }
}

/// A [`Case`], with its type erased.
#[expect(missing_debug_implementations, reason = "an execution need not be `Debug`")]
pub struct CaseParts<'a> {
    pub(super) source: Option<Source<'a>>,
    pub(super) progress: &'a mut Progress,
    pub(super) deadline: Option<&'a Deadline>,
    max_retries: Option<u32>,
}

impl CaseParts<'_> {
    /// `own` is the wait that the call's own policy would take.
    pub(super) fn next_wait(&mut self, own: Duration) -> Option<Duration> {
        if self.max_retries.is_some_and(|max| self.progress.tally.retries >= max) {
            return None;
        }
        let wait = match &mut self.source {
            Some(source) => source.next(self.progress)?,
            None => own,
        };
        self.progress.tally.add(wait);
        Some(wait)
    }
}

/// A list of cases whose policies may differ in type: `(first, (second, ()))`.
pub trait Cases {
    /// Case number `index`, from 0.
    fn get(&mut self, index: usize) -> Option<CaseParts<'_>>;
}

impl Cases for () {
    #[inline]
    fn get(&mut self, _: usize) -> Option<CaseParts<'_>> {
        None
    }
}

impl<W: Waits, Rest: Cases> Cases for (Case<W>, Rest) {
    fn get(&mut self, index: usize) -> Option<CaseParts<'_>> {
        let (first, rest) = self;
        match index.checked_sub(1) {
            Some(index) => rest.get(index),
            None => Some(CaseParts {
                source: first.waits.as_mut().map(W::source),
                progress: &mut first.progress,
                deadline: first.deadline.as_ref(),
                max_retries: first.max_retries,
            }),
        }
    }
}
