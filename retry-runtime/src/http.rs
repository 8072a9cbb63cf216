//! Helpers for HTTP clients, on the types of the `http` crate, which reqwest and hyper share.
//!
//! ```
//! use reattempt::http::{is_transient, retry_after};
//! use reattempt::retry;
//!
//! #[retry(
//!     until = |response| !is_transient(response.status()),
//!     retry_after = |outcome| retry_after(outcome.as_ref().ok()?.headers()),
//! )]
//! async fn get(client: &reqwest::Client, url: &str) -> reqwest::Result<reqwest::Response> {
//!     client.get(url).send().await
//! }
//! ```

use std::time::{Duration, SystemTime};

use http::header::RETRY_AFTER;
use http::{HeaderMap, HeaderValue, StatusCode};

use crate::platform::HOSTED;

/// Whether the same request may well succeed later: 408, 429, 500, 502, 503 or 504.
pub fn is_transient(status: StatusCode) -> bool {
    matches!(status.as_u16(), 408 | 429 | 500 | 502 | 503 | 504)
}

/// The wait that a `Retry-After` header asks for, in whole seconds or any date form of RFC 9110.
///
/// A past date gives zero, a huge number saturates, and anything else gives `None`, as does a date
/// on a target with no clock. Of several headers the longest counts.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    headers.get_all(RETRY_AFTER).iter().filter_map(wait).max()
}

fn wait(value: &HeaderValue) -> Option<Duration> {
    let text = value.to_str().ok()?.trim();
    if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(text.parse().map_or(Duration::MAX, Duration::from_secs));
    }
    let date = httpdate::parse_http_date(text).ok()?;
    HOSTED.then(|| date.duration_since(SystemTime::now()).unwrap_or_default())
}
