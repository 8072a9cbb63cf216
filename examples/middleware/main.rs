//! Retries as tower and reqwest middleware: `cargo run --example middleware --features http`.

mod layers;
#[path = "../support/loopback.rs"]
mod loopback;
#[expect(dead_code, reason = "this example needs only some of its answers")]
#[path = "../http/server.rs"]
mod server;

use layers::{RetryMiddleware, RetryService};
use reattempt::Policy;
use reqwest::Method;
use reqwest_middleware::ClientBuilder;
use server::Answer::{self, DropConnection, Status};
use server::Server;
use tower::ServiceExt;

const SCRIPT: &[Answer] = &[Status(503), DropConnection, Status(200)];

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let policy: Policy = "fixed(50ms), max_attempts = 4".parse()?;
    let http = reqwest::Client::builder().no_proxy().build()?;
    let service = RetryService { policy: policy.clone(), inner: http.clone() };
    let client = ClientBuilder::new(http.clone()).with(RetryMiddleware(policy)).build();

    for method in [Method::GET, Method::POST] {
        let server = Server::start(SCRIPT).await?;
        let response = service.clone().oneshot(http.request(method.clone(), &server.url).build()?);
        let status = response.await?.status();
        println!("tower, {method}: {status}; requests: {}", server.requests());

        let server = Server::start(SCRIPT).await?;
        let status = client.request(method.clone(), &server.url).send().await?.status();
        println!("reqwest-middleware, {method}: {status}; requests: {}", server.requests());
    }
    Ok(())
}
