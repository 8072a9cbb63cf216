use std::time::Duration;

use reattempt::parse_duration;

use crate::support::{ms, secs};

#[test]
fn every_form_is_read_exactly() {
    let cases = [
        ("0", secs(0)),
        ("250ms", ms(250)),
        ("100MS", ms(100)),
        ("1.5s", ms(1500)),
        (".5s", ms(500)),
        ("0.1h", secs(360)),
        ("1m30s", secs(90)),
        (" 1 Minute\u{a0}30 seconds\r\n", secs(90)),
        ("2d", secs(172_800)),
        ("1_000ms", secs(1)),
        ("3us 2\u{b5}s 1\u{3bc}s 7ns", Duration::from_nanos(6007)),
        ("1.000000001000s", Duration::new(1, 1)),
        ("PT2S", secs(2)),
        ("pt1m0.5s", ms(60_500)),
        ("P1DT1H", secs(90_000)),
        ("18446744073709551615.999999999s", Duration::MAX),
    ];
    for (text, expected) in cases {
        assert_eq!(parse_duration(text), Ok(expected), "{text:?}");
    }
}

#[test]
fn each_refusal_names_its_cause() {
    let cases = [
        ("", "empty"),
        ("5", "no unit"),
        ("1m30", "no unit"),
        ("00:00:02", r#"write "2s""#),
        ("00:00:02s", r#"write "2s""#),
        ("1.02:03:04.5", r#"write "1d2h3m4.5s""#),
        ("01:30", "not colons; write one such as"),
        ("-1s", "negative"),
        ("PT-1S", "negative"),
        ("1,5s", "comma"),
        ("PT0,5S", "comma"),
        ("1M", "minutes or months"),
        ("P1M", "months"),
        ("1 year", "years"),
        ("5 parsecs", "unknown unit"),
        ("soon", "expected a number"),
        ("1.s", "expected a number"),
        ("0.5ns", "finer"),
        ("18446744073709551616s", "too large"),
        ("999999999999999999999999999999999999999999d", "too large"),
        ("P", "ISO 8601"),
        ("P1DT", "ISO 8601"),
        ("PT1S1M", "ISO 8601"),
    ];
    for (text, cause) in cases {
        let message = parse_duration(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text:?}: {message}");
    }
}
