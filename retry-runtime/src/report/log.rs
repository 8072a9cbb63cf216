//! Events for `tracing`.

use std::fmt::{self, Display};
use std::iter;
use std::string::ToString;
use std::time::Duration;

use tracing::field::{DisplayValue, display};
use tracing::{Level, event};

use super::{Description, Event, Shown};
use crate::call::Site;
use crate::clock::{Since, whole_millis};
use crate::escape::Escaped;
use crate::events::Reason;

/// An error may be its own cause, by mistake.
const MOST_CAUSES: usize = 32;
/// From this retry of a streak on, it is an outage: worth a warning, but not a line each time.
const MANY_RETRIES: u32 = 20;
const BETWEEN_WARNINGS: Duration = Duration::from_secs(60);

pub(super) struct Streak {
    first_failure: Since,
    /// Counted from the first failure.
    next_warning: Duration,
}

pub(super) fn log(
    name: &dyn Display,
    site: &Site,
    attempt: u32,
    event: Event<'_>,
    about: Description<'_>,
    streak: &mut Option<Streak>,
) {
    let streak = streak.get_or_insert_with(|| Streak {
        first_failure: Since::now(site.driver.clock()),
        next_warning: Duration::ZERO,
    });
    let since_first_failure = whole_millis(streak.first_failure.elapsed());
    let overridden_by = match event {
        Event::Retry { overridden_by, .. } | Event::GiveUp { overridden_by, .. } => overridden_by,
        Event::Dropped | Event::Recovery => None,
    };
    macro_rules! log {
        ($level:ident, $message:literal, $($field:tt)*) => {
            event!(
                target: "reattempt",
                Level::$level,
                name = name.to_string(),
                function = site.path(),
                attempt,
                ?since_first_failure,
                $($field)*
                overridden_by = overridden_by.map(|pattern| Escaped(pattern).to_string()),
                key = field(about.key),
                error = field(about.error),
                $message,
            )
        };
    }
    match event {
        Event::Retry { delay, cause, retries: ..MANY_RETRIES, .. } => {
            log!(INFO, "retrying", ?delay, reason = cause,);
        }
        Event::Retry { delay, cause, .. } if since_first_failure >= streak.next_warning => {
            streak.next_warning = since_first_failure.saturating_add(BETWEEN_WARNINGS);
            log!(WARN, "retrying", ?delay, reason = cause,);
        }
        Event::Retry { delay, cause, .. } => log!(DEBUG, "retrying", ?delay, reason = cause,),
        // An answer such as a 404 is the caller's business, and no sign of trouble.
        Event::GiveUp { reason: reason @ Reason::NotRetryable, .. } if attempt == 1 => {
            log!(DEBUG, "giving up", reason = reason.as_str(),);
        }
        Event::GiveUp { reason, .. } => log!(WARN, "giving up", reason = reason.as_str(),),
        Event::Dropped => log!(WARN, "giving up", reason = "dropped",),
        Event::Recovery => log!(INFO, "recovered",),
    }
}

fn field(value: Option<Shown<'_>>) -> Option<DisplayValue<Escaped<Shown<'_>>>> {
    value.map(|shown| display(Escaped(shown)))
}

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Debug(value) => value.fmt(f),
            Self::Display(value, source) => {
                value.fmt(f)?;
                let causes = iter::successors(source, |cause| cause.source());
                causes.take(MOST_CAUSES).try_for_each(|cause| write!(f, ": {cause}"))
            }
        }
    }
}
