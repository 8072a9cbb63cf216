//! A user in a browser. `.ci/web` tests this under Node, and `index.html` runs it in a page.

use reattempt::retry;
use wasm_bindgen::prelude::*;

/// The README's example, with shorter waits, jitter, a deadline and a timeout.
#[retry(
    exponential(initial = "20ms", multiplier = 1.5, max = "30s", jitter = full),
    max_attempts = 5,
    deadline = "1m",
    timeout = "2s"
)]
pub async fn fetch(client: &reqwest::Client, url: &str) -> anyhow::Result<String> {
    Ok(client.get(url).send().await?.error_for_status()?.text().await?)
}

/// `#[retry]` goes above `#[wasm_bindgen]`.
#[retry(fixed("10ms", jitter = equal), attempt = n)]
#[wasm_bindgen]
pub async fn third_time() -> Result<u32, JsValue> {
    if n < 3 { Err("not yet".into()) } else { Ok(n) }
}

#[wasm_bindgen]
pub async fn fetch_text(url: String) -> Result<String, JsError> {
    fetch(&reqwest::Client::new(), &url).await.map_err(|error| JsError::new(&error.to_string()))
}
