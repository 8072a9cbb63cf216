use std::time::{Duration, SystemTime};

use http::header::RETRY_AFTER;
use http::{HeaderMap, HeaderValue, StatusCode};
use reattempt::http::{is_transient, retry_after};

use crate::support::secs;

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

#[test]
fn rubbish() {
    assert_eq!(hint(&[]), None);
    for rubbish in [
        "",
        "-1",
        "+1",
        "1.5",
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
    assert!(transient.eq([408, 429, 500, 502, 503, 504]));
}
