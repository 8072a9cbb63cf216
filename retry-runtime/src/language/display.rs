//! Policies to text.

use core::fmt;

use super::parts::{self, Part};
use crate::policy::Policy;

/// Writes text that parses back to an equal policy, with the schedule's defaults spelled out.
impl fmt::Display for Policy {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}(", self.terms.schedule.kind().name())?;
        for (index, (field, part)) in parts::arguments(self).enumerate() {
            match (index, part) {
                (_, Part::List(_)) => write!(f, "{part}"),
                (0, _) => write!(f, "{} = {part}", field.name()),
                _ => write!(f, ", {} = {part}", field.name()),
            }?;
        }
        f.write_str(")")?;
        parts::options(self).try_for_each(|(field, part)| match part {
            Part::Set => write!(f, ", {}", field.name()),
            _ => write!(f, ", {} = {part}", field.name()),
        })
    }
}
