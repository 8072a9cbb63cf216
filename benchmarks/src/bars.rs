//! Fails if a call that succeeds costs more than it may. Only exact counts are held to a bar.

use anyhow::{Context, Result, ensure};

use crate::success::{CONFIGURED, EXPRESSION, TIMEOUT, WRITTEN, added};
use crate::timeout::{BACKON, OURS, added_instructions};

pub fn check() -> Result<()> {
    let mut rows = Vec::new();
    let mut bar = |subject: &str, what: &str, measured: i64, most: i64| {
        rows.push((format!("{subject}: {what}"), measured, most));
    };
    for name in [WRITTEN, EXPRESSION] {
        let cost = added(name)?;
        bar(name, "instructions, sync", cost.sync.context("no sync form")?, 14);
        bar(name, "instructions, async", cost.asynchronous, 28);
        bar(name, "bytes of future", cost.future_size, 64);
        bar(name, "allocations and clock reads", cost.allocations + cost.clock_reads, 0);
    }
    let cost = added(CONFIGURED)?;
    bar(CONFIGURED, "instructions, async", cost.asynchronous, 55);
    bar(CONFIGURED, "bytes of future", cost.future_size, 200);
    bar(CONFIGURED, "allocations and clock reads", cost.allocations + cost.clock_reads, 0);
    bar(TIMEOUT, "allocations, ready at once", added(TIMEOUT)?.allocations, 0);
    let below_backon = added_instructions(BACKON)? - 1;
    bar(TIMEOUT, "instructions, pending once", added_instructions(OURS)?, below_backon);

    println!("| | Added | Bar |\n|---|--:|--:|");
    for (name, measured, most) in &rows {
        println!("| {name} | {measured} | {most} |");
    }
    let over = rows.iter().filter(|(_, measured, most)| measured > most);
    let over: Vec<_> = over.map(|(name, ..)| name).collect();
    ensure!(over.is_empty(), "over the bar: {over:?}");
    Ok(())
}
