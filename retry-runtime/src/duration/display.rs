use core::fmt;
use core::time::Duration;

use super::{DAY, HOUR, MICROSECOND, MILLISECOND, MINUTE, SECOND};

/// Writes a duration exactly, in a form that `parse_duration` reads: `1.5ms`, `6.75s`, `1m30s`.
#[derive(Clone, Copy, Debug)]
pub struct DurationText(pub Duration);

impl fmt::Display for DurationText {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.as_nanos() {
            0 => f.write_str("0s"),
            nanos @ 1..MICROSECOND => write!(f, "{nanos}ns"),
            nanos @ MICROSECOND..MILLISECOND => decimal(f, nanos, MICROSECOND, "us"),
            nanos @ MILLISECOND..SECOND => decimal(f, nanos, MILLISECOND, "ms"),
            mut nanos => {
                for (unit, name) in [(DAY, "d"), (HOUR, "h"), (MINUTE, "m")] {
                    if nanos >= unit {
                        write!(f, "{}{name}", nanos / unit)?;
                        nanos %= unit;
                    }
                }
                match nanos {
                    0 => Ok(()),
                    _ => decimal(f, nanos, SECOND, "s"),
                }
            }
        }
    }
}

#[inline]
fn decimal(f: &mut fmt::Formatter<'_>, nanos: u128, mut unit: u128, name: &str) -> fmt::Result {
    write!(f, "{}", nanos / unit)?;
    let mut fraction = nanos % unit;
    if fraction > 0 {
        f.write_str(".")?;
    }
    while fraction > 0 {
        unit /= 10;
        write!(f, "{}", fraction / unit)?;
        fraction %= unit;
    }
    f.write_str(name)
}
