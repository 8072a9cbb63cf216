//! A download that resumes through twenty cut connections: `cargo run --example download`.

mod client;
mod server;

use std::iter;
use std::sync::Arc;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let original: Arc<[u8]> = (0..1_000_000_u32).map(|index| (index % 251) as u8).collect();
    let url = server::start(Arc::clone(&original), iter::repeat(48_000)).await?;

    let mut file = Vec::new();
    let http = client::RawClient::new(reqwest::Client::builder().no_proxy())?;
    client::download(&http, &url, &mut file).await?;
    anyhow::ensure!(*file == *original, "the bytes differ");
    println!("received all {} bytes, at most 48,000 on each connection", file.len());
    Ok(())
}
