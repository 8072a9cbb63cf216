use std::time::Duration;

use proptest::option;
use proptest::prelude::*;
use reattempt::{
    DecorrelatedBackOff, ExponentialBackOff, FibonacciBackOff, FixedBackOff, Jitter, LinearBackOff,
    Policy,
};

use crate::support::{seeded, waits};

const RUN: usize = 200;

#[derive(Clone, Debug)]
pub struct Unlimited {
    policy: Policy,
    max: Duration,
    never_shrinks: bool,
}

fn duration() -> impl Strategy<Value = Duration> {
    prop_oneof![
        Just(Duration::ZERO),
        Just(Duration::MAX),
        (0..5000_u64).prop_map(Duration::from_nanos),
        (0..100_000_u64).prop_map(Duration::from_millis),
        (0..100_000_u64).prop_map(Duration::from_millis),
        any::<Duration>(),
    ]
}

fn jitter() -> impl Strategy<Value = Jitter> {
    prop_oneof![
        4 => Just(Jitter::None),
        1 => Just(Jitter::Full),
        1 => Just(Jitter::Equal),
        1 => (0.0..=1.0).prop_map(Jitter::Fraction),
        1 => duration().prop_map(Jitter::Duration),
    ]
}

fn unlimited() -> impl Strategy<Value = Unlimited> {
    let multiplier = prop_oneof![Just(1.0), Just(f64::MAX), 1.0..1.001, 1.0..10.0];
    let list = prop::collection::vec(duration(), 1..9);
    let parts =
        (0..6, duration(), duration(), duration(), multiplier, jitter(), list, any::<u64>());
    parts.prop_map(|(kind, initial, max, step, multiplier, jitter, list, seed)| {
        let (policy, max): (Policy, _) = match kind {
            0 => (
                ExponentialBackOff::new()
                    .initial(initial)
                    .multiplier(multiplier)
                    .max(max)
                    .jitter(jitter)
                    .into(),
                max,
            ),
            1 => (
                LinearBackOff::new().initial(initial).step(step).max(max).jitter(jitter).into(),
                max,
            ),
            2 => (FibonacciBackOff::new().initial(initial).max(max).jitter(jitter).into(), max),
            3 => (FixedBackOff::new(initial).jitter(jitter).into(), Duration::MAX),
            4 => (
                DecorrelatedBackOff::new().initial(initial).multiplier(multiplier).max(max).into(),
                max,
            ),
            _ => (Policy::try_from_delays(&list).unwrap(), list.into_iter().max().unwrap()),
        };
        Unlimited {
            policy: policy.seed(seed),
            max,
            never_shrinks: kind < 4 && jitter == Jitter::None,
        }
    })
}

/// Any policy that can be built.
pub fn policy() -> impl Strategy<Value = Policy> {
    let retries = option::of(prop_oneof![0..9_u32, Just(u32::MAX), any::<u32>()]);
    (unlimited(), retries, option::of(duration()), option::of(duration())).prop_map(
        |(Unlimited { mut policy, .. }, retries, total, deadline)| {
            policy = retries.into_iter().fold(policy, Policy::max_retries);
            policy = total.into_iter().fold(policy, Policy::max_elapsed);
            deadline.into_iter().fold(policy, Policy::deadline)
        },
    )
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn waits_keep_to_their_maximum_and_their_preview(case in unlimited()) {
        let all = waits(&case.policy, RUN);
        prop_assert_eq!(all.len(), case.policy.waits().take(RUN).count());
        for (wait, range) in all.iter().zip(case.policy.waits()) {
            prop_assert!(*wait <= case.max && range.contains(wait), "{wait:?} against {range:?}");
        }
        prop_assert!(!case.never_shrinks || all.is_sorted());
    }

    #[test]
    fn max_retries_is_kept_exactly(case in unlimited(), retries in 0..50_u32) {
        prop_assert_eq!(waits(case.policy.clone().max_retries(retries), RUN), waits(&case.policy, retries as usize));
    }

    #[test]
    fn max_elapsed_is_kept_exactly_and_ends_a_third_wait_of_zero(case in unlimited(), total in duration()) {
        let has_own_end = case.policy.to_string().starts_with("delays");
        let (mut sum, mut zeros) = (Duration::ZERO, 0);
        let expected: Vec<_> = waits(&case.policy, RUN).into_iter().take_while(|wait| {
            let before = sum;
            (sum, zeros) = (sum.saturating_add(*wait), zeros + u32::from(wait.is_zero()));
            before < total && (zeros < 3 || has_own_end)
        }).collect();
        prop_assert_eq!(waits(case.policy.max_elapsed(total), RUN), expected);
    }
}
