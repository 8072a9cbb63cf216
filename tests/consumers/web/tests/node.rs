//! Node has no `window`, as a worker has none. Only lower bounds on time are checked.

use std::cell::Cell;
use std::future::pending;
use std::pin::pin;
use std::time::Duration;

use futures::future::{Either, select};
use gloo_timers::future::TimeoutFuture;
use js_sys::Date;
use reattempt::{BackOff, Budget, CancelToken, Policy, TimedOut, retrying};
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen(inline_js = r#"
export function serve() {
    let requests = 0;
    const server = process.getBuiltinModule("node:http").createServer((_, response) => {
        requests += 1;
        if (requests == 2) return; // Hangs.
        response.writeHead(requests == 1 ? 503 : 200).end(`request ${requests}`);
    });
    return new Promise((done) => server.listen(0, "127.0.0.1", () => done(server.address().port)));
}"#)]
extern "C" {
    async fn serve() -> JsValue;
}

#[wasm_bindgen_test]
async fn the_readmes_example_gets_past_a_503_and_a_hang() {
    let url = format!("http://127.0.0.1:{}/", serve().await.as_f64().unwrap());
    assert_eq!(web::fetch(&reqwest::Client::new(), &url).await.unwrap(), "request 3");
    assert_eq!(web::third_time().await.unwrap(), 3);
}

#[wasm_bindgen_test]
async fn waits_take_their_time_and_the_future_is_send() {
    fn send<F: Send + Sync>(future: F) -> F {
        future
    }

    let (started, stop) = (Date::now(), CancelToken::new());
    let call = retrying!(fixed("30ms"), timeout = "1s", cancel = stop, async || None::<()>);
    assert_eq!(send(call).await, None);
    assert!(Date::now() - started >= 55.0);
}

#[wasm_bindgen_test]
async fn a_deadline_cuts_an_attempt() {
    let call = retrying!(max_attempts = 1, deadline = "20ms", timeout = "1h", async || pending::<
        Result<(), TimedOut>,
    >()
    .await);
    assert!(call.await.unwrap_err().is_deadline());
}

/// How many attempts `call` has made by the time that a timer of the host's fires.
async fn attempts_within(millis: u32, wait: Duration) -> u32 {
    let attempts = Cell::new(0);
    let call =
        pin!(retrying!(policy = reattempt::FixedBackOff::new(wait), attempt = n, async || {
            attempts.set(n);
            (n == 100_000).then_some(())
        }));
    assert!(matches!(select(call, TimeoutFuture::new(millis)).await, Either::Right(_)));
    attempts.get()
}

#[wasm_bindgen_test]
async fn a_very_long_wait_does_not_fire_at_once() {
    for wait in [Duration::from_millis(1 << 31), Duration::from_millis(1 << 32), Duration::MAX] {
        assert_eq!(attempts_within(30, wait).await, 1);
    }
}

#[wasm_bindgen_test]
async fn zero_waits_let_the_event_loop_run() {
    assert!(attempts_within(30, Duration::ZERO).await > 1);
}

#[wasm_bindgen_test]
fn jitter_and_deadlines_need_nothing_more() {
    let policy: Policy = "decorrelated, deadline = 1h".parse().unwrap();
    assert_ne!(policy.start().next(), policy.start().next());
}

#[wasm_bindgen_test]
fn a_date_in_retry_after_is_measured_from_the_hosts_clock() {
    let in_an_hour = Date::new(&(Date::now() + 3_600_000.0).into()).to_utc_string();
    let header = (http::header::RETRY_AFTER, String::from(in_an_hour).parse().unwrap());
    let wait = reattempt::http::retry_after(&[header].into_iter().collect()).unwrap();
    assert!((3000..=3600).contains(&wait.as_secs()));
}

#[wasm_bindgen_test]
async fn time_can_be_virtual() {
    let time = reattempt::test_util::VirtualTime::start();
    let call = || retrying!(fixed("1h"), deadline = "150m", async || None::<()>);
    futures::join!(call(), call());
    assert_eq!(time.waits().len(), 4);
}

#[wasm_bindgen_test]
fn a_budget_must_fit_32_bits() {
    let most = u32::MAX / 1000;
    assert_eq!(Budget::try_new(most, 0.1).unwrap().tokens(), f64::from(most));
    assert_eq!(Budget::try_new(most + 1, 0.1).unwrap_err().field(), Some("max_tokens"));
}
