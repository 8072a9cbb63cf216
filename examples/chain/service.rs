//! A service that calls the next, and passes on its time left and whether it is retrying.

use std::time::Duration;

use reattempt::http::is_transient;
use reattempt::retry;
use reqwest::header::HeaderMap;
use reqwest::{Client, Response};

pub const TIME_LEFT: &str = "x-time-left-ms";
pub const IS_RETRY: &str = "x-is-retry";
const DEADLINE: Duration = Duration::from_secs(20);

/// What a request says of its sender. A header that makes no sense says nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Caller {
    pub time_left: Option<Duration>,
    pub is_retrying: bool,
}

impl Caller {
    pub fn of(headers: &HeaderMap) -> Self {
        let number = |name| headers.get(name)?.to_str().ok()?.parse::<u64>().ok();
        Self {
            time_left: number(TIME_LEFT).map(Duration::from_millis),
            is_retrying: number(IS_RETRY) == Some(1),
        }
    }
}

#[retry(
    exponential(initial = "10ms", jitter = full),
    max_attempts = if caller.is_retrying { 1 } else { 3 },
    deadline = caller.time_left.map_or(DEADLINE, |left| left.min(DEADLINE)),
    timeout = "5s",
    until = |response| !is_transient(response.status()),
    // The caller gets the last response, even a 503, and reads its status.
    otherwise = Ok,
    attempt = n,
    time_left = left,
)]
pub async fn forward(http: &Client, url: &str, caller: Caller) -> anyhow::Result<Response> {
    let mut request = http.get(url).header(IS_RETRY, u32::from(caller.is_retrying || n > 1));
    if let Some(left) = left {
        request = request.header(TIME_LEFT, left.as_millis().to_string());
    }
    Ok(request.send().await?)
}
