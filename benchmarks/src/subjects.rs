//! One function under each library, with the same policy.

/// Defines a module in which each function retries `$attempt(input)`.
macro_rules! subjects {
    ($initial:literal = $millis:literal ms, $attempts:literal attempts, $attempt:ident($input:ty)) => {
        mod subjects {
            use std::time::Duration;

            use backon::ExponentialBuilder;
            use relentless::{Wait, stop, wait};
            use retry_if::ExponentialBackoffConfig;

            use super::*;

            pub type Outcome = Result<u64, u32>;

            const INITIAL: Duration = Duration::from_millis($millis);
            const MAX: Duration = Duration::from_secs(30);
            const RETRY_IF: ExponentialBackoffConfig = ExponentialBackoffConfig {
                max_retries: $attempts - 1,
                t_wait: INITIAL,
                backoff: 1.5,
                t_wait_max: None,
                backoff_max: Some(MAX),
            };

            fn backon_policy() -> ExponentialBuilder {
                let builder = ExponentialBuilder::new().with_min_delay(INITIAL).with_factor(1.5);
                builder.with_max_delay(MAX).with_max_times($attempts - 1)
            }

            fn is_error(outcome: &Outcome) -> bool {
                outcome.is_err()
            }

            /// Beside the others, so that it is compiled and called in the same way.
            #[allow(dead_code, reason = "only one suite has a baseline")]
            #[inline(never)]
            pub fn plain_sync(input: $input) -> Outcome {
                $attempt(input)
            }

            #[allow(dead_code, reason = "one suite is async only")]
            #[inline(never)]
            #[reattempt::retry(exponential(initial = $initial, multiplier = 1.5, max = "30s"), max_attempts = $attempts)]
            pub fn reattempt_sync(input: $input) -> Outcome {
                $attempt(input)
            }

            #[allow(dead_code, reason = "one suite is async only")]
            #[inline(never)]
            #[backon_macros::backon(backoff = backon_policy)]
            pub fn backon_sync(input: $input) -> Outcome {
                $attempt(input)
            }

            #[reattempt::retry(exponential(initial = $initial, multiplier = 1.5, max = "30s"), max_attempts = $attempts)]
            pub async fn reattempt_async(input: $input) -> Outcome {
                $attempt(input)
            }

            #[backon_macros::backon(backoff = backon_policy)]
            pub async fn backon_async(input: $input) -> Outcome {
                $attempt(input)
            }

            #[allow(dead_code, reason = "one suite is async only")]
            #[inline(never)]
            pub fn relentless_sync(input: $input) -> Outcome {
                let retry = relentless::retry(|_| $attempt(input)).stop(stop::attempts($attempts));
                retry.wait(wait::exponential(INITIAL).base(1.5).cap(MAX)).call().map_err(|_| 1)
            }

            pub async fn relentless_async(input: $input) -> Outcome {
                relentless::retry_async(|_| async { $attempt(input) })
                    .stop(stop::attempts($attempts))
                    .wait(wait::exponential(INITIAL).base(1.5).cap(MAX))
                    .clock(relentless::clock::TokioClock::new())
                    .call()
                    .await
                    .map_err(|_| 1)
            }

            #[retry_if::retry(RETRY_IF, is_error)]
            pub async fn retry_if_async(input: $input) -> Outcome {
                $attempt(input)
            }

            pub async fn tokio_retry_async(input: $input) -> Outcome {
                // Its own exponential strategy cannot grow by 1.5.
                let waits = std::iter::successors(Some(INITIAL), |wait| Some(wait.mul_f64(1.5).min(MAX)));
                tokio_retry::Retry::start(waits.take($attempts - 1), || async { $attempt(input) }).await
            }
        }
    };
}
