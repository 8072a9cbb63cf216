use std::io;
use std::time::Duration;

use reattempt::{retry, retrying};
use tokio::task::{JoinError, spawn_blocking};
use tokio::time::timeout;

async fn connect() -> io::Result<u8> {
    Ok(1)
}

async fn expression() {
    let _ = retrying!(async || timeout(Duration::from_secs(1), connect()).await).await;
}

#[retry]
async fn function() -> Result<io::Result<Vec<u8>>, JoinError> {
    spawn_blocking(|| std::fs::read("config")).await
}

fn main() {}
