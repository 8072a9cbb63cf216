//! What 100,000 clients do to a server during and after an outage, under each policy:
//! `cargo run --release --example fleet -- fleet.svg`.

mod chart;
mod simulation;

use std::error::Error;
use std::path::PathBuf;

use reattempt::Policy;
use simulation::OUTAGE_SECONDS;

fn main() -> Result<(), Box<dyn Error>> {
    let exponential =
        |jitter| format!("exponential(initial = 1s, multiplier = 2, max = 30s, jitter = {jitter})");
    let scenarios = [
        ("fixed", "fixed(1s)".to_owned(), None),
        ("exponential", exponential("none"), None),
        ("jitter = \"100ms\"", exponential("100ms"), None),
        ("jitter = 0.25", exponential("0.25"), None),
        ("jitter = equal", exponential("equal"), None),
        ("jitter = full", exponential("full"), None),
        ("decorrelated", "decorrelated(initial = 1s, max = 30s)".to_owned(), None),
        ("jitter = full, with a budget", exponential("full"), Some((100, 0.1))),
    ];

    println!(
        "| Policy | Requests | Peak a second | Peak after the outage | Calls served | Time to recover |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    let mut reports = Vec::new();
    for (name, schedule, budget) in scenarios {
        let policy: Policy = format!("{schedule}, max_elapsed = 2m").parse()?;
        let report = simulation::run(&policy, budget);
        let peak_from = |second: u32| {
            report.load[second as usize..].iter().max().map_or(0, |peak| (peak + 500) / 1000)
        };
        println!(
            "| {name} | {:.2}M | {}k | {}k | {:.1}% | {} |",
            f64::from(report.load.iter().sum::<u32>()) / 1e6,
            peak_from(0),
            peak_from(OUTAGE_SECONDS.end),
            100.0 * f64::from(report.calls_served)
                / f64::from(report.calls_served + report.calls_given_up),
            report
                .seconds_to_recover()
                .map_or("not in this run".to_owned(), |seconds| format!("{seconds} s")),
        );
        reports.push((name, report));
    }

    let path = std::env::args_os().nth(1).map_or_else(|| PathBuf::from("fleet.svg"), PathBuf::from);
    chart::draw(&path, &reports)?;
    println!("\nDrew {}", path.display());
    Ok(())
}
