//! How the cost of a first success moves with the function.

use std::hint::black_box;
use std::io;

use anyhow::{Context, Result};
use reattempt::retry;

use crate::callgrind::counts;
use crate::success::{repeat, repeat_async};

/// Calls a function that many times.
type Run = fn(u64);

struct Shape {
    name: &'static str,
    /// Sync and then async, each without the attribute and then with it.
    runs: [Run; 4],
}

macro_rules! shape {
    ($name:literal, |$input:ident| -> $output:ty $body:block) => {{
        #[inline(never)]
        fn plain($input: u64) -> $output $body

        #[inline(never)]
        #[retry(exponential(initial = "2s", multiplier = 1.5, max = "30s"), max_attempts = 5)]
        fn retried($input: u64) -> $output $body

        async fn plain_async($input: u64) -> $output $body

        #[retry(exponential(initial = "2s", multiplier = 1.5, max = "30s"), max_attempts = 5)]
        async fn retried_async($input: u64) -> $output $body

        Shape {
            name: $name,
            runs: [
                |count| repeat(count, plain),
                |count| repeat(count, retried),
                |count| repeat_async(count, plain_async),
                |count| repeat_async(count, retried_async),
            ],
        }
    }};
}

#[inline(never)]
fn read(input: u64) -> io::Result<u64> {
    black_box(Ok(input))
}

#[inline(never)]
fn look_up(input: u64) -> Result<u64, u32> {
    black_box(Ok(input))
}

const SHAPES: [Shape; 6] = [
    shape!("tests its argument", |input| -> Result<u64, ()> {
        if input == u64::MAX { Err(()) } else { Ok(input + 1) }
    }),
    shape!("calls another with `?`", |input| -> io::Result<u64> { Ok(read(input)? + 1) }),
    shape!("only calls another", |input| -> Result<u64, u32> { look_up(input) }),
    shape!("fails with a `String`", |input| -> Result<u64, String> {
        if black_box(input) == u64::MAX { Err("too large".to_owned()) } else { Ok(input + 1) }
    }),
    shape!("returns an `Option`", |input| -> Option<u64> { black_box(Some(input)) }),
    shape!("returns 64 bytes", |input| -> Result<[u64; 8], u32> { black_box(Ok([input; 8])) }),
];

pub fn child(subject: &str, count: u64) -> Result<()> {
    let mut runs = SHAPES.iter().flat_map(|shape| shape.runs);
    runs.nth(subject.parse()?).context("no such subject")?(count);
    Ok(())
}

pub fn report() -> Result<()> {
    println!("| A function that | Instructions, sync | Instructions, async |\n|---|--:|--:|");
    for (index, Shape { name, runs }) in SHAPES.iter().enumerate() {
        let count = |run: usize| -> Result<i64> {
            Ok(counts("shapes", &(index * runs.len() + run).to_string())?.instructions)
        };
        println!("| {name} | {:+} | {:+} |", count(1)? - count(0)?, count(3)? - count(2)?);
    }
    Ok(())
}
