mod durations;
mod jitter;
pub mod properties;
mod schedules;
mod spring;
