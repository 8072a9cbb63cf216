//! Promises that hold for any run-time values and any nesting. They are checked on a record of
//! what happened, with no model of how the calls decide.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use futures::future::BoxFuture;
use proptest::prelude::*;
use proptest::sample::select;
use reattempt::{CancelToken, Cooldown, FixedBackOff, Policy, Reason, Retry, TimedOut, retrying};
use tokio::time::{Instant, sleep, timeout};

use crate::support::{run, secs, seeded};

const NEVER: Duration = Duration::MAX;
const HOUR: Duration = secs(3600);
/// No limit below allows this many attempts. A call that gets there is given a success.
const RUNAWAY: usize = 40;

/// Which options a call writes. Their values come from its [`Layer`].
#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Counted,
    Deadline,
    Timeout,
    /// The deadline comes from a policy, so it drops no attempt.
    PolicyDeadline,
    Cancel,
    Cooldown,
    Streaks,
    MaxElapsed,
    /// `forever`, beside a policy that writes no limit.
    Forever,
}

#[derive(Clone, Copy, Debug)]
struct Layer {
    shape: Shape,
    attempts: u32,
    wait: Duration,
    multiplier: f64,
    /// The value of the time limit that the shape writes.
    limit: Duration,
    retries_timeouts: bool,
    /// Its `until` rejects a value that is not ready.
    polls: bool,
    /// The wait of its `case`, if that takes the errors with a hint.
    case_wait: Option<Duration>,
    /// What `progress` alternates between.
    progress: [f64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Error {
    Transient,
    Final,
    /// Found by `retry_after`.
    Hint(Duration),
    /// A hint that `when` gives, as a `Retry::After`.
    After(Duration),
    TimedOut,
}

impl From<TimedOut> for Error {
    fn from(_: TimedOut) -> Self {
        Self::TimedOut
    }
}

/// The value says whether the work is ready.
type Outcome = Result<bool, Error>;

#[derive(Clone, Debug)]
struct Setup {
    /// From the outermost call to the innermost.
    layers: Vec<Layer>,
    /// How long each reply takes, and what it is. The server repeats the list.
    replies: Vec<(Duration, Outcome)>,
    cancel_at: Duration,
    cooldown: Duration,
}

/// What one call did.
#[derive(Debug)]
struct Record {
    depth: usize,
    /// The calls that it ran inside.
    outer: Vec<usize>,
    began: Duration,
    /// The world as the call found it, without the calls round it.
    alone: Setup,
    attempts: Vec<Attempt>,
    /// `None` if an outer call dropped it.
    end: Option<(Duration, Reason, Outcome)>,
}

#[derive(Debug)]
struct Attempt {
    began: Duration,
    was_cooling: bool,
    /// `None` if it was dropped.
    end: Option<(Duration, Outcome)>,
}

struct World {
    setup: Setup,
    origin: Instant,
    stop: CancelToken,
    cooldown: Cooldown,
    records: Mutex<Vec<Record>>,
    requests: Mutex<usize>,
}

impl Layer {
    fn retries(&self, error: Error) -> bool {
        error != Error::Final && (error != Error::TimedOut || self.retries_timeouts)
    }

    fn judge(&self, error: Error) -> Retry {
        if let Error::After(hint) = error { Retry::After(hint) } else { self.retries(error).into() }
    }

    fn accepts(&self, is_ready: bool) -> bool {
        is_ready || !self.polls
    }

    fn case_wait_for(&self, outcome: Outcome) -> Option<Duration> {
        self.case_wait.filter(|_| hint(&outcome).is_some())
    }
}

impl World {
    fn records(&self) -> MutexGuard<'_, Vec<Record>> {
        self.records.lock().unwrap()
    }

    fn call(&self, outer: Vec<usize>) -> BoxFuture<'_, Outcome> {
        let (depth, began, id) = (outer.len(), self.origin.elapsed(), self.records().len());
        let alone = self.setup_from(depth);
        self.records().push(Record { depth, outer, began, alone, attempts: Vec::new(), end: None });
        let layer = self.setup.layers[depth];
        let Layer { attempts, wait, multiplier, limit, progress, .. } = layer;
        let world = self;
        macro_rules! call { ($($option:tt)*) => {
            Box::pin(retrying!(
                $($option)*,
                when = |&error| layer.judge(error),
                until = |&is_ready| layer.accepts(is_ready),
                case(&error if layer.case_wait_for(Err(error)).is_some(), fixed(layer.case_wait.unwrap_or_default())),
                retry_after = |outcome| hint(outcome).filter(|_| matches!(outcome, Err(Error::Hint(_)))),
                on_finish = |end| {
                    world.records()[id].end = Some((world.origin.elapsed(), end.reason(), *end.outcome()));
                },
                async move || -> Outcome { world.attempt(id).await }
            ))
        }}
        let fixed = FixedBackOff::new(wait).into_policy();
        let unlimited: Policy = format!("fixed({}s)", wait.as_secs()).parse().unwrap();
        match layer.shape {
            Shape::Counted => {
                call!(exponential(initial = wait, multiplier = multiplier), max_attempts = attempts)
            }
            Shape::Deadline => call!(fixed(wait), max_attempts = attempts, deadline = limit),
            Shape::Timeout => call!(fixed(wait), max_attempts = attempts, timeout = limit),
            Shape::PolicyDeadline => call!(policy = fixed.deadline(limit), max_attempts = attempts),
            Shape::Cancel => call!(fixed(wait), max_attempts = attempts, cancel = world.stop),
            Shape::Cooldown => call!(
                fixed(wait),
                max_attempts = attempts,
                cooldown = world.cooldown,
                max_retry_after = limit
            ),
            Shape::Streaks => call!(
                fixed(wait),
                max_attempts = attempts,
                reset_after = if limit.is_zero() { limit } else { NEVER },
                progress = progress[world.records()[id].attempts.len() % 2]
            ),
            Shape::MaxElapsed => call!(policy = fixed, max_elapsed = limit.min(secs(600))),
            Shape::Forever => call!(policy = unlimited, forever),
        }
    }

    /// The layers from `depth` inwards, with the server, the token and the cooldown as they are now.
    fn setup_from(&self, depth: usize) -> Setup {
        let mut replies = self.setup.replies.clone();
        replies.rotate_left(*self.requests.lock().unwrap() % self.setup.replies.len());
        Setup {
            layers: self.setup.layers[depth..].to_vec(),
            replies,
            cancel_at: self.setup.cancel_at.saturating_sub(self.origin.elapsed()),
            cooldown: self.cooldown.remaining().unwrap_or_default(),
        }
    }

    async fn attempt(&self, id: usize) -> Outcome {
        let was_cooling = self.cooldown.remaining().is_some();
        let (inside, count) = {
            let record = &mut self.records()[id];
            record.attempts.push(Attempt { began: self.origin.elapsed(), was_cooling, end: None });
            ([&record.outer[..], &[id]].concat(), record.attempts.len())
        };
        let outcome = if count == RUNAWAY {
            Ok(true)
        } else if inside.len() < self.setup.layers.len() {
            self.call(inside).await
        } else {
            self.request().await
        };
        self.records()[id].attempts[count - 1].end = Some((self.origin.elapsed(), outcome));
        outcome
    }

    async fn request(&self) -> Outcome {
        let (takes, outcome) = {
            let mut requests = self.requests.lock().unwrap();
            *requests += 1;
            self.setup.replies[*requests % self.setup.replies.len()]
        };
        sleep(takes).await;
        outcome
    }
}

fn hint(outcome: &Outcome) -> Option<Duration> {
    if let Err(Error::Hint(hint) | Error::After(hint)) = *outcome { Some(hint) } else { None }
}

/// Each call's record, with its layer.
struct Played {
    setup: Setup,
    records: Vec<Record>,
}

impl Played {
    fn new(setup: Setup) -> Self {
        run(async {
            let world = World {
                setup,
                origin: Instant::now(),
                stop: CancelToken::new(),
                cooldown: Cooldown::new(),
                records: Mutex::default(),
                requests: Mutex::default(),
            };
            world.cooldown.extend(world.setup.cooldown);
            if world.setup.cancel_at.is_zero() {
                world.stop.cancel();
            }
            let mut call = world.call(Vec::new());
            if timeout(world.setup.cancel_at, &mut call).await.is_err() {
                world.stop.cancel();
                let _ = call.await;
            } else {
                drop(call);
            }
            Self { records: world.records.into_inner().unwrap(), setup: world.setup }
        })
    }

    fn calls(&self) -> impl Iterator<Item = (&Record, Layer)> {
        self.records.iter().map(|record| (record, self.setup.layers[record.depth]))
    }

    fn deadline(&self, record: &Record) -> Duration {
        let Layer { shape, limit, .. } = self.setup.layers[record.depth];
        let has_deadline = matches!(shape, Shape::Deadline | Shape::PolicyDeadline);
        if has_deadline { record.began.saturating_add(limit) } else { NEVER }
    }

    fn cancelled_at(&self, record: &Record) -> Duration {
        let has_token = self.setup.layers[record.depth].shape == Shape::Cancel;
        if has_token { self.setup.cancel_at } else { NEVER }
    }
}

impl Record {
    /// When each attempt began, counted from the start of the call.
    fn starts(&self) -> Vec<Duration> {
        self.attempts.iter().map(|attempt| attempt.began - self.began).collect()
    }

    fn ending(&self) -> Option<(Duration, Reason, Outcome)> {
        self.end.map(|(time, reason, outcome)| (time - self.began, reason, outcome))
    }

    /// When each wait began and ended. One that follows a dropped attempt has no known beginning.
    fn waits(&self) -> impl Iterator<Item = (Duration, Duration)> {
        let ends = self.attempts.iter().map(|attempt| attempt.end.map(|(time, _)| time));
        let next = self.attempts.iter().map(|attempt| attempt.began);
        let pairs =
            [Some(self.began)].into_iter().chain(ends).zip(next.chain(self.end.map(|end| end.0)));
        pairs.filter_map(|(from, to)| Some((from?, to))).filter(|(from, to)| from < to)
    }
}

prop_compose! {
    fn layer()(
        shape in select(&[
            Shape::Counted, Shape::Deadline, Shape::Timeout, Shape::PolicyDeadline, Shape::Cancel,
            Shape::Cooldown, Shape::Streaks, Shape::MaxElapsed, Shape::Forever,
        ][..]),
        attempts in 0..5_u32,
        wait in select(&[0, 60, 420][..]).prop_map(secs),
        multiplier in select(&[f64::NAN, 0.0, 2.0, f64::MAX][..]),
        limit in select(vec![Duration::ZERO, secs(50), secs(610), secs(5000), NEVER]),
        retries_timeouts in any::<bool>(),
        polls in any::<bool>(),
        case_wait in select(vec![None, Some(secs(240))]),
        progress in select(&[[0.0, 0.0], [1.0, 2.0], [f64::NAN, f64::NAN], [1.0, f64::NAN]][..]),
    ) -> Layer {
        Layer { shape, attempts, wait, multiplier, limit, retries_timeouts, polls, case_wait, progress }
    }
}

prop_compose! {
    fn setup()(
        layers in prop::collection::vec(layer(), 1..4),
        replies in prop::collection::vec((
            select(vec![Duration::ZERO, secs(120), HOUR]),
            prop_oneof![
                1 => Just(Ok(true)),
                3 => Just(Ok(false)),
                1 => Just(Err(Error::Final)),
                8 => Just(Err(Error::Transient)),
                4 => select(vec![Duration::ZERO, secs(180), secs(600), 2 * HOUR])
                    .prop_map(|hint| Err(Error::Hint(hint))),
                2 => select(vec![Duration::ZERO, secs(180)]).prop_map(|hint| Err(Error::After(hint))),
            ],
        ), 1..4),
        cancel_at in select(&[7, 427, 4007][..]).prop_map(secs),
        cooldown in select(&[0, 240, 900][..]).prop_map(secs),
    ) -> Setup {
        Setup { layers, replies, cancel_at, cooldown }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn no_attempt_follows_an_outcome_that_the_filter_rules_out(setup in setup()) {
        for (record, layer) in Played::new(setup).calls() {
            for attempt in record.attempts.iter().rev().skip(1) {
                let outcome = attempt.end.map_or(Err(Error::TimedOut), |(_, outcome)| outcome);
                let is_retryable = outcome.map_or_else(|error| layer.retries(error), |value| !layer.accepts(value));
                prop_assert!(is_retryable, "{record:#?}");
            }
        }
    }

    #[test]
    fn a_call_does_what_it_would_do_alone_until_it_is_dropped(setup in setup()) {
        let played = Played::new(setup);
        for record in played.records.iter().filter(|record| record.depth > 0).take(12) {
            let alone = &Played::new(record.alone.clone()).records[0];
            if record.end.is_some() {
                prop_assert_eq!((record.starts(), record.ending()), (alone.starts(), alone.ending()));
            } else {
                prop_assert!(alone.starts().starts_with(&record.starts()), "{record:#?}");
            }
        }
    }

    #[test]
    fn a_success_has_passed_until(setup in setup()) {
        for (record, layer) in Played::new(setup).calls() {
            if let Some((.., Ok(value))) = record.end {
                prop_assert!(layer.accepts(value), "{record:#?}");
            }
        }
    }

    #[test]
    fn no_hint_makes_a_wait_shorter_than_its_schedule(setup in setup()) {
        for (record, layer) in Played::new(setup).calls() {
            for (attempt, next) in record.attempts.iter().zip(record.attempts.iter().skip(1)) {
                let Some((ended, outcome)) = attempt.end else { continue };
                let scheduled = layer.case_wait_for(outcome).unwrap_or(layer.wait);
                prop_assert!(next.began - ended >= scheduled, "{record:#?}");
            }
        }
    }

    #[test]
    fn no_call_outlasts_its_deadline_or_waits_past_its_token(setup in setup()) {
        let played = Played::new(setup);
        for (record, layer) in played.calls() {
            let latest = played.deadline(record).min(played.cancelled_at(record));
            prop_assert!(record.waits().all(|(_, end)| end <= latest), "{record:#?}");
            if let (Shape::Deadline, Some((end, ..))) = (layer.shape, record.end) {
                prop_assert!(end - record.began <= layer.limit, "{record:#?}");
            }
            let mut retries = record.attempts.iter().skip(1);
            prop_assert!(retries.all(|retry| retry.began < latest), "{record:#?}");
        }
    }

    #[test]
    fn no_attempt_begins_while_its_cooldown_runs(setup in setup()) {
        for (record, layer) in Played::new(setup).calls() {
            let was_early = record.attempts.iter().any(|attempt| attempt.was_cooling);
            prop_assert!(layer.shape != Shape::Cooldown || !was_early, "{record:#?}");
        }
    }

    #[test]
    fn a_call_with_a_limit_ends_and_none_ends_without_its_cause(setup in setup()) {
        let played = Played::new(setup);
        for (record, layer) in played.calls() {
            let attempts = record.attempts.len();
            prop_assert!(layer.shape == Shape::Forever || attempts < RUNAWAY, "{record:#?}");
            let Some((end, reason, outcome)) = record.end else { continue };
            let has_cause = match (reason, layer.shape) {
                (Reason::Succeeded, _) => outcome.is_ok(),
                (Reason::NotRetryable, _) => outcome.is_err_and(|error| !layer.retries(error)),
                (Reason::Exhausted | Reason::HintTooLong, Shape::Forever) => false,
                (Reason::Exhausted, Shape::MaxElapsed) => {
                    let scheduled = Vec::from_iter(record.attempts.iter().map(|attempt| {
                        attempt.end.and_then(|(_, outcome)| layer.case_wait_for(outcome)).unwrap_or(layer.wait)
                    }));
                    let waited: Duration = scheduled[..attempts - 1].iter().sum();
                    waited >= layer.limit.min(secs(600)) || scheduled.iter().filter(|wait| wait.is_zero()).count() == 3
                }
                (Reason::Exhausted, _) => attempts >= layer.attempts as usize,
                (Reason::HintTooLong, Shape::Cooldown) => layer.limit != NEVER,
                (Reason::HintTooLong, Shape::Deadline | Shape::PolicyDeadline) => {
                    layer.limit == NEVER && hint(&outcome) > Some(secs(300))
                }
                (Reason::HintTooLong, _) => hint(&outcome) > Some(secs(300)),
                (Reason::Deadline, _) => played.deadline(record) <= end + 2 * HOUR,
                (Reason::Cancelled, _) => played.cancelled_at(record) <= end,
                _ => false,
            };
            prop_assert!(has_cause, "{record:#?}");
        }
    }
}
