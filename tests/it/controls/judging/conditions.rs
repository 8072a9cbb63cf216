use reattempt::test_util::VirtualTime;
use reattempt::{Fallible, Outcome, retry};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Error {
    Busy,
    Status(u16),
    Denied { forever: bool },
}

const TEAPOT: Error = Error::Status(418);

fn is_busy(error: &Error) -> bool {
    *error == Error::Busy
}

/// A return type of the user's own.
#[derive(Debug, PartialEq)]
enum Reply {
    Data(u32),
    Refused(u32),
}

impl Outcome for Reply {
    type Value = u32;

    fn value(&self) -> Option<&u32> {
        if let Self::Data(data) = self { Some(data) } else { None }
    }
}

impl Fallible for Reply {
    type Error = u32;

    fn error(&self) -> Option<&u32> {
        if let Self::Refused(code) = self { Some(code) } else { None }
    }

    fn into_error(self) -> Result<u32, Self> {
        self.error().copied().ok_or(self)
    }

    fn from_error(code: u32) -> Self {
        Self::Refused(code)
    }
}

macro_rules! tests { ($($async:ident)?) => { tests!(@ [$($async)?] $); };
(@ [$($async:ident)?] $d:tt) => {
    /// Which of some errors are retried.
    macro_rules! retried { ($d($d option:tt)*) => {{
        #[retry(fixed("0"), attempt = n, $d($d option)*)]
        $($async)? fn fails_once(error: Error) -> Result<(), Error> {
            if n == 1 { Err(error) } else { Ok(()) }
        }
        [Error::Busy, TEAPOT, Error::Status(503), Error::Denied { forever: false }].map(|error| run(fails_once(error)).is_ok())
    }}}

    #[test]
    fn patterns() {
        assert_eq!(retried!(), [true; 4]);
        assert_eq!(retried!(on = Error::Busy | Error::Status(500..)), [true, false, true, false]);
        assert_eq!(retried!(on = Error::Status(code) if *code < 500), [false, true, false, false]);
        assert_eq!(retried!(on = | TEAPOT | Error::Denied { forever: false }), [false, true, false, true]);
        assert_eq!(retried!(except = Error::Status(_)), [true, false, false, true]);
    }

    #[test]
    fn predicates() {
        assert_eq!(retried!(when = is_busy), [true, false, false, false]);
        assert_eq!(retried!(when = |error| error.ne(&TEAPOT)), [true, false, true, true]);
        assert_eq!(retried!(when = |error: &Error| -> bool { None::<Result<u8, u8>>.is_none() && !is_busy(error) }), [false, true, true, true]);
    }

    #[test]
    fn all_that_are_written_must_agree() {
        let verdicts = retried!(on = Error::Busy | Error::Status(_), except = TEAPOT, when = |error| !is_busy(error));
        assert_eq!(verdicts, [false, false, true, false]);
    }

    #[test]
    fn a_predicate_may_be_an_argument_or_take_a_coerced_error() {
        #[retry(fixed("0"), when = test, until = str::is_ascii, otherwise = Ok, attempt = n)]
        $($async)? fn call(mut test: impl FnMut(&str) -> bool) -> Result<String, String> {
            Err(n.to_string())
        }

        assert_eq!(run(call(|error| error == "1")), Err("2".to_owned()));
    }

    #[test]
    fn until_retries_a_value_and_gives_none_if_the_last_fails_it() {
        #[retry(until = |value| value.pow(2) >= wanted, attempt = n)]
        $($async)? fn poll(wanted: u32) -> Option<u32> {
            Some(n)
        }

        let _time = VirtualTime::start();
        assert_eq!([1, 4, 99].map(|wanted| run(poll(wanted))), [Some(1), Some(2), None]);
    }

    #[test]
    fn recover_gets_the_final_error_retryable_or_not() {
        #[retry(fixed("0"), on = Error::Busy, recover = |error| Ok(format!("{error:?} {}", "1".parse::<u8>().map_err(|_| error)?)))]
        $($async)? fn call(result: Result<&str, Error>) -> Result<String, Error> {
            result.map(str::to_owned)
        }

        let results = [Ok("fine"), Err(Error::Busy), Err(TEAPOT)].map(|result| run(call(result)).unwrap());
        assert_eq!(results, ["fine", "Busy 1", "Status(418) 1"]);
    }

    #[test]
    fn a_return_type_of_the_users_own() {
        #[retry(fixed("0"), forever, on = 1..=3, recover = |code| Reply::Data(code * 10), attempt = n)]
        $($async)? fn call() -> Reply {
            Reply::Refused(n)
        }

        assert_eq!(run(call()), Reply::Data(40));
    }
}}

in_sync_and_async!(tests);
