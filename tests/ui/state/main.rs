//! `ui.rs` compiles this with `--cfg refused`, and compares the errors with the comments.

#![allow(unexpected_cfgs, reason = "only `ui.rs` sets it")]

#[cfg(refused)]
#[rustfmt::skip]
mod refused;

fn main() {}
