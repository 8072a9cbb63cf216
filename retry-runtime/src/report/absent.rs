//! With nobody to tell, a call keeps nothing for reports.

use super::{Description, Event};
use crate::call::Site;

#[derive(Default)]
pub(crate) struct Reporter {}

impl Reporter {
    pub(crate) fn rename(&mut self, _: &str) {}

    pub(crate) fn begin_streak(&mut self) {}

    pub(crate) fn report(&mut self, _: &'static Site, _: u32, _: Event<'_>, _: Description<'_>) {}

    pub(crate) fn succeeded(&mut self, _: u32, _: Description<'_>) {}
}
