//! `case(..)`: a schedule and a count for one kind of error.

use core::time::Duration;

use crate::clock::Deadline;
use crate::policy::BackOffExecution;

/// One `case`, and how far its errors have taken it.
#[derive(Debug)]
pub struct Case<E: ?Sized> {
    retries_left: Option<u32>,
    /// Only a `policy = ..` can bring one.
    pub(super) deadline: Option<Deadline>,
    /// If not, the waits are left to the call's own policy.
    has_waits: bool,
    pub(super) execution: E,
}

/// A case, whatever its policy.
pub(super) type AnyCase<'a> = Case<dyn BackOffExecution + 'a>;

impl<E: BackOffExecution> Case<Option<E>> {
    /// A case that no error has matched yet.
    pub fn new(mut execution: Option<E>, max_retries: Option<u32>) -> Self {
        let deadline = execution.take_deadline().map(Deadline::start_unscoped);
        Self { retries_left: max_retries, deadline, has_waits: execution.is_some(), execution }
    }
}

impl AnyCase<'_> {
    /// `own` is the wait that the call's own policy would take.
    pub(super) fn next_wait(&mut self, own: Duration) -> Option<Duration> {
        if let Some(left) = &mut self.retries_left {
            *left = left.checked_sub(1)?;
        }
        if self.has_waits { self.execution.next_back_off() } else { Some(own) }
    }
}

/// A list of cases whose policies may differ in type: `(first, (second, ()))`.
pub trait Cases {
    /// Case number `index`, from 0.
    fn get(&mut self, index: usize) -> Option<&mut AnyCase<'_>>;

    /// Starts each case afresh, but for a deadline that is running and ends sooner.
    fn renew(&mut self, fresh: Self);
}

impl Cases for () {
    fn get(&mut self, _: usize) -> Option<&mut AnyCase<'_>> {
        None
    }

    fn renew(&mut self, (): ()) {}
}

impl<E: BackOffExecution, Rest: Cases> Cases for (Case<E>, Rest) {
    fn get(&mut self, index: usize) -> Option<&mut AnyCase<'_>> {
        match index.checked_sub(1) {
            Some(index) => self.1.get(index),
            None => Some(&mut self.0),
        }
    }

    fn renew(&mut self, (first, rest): Self) {
        let deadlines = self.0.deadline.take().into_iter().chain(first.deadline);
        self.0 = Case { deadline: deadlines.min_by_key(Deadline::time_left), ..first };
        self.1.renew(rest);
    }
}
