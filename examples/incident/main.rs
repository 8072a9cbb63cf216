//! Finds a site that floods a dependency, and turns it down while the service runs:
//! `cargo run --example incident --features http,metrics`.

mod drill;
#[path = "../support/loopback.rs"]
mod loopback;
mod service;

use std::sync::atomic::Ordering::Relaxed;

use drill::{CALLS, Drill};

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let drill = Drill::start(folder.path().join("overrides.txt")).await?;
    println!("requests to users and to orders, for {CALLS} calls: {:?}", drill.load().await?);
    drill.users.is_down.store(true, Relaxed);
    println!("with users down: {:?}", drill.load().await?);
    let entry = format!("{} => max_attempts = 1", drill.culprit().await?);
    drill.deploy(&entry).await?;
    println!("with `{entry}` in {}: {:?}", drill.file.display(), drill.load().await?);
    Ok(())
}
