//! A client whose callers share a cooldown and a budget for each host.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use reattempt::http::{is_transient, rate_limit_reset, retry_after};
use reattempt::{Budget, Cooldown, retry};
use reqwest::{Response, Url};

pub struct Client {
    http: reqwest::Client,
    hosts: Mutex<HashMap<String, Arc<Host>>>,
    pub audit: Mutex<Audit>,
}

pub struct Host {
    pub cooldown: Cooldown,
    pub budget: Budget,
}

impl Client {
    pub fn new(http: reqwest::Client) -> Self {
        Self { http, hosts: Mutex::default(), audit: Mutex::default() }
    }

    pub async fn get(&self, url: &Url) -> anyhow::Result<Response> {
        let host = self.host(url);
        self.get_under(url, &host.cooldown, &host.budget).await
    }

    pub fn host(&self, url: &Url) -> Arc<Host> {
        let new = || Arc::new(Host { cooldown: Cooldown::new(), budget: Budget::new(100, 0.1) });
        let mut hosts = self.hosts.lock().unwrap();
        Arc::clone(hosts.entry(url.origin().ascii_serialization()).or_insert_with(new))
    }

    #[retry(
        exponential(initial = "100ms", multiplier = 2, jitter = full),
        max_attempts = 5,
        deadline = "30s",
        timeout = "5s",
        except = error @ reqwest::Error if error.is_builder() || error.is_redirect(),
        until = |response| !is_transient(response.status()),
        // The caller gets the last response, even a 503, and reads its status.
        otherwise = Ok,
        retry_after = |outcome| hint(outcome.as_ref().ok()?),
        cooldown = cooldown,
        budget = budget,
    )]
    pub async fn get_under(
        &self,
        url: &Url,
        cooldown: &Cooldown,
        budget: &Budget,
    ) -> anyhow::Result<Response> {
        self.audit.lock().unwrap().begin();
        let response = self.http.get(url.clone()).send().await?;
        self.audit.lock().unwrap().end(&response);
        Ok(response)
    }
}

fn hint(response: &Response) -> Option<Duration> {
    retry_after(response.headers()).or_else(|| rate_limit_reset(response.headers()))
}

/// Counts what the example prints. A client of your own does not need it.
///
/// It sits here because the server cannot tell a request that ignored a ban from one that was
/// already on its way.
#[derive(Default)]
pub struct Audit {
    pub begun_in_a_ban: u32,
    /// The latest ban that the client has been told of.
    ban: Option<(Instant, Duration)>,
}

impl Audit {
    fn begin(&mut self) {
        let is_banned = self.ban.is_some_and(|(told, length)| told.elapsed() < length);
        self.begun_in_a_ban += u32::from(is_banned);
    }

    fn end(&mut self, response: &Response) {
        self.ban = hint(response).map(|length| (Instant::now(), length)).or(self.ban);
    }
}
