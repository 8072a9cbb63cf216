use std::io;
use std::sync::{Arc, Mutex};

use metrics_util::debugging::{DebugValue, DebuggingRecorder};
use reattempt::retry;
use serde_json::{Value, json};

#[derive(Clone, Default)]
struct Buffer(Arc<Mutex<Vec<u8>>>);

impl io::Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The events of `work`, as a JSON subscriber writes them.
fn events<T>(work: impl FnOnce() -> T) -> Vec<Value> {
    let buffer = Buffer::default();
    let writer = buffer.clone();
    let subscriber = tracing_subscriber::fmt().json().flatten_event(true).without_time();
    // With a lone subscriber, tracing caches the interest of whichever thread logs first.
    let _second = tracing::Dispatch::new(tracing::subscriber::NoSubscriber::new());
    tracing::subscriber::with_default(
        subscriber.with_writer(move || writer.clone()).finish(),
        work,
    );
    let written = buffer.0.lock().unwrap();
    serde_json::Deserializer::from_slice(&written).into_iter().map(Result::unwrap).collect()
}

/// The metrics of `work`, one sorted line each.
fn metrics<T>(work: impl FnOnce() -> T) -> Vec<String> {
    let recorder = DebuggingRecorder::new();
    metrics::with_local_recorder(&recorder, work);
    let snapshot = recorder.snapshotter().snapshot().into_vec();
    let mut lines: Vec<_> = (snapshot.into_iter())
        .map(|(key, _, _, value)| {
            let labels: Vec<_> = key.key().labels().map(|label| label.value()).collect();
            let value = match value {
                DebugValue::Counter(count) => count.to_string(),
                DebugValue::Histogram(values) => format!("{values:?}"),
                DebugValue::Gauge(value) => value.to_string(),
            };
            format!("{} {} {value}", key.key().name(), labels.join(" "))
        })
        .collect();
    lines.sort();
    lines
}

macro_rules! tests { ($($async:ident)?) => {
    #[retry(fixed("1ms"), until = |length| *length > 0, attempt = n)]
    $($async)? fn login(password: &str) -> io::Result<usize> {
        if n == 1 && password.is_empty() { Ok(0) } else if password == "right" { Ok(1) } else { Err(io::Error::other("refused")) }
    }

    #[test]
    fn each_retry_and_give_up_is_an_event_with_no_arguments_in_it() {
        let retrying = |attempt| json!({
            "level": "INFO", "target": "reattempt", "message": "retrying", "name": "login",
            "attempt": attempt, "delay": "1ms", "reason": "failed", "error": "refused",
        });
        let giving_up = json!({
            "level": "WARN", "target": "reattempt", "message": "giving up", "name": "login",
            "attempt": 3, "reason": "exhausted", "error": "refused",
        });
        assert_eq!(events(|| run(login("hunter2"))), [retrying(1), retrying(2), giving_up]);
        assert!(events(|| run(login("right"))).is_empty());
    }

    #[test]
    fn an_error_is_shown_as_far_as_its_type_allows() {
        #[derive(Debug)]
        struct OnlyDebug;

        #[retry(max_attempts = 1, name = "custom")]
        $($async)? fn debug() -> Result<(), OnlyDebug> {
            Err(OnlyDebug)
        }

        #[retry(max_attempts = 1, name = name)]
        $($async)? fn unknown<E: Default>(name: String) -> Result<(), E> {
            Err(E::default())
        }

        let shown = |events: Vec<Value>| (events[0]["name"].clone(), events[0]["error"].clone());
        assert_eq!(shown(events(|| run(debug()))), (json!("custom"), json!("OnlyDebug")));
        assert_eq!(shown(events(|| run(unknown::<u8>("given".to_owned())))), (json!("given"), Value::Null));
    }

    #[test]
    fn each_retry_and_give_up_is_counted() {
        assert_eq!(metrics(|| run(login(""))), [
            "reattempt_give_up_attempt login [3.0]",
            "reattempt_give_ups_total login exhausted 1",
            "reattempt_retries_total login failed 1",
            "reattempt_retries_total login rejected 1",
            "reattempt_retry_attempt login [1.0, 2.0]",
            "reattempt_retry_delay_seconds login [0.001, 0.001]",
        ]);
    }

    #[test]
    fn a_cancelled_wait_is_a_give_up() {
        #[retry(cancel = stop, sleep = |_| stop.cancel())]
        $($async)? fn cancelled(stop: reattempt::CancelToken) -> Option<()> {
            None
        }

        assert_eq!(events(|| run(cancelled(reattempt::CancelToken::new())))[1]["reason"], "cancelled");
    }
}}

in_sync_and_async!(tests);

#[cfg(feature = "keyed")]
#[test]
fn the_supervisor_logs_keys_but_never_labels_with_them() {
    use crate::support::{run_local, secs};

    let supervise = || {
        run_local(async {
            let keyed = reattempt::Keyed::builder(|_: &str, _| async { Err("down") })
                .retry(reattempt::FixedBackOff::new(secs(1)).max_retries(1))
                .name("peers")
                .build();
            keyed.insert("north");
            tokio::time::sleep(secs(9)).await;
        });
    };
    let logged = events(supervise);
    let fields =
        ["message", "name", "key", "error"].map(|field| logged[1][field].as_str().unwrap());
    assert_eq!(fields, ["giving up", "peers", "\"north\"", "\"down\""]);
    let counted = metrics(supervise);
    assert!(counted.contains(&"reattempt_retries_total peers failed 1".to_owned()));
    assert!(!counted.concat().contains("north"));
}
