//! No text panics, and every policy that is read runs, keeps to its preview and round-trips.

#![no_main]

use reattempt::{BackOff, BackOffExecution, Policy, parse_duration};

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
});
