//! What a call should do.

use reattempt::Reason;

use super::forms::{Event, Form, Trace};
use super::{Config, MINUTE, Reply, Setup, Step};

/// The waits that a schedule has given since the streak began.
#[derive(Default)]
struct Tally {
    retries: u32,
    waited: u64,
}

impl Tally {
    fn has_reached(&self, limits: &Config) -> bool {
        limits.max_retries.is_some_and(|max| self.retries >= max)
            || limits.max_elapsed.is_some_and(|max| self.waited >= max)
    }

    fn next_wait(&self, config: &Config) -> u64 {
        config.step * u64::from(self.retries + 1)
    }

    fn add(&mut self, wait: u64) {
        (self.retries, self.waited) = (self.retries + 1, self.waited + wait);
    }
}

struct Model<'a> {
    setup: &'a Setup,
    form: Form,
    now: u64,
    /// The latest config, and the one that the streak began with.
    loaded: Config,
    config: Config,
    own: Tally,
    case: Tally,
    /// The waits that were really taken, and those of the override's schedule, by its `step`.
    taken: Tally,
    of_override: (u64, Tally),
    overrides: Option<Config>,
    deadline: u64,
    case_deadline: u64,
    total_retries: u32,
    /// When the cooldown ends, and the hint that an inner call has passed on.
    cooled_at: u64,
    inner_hint_ends: u64,
    /// How long the call has waited for hints since its last attempt.
    hinted: u64,
    trace: Trace,
}

const NEVER: u64 = u64::MAX;

pub fn run(setup: &Setup, form: Form) -> Trace {
    let mut model = Model {
        setup,
        form,
        now: 0,
        loaded: setup.config,
        config: setup.config,
        own: Tally::default(),
        case: Tally::default(),
        taken: Tally::default(),
        of_override: Default::default(),
        overrides: None,
        deadline: NEVER,
        case_deadline: NEVER,
        total_retries: setup.total_retries.unwrap_or(u32::MAX),
        cooled_at: setup.cooldown,
        inner_hint_ends: 0,
        hinted: 0,
        trace: Trace { tokens: setup.tokens, ..Trace::default() },
    };
    if !model.is_long_lived() {
        model.deadline = setup.limits.deadline.unwrap_or(NEVER);
        model.start_deadlines();
    }
    for attempt in 0.. {
        let next =
            if attempt == 0 { model.cool_down(model.deadline) } else { model.round(attempt) };
        if let Err(reason) = next {
            model.trace.reason = Some(reason);
            match reason {
                Reason::Succeeded if attempt == 1 => {}
                Reason::Succeeded => model.trace.events.push(Event::Recovered(attempt)),
                reason => model.trace.events.push(Event::GaveUp(attempt, reason.to_string())),
            }
            break;
        }
    }
    model.trace
}

impl Model<'_> {
    /// Whether each streak has a deadline of its own, which drops no attempt and binds no inner call.
    fn is_long_lived(&self) -> bool {
        self.setup.reset_after.is_some() || self.form == Form::Supervisor
    }

    fn begin_streak(&mut self) {
        (self.config, self.own, self.case) = (self.loaded, Tally::default(), Tally::default());
        (self.taken, self.of_override) = Default::default();
        self.start_deadlines();
    }

    fn start_deadlines(&mut self) {
        let from_now = |limit: Option<u64>| limit.map_or(NEVER, |limit| self.now + limit);
        if self.is_long_lived() {
            (self.deadline, self.case_deadline) = (from_now(self.setup.limits.deadline), NEVER);
        }
        self.deadline = self.deadline.min(from_now(self.config.deadline));
        let of_case = from_now(self.setup.case.and_then(|case| case.deadline));
        self.case_deadline = self.case_deadline.min(of_case);
    }

    fn round(&mut self, attempt: usize) -> Result<(), Reason> {
        let (mut step, started) = (self.setup.step(attempt), self.now);
        let whole_call = if self.is_long_lived() { NEVER } else { self.deadline };
        let timed_out = self.attempt(&step, whole_call);
        if timed_out {
            (step.reply, step.hint, step.after) = (Reply::Dropped, None, None);
        }
        if step.reply == Reply::Success {
            self.trace.tokens =
                self.trace.tokens.zip(self.setup.tokens).map(|(left, max)| max.min(left + 1));
            return Err(Reason::Succeeded);
        }
        // Only a `Retrier` may have spent that time waiting for the cooldown.
        let cooled_at = if self.form == Form::Retrier { self.cooled_at } else { 0 };
        let lasted = self.now.saturating_sub(started.max(cooled_at) + step.inner_cooldown);
        let has_lasted = self.setup.reset_after.is_some_and(|enough| lasted >= enough);
        let is_first_of_a_key = self.form == Form::Supervisor && attempt == 1;
        if step.progresses || (has_lasted && !timed_out) || is_first_of_a_key {
            self.begin_streak();
        } else if attempt == 1 && self.is_long_lived() {
            self.start_deadlines();
        }
        let delay = self.decide(&step, timed_out && self.now == whole_call)?;
        let cause = if timed_out { "timed_out" } else { "failed" };
        let shown = format!("{:?}", std::time::Duration::from_secs(delay));
        self.trace.events.push(Event::Retrying(attempt, cause.to_owned(), shown));

        self.extend_cooldown(step.others_hints[1]);
        self.now += step.hook_takes;
        require(self.now < self.deadline || self.form == Form::Sync, Reason::Deadline)?;
        require(!step.hook_fails, Reason::HookFailed)?;
        self.now += delay;
        require(self.now < self.deadline, Reason::Deadline)?;
        let is_in_case = self.setup.case.is_some() && step.reply == Reply::Throttled;
        self.cool_down(self.deadline.min(if is_in_case { self.case_deadline } else { NEVER }))
    }

    fn extend_cooldown(&mut self, hint: Option<u64>) {
        self.cooled_at = self.cooled_at.max(self.now + hint.unwrap_or(0));
    }

    fn cool_down(&mut self, deadline: u64) -> Result<(), Reason> {
        if self.cooled_at > self.now {
            self.check_hint(self.hinted + self.cooled_at - self.now)?;
            require(self.cooled_at < deadline, Reason::Deadline)?;
            self.now = self.cooled_at;
        }
        Ok(())
    }

    fn check_hint(&self, hint: u64) -> Result<(), Reason> {
        require(self.setup.max_retry_after.is_none_or(|max| hint <= max), Reason::HintTooLong)
    }

    /// Returns whether it timed out.
    fn attempt(&mut self, step: &Step, deadline: u64) -> bool {
        self.trace.starts.push(self.now);
        self.overrides = step.overrides.or(self.overrides);
        self.loaded = step.reload.unwrap_or(self.loaded);
        let ends = deadline.min(self.setup.timeout.map_or(NEVER, |limit| self.now + limit));
        let cut_at = if matches!(self.form, Form::Sync | Form::Retrier) { NEVER } else { ends };
        if self.form == Form::Attribute {
            self.trace.time_left.push((ends != NEVER).then(|| ends - self.now));
        }
        self.extend_cooldown(step.others_hints[0]);
        for _ in 0..step.inner_failures {
            if self.now < cut_at && self.total_retries > 0 && self.now + MINUTE < deadline {
                self.total_retries -= 1;
                self.now += MINUTE;
            }
        }
        if self.now < cut_at {
            // A cooldown that is not waited out is passed on like a hint.
            self.inner_hint_ends = self.inner_hint_ends.max(self.now + step.inner_cooldown);
            if self.now + step.inner_cooldown < deadline {
                self.now += step.inner_cooldown;
            }
        }
        if let Some(hint) = step.inner_hint.filter(|_| self.now < cut_at) {
            self.inner_hint_ends = self.inner_hint_ends.max(self.now + hint);
        }
        self.now = cut_at.min(self.now + step.takes);
        self.now == cut_at
    }

    /// The wait that the override gives, if it gives one.
    fn overriding_wait(&mut self) -> Result<Option<u64>, Reason> {
        let Some(entry) = self.overrides else { return Ok(None) };
        require(!self.taken.has_reached(&entry), Reason::Overridden)?;
        if self.of_override.0 != entry.step {
            self.of_override = (entry.step, Tally::default());
        }
        let wait = self.of_override.1.next_wait(&entry);
        self.of_override.1.add(wait);
        Ok((entry.step > 0).then_some(wait))
    }

    fn decide(&mut self, step: &Step, is_cut_by_deadline: bool) -> Result<u64, Reason> {
        require(step.reply != Reply::Denied, Reason::NotRetryable)?;
        self.trace.tokens = self.trace.tokens.map(|left| left.saturating_sub(1));
        require(!is_cut_by_deadline, Reason::Deadline)?;
        let is_exhausted =
            self.own.has_reached(&self.config) || self.own.has_reached(&self.setup.limits);
        require(!is_exhausted, Reason::Exhausted)?;

        let (mut wait, mut deadline) = (self.own.next_wait(&self.config), self.deadline);
        let case = self.setup.case.filter(|_| step.reply == Reply::Throttled);
        if let Some(case) = case {
            require(!self.case.has_reached(&case), Reason::Exhausted)?;
            (wait, deadline) = (self.case.next_wait(&case), deadline.min(self.case_deadline));
        }
        let overriding = self.overriding_wait()?;
        let (own, wait) = (wait, overriding.unwrap_or(wait));
        case.inspect(|_| self.case.add(own.max(wait)));
        self.own.add(own.max(wait));
        self.taken.add(wait);

        let passed_on = if self.total_retries > 0 { self.inner_hint_ends } else { 0 };
        let shared = passed_on.max(self.cooled_at).saturating_sub(self.now);
        let hint = shared.max(step.hint.max(step.after).unwrap_or(0));
        self.check_hint(hint)?;
        let delay = wait.max(hint);
        self.hinted = if hint > wait { hint } else { 0 };
        if self.form == Form::Supervisor {
            // A hint never makes a key give up.
            self.deadline = self.deadline.saturating_add(delay - wait);
            deadline = self.deadline;
        }
        require(self.now + delay < deadline, Reason::Deadline)?;
        let tokens = self.trace.tokens.zip(self.setup.tokens);
        require(tokens.is_none_or(|(left, max)| left * 2 > max), Reason::Budget)?;
        self.total_retries = self.total_retries.checked_sub(1).ok_or(Reason::TotalRetries)?;
        Ok(delay)
    }
}

fn require(holds: bool, otherwise: Reason) -> Result<(), Reason> {
    if holds { Ok(()) } else { Err(otherwise) }
}
