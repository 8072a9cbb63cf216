//! Gathers the waits of `delays` from text or serde, which takes an allocator.

use super::value::Value;
use crate::error::PolicyError;
use crate::policy::schedule::DelayList;

#[derive(Default)]
pub(super) struct Collector {
    #[cfg(feature = "std")]
    delays: std::vec::Vec<core::time::Duration>,
}

#[cfg(feature = "std")]
impl Collector {
    #[inline]
    pub(super) fn push(&mut self, value: Value<'_>) -> Result<(), PolicyError> {
        crate::policy::rules::delay_count(self.delays.len() + 1)?;
        self.delays.push(value.duration("delays")?);
        Ok(())
    }

    #[inline]
    pub(super) fn finish(self) -> DelayList {
        DelayList::Owned(self.delays.into())
    }
}

#[cfg(not(feature = "std"))]
impl Collector {
    #[inline]
    pub(super) fn push(&mut self, _: Value<'_>) -> Result<(), PolicyError> {
        Err(PolicyError::phrase("delays", "can be read from data only with the `std` feature"))
    }

    #[inline]
    pub(super) fn finish(self) -> DelayList {
        DelayList::Constant(&[])
    }
}
