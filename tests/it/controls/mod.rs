//! What each option does, by subject.

mod hints;
mod judging;
mod limits;
mod models;
mod nesting;
mod reports;
mod testing;
mod waits;
