//! `until` is a promise about the result, and `otherwise` chooses what stands in for a rejected value.

use std::io;

use reattempt::test_util::VirtualTime;
use reattempt::{CancelToken, Cooldown, Outcome, Reason, TimedOut, TimedOutKind, retry, retrying};

use crate::support::{Log, budget_without_refill, secs};

#[derive(Debug, PartialEq)]
enum Error {
    NeverReady,
    Last(String),
}

impl From<TimedOut> for Error {
    fn from(timed_out: TimedOut) -> Self {
        Self::Last(timed_out.to_string())
    }
}

#[derive(Debug, PartialEq)]
struct ExitCode(i32);

impl Outcome for ExitCode {
    type Value = i32;

    fn value(&self) -> Option<&i32> {
        (self.0 >= 0).then_some(&self.0)
    }
}

macro_rules! tests { ($($async:ident)?) => { tests!(@ [$($async)?] $); };
(@ [$($async:ident)?] $d:tt) => {
    /// What a call returns whose value is never ready.
    macro_rules! never_ready { ($error:ty $d(, $d($d option:tt)*)?) => {{
        #[retry(until = |state| state == "done", $d($d($d option)*)?)]
        $($async)? fn poll() -> Result<String, $error> {
            Ok("pending".to_owned())
        }
        let _time = VirtualTime::start();
        run(poll())
    }}}

    #[test]
    fn a_rejected_value_gives_an_error_whatever_ends_the_call() {
        static COOLDOWN: Cooldown = Cooldown::new();
        static BUDGET: reattempt::Budget = budget_without_refill(3, 0.1);
        static STOP: std::sync::LazyLock<CancelToken> = std::sync::LazyLock::new(CancelToken::new);
        let ends = [
            (never_ready!(TimedOut), 3, "exhausted"),
            (never_ready!(TimedOut, deadline = "4s"), 2, "deadline"),
            (never_ready!(TimedOut, total_retries = 1), 2, "total_retries"),
            (never_ready!(TimedOut, retry_after = |_| Some(secs(3600))), 1, "hint_too_long"),
            (never_ready!(TimedOut, budget = BUDGET), 2, "budget"),
            (never_ready!(TimedOut, cancel = &STOP, on_retry = |_| STOP.cancel()), 1, "cancelled"),
            (never_ready!(TimedOut, cooldown = COOLDOWN, on_retry = |_| COOLDOWN.extend(secs(3600))), 1, "hint_too_long"),
        ];
        for (outcome, attempt, reason) in ends {
            let error = outcome.unwrap_err();
            assert_eq!((error.kind(), error.is_deadline()), (TimedOutKind::Until, reason == "deadline"));
            assert_eq!(error.to_string(), format!("`until` rejected the value of attempt {attempt}, which was the last ({reason})"));
        }
    }

    #[test]
    fn as_an_io_error_a_rejection_is_no_timeout() {
        assert_eq!(never_ready!(io::Error).unwrap_err().kind(), io::ErrorKind::Other);
    }

    #[test]
    fn recover_and_on_timeout_see_a_rejection() {
        assert_eq!(never_ready!(Error, recover = |_| Err(Error::NeverReady)), Err(Error::NeverReady));
        assert_eq!(never_ready!(u8, on_timeout = |_| 7), Err(7));
    }

    #[test]
    fn otherwise_takes_the_value_and_needs_no_conversion() {
        assert_eq!(never_ready!(u8, otherwise = Ok), Ok("pending".to_owned()));
        assert_eq!(never_ready!(String, otherwise = Err), Err("pending".to_owned()));
        assert_eq!(never_ready!(io::Error, otherwise = |state| Ok(state + &"1".parse::<u8>().map_err(io::Error::other)?.to_string())).unwrap(), "pending1");
    }

    #[test]
    fn otherwise_runs_before_on_finish_and_recover() {
        static SEEN: Log<(Reason, bool)> = Log::new();
        let outcome = never_ready!(
            Error,
            otherwise = |state| Err(Error::Last(state)),
            on_finish = |end| SEEN.push((end.reason(), end.outcome().is_err())),
            recover = |error| Ok(format!("{error:?}")),
        );
        assert_eq!((outcome.unwrap(), SEEN.take()), (r#"Last("pending")"#.to_owned(), vec![(Reason::Exhausted, true)]));
    }

    #[test]
    fn otherwise_is_left_out_for_a_value_that_passes_and_for_any_error() {
        #[retry(fixed("0"), attempt = n, until = |&value| value > 0, otherwise = |_| Ok(99), on_retry = |_| hook)]
        $($async)? fn call(last: Result<u8, u8>, hook: Result<(), u8>) -> Result<u8, u8> {
            if n < 3 { Ok(0) } else { last }
        }

        assert_eq!([Ok(1), Err(2), Ok(0)].map(|last| run(call(last, Ok(())))), [Ok(1), Err(2), Ok(99)]);
        assert_eq!(run(call(Ok(1), Err(5))), Err(5));
    }

    #[test]
    fn otherwise_gets_an_options_value_and_the_whole_of_any_other_outcome() {
        let doubled = retrying!(fixed("0"), until = |_| false, otherwise = |n| Some(n * 2), $($async)? || Some(4));
        assert_eq!(run(doubled), Some(8));
        let negated = retrying!(fixed("0"), until = |_| false, otherwise = |ExitCode(code)| ExitCode(-code), $($async)? || ExitCode(4));
        assert_eq!(run(negated), ExitCode(-4));
    }

    #[test]
    fn a_function_with_a_test_of_its_own_does_not_get_its_blocks_otherwise() {
        struct Jobs;

        #[retry(fixed("0"), until = |_| false, otherwise = |n| Some(n + 100))]
        impl Jobs {
            #[retry]
            $($async)? fn inherits() -> Option<u8> { Some(1) }

            #[retry(otherwise = Some)]
            $($async)? fn own_otherwise() -> Option<u8> { Some(2) }

            #[retry(until = |_| false)]
            $($async)? fn own_until() -> Option<u8> { Some(3) }

            #[retry(retry_if = |_| true)]
            $($async)? fn own_retry_if() -> Option<u8> { Some(4) }
        }

        let all = [run(Jobs::inherits()), run(Jobs::own_otherwise()), run(Jobs::own_until()), run(Jobs::own_retry_if())];
        assert_eq!(all, [Some(101), Some(2), None, Some(4)]);
    }
}}

in_sync_and_async!(tests);

#[cfg(feature = "tokio")]
#[tokio::test(start_paused = true)]
async fn a_timed_out_tells_its_cause() {
    macro_rules! kind { ($($option:tt)*) => {
        retrying!($($option)*, async || std::future::pending::<Result<(), TimedOut>>().await).await.unwrap_err().kind()
    }}

    let cooldown = Cooldown::new();
    cooldown.extend(secs(3600));
    assert_eq!(kind!(timeout = "1s"), TimedOutKind::Timeout);
    assert_eq!(kind!(deadline = "1m"), TimedOutKind::Deadline);
    assert_eq!(kind!(deadline = "1m", cooldown = cooldown), TimedOutKind::Cooldown);
}
