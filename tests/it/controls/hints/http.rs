use std::time::{Duration, SystemTime};

use http::header::RETRY_AFTER;
use http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use reattempt::http::{is_transient, retry_after};

use crate::support::{ms, secs};

fn hint(values: &[&str]) -> Option<Duration> {
    let header = |value: &&str| (RETRY_AFTER, HeaderValue::from_bytes(value.as_bytes()).unwrap());
    retry_after(&values.iter().map(header).collect::<HeaderMap>())
}

#[test]
fn seconds() {
    assert_eq!(hint(&[" 120 "]), Some(secs(120)));
    assert_eq!(hint(&["1", "soon", "3"]), Some(secs(3)));
    assert_eq!(hint(&["99999999999999999999999999"]), Some(Duration::MAX));
}

#[test]
fn dates() {
    for past in [
        "Sun, 06 Nov 1994 08:49:37 GMT",
        "Sunday, 06-Nov-94 08:49:37 GMT",
        "Sun Nov  6 08:49:37 1994",
    ] {
        assert_eq!(hint(&[past]), Some(Duration::ZERO), "{past}");
    }
    let in_an_hour = httpdate::fmt_http_date(SystemTime::now() + secs(3600));
    assert!((secs(3000)..=secs(3600)).contains(&hint(&[&in_an_hour]).unwrap()));
}

fn hint_in(headers: &[(&'static str, &str)]) -> Option<Duration> {
    let header = |(name, value): &(&'static str, &str)| {
        (HeaderName::from_static(name), value.parse().unwrap())
    };
    retry_after(&headers.iter().map(header).collect::<HeaderMap>())
}

#[test]
fn decimals_and_values_that_a_proxy_has_joined() {
    assert_eq!(
        ["1.5", "30.0", "0.503"].map(|text| hint(&[text])),
        [1500, 30_000, 503].map(|n| Some(ms(n)))
    );
    assert_eq!(hint(&["5, 10"]), Some(secs(10)));
    assert_eq!(
        hint(&["Sun, 06 Nov 1994 08:49:37 GMT, 7,Sunday, 06-Nov-94 08:49:37 GMT"]),
        Some(secs(7))
    );
}

#[test]
fn milliseconds_take_the_place_of_seconds() {
    for name in ["retry-after-ms", "x-ms-retry-after-ms"] {
        assert_eq!(hint_in(&[("retry-after", "5"), (name, "4500")]), Some(ms(4500)));
        assert_eq!(hint_in(&[("retry-after", "5"), (name, "soon")]), Some(secs(5)));
    }
}

#[test]
fn a_date_is_measured_from_the_servers_own() {
    for theirs in [SystemTime::now() - secs(600), SystemTime::now() + secs(600)] {
        let [date, later] = [theirs, theirs + secs(30)].map(httpdate::fmt_http_date);
        assert_eq!(hint_in(&[("date", &date), ("retry-after", &later)]), Some(secs(30)));
        let joined = format!("{date}, {later}");
        assert_eq!(hint_in(&[("date", &date), ("retry-after", &joined)]), Some(secs(30)));
    }
}

#[test]
fn rubbish() {
    assert_eq!(hint(&[]), None);
    for rubbish in [
        "",
        "-1",
        "+1",
        "1.",
        "1e3",
        "1.2.3",
        "5s",
        "tomorrow",
        "\u{e9}",
        "Sun, 31 Feb 1994 08:49:37 GMT",
        "Fri, 31 Dec 9999 99:59:59 GMT",
    ] {
        assert_eq!(hint(&[rubbish]), None, "{rubbish}");
    }
}

#[test]
fn transient_statuses() {
    let transient = (100..1000).filter(|code| is_transient(StatusCode::from_u16(*code).unwrap()));
    assert!(transient.eq([408, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524, 529]));
}
