use core::fmt;

/// Why a text is not a duration. The message names the cause and what to write.
///
/// ```
/// let error = reattempt::parse_duration("90").unwrap_err();
/// assert_eq!(error.to_string(), r#"the number has no unit; add one, as in "250ms" or "2s""#);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DurationError(pub(super) Cause);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    Empty,
    NoNumber,
    NoUnit,
    UnknownUnit,
    MinuteOrMonth,
    Calendar,
    Negative,
    DecimalComma,
    TooLarge,
    TooPrecise,
    MalformedIso,
}

impl DurationError {
    pub(crate) const NO_UNIT: Self = Self(Cause::NoUnit);
    pub(crate) const NEGATIVE: Self = Self(Cause::Negative);
}

impl fmt::Display for DurationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0 {
            Cause::Empty => r#"the duration is empty; write one such as "250ms" or "2s""#,
            Cause::NoNumber => r#"expected a number and a unit, such as "250ms" or "1m30s""#,
            Cause::NoUnit => r#"the number has no unit; add one, as in "250ms" or "2s""#,
            Cause::UnknownUnit => "unknown unit; use ns, us, ms, s, m, h or d",
            Cause::MinuteOrMonth => r#""M" could mean minutes or months; write "m" for minutes"#,
            Cause::Calendar => r#"months and years have no fixed length; write days, as in "30d""#,
            Cause::Negative => "a duration cannot be negative; remove the minus sign",
            Cause::DecimalComma => {
                r#"a comma in a number is ambiguous; write decimals with a point, as in "1.5s", and thousands with no separator"#
            }
            Cause::TooLarge => "the duration is too large; the longest is about 584 billion years",
            Cause::TooPrecise => "the duration is finer than a nanosecond; write fewer decimals",
            Cause::MalformedIso => r#"not an ISO 8601 duration; write one such as "PT1M30S""#,
        })
    }
}

impl core::error::Error for DurationError {}
