use std::pin::pin;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use futures::FutureExt;
use futures::executor::block_on;
use futures::future::join;
use reattempt::test_util::VirtualTime;
use reattempt::{Budget, CancelToken, Cooldown, FixedBackOff, retry, retrying};

use crate::support::{Log, ms, secs};

#[retry(fixed("1h", jitter = full))]
fn jittered() -> Option<()> {
    None
}

#[retry(policy = FixedBackOff::new(interval), deadline = "10.5h", timeout = None, attempt = n)]
async fn until_the_deadline(interval: Duration) -> Result<(), u32> {
    Err(n)
}

#[test]
fn jitter_is_seeded_and_still_differs_between_calls() {
    let waits = |seed| {
        let time = VirtualTime::with_seed(seed);
        jittered();
        jittered();
        time.waits()
    };
    assert_eq!(waits(1), waits(1));
    assert_ne!(waits(1), waits(2));
    assert_ne!(waits(1)[..2], waits(1)[2..]);
}

#[test]
fn other_threads_and_later_code_are_untouched() {
    #[retry(fixed("1ms"), sleep = |delay| *slept += delay)]
    fn sleeps(slept: &mut Duration) -> Option<()> {
        None
    }

    let (time, mut slept) = (VirtualTime::start(), Duration::ZERO);
    sleeps(&mut slept);
    assert_eq!((slept, time.elapsed()), (ms(0), ms(2)));
    thread::scope(|scope| drop(scope.spawn(|| sleeps(&mut slept))));
    assert_eq!((slept, time.elapsed()), (ms(2), ms(2)));
    drop(time);
    sleeps(&mut slept);
    assert_eq!(slept, ms(4));
}

#[test]
fn guards_nest_and_may_be_dropped_in_any_order() {
    let (outer, middle, inner) = (VirtualTime::start(), VirtualTime::start(), VirtualTime::start());
    drop(middle);
    jittered();
    assert_eq!((outer.waits().len(), inner.waits().len()), (0, 2));
    drop(inner);
    jittered();
    assert_eq!(outer.waits().len(), 2);
}

#[test]
fn concurrent_calls_keep_their_own_deadlines() {
    let time = VirtualTime::start();
    let calls = join(until_the_deadline(secs(5 * 3600)), until_the_deadline(secs(3600)));
    assert_eq!((block_on(calls), time.elapsed()), ((Err(3), Err(11)), secs(10 * 3600)));
}

#[tokio::test(flavor = "multi_thread")]
async fn it_can_be_shared_with_threads_and_tasks() {
    let time = VirtualTime::start();
    let task = tokio::spawn(time.share().scope(until_the_deadline(secs(3600))));
    assert_eq!(task.await.unwrap(), Err(11));
    let shared = time.share();
    let thread = thread::spawn(move || {
        let _time = shared.enter();
        jittered()
    });
    assert_eq!((thread.join().unwrap(), time.waits().len()), (None, 12));
}

#[test]
fn a_failed_outcome_is_dropped_before_the_wait() {
    struct Lease<'a>(&'a VirtualTime, &'a Log<usize>);

    impl Drop for Lease<'_> {
        fn drop(&mut self) {
            self.1.push(self.0.waits().len());
        }
    }

    #[retry(fixed("1s"))]
    fn fails<'a>(time: &'a VirtualTime, waits_before: &'a Log<usize>) -> Result<(), Lease<'a>> {
        Err(Lease(time, waits_before))
    }

    let (time, waits_before) = (VirtualTime::start(), Log::new());
    drop(fails(&time, &waits_before));
    assert_eq!(waits_before.take(), [0, 1, 2]);
}

#[retry(fixed("1m"), deadline = "10m30s", timeout = None, attempt = n)]
async fn with_real_work() -> Result<(), u32> {
    tokio::task::spawn_blocking(|| thread::sleep(ms(1))).await.unwrap();
    Err(n)
}

#[tokio::test]
async fn calls_that_await_real_work_keep_their_own_deadlines() {
    let _time = VirtualTime::start();
    assert_eq!(tokio::join!(with_real_work(), with_real_work()), (Err(11), Err(11)));
    let restless = tokio::spawn(retrying!(fixed("1s"), forever, async || None::<()>));
    assert_eq!(with_real_work().await, Err(11));
    restless.abort();
}

#[test]
fn threads_and_slow_attempts_keep_their_own_deadlines() {
    let (time, all_started) = (VirtualTime::start(), std::sync::Barrier::new(4));
    let shared = time.share();
    let call = || {
        let time = shared.enter();
        retrying!(fixed("30s"), deadline = "10m20s", attempt = n, || {
            if n == 1 {
                all_started.wait();
            }
            time.advance(secs(30));
            Err::<(), _>(n)
        })
    };
    let ends =
        thread::scope(|scope| [(); 4].map(|()| scope.spawn(call)).map(|t| t.join().unwrap()));
    assert_eq!((ends, time.elapsed()), ([Err(11); 4], secs(630)));
}

#[test]
fn the_waits_of_calls_inside_count_towards_a_deadline() {
    let inner = || retrying!(fixed("2m"), max_attempts = 2, async || None::<()>);
    let _time = VirtualTime::start();
    let in_body =
        retrying!(fixed("1m"), deadline = "10m30s", timeout = None, attempt = n, async || {
            join(inner(), inner()).await;
            Err::<(), _>(n)
        });
    let in_hook = retrying!(
        fixed("1m"),
        deadline = "10m30s",
        timeout = None,
        attempt = n,
        on_retry = |_| _ = retrying!(fixed("2m"), max_attempts = 2, || None::<()>),
        async || Err::<(), _>(n)
    );
    assert_eq!(block_on(join(in_body, in_hook)), (Err(4), Err(4)));
}

#[test]
fn waits_end_in_order_even_behind_one_that_nobody_polls() {
    let (_time, log) = (VirtualTime::start(), &Log::new());
    let call = |every| {
        retrying!(
            resume(log),
            policy = FixedBackOff::new(secs(every)),
            max_attempts = 3,
            async move || {
                log.push(every);
                None::<()>
            }
        )
    };
    let mut abandoned = Box::pin(call(1));
    assert!(futures::FutureExt::now_or_never(&mut abandoned).is_none());
    block_on(join(call(5), call(2)));
    assert_eq!(log.take(), [1, 5, 2, 2, 2, 5, 5]);
}

#[retry(fixed("1s"), max_attempts = 2)]
async fn waits_once() -> Option<()> {
    None
}

/// Whether `call` ends within so many polls, with no regard for its waker.
fn ends_within(polls: usize, call: &mut (impl Future + Unpin)) -> bool {
    (0..polls).any(|_| (&mut *call).now_or_never().is_some())
}

#[test]
fn equal_waits_end_in_the_order_in_which_they_began() {
    let _time = VirtualTime::start();
    let (mut first, mut second) = (pin!(waits_once()), pin!(waits_once()));
    assert!(!ends_within(1, &mut first) && !ends_within(2, &mut second));
    assert!(ends_within(1, &mut first) && ends_within(1, &mut second));
}

#[test]
fn a_loop_that_only_polls_gets_past_a_wait_that_nobody_polls() {
    let _time = VirtualTime::start();
    let (mut abandoned, mut polled) = (pin!(waits_once()), pin!(waits_once()));
    assert!(!ends_within(1, &mut abandoned) && ends_within(300, &mut polled));
}

#[tokio::test]
async fn a_crowd_of_calls_is_polled_a_few_times_for_each_wait() {
    static POLLS: AtomicUsize = AtomicUsize::new(0);
    let time = VirtualTime::start();
    let spawn = |_| {
        let mut call =
            Box::pin(retrying!(fixed("1m", jitter = full), max_attempts = 11, async || None::<()>));
        tokio::spawn(std::future::poll_fn(move |cx| {
            POLLS.fetch_add(1, Ordering::Relaxed);
            call.as_mut().poll(cx)
        }))
    };
    for task in Vec::from_iter((0..2000).map(spawn)) {
        task.await.unwrap();
    }
    assert_eq!(time.waits().len(), 20_000);
    assert!(POLLS.load(Ordering::Relaxed) < 20_000 * 50, "{POLLS:?}");
}

macro_rules! tests { ($($async:ident)?) => {
    #[test]
    fn waits_are_told_apart_by_site_whatever_sleeps() {
        #[retry(fixed("1s"), max_attempts = 2)]
        $($async)? fn plain() -> Option<()> { None }

        #[retry(fixed("2s"), max_attempts = 2, name = label, sleep = |_| {})]
        $($async)? fn own_sleep(label: &str) -> Option<()> { None }

        #[retry(fixed("3s"), max_attempts = 2, name = "db.stop", cancel = stop)]
        $($async)? fn stoppable(stop: &CancelToken) -> Option<()> { None }

        let (time, stop) = (VirtualTime::start(), CancelToken::new());
        let _ = (run(plain()), run(own_sleep("eu")), run(own_sleep("us")), run(stoppable(&stop)));
        let of = |pattern| Vec::from_iter(time.waits_of(pattern).iter().map(Duration::as_secs));
        assert_eq!([of("plain"), of("eu"), of("own_sleep")], [vec![1], vec![2], vec![2, 2]]);
        assert_eq!([of("db.stop"), of("stoppable"), of("db")], [vec![3], vec![3], vec![]]);
        assert_eq!([of("*"), of("virtual_time")], [[1, 2, 2, 3]; 2]);
    }

    #[test]
    fn a_wait_that_a_hook_cancels_is_not_recorded() {
        #[retry(cancel = stop, on_retry = |_| stop.cancel())]
        $($async)? fn stops(stop: &CancelToken) -> Option<()> { None }

        let time = VirtualTime::start();
        assert_eq!((run(stops(&CancelToken::new())), time.waits()), (None, vec![]));
    }
}}

in_sync_and_async!(tests);

#[test]
#[should_panic = "`waits_of(\"db::\")`: `::` needs a name on each side"]
fn waits_of_refuses_what_is_no_pattern() {
    VirtualTime::start().waits_of("db::");
}

/// Each is a test of its own, with a clock that starts afresh. `pass` moves that clock.
fn under_one_clock_after_another(test: impl Fn(&dyn Fn(Duration))) {
    for _ in 0..2 {
        let time = VirtualTime::start();
        test(&|by| time.advance(by));
    }
    for _ in 0..if cfg!(feature = "tokio") { 2 } else { 0 } {
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_time().start_paused(true).build().unwrap();
        let _context = runtime.enter();
        test(&|by| runtime.block_on(tokio::time::advance(by)));
    }
}

#[test]
fn a_static_budget_refills_under_each_clock() {
    static BUDGET: Budget = Budget::new(4, 0.0).refill_every(secs(3600));
    under_one_clock_after_another(|pass| {
        (0..4).for_each(|_| _ = BUDGET.record_failure());
        pass(secs(2 * 3600));
        assert_eq!(BUDGET.tokens(), 2.0);
    });
}

#[test]
fn a_static_cooldown_runs_out_under_each_clock() {
    static COOLDOWN: Cooldown = Cooldown::new();
    under_one_clock_after_another(|pass| {
        COOLDOWN.extend(secs(600));
        assert!(COOLDOWN.remaining() > Some(secs(500)));
        pass(secs(3600));
        assert_eq!(COOLDOWN.remaining(), None);
        COOLDOWN.extend(secs(3000));
    });
}

#[test]
fn a_guard_counts_from_its_own_start_and_other_threads_add_nothing() {
    let budget = Budget::new(4, 0.0).refill_every(secs(3600));
    let earlier = VirtualTime::start();
    earlier.advance(secs(100 * 3600));
    (0..4).for_each(|_| _ = budget.record_failure());
    drop(earlier);

    let time = VirtualTime::start();
    time.advance(secs(3600));
    assert_eq!(budget.tokens(), 1.0);
    assert_eq!(thread::scope(|scope| scope.spawn(|| budget.tokens()).join().unwrap()), 1.0);
    assert_eq!(budget.tokens(), 1.0);
}
