//! One TCP connection per key, to servers that drop and come back, with policies that are reloaded
//! from a file:
//! `cargo run --example supervisor --features keyed`.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::{Arc, RwLock};
use std::time::Duration;
use std::{fs, io};

use anyhow::Context;
use reattempt::keyed::{CancellationToken, Exit, State};
use reattempt::{Keyed, Policy};
use tokio::io::AsyncReadExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, sleep, timeout};

const KEYS: [&str; 3] = ["high/payments", "low/reports", "once/banner"];
const UP: Duration = Duration::from_millis(600);
const DOWN: Duration = Duration::from_millis(500);

const POLICIES: &str = "high: exponential(initial = 40ms, multiplier = 2), forever
low: fixed(400ms), forever";
const EDITED_POLICIES: &str = "high: fixed(20ms), forever
low: fixed(200ms), forever";

/// A policy for each class of key. A class that has none is not retried.
type Policies = HashMap<String, Policy>;

/// Reads lines of `class: policy`.
fn read_policies(path: &Path) -> anyhow::Result<Policies> {
    let entry = |line: &str| {
        let (class, policy) = line.split_once(':').context("expected `class: policy`")?;
        Ok((class.to_owned(), policy.parse()?))
    };
    fs::read_to_string(path)?.lines().map(entry).collect()
}

async fn stay_connected(key: &str, server: SocketAddr, stop: CancellationToken) -> io::Result<()> {
    let mut connection = TcpStream::connect(server).await?;
    println!("{key:<14} connected");
    tokio::select! {
        () = stop.cancelled() => Ok(()),
        _ = connection.read_u8() => Err(io::Error::other("connection lost")),
    }
}

fn report(exit: &Exit<'_, &str, io::Error>) {
    let next = match exit.next() {
        Some(State::Waiting(until)) => format!("retrying in {:.0?}", until - Instant::now()),
        Some(State::GaveUp(reason)) => format!("gave up ({reason})"),
        _ => "stopped".to_owned(),
    };
    match exit.error() {
        Some(error) => println!("{:<14} attempt {}: {error}; {next}", exit.key(), exit.attempt()),
        None => println!("{:<14} {next}", exit.key()),
    }
}

/// Holds connections for a while, closes them and its port, and opens it again.
async fn flap(mut listener: TcpListener) -> io::Result<()> {
    let address = listener.local_addr()?;
    loop {
        let mut connections = Vec::new();
        let accept = async {
            while let Ok(connection) = listener.accept().await {
                connections.push(connection);
            }
        };
        let _ = timeout(UP, accept).await;
        drop((listener, connections));
        sleep(DOWN).await;
        listener = TcpListener::bind(address).await?;
    }
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, POLICIES)?;
    let policies = Arc::new(RwLock::new(read_policies(file.path())?));
    let current = Arc::clone(&policies);

    let mut servers = HashMap::new();
    for key in KEYS {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        servers.insert(key, listener.local_addr()?);
        tokio::spawn(flap(listener));
    }

    let keyed = Keyed::builder_with_data(move |key| servers[key], stay_connected)
        .back_off(move |key| current.read().unwrap().get(key.split_once('/')?.0).cloned())
        .reset_after(Duration::from_millis(200))
        .on_exit(report)
        .build();
    keyed.sync(KEYS);
    sleep(UP + DOWN + UP * 5 / 6).await;

    // A file with a mistake in it would end at the `?`, with the old policies still in force.
    fs::write(&file, EDITED_POLICIES)?;
    let edited = read_policies(file.path())?;
    *policies.write().unwrap() = edited;
    keyed.reload_policies();
    println!("reloaded the policies; no connection was touched");
    sleep(UP + DOWN).await;

    for key in KEYS {
        println!("{key:<14} status: {:?}", keyed.status(key).map(|status| status.state()).unwrap());
    }
    keyed.shutdown().await;
    Ok(())
}
