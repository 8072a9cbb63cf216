//! A transaction that is retried while the database is locked: `cargo run --example sqlite`.

mod ledger;

use std::thread;
use std::time::Duration;

use ledger::Ledger;

fn main() -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("ledger.db");
    let mut ledger =
        Ledger::open(&path, |attempt| println!("attempt {attempt}: the database is busy"))?;

    let other = rusqlite::Connection::open(&path)?;
    other.execute_batch("BEGIN IMMEDIATE")?;
    thread::spawn(move || {
        thread::sleep(Duration::from_millis(50));
        other.execute_batch("COMMIT")
    });

    ledger.record("p-1")?;
    println!("recorded");
    if let Err(error) = ledger.record("p-1") {
        println!("a duplicate is not retried: {error}");
    }
    println!("audit rows and payments: {:?}", ledger.rows()?);
    Ok(())
}
