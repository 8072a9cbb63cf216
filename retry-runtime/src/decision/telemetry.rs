//! Reports each decision to `tracing` and `metrics`, under their features.

#![cfg_attr(
    not(feature = "tracing"),
    allow(unused_variables, reason = "with no feature on, nobody is told")
)]

use core::time::Duration;

use super::{Failure, Reason};

pub(super) fn retry(failure: &Failure<'_>, attempt: u32, delay: Duration) {
    #[cfg(feature = "tracing")]
    tracing::info!(
        target: "reattempt",
        name = failure.name,
        attempt,
        ?delay,
        reason = cause(failure),
        key = failure.key.shown.map(tracing::field::debug),
        error = failure.error.shown.map(tracing::field::debug),
        "retrying",
    );
    #[cfg(feature = "metrics")]
    {
        let name = label(failure);
        metrics::counter!("reattempt_retries_total", "name" => name.clone(), "reason" => cause(failure))
            .increment(1);
        metrics::histogram!("reattempt_retry_attempt", "name" => name.clone()).record(attempt);
        metrics::histogram!("reattempt_retry_delay_seconds", "name" => name).record(delay);
    }
}

pub(super) fn give_up(failure: &Failure<'_>, attempt: u32, reason: Reason) {
    #[cfg(feature = "tracing")]
    tracing::warn!(
        target: "reattempt",
        name = failure.name,
        attempt,
        reason = reason.as_str(),
        key = failure.key.shown.map(tracing::field::debug),
        error = failure.error.shown.map(tracing::field::debug),
        "giving up",
    );
    #[cfg(feature = "metrics")]
    {
        let name = label(failure);
        metrics::counter!("reattempt_give_ups_total", "name" => name.clone(), "reason" => reason.as_str())
            .increment(1);
        metrics::histogram!("reattempt_give_up_attempt", "name" => name).record(attempt);
    }
}

#[cfg(any(feature = "tracing", feature = "metrics"))]
fn cause(failure: &Failure<'_>) -> &'static str {
    match failure.verdict {
        super::Verdict::Rejected => "rejected",
        super::Verdict::TimedOut => "timed_out",
        _ => "failed",
    }
}

#[cfg(feature = "metrics")]
fn label(failure: &Failure<'_>) -> metrics::SharedString {
    std::sync::Arc::<str>::from(failure.name).into()
}
