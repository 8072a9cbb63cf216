//! The loop, over random options and scripted outcomes, against a plain reading of the reference.

use std::time::Duration;

use proptest::option;
use proptest::prelude::*;
use reattempt::test_util::VirtualTime;
use reattempt::{Budget, CancelToken, LinearBackOff, Reason, retry};

use crate::support::{budget_without_refill, secs, seeded};

/// Times are whole minutes, and deadlines end half-way through one, so real time cannot tip a case.
const MINUTE: u64 = 60;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Reply {
    number: usize,
    /// For a value, whether `until` accepts it; for an error, whether `when` retries it.
    passes: bool,
    hint: Option<u64>,
}

#[derive(Clone, Debug)]
struct Step {
    is_ok: bool,
    passes: bool,
    hint: Option<u64>,
    takes: u64,
    cancels: bool,
}

#[derive(Clone, Debug)]
struct Case {
    step: u64,
    policy_retries: u32,
    max_attempts: u32,
    max_elapsed: u64,
    deadline: u64,
    max_retry_after: u64,
    tokens: u32,
    script: Vec<Step>,
}

#[derive(Debug, PartialEq)]
struct Run {
    waits: Vec<Duration>,
    result: Result<Reply, Reply>,
    calls: u32,
    reason: Reason,
    tokens_left: u32,
}

fn case() -> impl Strategy<Value = Case> {
    use prop::bool::weighted;
    let step =
        (weighted(0.25), weighted(0.9), option::weighted(0.3, 0..9_u64), 0..3_u64, weighted(0.04))
            .prop_map(|(is_ok, retried, hint, takes, cancels)| Step {
                is_ok,
                passes: retried != is_ok,
                hint,
                takes,
                cancels,
            });
    let script = prop::collection::vec(step, 12);
    (0..3_u64, 0..12_u32, 0..12_u32, 0..40_u64, 0..60_u64, 4..12_u64, 3..30_u32, script).prop_map(
        |(
            step,
            policy_retries,
            max_attempts,
            max_elapsed,
            deadline,
            max_retry_after,
            tokens,
            script,
        )| Case {
            step,
            policy_retries,
            max_attempts,
            max_elapsed,
            deadline,
            max_retry_after,
            tokens,
            script,
        },
    )
}

impl Step {
    fn result(&self, number: usize) -> Result<Reply, Reply> {
        let reply = Reply { number, passes: self.passes, hint: self.hint };
        if self.is_ok { Ok(reply) } else { Err(reply) }
    }
}

fn model(case: &Case) -> Run {
    let (mut now, mut policy_total, mut tokens, mut waits) = (0, 0, case.tokens, Vec::new());
    for (calls, step) in (1..).zip(&case.script) {
        now += step.takes;
        let policy_wait = 1 + case.step * u64::from(calls - 1);
        let wait = policy_wait.max(step.hint.unwrap_or(0));
        let reason = match (step.is_ok, step.passes) {
            (true, true) => {
                tokens = (tokens + 1).min(case.tokens);
                Some(Reason::Succeeded)
            }
            (false, false) => Some(Reason::NotRetryable),
            _ => {
                tokens = tokens.saturating_sub(1);
                let is_exhausted = calls >= case.max_attempts
                    || calls > case.policy_retries
                    || policy_total >= case.max_elapsed;
                [
                    (is_exhausted, Reason::Exhausted),
                    (step.hint > Some(case.max_retry_after), Reason::HintTooLong),
                    (now + wait > case.deadline, Reason::Deadline),
                    (tokens * 2 <= case.tokens, Reason::Budget),
                    (step.cancels, Reason::Cancelled),
                ]
                .into_iter()
                .find_map(|(holds, reason)| holds.then_some(reason))
            }
        };
        if let Some(reason) = reason {
            return Run {
                waits,
                result: step.result(calls as usize),
                calls,
                reason,
                tokens_left: tokens,
            };
        }
        waits.push(secs(wait * MINUTE));
        now += wait;
        policy_total += policy_wait;
    }
    unreachable!("the script outlasts every limit")
}

/// A function with these options, and a test that it agrees with the model. `$fit` makes a random
/// case say what the options leave fixed.
macro_rules! agrees { ([$($async:ident)?] $name:ident, |$case:ident| $fit:expr, $($option:tt)*) => {
    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn $name($case in case()) {
            #[retry(
                $($option)*
                when = |error| error.passes,
                until = |value| value.passes,
                otherwise = Ok,
                retry_after = |(Ok(reply) | Err(reply))| reply.hint.map(|hint| secs(hint * MINUTE)),
                max_retry_after = secs($case.max_retry_after * MINUTE),
                budget = budget,
                cancel = stop,
                on_finish = |event| *end = Some((event.attempts(), event.reason())),
                attempt = n,
            )]
            $($async)? fn play($case: &Case, time: &VirtualTime, budget: &Budget, stop: CancelToken, end: &mut Option<(u32, Reason)>) -> Result<Reply, Reply> {
                let step = &$case.script[n as usize - 1];
                time.advance(secs(step.takes * MINUTE));
                if step.cancels {
                    stop.cancel();
                }
                step.result(n as usize)
            }

            let case = $fit;
            let (time, budget, mut end) = (VirtualTime::start(), budget_without_refill(case.tokens, 1.0), None);
            let result = run_local(play(&case, &time, &budget, CancelToken::new(), &mut end));
            let (calls, reason) = end.unwrap();
            let actual = Run { waits: time.waits(), result, calls, reason, tokens_left: budget.tokens() as u32 };
            prop_assert_eq!(actual, model(&case));
        }
    }
}}

macro_rules! tests { ($($async:ident)?) => {
    agrees!([$($async)?] a_run_time_policy, |case| case,
        policy = LinearBackOff::new()
            .initial(secs(MINUTE))
            .step(secs(case.step * MINUTE))
            .max(Duration::MAX)
            .max_retries(case.policy_retries),
        max_attempts = case.max_attempts,
        max_elapsed = secs(case.max_elapsed * MINUTE),
        deadline = secs(case.deadline * MINUTE + MINUTE / 2),
        timeout = None,
    );

    agrees!([$($async)?] a_written_schedule, |case| Case { step: 2, policy_retries: u32::MAX, deadline: u64::MAX, ..case },
        linear(initial = "1m", step = "2m", max = "1d"),
        max_attempts = case.max_attempts,
        max_elapsed = secs(case.max_elapsed * MINUTE),
    );

    agrees!([$($async)?] a_written_schedule_with_a_deadline, |case| Case { step: 0, policy_retries: u32::MAX, max_elapsed: u64::MAX, ..case },
        fixed("1m"),
        max_attempts = case.max_attempts,
        deadline = secs(case.deadline * MINUTE + MINUTE / 2),
        timeout = None,
    );

    agrees!([$($async)?] literal_limits, |case| Case { step: 1, policy_retries: 7, max_attempts: u32::MAX, max_elapsed: 15, deadline: u64::MAX, ..case },
        linear(initial = "1m", max = "1d"),
        max_retries = 7,
        max_elapsed = "15m",
    );
}}

in_sync_and_async!(tests);
