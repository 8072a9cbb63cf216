//! Retries across a chain of services: `cargo run --example chain --features http`.

#[path = "../support/loopback.rs"]
mod loopback;
mod network;
mod service;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let http = reqwest::Client::builder().no_proxy().build()?;
    for (name, heeds_headers) in [("without", false), ("with", true)] {
        let chain = network::Chain::start(&http, heeds_headers).await?;
        let status = http.get(&chain.url).send().await?.status();
        let requests = chain.arrivals.lock().unwrap().len();
        println!("{name} the headers: {requests} requests reached the last service; {status}");
    }
    Ok(())
}
