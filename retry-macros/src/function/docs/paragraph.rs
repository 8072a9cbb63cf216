//! Puts a written policy into words.

use std::ops::RangeInclusive;
use std::time::Duration;

use retry_runtime::__language::{Control, DurationText, Field, Setting};

use crate::options::Options;

const WAITS_SHOWN: usize = 5;
/// A longer run is not worth walking at every expansion.
const WAITS_COUNTED: usize = 10_000;

/// Whether the waits and their number follow from the attribute alone.
pub(super) fn can_describe(options: &Options) -> bool {
    let changes_waits = [
        Control::Policy,
        Control::Case,
        Control::ResetAfter,
        Control::Progress,
        Control::TotalRetries,
    ];
    changes_waits.into_iter().all(|control| options.written(control).is_none())
        && options.schedule.expressions().next().is_none()
        && options.limits.iter().all(|(field, given)| given.is_literal() || *field == Field::Seed)
}

pub(super) fn paragraph(options: &Options) -> String {
    let waits: Vec<_> = options.draft.policy().waits().take(WAITS_COUNTED).collect();
    if waits.is_empty() {
        return "Makes 1 attempt and does not retry.".to_owned();
    }
    let is_counted = waits.len() < WAITS_COUNTED;
    let limit = |field| options.draft.get(field);
    let time_limit = |field| match limit(field) {
        Some(Setting::Duration(limit)) => Some(limit),
        _ => None,
    };
    let (deadline, max_elapsed) = (time_limit(Field::Deadline), time_limit(Field::MaxElapsed));

    let attempts = match (limit(Field::MaxAttempts), limit(Field::MaxRetries)) {
        _ if is_counted => format!("Makes up to {} attempts", waits.len() + 1),
        (Some(Setting::Count(count)), _) => format!("Makes up to {count} attempts"),
        (_, Some(Setting::Count(count))) => {
            format!("Makes up to {} attempts", u64::from(count) + 1)
        }
        _ => "Makes any number of attempts".to_owned(),
    };
    let mut shown: Vec<_> = waits.iter().take(WAITS_SHOWN).map(range).collect();
    shown.extend((waits.len() > WAITS_SHOWN).then(|| "so on".to_owned()));
    let list = match shown.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => shown.concat(),
    };
    let mut sentences = vec![format!("{attempts}, waiting {list} between them.")];

    let highs = waits.iter().map(|wait| *wait.end());
    if is_counted {
        let sum = highs.clone().fold(Duration::ZERO, Duration::saturating_add);
        // The wait that reaches `max_elapsed` is still waited in full.
        let overshoot =
            max_elapsed.zip(highs.max()).map(|(total, longest)| total.saturating_add(longest));
        let longest = [overshoot, deadline].into_iter().flatten().fold(sum, Duration::min);
        sentences.push(format!("The waits add up to at most {}.", DurationText(longest)));
    } else if let Some(total) = max_elapsed {
        sentences.push(format!("Stops once the waits add up to {}.", DurationText(total)));
    }
    if let Some(limit) = deadline {
        sentences.push(format!("No wait ends later than {} into the call.", DurationText(limit)));
    }
    if options.retry_after.is_some() {
        sentences.push("A hint in the outcome can lengthen a wait.".to_owned());
    }
    sentences.join(" ")
}

fn range(wait: &RangeInclusive<Duration>) -> String {
    let (low, high) = (DurationText(*wait.start()), DurationText(*wait.end()));
    if wait.start() == wait.end() { low.to_string() } else { format!("{low} to {high}") }
}
