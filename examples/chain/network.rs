//! Three services in a row, in front of one that is down.

use std::io;
use std::sync::{Arc, Mutex};

use hyper::{Response, StatusCode};
use reqwest::Client;

use super::loopback::serve;
use super::service::{Caller, forward};

pub struct Chain {
    pub url: String,
    /// What each request that reached the end said of its sender.
    pub arrivals: Arc<Mutex<Vec<Caller>>>,
}

impl Chain {
    pub async fn start(http: &Client, heeds_headers: bool) -> io::Result<Self> {
        let arrivals = Arc::new(Mutex::new(Vec::new()));
        let seen = Arc::clone(&arrivals);
        let mut url = serve(move |headers| {
            seen.lock().unwrap().push(Caller::of(headers));
            async { respond(StatusCode::SERVICE_UNAVAILABLE) }
        })
        .await?;
        for _ in 0..3 {
            url = start_service(http.clone(), url, heeds_headers).await?;
        }
        Ok(Self { url, arrivals })
    }
}

async fn start_service(http: Client, next: String, heeds_headers: bool) -> io::Result<String> {
    serve(move |headers| {
        let caller = if heeds_headers { Caller::of(headers) } else { Caller::default() };
        let (http, next) = (http.clone(), next.clone());
        async move {
            let response = forward(&http, &next, caller).await;
            respond(response.map_or(StatusCode::GATEWAY_TIMEOUT, |response| response.status()))
        }
    })
    .await
}

fn respond(status: StatusCode) -> io::Result<Response<String>> {
    Response::builder().status(status).body(String::new()).map_err(io::Error::other)
}
