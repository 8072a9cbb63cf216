use std::time::Duration;

use reattempt::http::{is_transient, retry_after};
use reattempt::{Reason, retry};
use reqwest::{Client, Response};

/// What the hooks saw.
#[derive(Debug, Default)]
pub struct Trace {
    pub waits: Vec<Duration>,
    pub reason: Option<Reason>,
}

#[retry(
    exponential(initial = "50ms", multiplier = 2),
    max_attempts = 4,
    deadline = "30s",
    timeout = "2s",
    except = error @ reqwest::Error if error.is_builder() || error.is_redirect(),
    until = |response| !is_transient(response.status()),
    // The caller gets the last response, even a 503, and reads its status.
    otherwise = Ok,
    retry_after = |outcome| retry_after(outcome.as_ref().ok()?.headers()),
    time_left = left,
    on_retry = |event| trace.waits.push(event.delay()),
    on_finish = |event| trace.reason = Some(event.reason()),
)]
pub async fn get(client: &Client, url: &str, trace: &mut Trace) -> anyhow::Result<Response> {
    // reqwest's own timeout also bounds the body, which the caller reads later.
    Ok(client.get(url).timeout(left.unwrap_or_default()).send().await?)
}
