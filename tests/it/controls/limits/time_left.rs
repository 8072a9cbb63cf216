//! `time_left`, which tells the body how long its attempt may take.

use std::time::Duration;

use reattempt::test_util::VirtualTime;
use reattempt::{Policy, retry, retrying};

use crate::support::{Log, run, secs};

type Seen = Log<Option<Duration>>;

/// In whole seconds, rounded up, because the real clock runs on under virtual time.
fn seconds(seen: &Seen) -> Vec<Option<u128>> {
    seen.take().into_iter().map(|left| Some(left?.as_millis().div_ceil(1000))).collect()
}

macro_rules! tests { ($($async:tt)?) => {
    #[retry(fixed("1m"), time_left = left, resume(seen))]
    $($async)? fn unlimited(seen: &Seen) -> Option<()> {
        seen.push(left);
        None
    }

    #[retry(policy = policy, deadline = "150s", time_left = left, resume(seen))]
    $($async)? fn limited(policy: &Policy, seen: &Seen) -> Option<()> {
        seen.push(left);
        None
    }

    #[test]
    fn it_is_none_without_a_limit() {
        let (_time, seen) = (VirtualTime::start(), Seen::new());
        run(unlimited(&seen));
        assert_eq!(seconds(&seen), [None; 3]);
    }

    #[test]
    fn it_runs_down_to_the_earlier_of_the_written_deadline_and_the_policys() {
        let (_time, seen) = (VirtualTime::start(), Seen::new());
        run(limited(&"fixed(1m), deadline = 1h".parse().unwrap(), &seen));
        assert_eq!(seconds(&seen), [150, 90, 30].map(Some));
        run(limited(&"fixed(1m), deadline = 70s".parse().unwrap(), &seen));
        assert_eq!(seconds(&seen), [70, 10].map(Some));
    }
}}

in_sync_and_async!(tests);

#[test]
fn the_timeout_counts_until_the_deadline_is_nearer() {
    let (_time, seen, limit) = (VirtualTime::start(), Seen::new(), secs(40));
    run(retrying!(
        resume(seen),
        fixed("1m"),
        deadline = "150s",
        timeout = limit,
        time_left = left,
        async || {
            seen.push(left);
            None::<()>
        }
    ));
    assert_eq!(seconds(&seen), [40, 40, 30].map(Some));
}

#[test]
fn an_outer_deadline_counts_only_beside_total_retries() {
    let (_time, seen) = (VirtualTime::start(), Seen::new());
    let inner = || {
        retrying!(resume(seen), fixed("1m"), time_left = left, || {
            seen.push(left);
            None::<()>
        })
    };
    retrying!(max_attempts = 1, deadline = "70s", || inner());
    assert_eq!(seconds(&seen), [None; 3]);
    retrying!(max_attempts = 1, total_retries = 9, deadline = "70s", || inner());
    assert_eq!(seconds(&seen), [70, 10].map(Some));
}

#[test]
fn a_limit_that_could_overflow_an_instant_is_none() {
    for never in [Duration::MAX, secs(u64::MAX / 2)] {
        let left =
            retrying!(deadline = never, timeout = never, time_left = left, async || Some(left));
        assert_eq!(run(left), Some(None));
    }
}

#[test]
fn it_is_declared_in_a_future_that_owns_its_variables() {
    let name = String::from("orders");
    let call = retrying!(timeout = "3s", time_left = left, attempt = n, async move || {
        Some((name.len(), n, left?))
    });
    assert_eq!(run(call), Some((6, 1, secs(3))));
}
