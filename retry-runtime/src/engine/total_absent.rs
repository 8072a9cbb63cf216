//! Without `std` there is no `total_retries`, so no allowance is ever in force.

use core::time::Duration;

use crate::policy::limits::Deadline;
use crate::scope::Scope;

/// The `HasStd` bound keeps generated code from making one.
#[derive(Debug)]
pub struct Total;

impl Scope for Total {
    type Guard = Self;

    fn enter(&self) -> Self {
        Self
    }
}

pub(super) fn new(_: u32, _: Option<&Deadline>) -> Total {
    Total
}

pub(super) fn has_one_left() -> bool {
    true
}

pub(super) fn take_one() {}

pub(super) fn take_all() {}

pub(super) fn time_left() -> Option<Duration> {
    None
}
