//! Without `std` there is no lock, and so no cooldown.

use core::time::Duration;

/// Has no values, so a call needs no `cfg` of its own.
#[derive(Debug)]
pub enum Cooldown {}

impl Cooldown {
    pub(crate) fn extend(&self, _: Duration) {}

    pub(crate) fn running(&self) -> Option<(Duration, u64)> {
        match *self {}
    }
}
