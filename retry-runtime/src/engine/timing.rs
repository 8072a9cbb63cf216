//! The ways in which an engine holds its deadline.

use crate::policy::limits::Deadline;

/// A deadline, or none.
pub trait Timing {
    /// The deadline.
    fn deadline(&self) -> Option<&Deadline>;

    /// The deadline, to postpone.
    fn deadline_mut(&mut self) -> Option<&mut Deadline>;
}

/// A call that is known at compile time to have no deadline.
#[derive(Debug)]
pub struct Untimed;

/// A call that may have one.
pub(crate) type Timed = Option<Deadline>;

impl Timing for Untimed {
    #[inline]
    fn deadline(&self) -> Option<&Deadline> {
        None
    }

    #[inline]
    fn deadline_mut(&mut self) -> Option<&mut Deadline> {
        None
    }
}

impl<D: core::borrow::BorrowMut<Deadline>> Timing for Option<D> {
    fn deadline(&self) -> Option<&Deadline> {
        self.as_ref().map(D::borrow)
    }

    fn deadline_mut(&mut self) -> Option<&mut Deadline> {
        self.as_mut().map(D::borrow_mut)
    }
}
