use std::sync::Arc;
use std::time::Duration;

use reattempt::{
    BackOff, BackOffExecution, DelaysBackOff, DynBackOff, ExponentialBackOff, FibonacciBackOff,
    FixedBackOff, Jitter, LinearBackOff, Policy,
};

use crate::support::{ms, secs, waits};

const EXPONENTIAL: ExponentialBackOff = ExponentialBackOff::new();

#[test]
fn defaults() {
    assert_eq!(waits(FixedBackOff::default(), 100), [secs(5); 100]);
    assert_eq!(
        waits(EXPONENTIAL, 9),
        [2000, 3000, 4500, 6750, 10125, 15187, 22780, 30000, 30000].map(ms)
    );
    assert_eq!(waits(LinearBackOff::new(), 3), [2, 4, 6].map(secs));
    assert_eq!(waits(FibonacciBackOff::new(), 9), [2, 2, 4, 6, 10, 16, 26, 30, 30].map(secs));
    assert_eq!(waits(Policy::default(), 9), [2, 3].map(secs));
}

#[test]
fn linear_steps_by_its_initial_unless_told_otherwise() {
    let linear = LinearBackOff::new().initial(secs(10));
    assert_eq!(waits(linear, 4), [10, 20, 30, 30].map(secs));
    assert_eq!(waits(linear.step(secs(1)), 3), [10, 11, 12].map(secs));
}

#[test]
fn delays_end_with_their_list() {
    const LIST: [Duration; 3] = [ms(100), ms(0), secs(5)];
    assert_eq!(waits(DelaysBackOff::new(&LIST), 9), LIST);
    assert_eq!(waits(DelaysBackOff::new(&LIST).max_retries(1), 9), LIST[..1]);
    assert_eq!(Policy::try_from_delays(&LIST), Ok(DelaysBackOff::new(&LIST).into()));
    assert_eq!(Policy::try_from_delays(&[]).unwrap_err().field(), Some("delays"));
}

#[test]
fn doubling_stays_at_the_maximum() {
    let all = waits(EXPONENTIAL.initial(secs(1)).multiplier(2.0).max_retries(2000), 3000);
    assert_eq!(all[..5], [1, 2, 4, 8, 16].map(secs));
    assert_eq!(all[5..], [secs(30); 1995]);
}

#[test]
fn the_longest_duration_saturates() {
    let longest = Duration::MAX;
    assert_eq!(waits(EXPONENTIAL.initial(longest).max(longest), 3), [longest; 3]);
    assert_eq!(
        waits(EXPONENTIAL.max(longest).multiplier(f64::MAX), 3),
        [secs(2), longest, longest]
    );
    assert_eq!(waits(FixedBackOff::new(longest).max_elapsed(longest), 3), [longest]);
    assert_eq!(waits(FibonacciBackOff::new().max(longest), 200).pop(), Some(longest));
    assert_eq!(
        waits(FixedBackOff::new(longest).jitter(Jitter::Duration(longest)), 2),
        [longest; 2]
    );
}

#[test]
fn small_waits_grow() {
    assert_eq!(waits(EXPONENTIAL.initial(ms(1)), 3), [1000, 1500, 2250].map(Duration::from_micros));
    assert_eq!(
        waits(EXPONENTIAL.initial(Duration::from_nanos(1)), 4),
        [1, 2, 3, 4].map(Duration::from_nanos)
    );
    assert_eq!(waits(EXPONENTIAL.initial(ms(50)).multiplier(2.0), 3), [50, 100, 200].map(ms));
}

#[test]
fn bad_values_are_refused_by_name() {
    for multiplier in [f64::NAN, f64::INFINITY, -1.0, 0.0, 0.5] {
        assert_eq!(EXPONENTIAL.try_multiplier(multiplier).unwrap_err().field(), Some("multiplier"));
    }
    for fraction in [f64::NAN, -0.1, 1.1] {
        assert_eq!(
            EXPONENTIAL.try_jitter(Jitter::Fraction(fraction)).unwrap_err().field(),
            Some("jitter")
        );
    }
    assert_eq!(Policy::default().try_max_attempts(0).unwrap_err().field(), Some("max_attempts"));
}

#[test]
#[should_panic = "`multiplier` must be a finite number of at least 1"]
fn a_bad_value_panics_in_the_plain_setter() {
    let _ = EXPONENTIAL.multiplier(0.5);
}

#[test]
fn setters_work_in_any_order_and_initial_is_clamped() {
    assert_eq!(waits(EXPONENTIAL.initial(secs(60)).max(secs(90)), 1), [secs(60)]);
    assert_eq!(waits(EXPONENTIAL.max(secs(90)).initial(secs(60)), 1), [secs(60)]);
    assert_eq!(waits(EXPONENTIAL.initial(secs(60)), 1), [secs(30)]);
}

#[test]
fn executions_are_independent() {
    let (mut first, mut second) = (EXPONENTIAL.start(), EXPONENTIAL.start());
    first.next_back_off();
    assert_eq!((first.next_back_off(), second.next_back_off()), (Some(secs(3)), Some(secs(2))));
}

#[test]
fn pointers_and_options_are_policies() {
    let once = FixedBackOff::new(secs(1)).max_retries(1);
    assert_eq!(waits(Box::new(once), 9), [secs(1)]);
    assert_eq!(waits(Arc::new(&once), 9), [secs(1)]);
    assert_eq!(waits(DynBackOff::new(Some(once)), 9), [secs(1)]);
    assert_eq!(waits(None::<FixedBackOff>, 9), []);
}

#[cfg(feature = "tokio")]
#[tokio::test(start_paused = true)]
async fn a_deadline_holds_in_a_hand_written_loop() {
    let mut execution = FixedBackOff::new(secs(2)).into_policy().deadline(secs(5)).start();
    let mut count = 0;
    while let Some(wait) = execution.next_back_off() {
        tokio::time::sleep(wait).await;
        count += 1;
    }
    assert_eq!(count, 2);
}
