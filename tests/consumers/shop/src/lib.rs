//! An application with planted bugs, each beside its mended twin.
//!
//! Its tests know nothing of retries, and pass. `.ci/faults` checks that losing first successes fails
//! those of the four bugs in `ledger` and `orders`, that interruptions fail those of the four in
//! `depot`, of which the long transaction fails under both, and that neither fails any other.

pub mod depot;
pub mod ledger;
pub mod orders;
