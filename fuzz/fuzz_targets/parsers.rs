//! No text panics, and all that is read runs and round-trips. A policy also keeps to its preview.

#![no_main]

use reattempt::{BackOff, BackOffExecution, Overrides, Policy, parse_duration};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = parse_duration(text).map_err(|error| error.to_string());
    let as_text = text.parse::<Policy>().map_err(|error| error.to_string());
    for policy in [as_text.ok(), serde_json::from_str(text).ok()].into_iter().flatten() {
        assert_eq!(policy.to_string().parse().as_ref(), Ok(&policy));
        let mut execution = policy.start();
        for (range, wait) in
            policy.waits().zip(std::iter::from_fn(|| execution.next_back_off())).take(50)
        {
            assert!(range.contains(&wait));
        }
    }
    let as_text = text.parse::<Overrides>().map_err(|error| error.to_string());
    for overrides in [as_text.ok(), serde_json::from_str(text).ok()].into_iter().flatten() {
        assert_eq!(overrides.to_string().parse().as_ref(), Ok(&overrides));
        overrides.install();
        reattempt::retrying!(max_attempts = 2, sleep = |_| {}, || None::<()>);
    }
});
