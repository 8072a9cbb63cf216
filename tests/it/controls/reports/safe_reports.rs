//! A report leaks nothing by default, and never crashes the program.

use std::cell::RefCell;
use std::io;
use std::pin::Pin;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use futures::FutureExt;
use metrics::{Counter, Gauge, Histogram, Key, KeyName, Metadata, Recorder, SharedString, Unit};
use reattempt::{FixedBackOff, Keyed, Retrier, retry, retrying};

use super::telemetry::metrics;
use crate::logs::events;
use crate::support::{run_local, secs};

const SECRET: &str = "hunter2";

#[derive(Debug, thiserror::Error)]
#[error("{SECRET} was refused")]
struct Refused(#[source] io::Error);

fn refused() -> Refused {
    Refused(io::Error::other(SECRET))
}

#[test]
fn no_default_event_or_metric_holds_an_error_a_cause_a_panic_or_a_key() {
    #[retry(fixed("0"), max_attempts = 25)]
    async fn fetch(url: &str) -> anyhow::Result<()> {
        Err(anyhow::Error::new(refused()).context(url.to_owned()))
    }

    let work = || {
        let _ = retrying!(when = |_| false, || Err::<(), _>(refused()));
        let error = refused();
        let _ = Retrier::new(FixedBackOff::default()).failed(&error, None);
        let _ = std::panic::catch_unwind(|| {
            retrying!(fixed("0"), attempt = n, || if n == 1 {
                Err::<(), _>(SECRET)
            } else {
                panic!("{SECRET}")
            })
        });
        run_local(async {
            let _ = fetch(SECRET).await;
            let keyed = Keyed::builder(
                async |key: (&str, bool), _| {
                    if key.1 { panic!("{SECRET}") } else { Err(refused()) }
                },
            );
            let keyed = keyed.retry(FixedBackOff::new(secs(1)).max_retries(1)).build();
            keyed.sync([(SECRET, true), (SECRET, false)]);
            tokio::time::sleep(secs(9)).await;
        });
    };
    let logged = events(work);
    assert_eq!(logged.len(), 1 + 1 + 2 + 25 + 4);
    assert_eq!(logged[1]["error_type"], std::any::type_name::<Refused>());
    assert_eq!(logged.iter().filter(|event| event["error_type"] == "panic").count(), 2);
    let everything = format!("{logged:?}{:?}", metrics(work));
    assert!(!everything.contains(SECRET), "{everything}");
}

/// Stands for a log writer or a recorder, and calls `.0` whenever it is used.
#[derive(Clone, Copy)]
struct Sink(fn());

impl io::Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Recorder for Sink {
    fn describe_counter(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}

    fn describe_gauge(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}

    fn describe_histogram(&self, _: KeyName, _: Option<Unit>, _: SharedString) {}

    fn register_counter(&self, _: &Key, _: &Metadata<'_>) -> Counter {
        self.0();
        Counter::noop()
    }

    fn register_gauge(&self, _: &Key, _: &Metadata<'_>) -> Gauge {
        Gauge::noop()
    }

    fn register_histogram(&self, _: &Key, _: &Metadata<'_>) -> Histogram {
        Histogram::noop()
    }
}

impl Sink {
    fn around<T>(self, work: impl FnOnce() -> T) -> T {
        let subscriber = tracing_subscriber::fmt().with_writer(move || self).finish();
        tracing::subscriber::with_default(subscriber, || metrics::with_local_recorder(&self, work))
    }
}

#[retry(fixed("0"), attempt = n)]
fn fail() -> Result<(), u32> {
    Err(n)
}

#[test]
fn a_sink_may_retry_while_it_is_down() {
    static USES: AtomicU32 = AtomicU32::new(0);
    let sink = Sink(|| {
        assert!(USES.fetch_add(1, Relaxed) < 100);
        let _ = fail();
    });
    assert_eq!(sink.around(fail), Err(3));
    assert!((1..100).contains(&USES.load(Relaxed)));
}

#[test]
fn a_sink_that_panics_ends_no_call_and_aborts_no_unwinding() {
    let closed_pipe = Sink(|| panic!("the pipe is closed"));
    assert_eq!(closed_pipe.around(fail), Err(3));
    let unwinds =
        || retrying!(fixed("0"), attempt = n, || if n == 1 { None::<()> } else { panic!() });
    assert!(std::panic::catch_unwind(|| closed_pipe.around(unwinds)).is_err());
}

#[test]
fn a_waiting_call_may_be_dropped_as_its_thread_ends() {
    type Call = Pin<Box<dyn Future<Output = Option<()>>>>;

    struct Kept(Option<Call>);

    impl Drop for Kept {
        fn drop(&mut self) {
            Sink(|| panic!("its buffer is gone")).around(|| self.0.take().map(drop));
        }
    }

    thread_local!(static KEPT: RefCell<Kept> = const { RefCell::new(Kept(None)) });
    let thread = std::thread::spawn(|| {
        let mut call: Call = Box::pin(retrying!(fixed(Duration::MAX), async || None));
        assert!(call.as_mut().now_or_never().is_none());
        KEPT.with_borrow_mut(|kept| kept.0 = Some(call));
    });
    assert!(thread.join().is_ok());
}
