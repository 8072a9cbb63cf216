//! Combinations in which a limit is easy to lose, each in its smallest form.

use std::future::pending;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use reattempt::keyed::State;
use reattempt::test_util::VirtualTime;
use reattempt::{
    Budget, CancelToken, Cooldown, DynBackOff, FixedBackOff, Keyed, Policy, Reason, Retrier, retry,
    retrying,
};
use tokio::time::{Instant, sleep};

use crate::logs::events;
use crate::support::{Log, run, run_local, secs};

fn policy(text: &str) -> Policy {
    text.parse().unwrap()
}

#[test]
fn a_server_that_hangs_is_not_healthy_unless_it_made_progress() {
    let attempts = |progresses_until: u32| {
        let (mut received, mut attempts) = (0, 0);
        run(retrying!(
            max_attempts = 3,
            timeout = "2m",
            reset_after = "1m",
            progress = received,
            async || {
                attempts += 1;
                received = progresses_until.min(attempts);
                if attempts < 50 { pending().await } else { Some(()) }
            }
        ));
        attempts
    };
    assert_eq!([0, 5].map(attempts), [3, 7]);
}

#[tokio::test(start_paused = true)]
async fn a_reloaded_policy_brings_its_deadline() {
    let (mut config, started) = (policy("max_attempts = 5"), Instant::now());
    retrying!(policy = config, reset_after = "1m", attempt = n, async || {
        if n == 1 {
            config = policy("fixed(1s), deadline = 30s");
            sleep(secs(100)).await;
        }
        (n == 500).then_some(())
    })
    .await;
    assert_eq!(started.elapsed(), secs(129));
}

#[test]
fn total_retries_hold_while_a_thread_is_torn_down() {
    struct Flush(mpsc::Sender<[u32; 2]>);

    impl Drop for Flush {
        fn drop(&mut self) {
            self.0.send(attempts()).unwrap();
        }
    }

    /// Of a call with `total_retries`, and of a call inside one.
    fn attempts() -> [u32; 2] {
        let fail = |n| if n < 50 { Err(n) } else { Ok(n) };
        let inner = || retrying!(fixed("0"), forever, attempt = n, || fail(n));
        let own = retrying!(fixed("0"), total_retries = 1, attempt = n, || fail(n));
        [own, retrying!(total_retries = 1, || inner())].map(|(Ok(n) | Err(n))| n)
    }

    thread_local!(static FLUSH: Mutex<Option<Flush>> = const { Mutex::new(None) });
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        // Locals are torn down last first, so whatever the calls below set up goes before this.
        FLUSH.with(|flush| *flush.lock().unwrap() = Some(Flush(sender)));
        attempts();
    });
    assert_eq!(receiver.recv(), Ok([2, 2]));
}

struct Shared {
    name: String,
    stop: CancelToken,
    budget: Budget,
    policy: Policy,
    count: u32,
}

macro_rules! tests { ($($async:ident)?) => {
    /// `try_lock` panics where `lock` would deadlock.
    #[test]
    fn each_option_has_let_go_of_a_lock_before_the_next_is_read() {
        #[retry(
            name = shared.try_lock().unwrap().name,
            cancel = shared.try_lock().unwrap().stop,
            budget = shared.try_lock().unwrap().budget,
            policy = shared.try_lock().unwrap().policy,
            case(2, policy = shared.try_lock().unwrap().policy),
            max_retries = shared.try_lock().unwrap().count,
            total_retries = shared.try_lock().unwrap().count,
            progress = shared.try_lock().unwrap().count,
            when = |_| shared.try_lock().is_ok(),
            retry_after = |_| shared.try_lock().map(|_| None).unwrap(),
            on_retry = |_| shared.try_lock().unwrap().count += 0,
            sleep = |_| drop(shared.try_lock().unwrap()),
            attempt = n,
        )]
        $($async)? fn call(shared: &Mutex<Shared>) -> Result<(), u32> {
            shared.try_lock().unwrap().count += u32::from(n == 1);
            Err(n)
        }

        assert_eq!(run(call(&Mutex::new(shared("fixed(0), max_attempts = 3")))), Err(3));
    }
}}

in_sync_and_async!(tests);

fn shared(policy: &str) -> Shared {
    let (name, stop, budget) = (String::new(), CancelToken::new(), Budget::new(100, 0.1));
    Shared { name, stop, budget, policy: self::policy(policy), count: 9 }
}

#[test]
fn a_wait_holds_no_lock_that_its_token_came_from() {
    let (shared, (failed, has_failed)) = (Mutex::new(shared("")), mpsc::channel());
    thread::scope(|scope| {
        scope.spawn(|| {
            let report = |_: reattempt::RetryEvent<'_, _>| failed.send(()).unwrap();
            retrying!(
                fixed("1h"),
                cancel = shared.lock().unwrap().stop,
                on_retry = report,
                || None::<()>
            )
        });
        has_failed.recv().unwrap();
        // Long enough for the wait to begin. If it has not, the test passes without proving anything.
        thread::sleep(secs(1) / 20);
        shared.try_lock().unwrap().stop.cancel();
    });
}

/// The runs of a key that always fails with `hint`, while `each_tick` is called every 10 s for 3 days.
async fn runs(policy: DynBackOff, hint: u64, each_tick: fn(&Keyed<(), ()>)) -> u32 {
    let runs = Arc::new(AtomicU32::new(0));
    let counter = Arc::clone(&runs);
    let keyed = Keyed::builder(move |(), _| {
        counter.fetch_add(1, Relaxed);
        async { Err(()) }
    });
    let keyed =
        keyed.back_off(move |()| policy.clone()).retry_after(move |()| Some(secs(hint))).build();
    keyed.insert(());
    for _ in 0..3 * 24 * 360 {
        sleep(secs(10)).await;
        each_tick(&keyed);
    }
    assert!(matches!(keyed.status(&()).unwrap().state(), State::GaveUp(_)));
    runs.load(Relaxed)
}

#[tokio::test(start_paused = true)]
async fn reloading_a_policy_that_has_not_changed_keeps_the_count() {
    assert_eq!(
        runs(DynBackOff::new(policy("max_attempts = 8")), 0, Keyed::reload_policies).await,
        8
    );
}

#[tokio::test(start_paused = true)]
async fn the_spread_of_a_hint_does_not_count_against_a_key() {
    let policy = DynBackOff::new(policy("fixed(10s, jitter = equal), deadline = 5m, seed = 1"));
    let without_hint = runs(policy.clone(), 0, |_| ()).await;
    assert!((35..45).contains(&without_hint));
    assert_eq!(runs(policy, 3600, |_| ()).await, without_hint);
}

#[test]
fn a_key_that_finishes_after_a_healthy_run_has_recovered() {
    let logged = events(|| {
        run_local(async {
            let runs = AtomicU32::new(0);
            let keyed = Keyed::builder(move |(), _| {
                let is_first = runs.fetch_add(1, Relaxed) == 0;
                async move {
                    sleep(secs(if is_first { 0 } else { 100 })).await;
                    if is_first { Err(()) } else { Ok(()) }
                }
            });
            let keyed = keyed.retry(FixedBackOff::default()).reset_after(secs(60)).build();
            keyed.insert(());
            sleep(secs(200)).await;
        });
    });
    assert_eq!((&logged[1]["message"], &logged[1]["attempt"]), (&"recovered".into(), &2.into()));
}

#[test]
fn a_const_fn_can_drop_a_budget() {
    const fn ignore(_: Budget) -> Reason {
        Reason::Budget
    }
    assert_eq!(const { ignore(Budget::new(3, 0.1)) }, Reason::Budget);
}

#[test]
fn a_seed_gives_every_form_the_same_waits() {
    let seeded = policy("exponential(jitter = full), max_attempts = 5, seed = 7");
    let mut retrier = Retrier::new(&seeded);
    let expected = Vec::from_iter((0..4).map(|_| retrier.failed("", None).unwrap()));
    let time = VirtualTime::start();
    retrying!(policy = seeded, || None::<()>);
    retrying!(exponential(jitter = full), max_attempts = 5, seed = 7, || None::<()>);
    assert_eq!(time.waits(), expected.repeat(2));

    let (factor, time) = (2.5, VirtualTime::start());
    let seeded = policy("decorrelated(multiplier = 2.5), max_attempts = 5, seed = 7");
    retrying!(policy = seeded, || None::<()>);
    retrying!(decorrelated(multiplier = 2.5), max_attempts = 5, seed = 7, || None::<()>);
    retrying!(decorrelated(multiplier = factor), max_attempts = 5, seed = 7, || None::<()>);
    assert_eq!(time.waits(), crate::support::waits(seeded, 4).repeat(3));
}

/// How many runs a key makes in 10 hours, if each waits 2 minutes for a cooldown in as many `calls`,
/// works for `works`, and fails.
async fn runs_with_a_cooldown(calls: usize, works: Duration) -> usize {
    let runs = Arc::new(Log::new());
    let log = runs.clone();
    let keyed = Keyed::builder(move |(), _| {
        log.push(());
        async move {
            let cooldown = Cooldown::new();
            cooldown.extend(secs(120));
            let call = |_| retrying!(cooldown = cooldown, async || Some(()));
            futures::future::join_all((0..calls).map(call)).await;
            sleep(works).await;
            Err(())
        }
    });
    let keyed =
        keyed.retry(FixedBackOff::new(secs(1)).max_retries(2)).reset_after(secs(60)).build();
    keyed.insert(());
    sleep(secs(10 * 3600)).await;
    runs.take().len()
}

#[tokio::test(start_paused = true)]
async fn a_keys_time_on_an_inner_cooldown_is_no_healthy_run() {
    assert_eq!(runs_with_a_cooldown(1, secs(59)).await, 3);
}

#[tokio::test(start_paused = true)]
async fn calls_that_wait_for_a_cooldown_together_hold_a_run_back_once() {
    assert!(runs_with_a_cooldown(10, secs(60)).await > 100);
}
