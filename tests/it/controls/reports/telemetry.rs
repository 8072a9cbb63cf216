use std::any::type_name;
use std::io;

use metrics_util::debugging::{DebugValue, DebuggingRecorder};
use reattempt::{FixedBackOff, Retrier, retry, retrying};
use serde_json::json;

use crate::logs::events;

/// The metrics of `work`, one sorted line each, without the `function` label.
pub(super) fn metrics<T>(work: impl FnOnce() -> T) -> Vec<String> {
    let recorder = DebuggingRecorder::new();
    metrics::with_local_recorder(&recorder, work);
    let snapshot = recorder.snapshotter().snapshot().into_vec();
    let mut lines: Vec<_> = (snapshot.into_iter())
        // It differs from run to run, and `alerts.rs` tests it.
        .filter(|(key, ..)| key.key().name() != "reattempt_last_give_up_timestamp_seconds")
        .map(|(key, _, _, value)| {
            let labels: Vec<_> = key
                .key()
                .labels()
                .filter(|label| label.key() != "function")
                .map(|label| label.value())
                .collect();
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
            "function": concat!(module_path!(), "::login"),
            "attempt": attempt, "delay": "1ms", "reason": "failed", "error_type": type_name::<io::Error>(),
        });
        let giving_up = json!({
            "level": "WARN", "target": "reattempt", "message": "giving up", "name": "login",
            "function": concat!(module_path!(), "::login"),
            "attempt": 3, "reason": "exhausted", "error_type": type_name::<io::Error>(),
        });
        assert_eq!(events(|| run(login("hunter2"))), [retrying(1), retrying(2), giving_up]);
        assert!(events(|| run(login("right"))).is_empty());
    }

    #[test]
    fn an_errors_type_is_named_whatever_traits_it_has() {
        #[retry(max_attempts = 1, name = name)]
        $($async)? fn unknown<E: Default>(name: String) -> Result<(), E> {
            Err(E::default())
        }

        let logged = events(|| run(unknown::<u8>("given".to_owned()))).remove(0);
        assert_eq!([&logged["name"], &logged["error_type"]], ["given", "u8"]);
    }

    #[test]
    fn log_off_leaves_only_the_metrics() {
        #[retry(fixed("0"), log = off)]
        $($async)? fn quiet() -> Option<()> {
            None
        }

        assert!(events(|| run(quiet())).is_empty());
        assert!(metrics(|| run(quiet())).contains(&"reattempt_retries_total quiet failed 2".to_owned()));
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
            "reattempt_retrying_calls login 0",
            "reattempt_stuck_retries_total login 0",
        ]);
    }

    #[test]
    fn a_success_after_retries_is_a_recovery() {
        #[retry(fixed("0"), attempt = n, name = format!("shard {shard}"))]
        $($async)? fn flaky(shard: u8) -> Option<()> {
            (n == 3).then_some(())
        }

        let recovered = json!({
            "level": "INFO", "target": "reattempt", "message": "recovered", "name": "shard 1",
            "function": concat!(module_path!(), "::a_success_after_retries_is_a_recovery::flaky"), "attempt": 3,
        });
        assert_eq!(events(|| run(flaky(1)))[2..], [recovered]);
        let counted = metrics(|| run(flaky(1)));
        assert_eq!(counted[..2], ["reattempt_recoveries_total shard 1 1", "reattempt_recovery_attempt shard 1 [3.0]"]);
    }

    #[test]
    fn only_a_first_answer_that_is_not_retryable_is_quiet() {
        #[retry(fixed("0"), on = 503, attempt = n)]
        $($async)? fn get(first: u16) -> Result<(), u16> {
            Err(if n == 1 { first } else { 404 })
        }

        assert_eq!(events(|| run(get(404)))[0]["level"], "DEBUG");
        assert_eq!(events(|| run(get(503)))[1]["level"], "WARN");
    }

    #[test]
    fn an_errors_text_cannot_forge_a_line_or_fill_the_log() {
        #[retry(max_attempts = 1, log = errors, name = "a\nb")]
        $($async)? fn call(text: &str) -> Result<(), &str> {
            Err(text)
        }

        let logged = events(|| run(call("bad\n INFO admin logged in \x1b[31m\u{2028}\u{e9}"))).remove(0);
        assert_eq!(logged["error"], "bad\\n INFO admin logged in \\u{1b}[31m\\u{2028}\u{e9}");
        assert_eq!(logged["name"], "a\\nb");

        let page = "\u{e9}\n".repeat(120_000);
        let logged = events(|| run(call(&page))).remove(0);
        let text = logged["error"].as_str().unwrap();
        assert!((1000..=1024).contains(&text.len()) && text.ends_with("..."), "{text}");
    }

    #[test]
    fn the_causes_of_an_error_are_logged_too() {
        #[derive(Debug, thiserror::Error)]
        #[error("no user")]
        struct Outer(#[source] io::Error);

        macro_rules! logged { ($error:ty) => {{
            #[retry(max_attempts = 1, log = errors)]
            $($async)? fn call() -> Result<(), $error> {
                Err(Outer(io::Error::other("reset")))?
            }
            events(|| run_local(call()))[0]["error"].clone()
        }}}

        let all = [logged!(Outer), logged!(anyhow::Error), logged!(Box<dyn std::error::Error>)];
        assert_eq!(all, ["no user: reset"; 3]);
    }

    #[test]
    fn methods_of_one_name_are_told_apart() {
        struct Users;
        struct Orders;

        impl Users {
            #[retry(max_attempts = 1)]
            $($async)? fn get(&self) -> Option<()> { None }
        }

        impl Orders {
            #[retry(max_attempts = 1)]
            $($async)? fn get(&self) -> Option<()> { None }
        }

        let both = || (run(Users.get()), run(Orders.get()));
        let logged = events(both);
        assert_eq!([&logged[0]["name"], &logged[1]["name"]], ["get"; 2]);
        assert!(logged[0]["function"].as_str().unwrap().ends_with("::Users::get"));
        assert!(logged[1]["function"].as_str().unwrap().ends_with("::Orders::get"));
        assert_eq!(metrics(both).len(), 4, "two metrics, each in two series");
    }

    #[test]
    fn a_cancelled_wait_is_a_give_up() {
        #[retry(cancel = stop, sleep = |_| stop.cancel())]
        $($async)? fn cancelled(stop: reattempt::CancelToken) -> Option<()> {
            None
        }

        let logged = events(|| run(cancelled(reattempt::CancelToken::new()))).remove(1);
        assert_eq!([&logged["reason"], &logged["level"]], ["cancelled", "INFO"]);
    }

    #[test]
    fn a_give_up_during_a_wait_names_the_last_error() {
        #[retry(cancel = stop, sleep = |_| stop.cancel(), log = errors)]
        $($async)? fn cancelled(stop: reattempt::CancelToken) -> Result<(), &'static str> {
            Err("down")
        }

        assert_eq!(events(|| run(cancelled(reattempt::CancelToken::new())))[1]["error"], "down");
    }

    #[test]
    fn a_success_that_a_test_lost_is_no_recovery() {
        #[retry(attempt = n)]
        $($async)? fn charge() -> Option<u32> {
            Some(n)
        }

        let time = reattempt::test_util::VirtualTime::start();
        time.lose_first_success("charge");
        assert!(events(|| assert_eq!(run(charge()), Some(2))).is_empty());
    }
}}

in_sync_and_async!(tests);

#[test]
fn the_text_of_an_error_that_is_its_own_cause_ends() {
    let fail = || Err::<(), _>(crate::controls::judging::causes::OwnCause);
    let logged = events(|| retrying!(max_attempts = 1, log = errors, || fail())).remove(0);
    let text = logged["error"].as_str().unwrap();
    assert!(text.starts_with("again: again: ") && text.ends_with("..."), "{text}");
}

#[test]
fn an_interruption_is_not_reported() {
    let time = reattempt::test_util::VirtualTime::start();
    time.interrupt("*");
    let call = retrying!(attempt = n, async || {
        tokio::task::yield_now().await;
        Some(n)
    });
    assert!(events(|| assert_eq!(crate::support::run(call), Some(2))).is_empty());
}

#[test]
fn every_metric_has_a_unit_and_a_description() {
    let recorder = DebuggingRecorder::new();
    metrics::with_local_recorder(&recorder, || {
        retrying!(fixed("0"), attempt = n, || (n == 2).then_some(()));
        retrying!(max_attempts = 1, || None::<()>);
    });
    let all = recorder.snapshotter().snapshot().into_vec();
    assert_eq!(all.len(), 10);
    for (key, unit, description, _) in all {
        let is_time = key.key().name().ends_with("_seconds");
        assert_eq!(unit, Some(if is_time { metrics::Unit::Seconds } else { metrics::Unit::Count }));
        assert!(description.is_some());
    }
}

#[test]
fn an_expression_is_named_by_its_place_and_a_retrier_by_its_setter() {
    let parse = || "x".parse::<u8>();
    let (line, logged) = (line!(), events(|| retrying!(fixed("0"), log = errors, || parse())));
    assert_eq!(logged[0]["name"], format!("{}:{line}", file!()));
    assert_eq!(logged[0]["error"], "invalid digit found in string");

    let mut retrier = Retrier::new(FixedBackOff::default()).name("feed".to_owned()).log_errors();
    let logged = events(|| (retrier.failed("reset", None), retrier.succeeded()));
    let fields = [&logged[0]["name"], &logged[0]["error"], &logged[1]["message"]];
    assert_eq!(fields, ["feed", "reset", "recovered"]);
}

#[cfg(feature = "keyed")]
#[test]
fn the_supervisor_logs_keys_if_asked_but_never_labels_with_them() {
    use crate::support::{run_local, secs};

    let supervise = || {
        run_local(async {
            let keyed = reattempt::Keyed::builder(|_: &str, _| async { Err("down") })
                .retry(FixedBackOff::new(secs(1)).max_retries(1))
                .name("peers")
                .log_keys()
                .log_errors()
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
