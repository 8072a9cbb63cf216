//! Users' tests hold exact seeded waits, so an upgrade of this crate or of rand must not move them.

use std::time::Duration;

use reattempt::{Policy, Retrier};

use crate::support::waits;

fn nanos(waits: Vec<Duration>) -> Vec<u128> {
    waits.iter().map(Duration::as_nanos).collect()
}

#[test]
fn draws_from_a_seed() {
    let draws = |text: &str| nanos(waits(text.parse::<Policy>().unwrap(), 2));
    assert_eq!(draws("exponential(jitter = full), seed = 7"), [1435152257, 1918035172]);
    assert_eq!(draws("fixed(jitter = equal), seed = 7"), [4293940321, 4098362643]);
    assert_eq!(draws("linear(jitter = 0.25), seed = 0"), [1859617208, 3794758552]);
    assert_eq!(draws("fibonacci(jitter = 100ms), seed = 8"), [2034619378, 2055716631]);
    assert_eq!(draws("decorrelated, seed = 7"), [4870304514, 10062725240]);
}

#[test]
fn the_spread_of_a_hint() {
    let policy: Policy = "fixed(jitter = full), seed = 7".parse().unwrap();
    let wait = Retrier::new(policy).failed("", Some(Duration::from_secs(30)));
    assert_eq!(wait, Ok(Duration::from_nanos(32521331579)));
}

#[cfg(feature = "test-util")]
#[test]
fn draws_under_virtual_time() {
    macro_rules! draws { ($($option:tt)*) => {{
        #[reattempt::retry($($option)*)]
        fn failing() -> Option<()> {
            None
        }
        let time = reattempt::test_util::VirtualTime::start();
        failing();
        nanos(time.waits())
    }}}

    assert_eq!(draws!(fixed(jitter = full)), [1986896381, 3516372405]);
    assert_eq!(draws!(fixed(jitter = full), seed = 7), [3587880642, 3196725286]);
    assert_eq!(
        draws!(fixed(jitter = full), max_attempts = 3, deadline = "1h"),
        [1986896381, 1776399173]
    );
    assert_eq!(
        draws!(policy = "decorrelated".parse::<Policy>().unwrap()),
        [3589517105, 5115289461]
    );
}
