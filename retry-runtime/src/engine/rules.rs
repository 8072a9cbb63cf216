//! The decision after a failure. It is not generic, so one copy serves every call.

use core::time::Duration;

use super::budget::Budget;
use super::case::CaseParts;
use super::failure::Verdict;
use super::options::Options;
use super::total;
use super::waits::Source;
use crate::policy::limits::Deadline;
use crate::policy::progress::Progress;
use crate::reason::Reason;
use crate::scope::Scope;

/// The parts of an engine that the decision needs, whatever their types.
pub(super) struct Parts<'a> {
    pub(super) source: Source<'a>,
    /// The first `case` that the error matches.
    pub(super) case: Option<CaseParts<'a>>,
    pub(super) deadline: Option<&'a mut Deadline>,
}

/// The wait before the next attempt, or why there is none.
pub(super) fn decide(
    parts: &mut Parts<'_>,
    progress: &mut Progress,
    verdict: Verdict,
    options: &Options<'_>,
) -> Result<Duration, Reason> {
    require(verdict.is_retryable(), Reason::NotRetryable)?;
    // A call's own `total_retries` binds it just as an enclosing call's does.
    let _entered = options.total.map(Scope::enter);
    let next = next_delay(parts, progress, options);
    match next {
        Ok(_) => total::take_one(),
        // The service is overloaded, so the enclosing calls must not try it again either.
        Err(Reason::HintTooLong | Reason::Budget) => total::take_all(),
        Err(_) => {}
    }
    next
}

/// Where several reasons to stop hold, the first below is given.
fn next_delay(
    parts: &mut Parts<'_>,
    progress: &mut Progress,
    options: &Options<'_>,
) -> Result<Duration, Reason> {
    // The last attempt's failure costs a token too.
    let is_within_budget = options.budget.is_none_or(Budget::record_failure);
    let wait = next_wait(parts, progress, options).ok_or(Reason::Exhausted)?;
    require(options.hint <= options.max_hint, Reason::HintTooLong)?;

    if let Some(deadline) = parts.deadline.as_mut().filter(|_| options.hint_moves_deadline) {
        deadline.postpone(options.hint.saturating_sub(wait));
    }
    let case_deadline = parts.case.as_ref().and_then(|case| case.deadline);
    let time_left = earlier(time_left(parts.deadline.as_deref()), case_deadline);
    require(time_left.is_none_or(|left| wait.max(options.hint) < left), Reason::Deadline)?;

    require(is_within_budget, Reason::Budget)?;
    require(total::has_one_left(), Reason::TotalRetries)?;
    require(!options.is_cancelled, Reason::Cancelled)?;
    Ok(if options.hint > wait { spread_hint(parts, progress, options, time_left) } else { wait })
}

/// Asks the call's own policy at every failure, so that its limits bound the `case`s too.
fn next_wait(
    parts: &mut Parts<'_>,
    progress: &mut Progress,
    options: &Options<'_>,
) -> Option<Duration> {
    if options.limits.are_reached(&progress.tally) {
        return None;
    }
    let own = parts.source.next(progress)?;
    let wait = match &mut parts.case {
        Some(case) => case.next_wait(own)?,
        None => own,
    };
    progress.tally.add(wait);
    Some(wait)
}

/// Clients that were all given one hint would all come back at once. So a random policy adds up to a
/// quarter of the hint, as far as `max_retry_after` and the deadline leave room.
fn spread_hint(
    parts: &Parts<'_>,
    progress: &Progress,
    options: &Options<'_>,
    time_left: Option<Duration>,
) -> Duration {
    let in_time = time_left.map_or(Duration::MAX, |left| left - Duration::from_nanos(1));
    let longest = options.hint.saturating_add(options.hint / 4).min(options.max_hint).min(in_time);
    let of_case =
        parts.case.as_ref().and_then(|case| Some((case.source.as_ref()?, &*case.progress)));
    let mut schedules = of_case.into_iter().chain([(&parts.source, progress)]);
    schedules
        .find_map(|(source, progress)| {
            progress.draw_aside(source.policy()?, options.hint..=longest)
        })
        .unwrap_or(options.hint)
}

/// The time until `deadline`, or until that of an enclosing `total_retries` if that comes sooner.
pub(super) fn time_left(deadline: Option<&Deadline>) -> Option<Duration> {
    earlier(total::time_left(), deadline)
}

fn earlier(time_left: Option<Duration>, deadline: Option<&Deadline>) -> Option<Duration> {
    time_left.into_iter().chain(deadline.map(Deadline::time_left)).min()
}

fn require(holds: bool, otherwise: Reason) -> Result<(), Reason> {
    if holds { Ok(()) } else { Err(otherwise) }
}
