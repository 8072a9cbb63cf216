//! Helpers for HTTP clients, on the types of the `http` crate, which reqwest and hyper share.
//!
//! ```
//! use reattempt::http::{is_transient, retry_after};
//! use reattempt::retry;
//!
//! #[retry(
//!     when = |error| !error.is_builder() && !error.is_redirect(),
//!     until = |response| !is_transient(response.status()),
//!     otherwise = |response| response.error_for_status(),
//!     retry_after = |outcome| retry_after(outcome.as_ref().ok()?.headers()),
//! )]
//! async fn get(client: &reqwest::Client, url: &str) -> reqwest::Result<reqwest::Response> {
//!     client.get(url).send().await
//! }
//! ```

mod header;
mod rate_limit;

use std::time::Duration;

use http::header::RETRY_AFTER;
use http::{HeaderMap, StatusCode};

use header::{FIRST_UNIX_TIME, LONGEST_QUOTA, now, number, until_unix_time, values};
pub use rate_limit::rate_limit_reset;

/// Headers that give the wait in milliseconds.
const FINER_HEADERS: [&str; 2] = ["retry-after-ms", "x-ms-retry-after-ms"];

/// Whether the same request may well succeed later: 408, 429, 500, 502, 503, 504, Cloudflare's 520
/// to 524, or 529 (overloaded).
///
/// ```
/// use reattempt::http::is_transient;
/// use reqwest::StatusCode;
///
/// assert!(is_transient(StatusCode::SERVICE_UNAVAILABLE));
/// assert!(!is_transient(StatusCode::NOT_IMPLEMENTED));
/// ```
pub fn is_transient(status: StatusCode) -> bool {
    matches!(status.as_u16(), 408 | 429 | 500 | 502..=504 | 520..=524 | 529)
}

/// The wait that a response asks for.
///
/// ```
/// use reqwest::header::{HeaderMap, RETRY_AFTER};
/// use std::time::Duration;
///
/// let headers = HeaderMap::from_iter([(RETRY_AFTER, 120.into())]);
/// assert_eq!(reattempt::http::retry_after(&headers), Some(Duration::from_secs(120)));
/// ```
///
/// `retry-after-ms` and `x-ms-retry-after-ms` come first. Otherwise `Retry-After` holds seconds, with
/// or without decimals, or a date in any form of RFC 9110. Some servers send a Unix time there, which
/// is read as a date if it is at most a year ahead. A date is measured from the response's own
/// `Date`, so a wrong clock here does no harm; without that header, from our clock.
///
/// Of several values the longest counts. A past date gives zero and a huge number saturates. Anything
/// else gives `None`, as does a date that there is no `Date` and no clock to measure from.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let finer = FINER_HEADERS.into_iter().flat_map(|name| values(headers, name));
    finer.filter_map(|value| number(value, Duration::from_millis(1))).max().or_else(|| {
        values(headers, RETRY_AFTER.as_str()).filter_map(|value| wait(value, headers)).max()
    })
}

/// One value of `Retry-After`.
fn wait(value: &str, headers: &HeaderMap) -> Option<Duration> {
    let Some(seconds) = number(value, Duration::from_secs(1)) else {
        let date = httpdate::parse_http_date(value).ok()?;
        return Some(date.duration_since(now(headers)?).unwrap_or_default());
    };
    if seconds < FIRST_UNIX_TIME {
        return Some(seconds);
    }
    let as_date = until_unix_time(seconds, now(headers)?).filter(|wait| *wait <= LONGEST_QUOTA);
    Some(as_date.unwrap_or(seconds))
}
