//! Durations as text.
//!
//! ```text
//! duration = "0" | pair+ | iso
//! pair     = number unit                        spaces may stand between any two parts
//! number   = digits ["." digits] | "." digits   "_" may group digits
//! unit     = ns | us | µs | ms | s | m | h | d, or a long name, in any letter case except "M"
//! iso      = "P" ["0Y"] ["0M"] [number "W"] [number "D"] ["T" [number "H"] [number "M"] [number "S"]]
//! ```

mod display;
mod error;
mod parse;

use core::time::Duration;

pub use display::DurationText;
pub use error::DurationError;
pub use parse::parse_duration;

const MICROSECOND: u128 = 1_000;
pub(crate) const MILLISECOND: u128 = 1_000 * MICROSECOND;
const SECOND: u128 = 1_000 * MILLISECOND;
const MINUTE: u128 = 60 * SECOND;
const HOUR: u128 = 60 * MINUTE;
const DAY: u128 = 24 * HOUR;

/// `nanos` as a duration, or the longest one there is.
pub(crate) fn saturating_from_nanos(nanos: u128) -> Duration {
    // Dividing a u128 is a library call, and waits are rarely over 584 years.
    if let Ok(nanos) = u64::try_from(nanos) {
        return Duration::from_nanos(nanos);
    }
    u64::try_from(nanos / SECOND)
        .map_or(Duration::MAX, |seconds| Duration::new(seconds, (nanos % SECOND) as u32))
}
