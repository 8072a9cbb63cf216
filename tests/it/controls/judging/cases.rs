//! `case`, `reset_after`, `progress` and `once`.

use std::cell::Cell;
use std::time::Duration;

use reattempt::test_util::VirtualTime;
use reattempt::{FixedBackOff, Policy, Reason, retry};

use crate::support::secs;

macro_rules! tests { ($($async:ident)?) => { tests!(@ [$($async)?] $); };
(@ [$($async:ident)?] $d:tt) => {
    /// The waits in seconds, and the reason, of a call that fails with each letter of `script` in turn.
    macro_rules! play { ($script:expr, $d($d option:tt)*) => {{
        #[retry(attempt = n, timeout = None, on_finish = |end| *reason = end.reason(), $d($d option)*)]
        $($async)? fn call(script: &str, reason: &mut Reason) -> Result<(), char> {
            script.chars().nth(n as usize - 1).map_or(Ok(()), Err)
        }
        let (time, mut reason) = (VirtualTime::start(), Reason::Cancelled);
        let _ = run(call($script, &mut reason));
        (Vec::from_iter(time.waits().iter().map(Duration::as_secs)), reason)
    }}}

    #[test]
    fn a_cases_schedule_advances_only_on_its_errors() {
        let waits = play!("abab", linear(initial = "1s"), forever, case('b', linear(initial = "10s")));
        assert_eq!(waits, (vec![1, 10, 3, 20], Reason::Succeeded));
    }

    #[test]
    fn either_part_may_be_left_out_and_the_first_match_counts() {
        assert_eq!(play!("ababab", fixed("1s"), forever, case('b', max_retries = 1)), (vec![1; 3], Reason::Exhausted));
        let waits = play!("bc", case('b', policy = FixedBackOff::new(secs(7))), case('b' | 'c', fixed("9s"), max_retries = 2 - 1));
        assert_eq!(waits, (vec![7, 9], Reason::Succeeded));
        assert_eq!(play!("bb", forever, case(letter if *letter > 'a', delays("4s"))), (vec![4], Reason::Exhausted));
    }

    #[test]
    fn the_default_count_leaves_out_what_a_case_with_a_count_takes() {
        let twenty = "b".repeat(20);
        assert_eq!(play!(&twenty, case('b', fixed("1s"), max_retries = 16)), (vec![1; 16], Reason::Exhausted));
        assert_eq!(play!("babbabab", fixed("2s"), case('b', fixed("1s"), max_retries = 9)).0, [1, 2, 1, 1, 2, 1]);
        assert_eq!(play!(&twenty, case('b', delays("1s", "1s", "1s", "1s"))).0, [1; 4]);
        assert_eq!(play!(&twenty, case('b', fixed("1s"))).0, [1; 2]);
    }

    #[test]
    fn the_calls_own_limits_bound_the_whole() {
        assert_eq!(play!("bbbb", max_attempts = 3, case('b', fixed("5s"), max_retries = 9)), (vec![5; 2], Reason::Exhausted));
        assert_eq!(play!("bbbb", fixed("1s"), max_elapsed = "8s", case('b', fixed("5s"))).0, [5; 2]);
        assert_eq!(play!("bbbb", fixed("1s"), deadline = "12s", case('b', fixed("5s"))), (vec![5; 2], Reason::Deadline));
        let waits = play!("bbbb", forever, case('b', policy = "fixed(5s), deadline = 8s".parse::<Policy>().unwrap()));
        assert_eq!(waits, (vec![5], Reason::Deadline));
    }

    #[test]
    fn a_case_adds_to_on_but_not_against_except_or_when() {
        assert_eq!(play!("abc", fixed("1s"), forever, on = 'a', case('b')), (vec![1; 2], Reason::NotRetryable));
        assert_eq!(play!("b", except = 'b', case('b')).1, Reason::NotRetryable);
        assert_eq!(play!("b", when = |_| false, case('b')).1, Reason::NotRetryable);
    }

    #[test]
    fn the_calls_seed_reaches_a_case() {
        let waits = [
            play!("bb", seed = 1, case('b', fixed("1h", jitter = full))),
            play!("bb", seed = 2 - 1, case('b', fixed("1h", jitter = full))),
            play!("bb", seed = 2, case('b', fixed("1h", jitter = full))),
        ];
        assert!(waits[0] == waits[1] && waits[0] != waits[2]);
    }

    #[test]
    fn a_healthy_attempt_starts_a_new_streak_with_the_policy_as_it_is_then() {
        #[retry(policy = *policy, reset_after = "1h", attempt = n, on_retry = |_| *policy = "linear(initial = 10s)".parse().unwrap())]
        $($async)? fn feed(policy: &mut Policy, time: &VirtualTime) -> Result<(), u32> {
            time.advance(secs(if n == 3 { 3600 } else { 3500 }));
            Err(n)
        }

        let time = VirtualTime::start();
        assert_eq!(run_local(feed(&mut "linear(initial = 1s)".parse().unwrap(), &time)), Err(5));
        assert_eq!(time.waits(), [1, 2, 10, 20].map(secs));
    }

    /// The attempts of a call that allows 2, where each attempt leaves the next of `values`.
    fn attempts<T: PartialOrd + Copy + Send + Sync>(values: &[T]) -> u32 {
        #[retry(fixed("0"), max_attempts = 2, progress = cursor, attempt = n)]
        $($async)? fn read<T: PartialOrd + Copy>(cursor: &mut T, values: &[T]) -> Result<(), u32> {
            *cursor = values[n as usize % values.len()];
            if n < 99 { Err(n) } else { Ok(()) }
        }
        run(read(&mut { values[0] }, values)).unwrap_err()
    }

    #[test]
    fn progress_counts_only_past_the_highest_or_the_lowest_value_so_far() {
        assert_eq!(attempts(&[0, 1, 2, 3, 4]), 5);
        assert_eq!(attempts(&["d", "c", "b", "a"]), 4);
        assert_eq!(attempts(&[5, 6, 4, 7, 3]), 5);
        assert_eq!(attempts(&[0, 1, 2, 1, 2]), 3);
        assert_eq!(attempts(&[1, 2]), 2);
    }

    #[test]
    fn a_value_that_is_not_a_number_is_no_progress_and_hides_none() {
        assert_eq!(attempts(&[f64::NAN]), 2);
        assert_eq!(attempts(&[f64::NAN, 1.0, 2.0, 3.0]), 4);
    }

    #[test]
    fn a_reset_after_of_zero_never_resets() {
        assert_eq!(play!("aaaaaa", fixed("1s"), max_attempts = 3, reset_after = Duration::ZERO).0, [1; 2]);
    }

    #[test]
    fn once_is_evaluated_first_and_seen_like_an_argument() {
        #[retry(
            resume(seen),
            max_attempts = limit,
            fixed("0"),
            once(key = keys.pop().unwrap(), limit: u32 = key.len() as u32, mut seen = Vec::new(), calls = Cell::new(0)),
            clone(key),
            recover = |_| Ok((seen, calls.get())),
        )]
        $($async)? fn post(keys: &mut Vec<String>) -> Result<(Vec<String>, u32), ()> {
            calls.set(calls.get() + 1);
            seen.push(key);
            Err(())
        }

        let mut keys = vec!["unused".to_owned(), "ab".to_owned()];
        assert_eq!((run(post(&mut keys)), keys.len()), (Ok((vec!["ab".to_owned(); 2], 2)), 1));
    }
}}

in_sync_and_async!(tests);

#[test]
fn a_call_may_have_many_cases() {
    macro_rules! with_cases {
        ([] $($case:tt)*) => {
            reattempt::retrying!(fixed("0"), $($case)* case(7, max_retries = 5), attempt = n, || Err::<(), _>(n / 99 + 7))
        };
        ([x $($doubling:tt)*] $($case:tt)*) => { with_cases!([$($doubling)*] $($case)* $($case)*) };
    }

    let time = VirtualTime::start();
    let _ = with_cases!([x x x x x x x] case(0, fixed("1s")),);
    assert_eq!(time.waits().len(), 5);
}
