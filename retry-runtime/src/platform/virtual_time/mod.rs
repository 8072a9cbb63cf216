//! The virtual time that a `VirtualTime` guard puts in force on its thread.

mod lane;
mod queue;
mod timeline;
mod wait;

pub use lane::Lane;
pub(crate) use lane::Skipped;
pub(crate) use timeline::Timeline;
pub(crate) use wait::{advance, block, sleep};
