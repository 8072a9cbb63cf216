//! Without `std` nothing can be installed, so no call is steered.

use core::ops::RangeInclusive;
use core::time::Duration;

use crate::call::Site;
use crate::events::Reason;

#[derive(Default)]
pub(crate) struct Steering {}

impl Steering {
    pub(crate) fn follow(&mut self, _: &Site, _: Option<&str>) {}

    pub(crate) fn next_wait(
        &mut self,
        _: Duration,
        _: u32,
        _: Duration,
    ) -> Result<Option<Duration>, Reason> {
        Ok(None)
    }

    pub(crate) fn draw(&mut self, _: RangeInclusive<Duration>) -> Option<Duration> {
        None
    }

    pub(crate) fn pattern(&self) -> Option<&str> {
        None
    }
}
