use std::time::Duration;

use reattempt::{Cooldown, retry};

const COPIED: Cooldown = Cooldown::new();

#[retry(cooldown = COPIED)]
fn constant() -> Option<u8> {
    Some(1)
}

#[retry(cooldown = pause)]
fn a_duration(pause: Duration) -> Option<u8> {
    Some(1)
}

fn main() {}
