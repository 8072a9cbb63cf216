mod data;
mod durations;
mod jitter;
mod pinned;
pub mod properties;
mod schedules;
mod spring;
