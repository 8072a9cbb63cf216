//! Refusals in the forms that each provider's own documentation gives, as read in December 2026.
//!
//! Where the documentation's example is of a request that passed, what remains is set to zero. The `Date`
//! is ours.

use std::time::{Duration, UNIX_EPOCH};

use reattempt::http::{rate_limit_reset, retry_after};

use super::rate_limit::headers;

struct Refusal {
    provider: &'static str,
    /// The response's `Date`, in Unix time.
    date: u64,
    headers: &'static str,
    /// What `retry_after` and `rate_limit_reset` give, in milliseconds.
    waits: [Option<u128>; 2],
}

const REFUSALS: &[Refusal] = &[
    Refusal {
        provider: "GitHub, primary limit",
        date: 1_700_000_000,
        headers: "x-ratelimit-limit: 5000
                  x-ratelimit-remaining: 0
                  x-ratelimit-used: 5000
                  x-ratelimit-reset: 1700001200",
        waits: [None, Some(1_200_000)],
    },
    Refusal {
        provider: "GitHub, secondary limit",
        date: 1_700_000_000,
        headers: "retry-after: 60
                  x-ratelimit-remaining: 4100
                  x-ratelimit-reset: 1700001200",
        waits: [Some(60_000), None],
    },
    Refusal {
        provider: "GitLab",
        date: 1_609_844_370,
        headers: "RateLimit-Observed: 67
                  RateLimit-Remaining: 0
                  RateLimit-Reset: 1609844400
                  RateLimit-ResetTime: Tue, 05 Jan 2021 11:00:00 GMT
                  Retry-After: 30",
        waits: [Some(30_000), Some(30_000)],
    },
    Refusal {
        provider: "X",
        date: 1_705_420_000,
        headers: "x-rate-limit-limit: 900
                  x-rate-limit-remaining: 0
                  x-rate-limit-reset: 1705420800",
        waits: [None, Some(800_000)],
    },
    Refusal {
        provider: "Okta",
        date: 1_609_459_155,
        headers: "X-Rate-Limit-Limit: 1200
                  X-Rate-Limit-Remaining: 0
                  X-Rate-Limit-Reset: 1609459200",
        waits: [None, Some(45_000)],
    },
    Refusal {
        provider: "Discord, a user's limit",
        date: 1_470_172_958,
        headers: "Retry-After: 65
                  X-RateLimit-Remaining: 0
                  X-RateLimit-Reset: 1470173023.123
                  X-RateLimit-Reset-After: 64.57",
        waits: [Some(65_000), Some(65_123)],
    },
    Refusal {
        provider: "Discord, a shared limit",
        date: 1_470_172_958,
        headers: "Retry-After: 1337
                  X-RateLimit-Remaining: 9
                  X-RateLimit-Reset: 1470173023.123",
        waits: [Some(1_337_000), None],
    },
    Refusal {
        provider: "Docker Hub, pulls",
        date: 1_700_000_000,
        headers: "ratelimit-limit: 100;w=21600
                  ratelimit-remaining: 0;w=21600",
        waits: [None, None],
    },
    Refusal {
        provider: "Docker Hub, API",
        date: 1_700_000_000,
        headers: "X-RateLimit-Remaining: 0
                  X-RateLimit-Reset: 1700000020
                  Retry-After: 20",
        waits: [Some(20_000), Some(20_000)],
    },
    Refusal {
        provider: "Atlassian, Jira Cloud",
        date: 1_759_933_753,
        headers: "Retry-After: 1847
                  X-RateLimit-Remaining: 0
                  X-RateLimit-Reset: 2025-10-08T15:00:00Z
                  RateLimit-Reason: jira-quota-global-based",
        waits: [Some(1_847_000), None],
    },
    Refusal {
        provider: "OpenAI",
        date: 1_700_000_000,
        headers: "x-ratelimit-remaining-requests: 0
                  x-ratelimit-remaining-tokens: 149984
                  x-ratelimit-reset-requests: 1s
                  x-ratelimit-reset-tokens: 6m0s",
        waits: [None, None],
    },
];

#[test]
fn each_is_read_rightly_or_gives_none() {
    for refusal in REFUSALS {
        let date = httpdate::fmt_http_date(UNIX_EPOCH + Duration::from_secs(refusal.date));
        let date = format!("Date: {date}");
        let headers =
            headers(&Vec::from_iter(refusal.headers.lines().map(str::trim).chain([&*date])));
        let waits = [retry_after(&headers), rate_limit_reset(&headers)];
        let to_nearest_milli = |wait: Duration| (wait.as_micros() + 500) / 1000;
        assert_eq!(
            waits.map(|wait| wait.map(to_nearest_milli)),
            refusal.waits,
            "{}",
            refusal.provider
        );
    }
}
