//! What an operator sees of a call that goes on failing.

use std::panic::catch_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use metrics::{Counter, Gauge, GaugeFn, Histogram, Key, KeyName, Metadata, SharedString, Unit};
use reattempt::{CancelToken, FixedBackOff, Keyed, Retrier, retry, retrying};
use serde_json::Value;
use tokio::time::{sleep, timeout};

use crate::logs::{events, timed_events};
use crate::support::{Log, ms, run_local, secs};

fn column<'a>(events: &'a [Value], field: &str) -> Vec<&'a str> {
    events.iter().map(|event| event[field].as_str().unwrap_or_default()).collect()
}

#[test]
fn an_hour_of_retries_is_a_warning_a_minute() {
    let down = retrying!(fixed("5s"), forever, async || None::<()>);
    let logged = timed_events(|| run_local(async { timeout(ms(3_601_000), down).await }));
    let levels = column(&logged, "level");
    assert_eq!(levels[..21], [["INFO"; 19].as_slice(), &["WARN", "DEBUG"]].concat());
    assert!(!levels[19..].contains(&"INFO"));
    let warnings: Vec<_> = logged.into_iter().filter(|event| event["level"] == "WARN").collect();
    let minutes = (0..59).map(|minute| format!("{}s", 95 + 60 * minute));
    let expected: Vec<_> = minutes.chain(["3601s".to_owned()]).collect();
    assert_eq!(column(&warnings, "since_first_failure"), expected);
}

#[test]
fn a_new_streak_is_logged_afresh() {
    let logged = timed_events(|| {
        run_local(retrying!(fixed("1s"), forever, reset_after = "1m", attempt = n, async || {
            sleep(secs(if n == 22 { 3600 } else { 0 })).await;
            (n == 23).then_some(())
        }))
    });
    assert_eq!(column(&logged[19..], "level"), ["WARN", "DEBUG", "INFO", "INFO"]);
    assert_eq!(column(&logged[19..], "since_first_failure"), ["19s", "20s", "0ns", "1s"]);
}

#[test]
fn hooks_and_retriers_see_the_time_since_the_first_failure() {
    #[retry(
        fixed("10s"),
        on_retry = |event| seen.push(event.since_first_failure().as_secs()),
        on_finish = |end| seen.push(end.since_first_failure().as_secs()),
        recover = |_, end| Err(end.since_first_failure().as_secs()),
    )]
    async fn call(outcome: Result<(), u64>, seen: &Log<u64>) -> Result<(), u64> {
        sleep(secs(1)).await;
        outcome
    }

    run_local(async {
        let seen = Log::new();
        assert_eq!((call(Ok(()), &seen).await, seen.take()), (Ok(()), vec![0]));
        assert_eq!((call(Err(0), &seen).await, seen.take()), (Err(22), vec![0, 11, 22]));

        let mut retrier = Retrier::new(FixedBackOff::default());
        for expected in [5, 10] {
            sleep(retrier.failed("down", None).unwrap()).await;
            assert_eq!(retrier.since_first_failure(), secs(expected));
        }
        retrier.succeeded();
        assert_eq!(retrier.since_first_failure(), secs(0));
    });
}

#[retry(fixed("1m"), on_finish = |_| unreachable!("no hook runs"), attempt = n)]
async fn fails_then_hangs(failures: u32) -> Option<()> {
    sleep(secs(if n > failures { 3600 } else { 0 })).await;
    None
}

#[retry(fixed("0"), attempt = n)]
fn fails_then_panics() -> Option<()> {
    assert_eq!(n, 1);
    None
}

#[test]
fn a_call_that_is_cut_off_after_a_failure_gives_up_as_dropped() {
    let cut_off = |failures, after| {
        events(|| run_local(async { timeout(secs(after), fails_then_hangs(failures)).await }))
    };
    assert!(cut_off(0, 30).is_empty());
    for logged in [cut_off(1, 30), cut_off(1, 90), events(|| catch_unwind(fails_then_panics))] {
        assert_eq!(column(&logged, "reason"), ["failed", "dropped"]);
        assert_eq!((&logged[1]["level"], &logged[1]["attempt"]), (&"WARN".into(), &1.into()));
    }
    let by_hand = events(|| Retrier::new(FixedBackOff::default()).failed("down", None));
    assert_eq!(column(&by_hand, "reason"), ["failed"]);
}

/// A recorder that adds all gauges up.
#[derive(Clone, Default)]
struct Retrying(Arc<AtomicI64>);

impl GaugeFn for Retrying {
    fn increment(&self, by: f64) {
        self.0.fetch_add(by as i64, Relaxed);
    }

    fn decrement(&self, by: f64) {
        self.increment(-by);
    }

    fn set(&self, _: f64) {
        unreachable!("that would lose other calls' shares")
    }
}

impl metrics::Recorder for Retrying {
    fn describe_counter(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}
    fn describe_gauge(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}
    fn describe_histogram(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}

    fn register_counter(&self, _: &Key, _: &Metadata<'_>) -> Counter {
        Counter::noop()
    }

    fn register_gauge(&self, _: &Key, _: &Metadata<'_>) -> Gauge {
        Gauge::from_arc(Arc::new(self.clone()))
    }

    fn register_histogram(&self, _: &Key, _: &Metadata<'_>) -> Histogram {
        Histogram::noop()
    }
}

/// The gauge 30 s into `work`, and when it is over.
fn gauge<T>(work: impl Future<Output = T>) -> [i64; 2] {
    let recorder = Retrying::default();
    let read = || recorder.0.load(Relaxed);
    metrics::with_local_recorder(&recorder, || {
        run_local(async {
            let (during, _kept) = tokio::join!(
                async {
                    sleep(secs(30)).await;
                    read()
                },
                work
            );
            sleep(secs(1)).await;
            [during, read()]
        })
    })
}

#[test]
fn the_gauge_returns_to_zero_after_every_kind_of_end() {
    let call =
        |last: u32| retrying!(fixed("1m"), attempt = n, async move || (n == last).then_some(()));
    assert_eq!(gauge(async { tokio::join!(call(1), call(2), call(3), call(4)) }), [3, 0]);
    assert_eq!(gauge(async { timeout(secs(90), fails_then_hangs(1)).await }), [1, 0]);
    assert_eq!(gauge(async { catch_unwind(fails_then_panics) }), [0, 0]);
    let stop = CancelToken::new();
    let cancelled = retrying!(fixed("1h"), cancel = stop, async || None::<()>);
    let cancel = async {
        sleep(secs(60)).await;
        stop.cancel();
    };
    assert_eq!(gauge(async { tokio::join!(cancelled, cancel) }), [1, 0]);
}

#[test]
fn the_gauge_returns_to_zero_after_every_end_of_a_retrier() {
    type Subject = Option<Retrier<FixedBackOff>>;
    let ends: [fn(&mut Subject); 4] = [
        |retrier| retrier.as_mut().unwrap().succeeded(),
        |retrier| retrier.as_mut().unwrap().reset(),
        |retrier| assert!(retrier.as_mut().unwrap().failed("down", None).is_err()),
        |retrier| *retrier = None,
    ];
    for end in ends {
        let work = async {
            let mut retrier = Some(Retrier::new(FixedBackOff::new(secs(60)).max_retries(1)));
            sleep(retrier.as_mut().unwrap().failed("down", None).unwrap()).await;
            end(&mut retrier);
            retrier
        };
        assert_eq!(gauge(work), [1, 0]);
    }
}

#[test]
fn the_gauge_returns_to_zero_after_every_end_of_a_key() {
    let down = |retries| {
        let policy = FixedBackOff::new(secs(50)).max_retries(retries);
        let keyed = Keyed::builder(|_: u8, _| async { Err("down") }).retry(policy).build();
        keyed.insert(1);
        keyed
    };
    for (retries, end) in [(1, "give up"), (9, "remove"), (9, "shut down"), (9, "drop")] {
        let work = async {
            let keyed = down(retries);
            sleep(secs(60)).await;
            match end {
                "remove" => _ = keyed.remove(&1),
                "shut down" => _ = keyed.shutdown().await,
                "drop" => return None,
                _ => {}
            }
            Some(keyed)
        };
        let logged = events(|| assert_eq!(gauge(work), [1, 0], "{end}"));
        assert!(!column(&logged, "reason").contains(&"dropped"));
    }
}
