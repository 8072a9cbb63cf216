//! A server with a fixed capacity and one outage.

use std::ops::Range;

/// Requests a second.
pub const CAPACITY: u32 = 10_000;
pub const OUTAGE_SECONDS: Range<u32> = 10..40;
/// Turning a request away takes this share of the work of serving it.
const REJECTION_COST: f64 = 0.05;
/// The server turns requests away once it is this far behind.
const BACKLOG_MS: f64 = 100.0;

#[derive(Default)]
pub struct Server {
    busy_until_ms: f64,
}

impl Server {
    pub fn serves(&mut self, now_ms: u32) -> bool {
        if OUTAGE_SECONDS.contains(&(now_ms / 1000)) {
            return false;
        }
        let now = f64::from(now_ms);
        let backlog = (self.busy_until_ms - now).max(0.0);
        let has_room = backlog < BACKLOG_MS;
        let work = if has_room { 1.0 } else { REJECTION_COST } * 1000.0 / f64::from(CAPACITY);
        // Beyond twice the backlog, connections are dropped before they cost anything.
        self.busy_until_ms = now + (backlog + work).min(2.0 * BACKLOG_MS);
        has_room
    }
}
