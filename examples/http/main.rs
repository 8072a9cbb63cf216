//! reqwest against a server that fails in each usual way: `cargo run --example http --features http`.

mod api;
mod client;
#[path = "../support/loopback.rs"]
mod loopback;
mod server;

use std::sync::Arc;

use server::Answer::{self, DropConnection, Hang, Status, Throttle};
use server::Server;

const SCRIPTS: [&[Answer]; 6] = [
    &[Status(503), Status(503), Status(200)],
    &[Throttle(1), Status(200)],
    &[Throttle(86_400)],
    &[Status(404)],
    &[DropConnection, Status(200)],
    &[Hang, Status(200)],
];

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let http = reqwest::Client::builder().no_proxy().build()?;
    for script in SCRIPTS {
        let server = Server::start(script).await?;
        let mut trace = client::Trace::default();
        let status = client::get(&http, &server.url, &mut trace).await?.status();
        println!("{script:?}\n  {status}; requests: {}; {trace:?}", server.requests());
    }

    let server = Server::start(&[DropConnection, Status(503), Status(200)]).await?;
    let api = Arc::new(api::Api::new(&server.url, "fixed(50ms), max_attempts = 4".parse()?)?);
    api.log_in().await.inspect_err(|error| println!("not retried: {error}")).ok();
    let shared = Arc::clone(&api);
    tokio::spawn(async move { shared.place_order("two teas".to_owned()).await }).await??;
    println!("{}, {}", api.user(1).await?, api.orders().await?);
    api.cancel_order(1).await?;
    println!("the server saw these keys: {:?}", server.keys.lock().unwrap());
    Ok(())
}
