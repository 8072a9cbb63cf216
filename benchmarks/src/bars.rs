//! Fails if a call that succeeds costs more than it may. Each bar is a share of what the best peer
//! adds in the same run, so a new compiler moves both sides. Only exact counts are held to a bar.

use anyhow::{Context, Result, ensure};

use crate::success::{
    self, Added, CONFIGURED, DEADLINE, EXPRESSION, FROM_FIELDS, TIMEOUT, WRITTEN, added,
};
use crate::timeout::{self, added_instructions};

/// A figure's name, and how to read it.
type Figure = (&'static str, fn(&Added) -> Option<i64>);

const SYNC: Figure = ("instructions, sync", |cost| cost.sync);
const ASYNC: Figure = ("instructions, async", |cost| Some(cost.asynchronous));
const FUTURE: Figure = ("bytes of future", |cost| Some(cost.future_size));

#[derive(Default)]
struct Bars {
    missed: Vec<String>,
}

impl Bars {
    fn hold(&mut self, name: &str, ours: i64, peer: i64, most: f64) {
        let share = if ours == 0 { 0.0 } else { ours as f64 / peer as f64 };
        println!("| {name} | {ours} | {peer} | {share:.2} | {most:.2} |");
        self.missed.extend((share > most).then(|| name.to_owned()));
    }

    fn success(&mut self, subject: &str, peers: &[Added], bars: &[(Figure, f64)]) -> Result<()> {
        let cost = added(subject)?;
        for &((what, read), most) in bars {
            let best = peers.iter().filter_map(read).min().context("no peer has this figure")?;
            self.hold(&format!("{subject}: {what}"), read(&cost).context(what)?, best, most);
        }
        let effects = cost.allocations + cost.clock_reads;
        self.hold(&format!("{subject}: allocations and clock reads"), effects, 0, 0.0);
        Ok(())
    }
}

pub fn check() -> Result<()> {
    println!("| | Added | Peer | Share | Bar |\n|---|--:|--:|--:|--:|");
    let mut bars = Bars::default();
    let peers = success::PEERS.map(added).into_iter().collect::<Result<Vec<_>>>()?;
    for subject in [WRITTEN, EXPRESSION] {
        bars.success(subject, &peers, &[(SYNC, 0.32), (ASYNC, 0.75), (FUTURE, 0.35)])?;
    }
    // Of the peers, backon is the one that is built round a policy chosen at run time.
    let backon = [added("backon")?];
    bars.success(CONFIGURED, &backon, &[(SYNC, 0.8), (ASYNC, 0.42), (FUTURE, 0.72)])?;
    bars.success(FROM_FIELDS, &backon, &[(SYNC, 0.36), (ASYNC, 0.26), (FUTURE, 0.35)])?;
    // No peer has a deadline. It has to read the clock, but once is enough.
    let (deadline, backon) = (added(DEADLINE)?, &backon[0]);
    bars.hold(&format!("{DEADLINE}: {}", ASYNC.0), deadline.asynchronous, backon.asynchronous, 0.9);
    bars.hold(&format!("{DEADLINE}: clock reads"), deadline.clock_reads, 1, 1.0);

    bars.hold(&format!("{TIMEOUT}: allocations"), added(TIMEOUT)?.allocations, 0, 0.0);
    let peers = timeout::PEERS.map(added_instructions).into_iter().collect::<Result<Vec<_>>>()?;
    let (ours, best) = (added_instructions(timeout::OURS)?, peers.into_iter().min());
    bars.hold(
        &format!("{TIMEOUT}: instructions, pending once"),
        ours,
        best.context("no peer")?,
        1.05,
    );
    ensure!(bars.missed.is_empty(), "over the bar: {:?}", bars.missed);
    Ok(())
}
