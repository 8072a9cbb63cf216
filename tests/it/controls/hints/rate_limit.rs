use std::time::{Duration, SystemTime, UNIX_EPOCH};

use http::{HeaderMap, HeaderName, HeaderValue};
use proptest::prelude::*;
use reattempt::http::{rate_limit_reset, retry_after};

use crate::support::{ms, secs, seeded};

/// From lines of `name: value`.
pub(super) fn headers(lines: &[&str]) -> HeaderMap {
    let header = |line: &&str| {
        let (name, value) = line.split_once(':').unwrap();
        (name.parse::<HeaderName>().unwrap(), HeaderValue::from_bytes(value.as_bytes()).unwrap())
    };
    lines.iter().map(header).collect()
}

fn reset(lines: &[&str]) -> Option<Duration> {
    rate_limit_reset(&headers(lines))
}

fn pair(remaining: &str, at: &str) -> Option<Duration> {
    // This is 1,700,000,000 in Unix time.
    let date = "Date: Tue, 14 Nov 2023 22:13:20 GMT";
    let waits = ["X-RateLimit", "X-Rate-Limit", "RateLimit"].map(|prefix| {
        reset(&[
            date,
            &format!("{prefix}-Remaining: {remaining}"),
            &format!("{prefix}-Reset: {at}"),
        ])
    });
    assert_eq!(waits, [waits[0]; 3]);
    waits[0]
}

fn field(value: &str) -> Option<Duration> {
    reset(&[&format!("RateLimit: {value}")])
}

#[test]
fn a_pair_gives_seconds_or_a_time_by_the_servers_clock() {
    assert_eq!(pair("0", "30"), Some(secs(30)));
    assert_eq!(pair("0.0", "1.5"), Some(ms(1500)));
    assert_eq!(pair("0", "1700000042"), Some(secs(42)));
    assert_eq!(pair("0", "1699999999"), Some(Duration::ZERO));
}

#[test]
fn a_unix_time_may_be_in_any_unit_in_either_header() {
    for fraction in [".5", "500", "500000", "500000000"] {
        let time = format!("1700000042{fraction}");
        let lines = ["Date: Tue, 14 Nov 2023 22:13:20 GMT", &format!("Retry-After: {time}")];
        let waits = [pair("0", &time), retry_after(&headers(&lines))];
        assert_eq!(
            waits.map(|wait| wait.unwrap().as_millis().abs_diff(42_500) <= 1),
            [true; 2],
            "{time}"
        );
    }
}

#[test]
fn a_reset_more_than_a_year_ahead_gives_none() {
    for at in ["999999999", "1800000000", "17000000420", "170000004200", &"9".repeat(400)] {
        assert_eq!(pair("0", at), None, "{at}");
    }
}

#[test]
fn without_a_date_our_clock_counts() {
    let in_an_hour = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() + 3600;
    let wait = reset(&["x-ratelimit-remaining: 0", &format!("x-ratelimit-reset: {in_an_hour}")]);
    assert!((secs(3000)..=secs(3600)).contains(&wait.unwrap()));
}

#[test]
fn the_ietf_field() {
    assert_eq!(field(r#""default";r=0;t=30"#), Some(secs(30)));
    assert_eq!(field(r#"default; t=30; pk=:dHJpYWw=:; r=0; note="t=9""#), Some(secs(30)));
    assert_eq!(field(r#""default";a=0;w=30, "day";a=9;w=8000"#), Some(secs(30)));
    assert_eq!(field("limit=100, remaining=0, reset=60"), Some(secs(60)));
    assert_eq!(field(r#""a\";r=0;t=9,\\";r=0;t=2"#), Some(secs(2)));
}

#[test]
fn only_quotas_that_are_used_up_count_and_the_longest_of_those() {
    assert_eq!(pair("1", "30"), None);
    assert_eq!(pair("0, 950", "1, 86400"), Some(secs(1)));
    assert_eq!(field("limit=100, remaining=5, reset=60"), None);
    assert_eq!(field(r#""burst";r=0;t=5, "day";r=90;t=8000, "hour";r=0;t=700"#), Some(secs(700)));
    let lines = ["ratelimit: a;r=0;t=5", "ratelimit: b;r=0;t=9", "ratelimit-remaining: 0"];
    assert_eq!(reset(&[&lines[..], &["ratelimit-reset: 7"]].concat()), Some(secs(9)));
}

#[test]
fn rubbish_and_halves_give_none() {
    for rubbish in ["", "soon", "-1", "+0", "1e3", "NaN", "inf", "0x0", "1.2.3", "٠"] {
        assert_eq!([pair(rubbish, "30"), pair("0", rubbish)], [None; 2], "{rubbish}");
        assert_eq!(field(&format!("a;r=0;t={rubbish}")), None, "{rubbish}");
    }
    assert_eq!(reset(&["x-ratelimit-reset: 30", "ratelimit-remaining: 0"]), None);
    for half in [
        "a;r=0",
        "a;a=0",
        "a;r=0;w=5",
        "a;t=5",
        "a;r=0, b;t=5",
        "a;rr=0;t=5",
        r#""a;r=0;t=5"#,
        "reset=5",
    ] {
        assert_eq!(field(half), None, "{half}");
    }
}

#[test]
fn retry_after_reads_none_of_them() {
    let lines = ["x-ratelimit-remaining: 0", "x-ratelimit-reset: 30", "ratelimit: a;r=0;t=5"];
    assert_eq!(retry_after(&headers(&lines)), None);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_quotas_name_changes_nothing(name in r#"([ -~]|;r=0|;t=7|, ){0,12}"#, remaining in 0..2) {
        let quoted = name.replace('\\', r"\\").replace('"', r#"\""#);
        let wait = field(&format!(r#""{quoted}";r={remaining};t=3"#));
        prop_assert_eq!(wait, (remaining == 0).then_some(secs(3)));
    }
}
