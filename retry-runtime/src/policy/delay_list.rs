use core::ops::Deref;
use core::time::Duration;

/// A list of waits that is cloned without allocating.
#[derive(Clone, Debug)]
pub(crate) struct DelayList {
    pub(crate) constant: &'static [Duration],
    pub(crate) owned: OwnedDelays,
}

/// A list that was made at run time, which takes the place of the constant one.
#[cfg(feature = "std")]
pub(crate) type OwnedDelays = Option<std::sync::Arc<std::vec::Vec<Duration>>>;
#[cfg(not(feature = "std"))]
pub(crate) type OwnedDelays = Option<&'static &'static [Duration]>;

impl DelayList {
    pub(crate) const fn constant(delays: &'static [Duration]) -> Self {
        Self { constant: delays, owned: None }
    }

    #[cfg(feature = "std")]
    #[inline]
    pub(crate) fn owned(delays: std::vec::Vec<Duration>) -> Self {
        Self { constant: &[], owned: Some(delays.into()) }
    }
}

impl Deref for DelayList {
    type Target = [Duration];

    fn deref(&self) -> &[Duration] {
        self.owned.as_ref().map_or(self.constant, |owned| owned)
    }
}
