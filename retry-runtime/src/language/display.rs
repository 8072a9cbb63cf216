//! Policies to text.

use core::fmt;

use crate::duration::DurationText;
use crate::policy::limits::Limits;
use crate::policy::schedule::Schedule;
use crate::{Jitter, Policy};

/// Writes text that parses back to an equal policy. Defaults are spelled out, so that the text
/// means the same to a reader who does not know them.
impl fmt::Display for Policy {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        open_schedule(f, &self.schedule)?;
        match self.jitter {
            Jitter::None => Ok(()),
            Jitter::Duration(spread) => write!(f, ", jitter = {}", DurationText(spread)),
            Jitter::Fraction(fraction) => write!(f, ", jitter = {fraction}"),
            Jitter::Full => f.write_str(", jitter = full"),
            Jitter::Equal => f.write_str(", jitter = equal"),
        }?;
        f.write_str(")")?;

        let limits = self.effective_limits();
        match limits.max_retries {
            Some(u32::MAX) => write!(f, ", max_retries = {}", u32::MAX)?,
            Some(retries) => write!(f, ", max_attempts = {}", retries + 1)?,
            None => {}
        }
        if let Some(total) = limits.max_elapsed {
            write!(f, ", max_elapsed = {}", DurationText(total))?;
        }
        if let Some(deadline) = self.deadline {
            write!(f, ", deadline = {}", DurationText(deadline))?;
        } else if limits == Limits::NONE && !matches!(self.schedule, Schedule::Delays(_)) {
            f.write_str(", forever")?;
        }
        match self.seed {
            Some(seed) => write!(f, ", seed = {seed}"),
            None => Ok(()),
        }
    }
}

/// All but the jitter and the closing parenthesis.
#[inline]
fn open_schedule(f: &mut fmt::Formatter<'_>, schedule: &Schedule) -> fmt::Result {
    let initial = DurationText(schedule.bounds().initial);
    let max = DurationText(schedule.bounds().max);
    match schedule {
        Schedule::Exponential { multiplier, .. } => {
            write!(f, "exponential(initial = {initial}, multiplier = {multiplier}, max = {max}")
        }
        Schedule::Fixed { interval } => write!(f, "fixed(interval = {}", DurationText(*interval)),
        Schedule::Linear { step, .. } => {
            write!(f, "linear(initial = {initial}, step = {}, max = {max}", DurationText(*step))
        }
        Schedule::Fibonacci { .. } => write!(f, "fibonacci(initial = {initial}, max = {max}"),
        Schedule::Decorrelated { .. } => write!(f, "decorrelated(initial = {initial}, max = {max}"),
        Schedule::Delays(delays) => delays.iter().enumerate().try_for_each(|(index, delay)| {
            write!(f, "{}{}", if index == 0 { "delays(" } else { ", " }, DurationText(*delay))
        }),
    }
}
