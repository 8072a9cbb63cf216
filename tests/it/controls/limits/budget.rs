use std::thread;

use reattempt::test_util::VirtualTime;
use reattempt::{Budget, retry, retrying};

use crate::support::{budget_without_refill, secs};

macro_rules! tests { ($($async:ident)?) => {
    #[retry(fixed("0"), max_attempts = 4, budget = budget, on = 503, attempt = n)]
    $($async)? fn call(budget: &Budget, result: Result<(), u16>, calls: &mut u32) -> Result<(), u16> {
        *calls = n;
        result
    }

    #[test]
    fn failures_drain_it_and_successes_refill_it() {
        let budget = budget_without_refill(10, 0.5);
        let step = |result| {
            let mut calls = 0;
            assert_eq!(run(call(&budget, result, &mut calls)), result);
            (calls, budget.tokens())
        };
        assert_eq!(step(Ok(())), (1, 10.0));
        assert_eq!(step(Err(404)), (1, 10.0), "an error that is not retryable is free");
        assert_eq!(step(Err(503)), (4, 6.0), "the last attempt costs a token too");
        assert_eq!(step(Err(503)), (1, 5.0), "at half, the call ends");
        assert_eq!([Ok(()); 3].map(step)[2], (1, 6.5));
        assert_eq!(step(Err(503)), (2, 4.5));
        assert_eq!([Err(503); 9].map(step)[8], (1, 0.0), "first attempts always run");
    }
}}

in_sync_and_async!(tests);

#[test]
fn three_decimals_are_exact() {
    for thousandths in 1..2000 {
        let budget = budget_without_refill(3, f64::from(thousandths) / 1000.0);
        assert_eq!([(); 3].map(|()| budget.record_failure()), [true, false, false]);
        budget.record_success();
        assert_eq!(budget.tokens(), f64::from(thousandths) / 1000.0);
    }
}

#[test]
fn threads_get_exactly_the_retries_that_it_holds() {
    let budget = budget_without_refill(100_000, 0.1);
    let allowed: usize = thread::scope(|scope| {
        let drain = || (0..10_000).filter(|_| budget.record_failure()).count();
        [(); 8].map(|()| scope.spawn(drain)).into_iter().map(|thread| thread.join().unwrap()).sum()
    });
    assert_eq!((allowed, budget.tokens()), (49_999, 20_000.0));
}

#[test]
fn bad_values_are_refused_by_name() {
    for too_few in 0..3 {
        assert_eq!(Budget::try_new(too_few, 0.1).unwrap_err().field(), Some("max_tokens"));
    }
    assert!(Budget::new(3, 0.1).record_failure());
    for ratio in [-1.0, f64::NAN, f64::INFINITY, 0.0001] {
        assert_eq!(Budget::try_new(10, ratio).unwrap_err().field(), Some("token_ratio"));
    }
}

#[test]
fn tokens_come_back_with_time_but_are_not_saved_up() {
    static BUDGET: Budget = Budget::new(4, 0.0).refill_every(secs(60));
    let time = VirtualTime::start();
    let after = |seconds| {
        time.advance(secs(seconds));
        BUDGET.tokens()
    };
    assert_eq!(after(1000), 4.0);
    assert_eq!([(); 4].map(|()| BUDGET.record_failure()), [true, false, false, false]);
    assert_eq!([50, 20, 40, 20, 9999].map(after), [0.0, 1.0, 1.0, 2.0, 4.0]);
    time.advance(secs(50));
    assert!(BUDGET.record_failure());
    assert_eq!([50, 20].map(after), [3.0, 4.0]);
}

#[test]
#[should_panic = "above zero"]
fn a_refill_needs_a_period() {
    let _ = Budget::new(4, 0.1).refill_every(std::time::Duration::ZERO);
}

#[test]
fn retries_are_back_on_a_quiet_day_after_an_outage() {
    let attempts_next_day = |budget: Budget| {
        let time = VirtualTime::start();
        (0..200).for_each(|_| _ = budget.record_failure());
        time.advance(secs(86_400));
        retrying!(budget = budget, attempt = n, || Err::<(), _>(n))
    };
    assert_eq!(attempts_next_day(Budget::new(100, 0.1)), Err(3));
    assert_eq!(attempts_next_day(budget_without_refill(100, 0.1)), Err(1));
}

#[test]
fn one_token_comes_back_each_second_by_default() {
    let (time, budget) = (VirtualTime::start(), Budget::new(1000, 0.1));
    (0..1000).for_each(|_| _ = budget.record_failure());
    time.advance(secs(600));
    // The real clock runs on under virtual time.
    assert!((600.0..660.0).contains(&budget.tokens()));
}
