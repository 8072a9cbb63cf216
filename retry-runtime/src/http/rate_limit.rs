//! The headers in which servers describe their quotas.

use std::string::String;
use std::time::Duration;

use http::HeaderMap;

use super::header::{FIRST_UNIX_TIME, LONGEST_QUOTA, now, number, until_unix_time, values};

/// Each gives what remains of a quota, and when it comes back.
const PAIRS: [(&str, &str); 3] = [
    ("x-ratelimit-remaining", "x-ratelimit-reset"),
    ("x-rate-limit-remaining", "x-rate-limit-reset"),
    ("ratelimit-remaining", "ratelimit-reset"),
];

/// The time until a quota that is used up comes back.
///
/// ```
/// use reattempt::http::{rate_limit_reset, retry_after};
/// use reqwest::header::HeaderMap;
/// use std::time::Duration;
///
/// let mut headers = HeaderMap::new();
/// headers.insert("ratelimit", r#""default";r=0;t=30"#.parse().unwrap());
/// let hint = retry_after(&headers).or_else(|| rate_limit_reset(&headers));
/// assert_eq!(hint, Some(Duration::from_secs(30)));
/// ```
///
/// | Sent by | Headers | Read |
/// |---|---|---|
/// | GitHub, Discord, Docker Hub's API | `x-ratelimit-remaining: 0` and `x-ratelimit-reset` | yes |
/// | X, Okta | `x-rate-limit-remaining: 0` and `x-rate-limit-reset` | yes |
/// | GitLab | `ratelimit-remaining: 0` and `ratelimit-reset` | yes |
/// | servers that follow the IETF draft | `ratelimit: "default";a=0;w=30` | yes |
/// | those that follow its earlier versions | `ratelimit: "default";r=0;t=30`, or `ratelimit: limit=100, remaining=0, reset=30` | yes |
/// | Atlassian | an ISO 8601 time in `x-ratelimit-reset` | `None`; it sends `Retry-After` too |
/// | Docker Hub's pulls | `ratelimit-remaining: 0;w=21600` | `None`, as that is the window's length |
/// | OpenAI | `x-ratelimit-reset-tokens: 6m0s` | `None`, as that is when the quota is full again |
///
/// A `-reset` header holds seconds to wait or, from 1,000,000,000 on, a Unix time in seconds,
/// milliseconds or finer. That is measured as [`retry_after`](super::retry_after) measures a date, and
/// a past one gives zero.
///
/// If several quotas are used up, the longest wait counts. The result is `None` if none is, if its
/// values make no sense, or if they give more than a year. Where a response has `Retry-After` too,
/// prefer that, as above.
pub fn rate_limit_reset(headers: &HeaderMap) -> Option<Duration> {
    let of_pairs = PAIRS.into_iter().flat_map(|(remaining, reset)| {
        let quotas = values(headers, remaining).zip(values(headers, reset));
        quotas.filter_map(|(remaining, reset)| as_wait(if_used_up(remaining, reset)?, headers))
    });
    let lines = headers.get_all("ratelimit").into_iter().filter_map(|line| line.to_str().ok());
    of_pairs.chain(lines.filter_map(of_field)).filter(|wait| *wait <= LONGEST_QUOTA).max()
}

fn if_used_up(remaining: &str, reset: &str) -> Option<Duration> {
    let seconds = |text| number(text, Duration::from_secs(1));
    seconds(reset).filter(|_| seconds(remaining) == Some(Duration::ZERO))
}

fn as_wait(reset: Duration, headers: &HeaderMap) -> Option<Duration> {
    if reset < FIRST_UNIX_TIME {
        return Some(reset);
    }
    until_unix_time(reset, now(headers)?)
}

/// One line of the `RateLimit` field.
fn of_field(line: &str) -> Option<Duration> {
    // A quota's name may hold anything, and tells us nothing.
    let unescaped = line.replace(r"\\", "").replace(r#"\""#, "");
    let line: String = unescaped.split('"').step_by(2).collect();
    let of_item = |item| {
        let read = |left, time| if_used_up(value(item, ';', left)?, value(item, ';', time)?);
        read("a", "w").or_else(|| read("r", "t"))
    };
    let of_earlier_draft =
        || if_used_up(value(&line, ',', "remaining")?, value(&line, ',', "reset")?);
    line.split(',').filter_map(of_item).max().or_else(of_earlier_draft)
}

/// The value of `key` in a list of `key=value`. The last counts, as in any structured field.
fn value<'a>(list: &'a str, separator: char, key: &str) -> Option<&'a str> {
    list.rsplit(separator).find_map(|pair| pair.trim().strip_prefix(key)?.strip_prefix('='))
}
