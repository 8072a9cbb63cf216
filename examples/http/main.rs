//! reqwest against a server that fails in each usual way: `cargo run --example http --features http`.

mod client;
mod server;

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
    Ok(())
}
