//! Counters and histograms for `metrics`.

use std::fmt::Display;
use std::string::ToString;
use std::vec;
use std::vec::Vec;

use metrics::{Label, Unit, counter, describe_counter, describe_histogram, histogram};

use super::Event;
use crate::call::Site;

pub(super) fn count(name: &dyn Display, site: &Site, attempt: u32, event: Event) {
    let labels = |reason: Option<&'static str>| -> Vec<Label> {
        let mut labels =
            vec![Label::new("name", name.to_string()), Label::new("function", site.path())];
        labels.extend(reason.map(|reason| Label::new("reason", reason)));
        labels
    };
    // Described at each use, because a recorder may be installed at any time, or for one thread.
    let increment = |name, description, reason| {
        describe_counter!(name, Unit::Count, description);
        counter!(name, labels(reason)).increment(1);
    };
    let record = |name, description, unit, value: f64| {
        describe_histogram!(name, unit, description);
        histogram!(name, labels(None)).record(value);
    };
    match event {
        Event::Retry { delay, cause } => {
            increment("reattempt_retries_total", "Retries that were decided on.", Some(cause));
            let description = "The number of each attempt that was retried.";
            record("reattempt_retry_attempt", description, Unit::Count, attempt.into());
            let description = "The wait before each retry.";
            record(
                "reattempt_retry_delay_seconds",
                description,
                Unit::Seconds,
                delay.as_secs_f64(),
            );
        }
        Event::GiveUp(reason) => {
            let description = "Calls that ended without a success.";
            increment("reattempt_give_ups_total", description, Some(reason.as_str()));
            let description = "How many attempts a call made before it gave up.";
            record("reattempt_give_up_attempt", description, Unit::Count, attempt.into());
        }
        Event::Recovery => {
            increment("reattempt_recoveries_total", "Calls that succeeded after a retry.", None);
        }
    }
}
