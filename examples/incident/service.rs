//! A service that retries two dependencies, shows its metrics, and reloads its overrides from a file.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use hyper::Response;
use metrics_exporter_prometheus::PrometheusBuilder;
use reattempt::http::is_transient;
use reattempt::{Overrides, retry};

use super::loopback::serve;

#[derive(Clone)]
pub struct Backends {
    pub http: reqwest::Client,
    pub users: String,
    pub orders: String,
}

#[retry(
    exponential(initial = "10ms", jitter = full),
    max_attempts = 5,
    timeout = "5s",
    until = |response| !is_transient(response.status()),
    // The caller gets the last response, even a 503, and reads its status.
    otherwise = Ok,
)]
impl Backends {
    #[retry]
    async fn user(&self) -> anyhow::Result<reqwest::Response> {
        Ok(self.http.get(&self.users).send().await?)
    }

    #[retry]
    async fn orders(&self) -> anyhow::Result<reqwest::Response> {
        Ok(self.http.get(&self.orders).send().await?)
    }
}

pub struct Service {
    pub url: String,
    pub metrics_url: String,
}

impl Service {
    pub async fn start(backends: Backends, overrides: PathBuf) -> anyhow::Result<Self> {
        tokio::spawn(keep_installed(overrides));
        let metrics = PrometheusBuilder::new().install_recorder()?;
        let metrics_url =
            serve(move |_| std::future::ready(Ok(Response::new(metrics.render())))).await?;
        let url = serve(move |_| {
            let backends = backends.clone();
            async move {
                let answers = <[_; 2]>::from(tokio::join!(backends.user(), backends.orders()));
                let is_whole = answers
                    .into_iter()
                    .all(|answer| answer.is_ok_and(|it| it.status().is_success()));
                let response = Response::builder().status(if is_whole { 200 } else { 502 });
                response.body(String::new()).map_err(io::Error::other)
            }
        });
        Ok(Self { url: url.await?, metrics_url })
    }
}

/// A file that cannot be read or parsed leaves the installed overrides alone.
async fn keep_installed(file: PathBuf) {
    let mut last_complaint = None;
    loop {
        let complaint = reload(&file).err().map(|error| error.to_string());
        if let Some(complaint) = complaint.as_ref().filter(|_| complaint != last_complaint) {
            eprintln!("{}: {complaint}", file.display());
        }
        last_complaint = complaint;
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

pub fn reload(file: &Path) -> anyhow::Result<()> {
    fs::read_to_string(file)?.parse::<Overrides>()?.install();
    Ok(())
}
