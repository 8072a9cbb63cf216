//! Takes a policy from a flag, a variable or a file, shows its schedule and uses it.
//!
//! ```text
//! cargo run --example config --features serde
//! cargo run --example config --features serde -- --file examples/config/retry.toml
//! cargo run --example config --features serde -- --policy 'delays(10ms, 50ms)'
//! RETRY_POLICY='fixed(20ms), max_attempts = 4' cargo run --example config --features serde
//! ```

use std::fs;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use clap::Parser;
use reattempt::{Policy, retry};

const ROWS: usize = 12;

#[derive(Parser)]
struct Arguments {
    /// The policy as text. It overrules the file.
    #[arg(long, env = "RETRY_POLICY")]
    policy: Option<Policy>,
    /// A TOML file with a `retry` string or table. The default is the sample beside this example.
    #[arg(long)]
    file: Option<PathBuf>,
}

#[derive(serde::Deserialize)]
struct Config {
    retry: Policy,
}

struct Service {
    config: Config,
    calls: u32,
}

impl Service {
    #[retry(policy = self.config.retry, on_retry = |event| println!("busy; waiting {:.0?}", event.delay()))]
    fn call(&mut self) -> Result<u32, &'static str> {
        self.calls += 1;
        if self.calls < 3 { Err("busy") } else { Ok(self.calls) }
    }
}

fn load(arguments: Arguments) -> anyhow::Result<Config> {
    let text = match (arguments.policy, arguments.file) {
        (Some(retry), _) => return Ok(Config { retry }),
        (None, Some(path)) => {
            fs::read_to_string(&path).with_context(|| format!("reading {}", path.display()))?
        }
        (None, None) => include_str!("retry.toml").to_owned(),
    };
    Ok(toml::from_str(&text)?)
}

fn print_schedule(policy: &Policy) {
    println!("{policy}\n\n{:>7}  {:<20}  total", "attempt", "wait after it");
    let mut total = Duration::ZERO..=Duration::ZERO;
    for (attempt, wait) in (1..).zip(policy.waits().take(ROWS)) {
        total =
            total.start().saturating_add(*wait.start())..=total.end().saturating_add(*wait.end());
        println!("{attempt:>7}  {:<20}  {}", show(&wait), show(&total));
    }
    match policy.waits().take(ROWS + 1).count() {
        waits if waits > ROWS => println!("{:>7}\n", "..."),
        waits => println!("{:>7}  none\n", waits + 1),
    }
}

fn show(range: &RangeInclusive<Duration>) -> String {
    let (low, high) = (range.start(), range.end());
    if low == high { format!("{low:?}") } else { format!("{low:?} to {high:?}") }
}

fn main() -> anyhow::Result<()> {
    let config = load(Arguments::parse())?;
    print_schedule(&config.retry);
    match (Service { config, calls: 0 }).call() {
        Ok(calls) => println!("succeeded at attempt {calls}"),
        Err(error) => println!("gave up: {error}"),
    }
    Ok(())
}
