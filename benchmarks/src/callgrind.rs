//! Exact counts, which do not depend on the machine's load.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::measure::{child_arguments, output};

/// What one repetition does.
#[derive(Clone, Copy)]
pub struct Counts {
    pub instructions: i64,
    pub allocations: i64,
    pub clock_reads: i64,
}

/// Two runs of different length cancel the start-up cost.
pub fn counts(suite: &str, subject: &str) -> Result<Counts> {
    const COUNT: u64 = 10_000;
    let (short, long) = (profile(suite, subject, COUNT)?, profile(suite, subject, 2 * COUNT)?);
    let each = |read: &dyn Fn(&str) -> Result<f64>| -> Result<i64> {
        Ok(((read(&long)? - read(&short)?) / COUNT as f64).round() as i64)
    };
    Ok(Counts {
        instructions: each(&instructions)?,
        allocations: each(&|profile| calls(profile, "malloc"))?,
        clock_reads: each(&|profile| calls(profile, "clock_gettime"))?,
    })
}

fn profile(suite: &str, subject: &str, count: u64) -> Result<String> {
    let file = tempfile::NamedTempFile::new()?;
    output(
        Command::new("valgrind")
            .args(["--tool=callgrind", "--compress-strings=no"])
            .arg(format!("--callgrind-out-file={}", file.path().display()))
            .arg(std::env::current_exe()?)
            .args(child_arguments(suite, subject, count)),
    )?;
    Ok(fs::read_to_string(file)?)
}

pub fn instructions(profile: &str) -> Result<f64> {
    let summary = profile.lines().find_map(|line| line.strip_prefix("summary: "));
    Ok(summary.context("no summary")?.parse()?)
}

/// Each call site is a line `cfn=NAME` or `cfn=NAME@VERSION`, and then `calls=COUNT POSITION`.
fn calls(profile: &str, function: &str) -> Result<f64> {
    let mut total = 0.0;
    for site in profile.split("\ncfn=").skip(1) {
        if site.split(['@', '\n']).next() == Some(function) {
            let (_, after) = site.split_once("\ncalls=").context("no call count")?;
            total += after.split(' ').next().unwrap_or_default().parse::<f64>()?;
        }
    }
    Ok(total)
}
