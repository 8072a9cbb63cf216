//! If a function compiles without `#[retry]` and its body can run twice, it compiles with it and
//! behaves the same but for the retries.

#![deny(warnings)]

mod arguments;
mod async_traits;
mod futures;
mod instrumented;
mod receivers;
mod returns;
mod send;
mod stacks;
mod strict;
mod surroundings;
