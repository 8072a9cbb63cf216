//! Cases, new streaks, `total_retries` and hooks that fail, against a plain reading of the reference.

use std::time::Duration;

use proptest::prelude::*;
use reattempt::test_util::VirtualTime;
use reattempt::{Reason, retry};

use crate::support::{secs, seeded};

/// Times are whole minutes, and limits end half-way through one, so real time cannot tip a case.
const MINUTE: u64 = 60;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Error {
    Dropped,
    Throttled,
    Locked,
    Denied,
    Hook,
}

#[derive(Clone, Debug)]
struct Step {
    error: Option<Error>,
    takes: u64,
    progresses: bool,
    hook_fails: bool,
}

#[derive(Clone, Debug)]
struct Case {
    max_retries: u32,
    throttled_retries: u32,
    total_retries: u32,
    max_elapsed: u64,
    deadline: u64,
    script: Vec<Step>,
}

prop_compose! {
    fn step()(kind in 0..30, takes in 0..7_u64, progresses in prop::bool::weighted(0.15), hook_fails in prop::bool::weighted(0.03)) -> Step {
        let error = match kind {
            0 => None,
            1 => Some(Error::Denied),
            2..12 => Some(Error::Dropped),
            12..22 => Some(Error::Throttled),
            _ => Some(Error::Locked),
        };
        Step { error, takes, progresses, hook_fails }
    }
}

prop_compose! {
    fn case()(
        max_retries in 0..9_u32,
        throttled_retries in 0..5_u32,
        total_retries in 0..15_u32,
        max_elapsed in 0..90_u64,
        deadline in 0..250_u64,
        script in prop::collection::vec(step(), 16),
    ) -> Case {
        Case { max_retries, throttled_retries, total_retries, max_elapsed, deadline, script }
    }
}

#[derive(Default)]
struct Streak {
    first_failure: u64,
    retries: u32,
    waited: u64,
    throttled: u32,
    locked: u32,
}

/// The waits, and the last error with the attempts and the reason.
type Run = (Vec<Duration>, Result<(), (Error, u32, Reason)>);

fn model(case: &Case) -> Run {
    let (mut now, mut streak, mut waits) = (0, Streak::default(), Vec::new());
    for (attempt, step) in (1..).zip(&case.script) {
        now += step.takes;
        let Some(error) = step.error else { return (waits, Ok(())) };
        if attempt == 1 || step.progresses || step.takes >= 6 {
            streak = Streak { first_failure: now, ..Streak::default() };
        }
        let (wait, is_case_exhausted) = match error {
            Error::Throttled => {
                (10 * u64::from(streak.throttled + 1), streak.throttled >= case.throttled_retries)
            }
            _ => (u64::from(streak.retries + 1), error == Error::Locked && streak.locked >= 2),
        };
        let is_exhausted = streak.retries >= case.max_retries || streak.waited >= case.max_elapsed;
        let ends = [
            (error == Error::Denied, error, Reason::NotRetryable),
            (is_exhausted || is_case_exhausted, error, Reason::Exhausted),
            (now + wait > streak.first_failure + case.deadline, error, Reason::Deadline),
            (attempt > case.total_retries, error, Reason::TotalRetries),
            (step.hook_fails, Error::Hook, Reason::HookFailed),
        ];
        if let Some((_, error, reason)) = ends.into_iter().find(|(holds, ..)| *holds) {
            return (waits, Err((error, attempt, reason)));
        }
        waits.push(secs(wait * MINUTE));
        now += wait;
        streak.retries += 1;
        streak.waited += wait;
        streak.throttled += u32::from(error == Error::Throttled);
        streak.locked += u32::from(error == Error::Locked);
    }
    unreachable!("the script outlasts `total_retries`")
}

macro_rules! tests { ($($async:ident)?) => {
    #[retry(
        linear(initial = "1m", max = "1d"),
        max_retries = case.max_retries,
        max_elapsed = secs(case.max_elapsed * MINUTE),
        deadline = secs(case.deadline * MINUTE + MINUTE / 2),
        total_retries = case.total_retries,
        on = Error::Dropped,
        case(Error::Throttled, linear(initial = "10m", max = "1d"), max_retries = case.throttled_retries),
        case(Error::Locked, max_retries = 2),
        reset_after = "5m30s",
        once(mut received = 0),
        progress = received,
        on_retry = |event| if case.script[event.attempt() as usize - 1].hook_fails { Err(Error::Hook) } else { Ok(()) },
        recover = |error, how| { *end = Err((error, how.attempts(), how.reason())); Err(error) },
        attempt = n,
    )]
    $($async)? fn play(case: &Case, time: &VirtualTime, end: &mut Result<(), (Error, u32, Reason)>) -> Result<(), Error> {
        let step = &case.script[n as usize - 1];
        time.advance(secs(step.takes * MINUTE));
        received += u32::from(step.progresses);
        step.error.map_or(Ok(()), Err)
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn waits_and_the_end_agree(case in case()) {
            let (time, mut end) = (VirtualTime::start(), Ok(()));
            let result = run_local(play(&case, &time, &mut end));
            prop_assert_eq!(result, end.map_err(|(error, ..)| error));
            prop_assert_eq!((time.waits(), end), model(&case));
        }
    }
}}

in_sync_and_async!(tests);
