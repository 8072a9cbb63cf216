use std::time::Duration;

use reattempt::test_util::VirtualTime;
use reattempt::{BackOff, BackOffExecution, FixedBackOff, Jitter, Policy, Retry, retry};

use crate::support::{ms, secs};

/// A policy of the user's own: 1 s, 2 s, 3 s and so on.
struct Counting;

struct Count(u64);

impl BackOff for Counting {
    type Execution = Count;

    fn start(&self) -> Count {
        Count(0)
    }
}

impl BackOffExecution for Count {
    fn next_back_off(&mut self) -> Option<Duration> {
        self.0 += 1;
        Some(secs(self.0))
    }
}

macro_rules! tests { ($($async:ident)?) => { tests!(@ [$($async)?] $); };
(@ [$($async:ident)?] $d:tt) => {
    /// The waits of a function that fails until its 50th attempt.
    macro_rules! waits { ($d($d option:tt)*) => {{
        #[retry(attempt = n, timeout = None, $d($d option)*)]
        $($async)? fn failing() -> Result<u32, u32> {
            if n < 50 { Err(n) } else { Ok(n) }
        }
        let time = VirtualTime::start();
        let (Ok(calls) | Err(calls)) = run(failing());
        assert_eq!(calls as usize, time.waits().len() + 1, "no wait follows the last attempt");
        time.waits()
    }}}

    #[test]
    fn the_headline() {
        let waits = waits!(exponential(initial = "2s", multiplier = 1.5, max = "30s"), max_attempts = 5);
        assert_eq!(waits, [2000, 3000, 4500, 6750].map(ms));
    }

    #[test]
    fn a_bare_attribute_makes_three_attempts() {
        #[retry]
        $($async)? fn bare() -> Option<()> {
            None
        }

        let time = VirtualTime::start();
        assert_eq!((run(bare()), time.waits()), (None, vec![secs(2), secs(3)]));
    }

    #[test]
    fn any_limit_replaces_the_default() {
        assert_eq!(waits!(fixed("1s"), forever).len(), 49);
        assert_eq!(waits!(fixed("1s"), max_retries = 5).len(), 5);
        assert_eq!(waits!(fixed("1s"), max_elapsed = "4.5s").len(), 5);
        assert_eq!(waits!(fixed("1h"), deadline = "5.5h").len(), 5);
    }

    #[test]
    fn constants_and_expressions() {
        const SHORT: Duration = ms(10);
        const FACTOR: f64 = 3.0;
        const NONE: Jitter = Jitter::None;
        assert_eq!(waits!(exponential(initial = SHORT, multiplier = FACTOR, jitter = NONE)), [10, 30].map(ms));
        assert_eq!(waits!(delays(SHORT, "1s", ms(5))), [10, 1000, 5].map(ms));
        assert!(waits!(fixed(SHORT, jitter = SHORT)).iter().all(|wait| *wait > ms(10) && *wait <= ms(20)));
        assert!(waits!(fixed(SHORT, jitter = FACTOR / 6.0)).iter().all(|wait| *wait != ms(10)));
        assert_eq!(waits!(max_attempts = "0".parse::<u32>().unwrap()), []);
    }

    #[test]
    fn an_argument_that_is_no_constant_is_read_at_run_time() {
        static DELAY: std::sync::LazyLock<Duration> = std::sync::LazyLock::new(|| ms(7));
        assert_eq!(waits!(fixed(*DELAY)), [ms(7); 2]);
        assert_eq!(waits!(linear(initial = DELAY.mul_f64(2.0), step = "1ms".parse().map_or(ms(1), ms))), [14, 15].map(ms));
    }

    #[test]
    fn a_policy_brings_its_own_end_and_written_limits_apply_on_top() {
        const FIVE: FixedBackOff = FixedBackOff::new(secs(1)).max_retries(5);
        assert_eq!(waits!(policy = FIVE).len(), 5);
        assert_eq!(waits!(policy = FIVE, max_attempts = 9).len(), 5);
        assert_eq!(waits!(policy = FIVE, max_attempts = 2).len(), 1);
        assert_eq!(waits!(policy = Counting, max_elapsed = "6s"), [1, 2, 3].map(secs));
        assert_eq!(waits!(policy = None::<Counting>), []);
    }

    #[test]
    fn the_earlier_of_two_deadlines_holds() {
        fn policy() -> Option<Box<Policy>> {
            Some(Box::new("fixed(1m), deadline = 4.5m".parse().unwrap()))
        }
        assert_eq!(waits!(policy = policy()).len(), 4);
        assert_eq!(waits!(policy = policy(), deadline = "1h").len(), 4);
        assert_eq!(waits!(policy = policy(), deadline = "2.5m").len(), 2);
    }

    #[test]
    fn a_seed_fixes_the_jitter() {
        let expected = crate::support::waits(FixedBackOff::default().seeded_jitter(Jitter::Full, 7), 2);
        assert_eq!(waits!(fixed(jitter = full), seed = 3 + 4), expected);
        assert_ne!(waits!(decorrelated, seed = 1), waits!(decorrelated, seed = 2));
    }

    #[test]
    fn a_wait_that_would_reach_the_deadline_is_not_begun() {
        assert_eq!(waits!(exponential(initial = "1s", multiplier = 2), deadline = "5s"), [1, 2].map(secs));
        assert_eq!(waits!(fixed("1m"), deadline = "2m"), [secs(60)]);
    }

    #[test]
    fn attempts_count_towards_the_deadline() {
        #[retry(fixed("1s"), deadline = "500s", timeout = None, attempt = n)]
        $($async)? fn slow(time: &VirtualTime) -> Result<(), u32> {
            time.advance(secs(300));
            Err(n)
        }

        assert_eq!(run_local(slow(&VirtualTime::start())), Err(2));
    }

    #[test]
    fn policy_and_limits_are_read_once_before_the_first_attempt() {
        struct Client {
            policy: FixedBackOff,
            attempts: u32,
        }

        impl Client {
            fn change_everything(&mut self) {
                *self = Self { policy: FixedBackOff::new(secs(9)), attempts: self.attempts + 1 };
            }

            #[retry(policy = self.policy, max_attempts = self.attempts)]
            $($async)? fn call(&mut self) -> Option<()> {
                self.change_everything();
                None
            }
        }

        let time = VirtualTime::start();
        run(Client { policy: FixedBackOff::new(secs(1)), attempts: 3 }.call());
        assert_eq!(time.waits(), [secs(1); 2]);
    }

    #[test]
    fn a_hint_lengthens_a_wait_but_grants_no_attempt() {
        assert_eq!(waits!(fixed("100ms"), max_attempts = 5, retry_after = |_| Some(secs(5))), [secs(5); 4]);
        assert_eq!(waits!(fixed("2s"), retry_after = |outcome| outcome.err().map(|n| secs(u64::from(n * n)))), [2, 4].map(secs));
    }

    #[test]
    fn a_retry_after_can_only_lengthen_the_schedules_wait() {
        fn on_even(n: &u32) -> Retry {
            if n.is_multiple_of(2) { Retry::After(secs(25)) } else { Retry::Yes }
        }
        assert_eq!(waits!(linear(initial = "10s", max = "1h"), max_elapsed = "100s", when = on_even), [10, 25, 30, 40].map(secs));
        assert_eq!(waits!(exponential(initial = "10s"), deadline = "100s", when = |_| Retry::After(Duration::ZERO)), [10_000, 15_000, 22_500, 30_000].map(ms));
        assert_eq!(waits!(fixed("1s"), deadline = "1m", retry_if = |_| Retry::After(secs(25))), [secs(25); 2]);
        assert_eq!(waits!(case(_, fixed("9s")), when = |_| Retry::After(secs(3))), [secs(9); 2]);
        assert_eq!(waits!(when = |_| Retry::No), []);
        assert_eq!(waits!(except = 2, when = |_| Retry::After(secs(3))), [secs(3)]);
    }

    #[test]
    fn a_retry_after_is_limited_and_spread_like_any_hint() {
        assert_eq!(waits!(max_retry_after = "1m", when = |_| Retry::After(secs(61))), []);
        assert_eq!(waits!(when = |_| Retry::After(secs(301))), []);
        assert_eq!(waits!(forever, when = |_| Retry::After(Duration::MAX)), [secs(3600); 49]);
        assert_eq!(waits!(when = |_| Retry::After(secs(1)), retry_after = |_| Some(secs(9))), [secs(9); 2]);
        let spread = waits!(fixed(jitter = full), when = |_| Retry::After(secs(40)));
        assert!(spread.iter().all(|&wait| wait > secs(40) && wait <= secs(50)), "{spread:?}");
    }

    #[test]
    fn with_a_deadline_the_deadline_decides_unless_max_retry_after_is_written() {
        assert_eq!(waits!(deadline = "25m", retry_after = |_| Some(secs(600))), [secs(600); 2]);
        assert_eq!(waits!(deadline = "25m", retry_after = |_| Some(secs(600)), max_retry_after = "9m"), []);
        assert_eq!(waits!(max_elapsed = "25m", retry_after = |_| Some(secs(600))), []);
    }

    #[test]
    fn an_endless_call_takes_a_hint_as_an_hour_at_most() {
        assert_eq!(waits!(forever, retry_after = |_| Some(secs(600))), [secs(600); 49]);
        assert_eq!(waits!(forever, retry_after = |_| Some(Duration::MAX)), [secs(3600); 49]);
        assert_eq!(waits!(policy = FixedBackOff::default(), retry_after = |_| Some(secs(7200))), [secs(3600); 49]);
        assert_eq!(waits!(forever, retry_after = |_| Some(secs(7200)), max_retry_after = "2h"), [secs(7200); 49]);
        assert_eq!(waits!(forever, retry_after = |_| Some(secs(600)), max_retry_after = "9m"), []);
    }

    #[test]
    fn a_hint_that_is_too_long_ends_the_call() {
        assert_eq!(waits!(retry_after = |_| Some(secs(300))).len(), 2);
        assert_eq!(waits!(retry_after = |_| Some(secs(301))), []);
        assert_eq!(waits!(retry_after = |_| Some(secs(301)), max_retry_after = "6m").len(), 2);
        assert_eq!(waits!(retry_after = |_| Some(secs(60)), deadline = "1m"), []);
        let none = waits!(
            retry_after = |_| Some(secs(9_999_999_999)),
            on_finish = |event| assert_eq!(event.reason(), reattempt::Reason::HintTooLong),
        );
        assert_eq!(none, []);
    }
}}

in_sync_and_async!(tests);
