use anyhow::{Result, ensure};
use reattempt::retry;
use reqwest::header::RANGE;
use reqwest::{Client, StatusCode};

/// Appends the rest of the file at `url` to `file`. It goes on for as long as each connection brings
/// something, and gives up after three failures in a row with nothing new between them.
#[retry(exponential(initial = "10ms", jitter = full), max_attempts = 3, progress = file.len())]
pub async fn download(client: &Client, url: &str, file: &mut Vec<u8>) -> Result<()> {
    let request = client.get(url).header(RANGE, format!("bytes={}-", file.len()));
    let mut response = request.send().await?;
    ensure!(response.status() == StatusCode::PARTIAL_CONTENT, "no range: {}", response.status());
    while let Some(chunk) = response.chunk().await? {
        file.extend_from_slice(&chunk);
    }
    Ok(())
}
