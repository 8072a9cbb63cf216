//! A `deadline` is refused only if no retry could ever come before it.

use super::{errors, expand};

fn is_refused(options: &str) -> bool {
    let found = errors(expand(options, "fn f(n: u32) -> Result<(), u8> { Err(1) }"));
    assert!(found.iter().all(|error| error.contains("could never retry")), "{options}: {found:?}");
    !found.is_empty()
}

#[test]
fn one_that_every_first_wait_would_reach_is_refused() {
    for options in [
        "",
        "max_attempts = n",
        "total_retries = 4",
        r#"fixed("1s")"#,
        r#"fixed("2s", jitter = equal)"#,
        r#"exponential(multiplier = FACTOR)"#,
        r#"delays("1s", "1ms", LAST)"#,
        r#"decorrelated, reset_after = "1m""#,
        r#"case(1, fixed("3s")), case(2, max_retries = 1)"#,
    ] {
        assert!(is_refused(&format!(r#"deadline = "1s", {options}"#)), "{options}");
    }
}

#[test]
fn one_that_a_retry_may_precede_or_that_limits_a_single_attempt_is_accepted() {
    for options in [
        "max_attempts = 1",
        "max_retries = 0",
        "total_retries = 0",
        "policy = POLICY",
        "fixed(PAUSE)",
        "exponential(max = LONGEST)",
        "exponential(jitter = full)",
        r#"fixed("999ms")"#,
        r#"delays(FIRST, "1h")"#,
        r#"case(1, fixed("10ms"))"#,
        "case(1, policy = POLICY)",
    ] {
        assert!(!is_refused(&format!(r#"deadline = "1s", {options}"#)), "{options}");
    }
}
