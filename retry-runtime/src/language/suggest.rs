//! Did-you-mean.

use super::vocabulary::{Place, Word};

/// What other retry libraries call things, and what we do. A name can have two readings.
#[rustfmt::skip]
const FOREIGN_NAMES: &[(&str, &[&str])] = &[
    ("initial", &["base", "delay", "wait", "base_delay", "initial_delay", "initial_interval", "initial_backoff", "min", "min_delay", "start"]),
    ("multiplier", &["base", "factor", "exp_base", "backoff_factor", "exponent", "growth"]),
    ("interval", &["delay", "wait", "period", "every"]),
    ("max", &["max_interval", "max_delay", "max_wait", "max_backoff", "maximum", "cap"]),
    ("step", &["increment"]),
    ("jitter", &["randomization_factor", "randomize"]),
    // backon's `max_times` counts retries.
    ("max_retries", &["max_times", "retries", "retry_count"]),
    ("max_attempts", &["tries", "max_tries", "attempts", "times", "count", "stop_after_attempt"]),
    ("max_elapsed", &["max_elapsed_time", "total_delay", "max_total_delay"]),
    ("deadline", &["max_duration", "max_time", "stop_after_delay"]),
    ("forever", &["unlimited", "infinite"]),
    ("fixed", &["constant"]),
    ("exponential", &["exp", "expo"]),
    ("policy", &["backoff", "strategy", "config"]),
    ("when", &["if", "retry_if", "condition", "predicate"]),
    ("on", &["retry_on", "include", "includes"]),
    ("except", &["exclude", "excludes", "unless"]),
    ("on_retry", &["notify", "before_sleep"]),
    ("retry_after", &["adjust"]),
    ("recover", &["fallback"]),
];

/// No word of ours is close to anything longer.
const LONGEST_TYPO: usize = 24;

/// Up to two words that `written` may stand for, best of all ones that fit `place`.
#[inline]
pub(super) fn suggest(written: &str, place: Place) -> [Option<Word>; 2] {
    let mut foreign = FOREIGN_NAMES
        .iter()
        .filter(|(_, theirs)| theirs.iter().any(|name| same_letters(name, written)))
        .filter_map(|(ours, _)| Word::all().find(|word| word.name() == *ours));
    let mut fitting = foreign.clone().filter(|word| place.admits(*word));
    match fitting.next() {
        Some(word) => [Some(word), fitting.next()],
        None => [foreign.next().or_else(|| closest(written, place)), None],
    }
}

#[inline]
fn closest(written: &str, place: Place) -> Option<Word> {
    Word::all()
        .filter_map(|word| Some((edit_distance(written, word.name())?, word)))
        .filter(|(distance, word)| *distance <= word.name().len().div_ceil(4))
        .min_by_key(|(distance, word)| (*distance, !place.admits(*word)))
        .map(|(_, word)| word)
}

/// Whether two names differ only in letter case and separators.
#[inline]
pub(super) fn same_letters(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

#[inline]
fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|c| !matches!(c, '_' | '-' | '\u{feff}') && !c.is_whitespace())
        .map(|c| c.to_ascii_lowercase())
}

/// Insertions, deletions, replacements and swaps of neighbours. Hand-written to need no allocator.
#[inline]
fn edit_distance(written: &str, known: &str) -> Option<usize> {
    let (a, a_len) = spell(written)?;
    let (b, b_len) = spell(known)?;
    let mut table = [[0; LONGEST_TYPO + 1]; LONGEST_TYPO + 1];
    for i in 0..=a_len {
        for j in 0..=b_len {
            table[i][j] = if i == 0 || j == 0 {
                i + j
            } else {
                let replaced = table[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
                let best = replaced.min(table[i - 1][j] + 1).min(table[i][j - 1] + 1);
                let is_swap = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
                if is_swap { best.min(table[i - 2][j - 2] + 1) } else { best }
            };
        }
    }
    Some(table[a_len][b_len])
}

#[inline]
fn spell(name: &str) -> Option<([char; LONGEST_TYPO], usize)> {
    let mut spelled = ['\0'; LONGEST_TYPO];
    let mut len = 0;
    for letter in letters(name) {
        *spelled.get_mut(len)? = letter;
        len += 1;
    }
    Some((spelled, len))
}
