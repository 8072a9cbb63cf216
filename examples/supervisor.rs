//! One TCP connection per key, to servers that drop and come back:
//! `cargo run --example supervisor --features keyed`.

use std::collections::HashMap;
use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use reattempt::keyed::{CancellationToken, Exit, State};
use reattempt::{ExponentialBackOff, FixedBackOff, Keyed, Policy};
use tokio::io::AsyncReadExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, sleep, timeout};

const KEYS: [&str; 3] = ["high/payments", "low/reports", "once/banner"];
const UP: Duration = Duration::from_millis(600);
const DOWN: Duration = Duration::from_millis(500);

fn policy_for(key: &str) -> Option<Policy> {
    match key.split('/').next() {
        Some("high") => Some(
            ExponentialBackOff::new().initial(Duration::from_millis(40)).multiplier(2.0).into(),
        ),
        Some("once") => None,
        _ => Some(FixedBackOff::new(Duration::from_millis(400)).into()),
    }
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
async fn main() -> io::Result<()> {
    let mut servers = HashMap::new();
    for key in KEYS {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        servers.insert(key, listener.local_addr()?);
        tokio::spawn(flap(listener));
    }

    let keyed = Keyed::builder_with_data(move |key| servers[key], stay_connected)
        .back_off(|key| policy_for(key))
        .reset_after(Duration::from_millis(200))
        .on_exit(report)
        .build();
    keyed.sync(KEYS);
    sleep(UP * 2 + DOWN * 2 + UP * 5 / 6).await;

    for key in KEYS {
        println!("{key:<14} status: {:?}", keyed.status(key).map(|status| status.state()).unwrap());
    }
    keyed.shutdown().await;
    Ok(())
}
