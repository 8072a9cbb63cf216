//! A server that enforces a rate limit, and the callers that run into it.

use std::io;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use hyper::Response;
use reattempt::Cooldown;
use reqwest::Url;
use tokio::task::JoinSet;

use super::client::Client;
use super::loopback::serve;

pub const CALLERS: usize = 100;

/// Serves `quota` requests, turns all away for the length of a `ban`, and starts over.
pub async fn start_server(quota: u32, ban: Duration) -> anyhow::Result<Url> {
    let state = Arc::new(Mutex::new((quota, None)));
    let url = serve(move |_| {
        let (left, banned_until) = &mut *state.lock().unwrap();
        if banned_until.take_if(|until| *until <= Instant::now()).is_some() {
            *left = quota;
        }
        let response = if *left > 0 {
            *left -= 1;
            Response::builder()
        } else {
            let rest = *banned_until.get_or_insert_with(|| Instant::now() + ban) - Instant::now();
            let refusal = Response::builder().status(429).header("x-ratelimit-remaining", 0);
            refusal.header("x-ratelimit-reset", rest.as_secs_f64().to_string())
        };
        std::future::ready(response.body(String::new()).map_err(io::Error::other))
    });
    Ok(url.await?.parse()?)
}

pub struct Tally {
    pub served: usize,
    pub begun_in_a_ban: u32,
}

/// Callers arrive 5 ms apart. They share the host's cooldown, or else each has one of its own.
pub async fn run(http: reqwest::Client, is_shared: bool) -> anyhow::Result<Tally> {
    let (client, url) =
        (Arc::new(Client::new(http)), start_server(40, Duration::from_secs(1)).await?);
    let mut callers = JoinSet::new();
    for _ in 0..CALLERS {
        let (client, url) = (Arc::clone(&client), url.clone());
        callers.spawn(async move {
            let response = if is_shared {
                client.get(&url).await
            } else {
                client.get_under(&url, &Cooldown::new(), &client.host(&url).budget).await
            };
            response.is_ok_and(|response| response.status().is_success())
        });
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
    let served = callers.join_all().await.into_iter().filter(|&is_served| is_served).count();
    Ok(Tally { served, begun_in_a_ban: client.audit.lock().unwrap().begun_in_a_ban })
}
