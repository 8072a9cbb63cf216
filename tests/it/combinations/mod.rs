//! Options drawn together, with a script of replies, run through every form and held to one model.
//!
//! The model is a plain reading of three rules: a limit is never lost, only health starts a streak,
//! and every form means the same. All times are in seconds. Attempts, hooks and waits take whole
//! minutes, and limits fall between them, so no two things happen at once.

mod faults;
mod forms;
mod model;
mod promises;

use proptest::option::weighted as maybe;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::seeded;
use forms::Form;

const MINUTE: u64 = 60;
/// How long a server that hangs takes to drop the connection.
const HANG: u64 = 1000 * MINUTE;

/// A policy whose waits are 1, 2, 3 and so on times `step`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Config {
    step: u64,
    max_retries: Option<u32>,
    max_elapsed: Option<u64>,
    deadline: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Reply {
    Success,
    Dropped,
    /// The error that the `case` is for.
    Throttled,
    /// Not retryable.
    Denied,
}

/// One attempt, and the hook after it.
#[derive(Clone, Copy, Debug)]
struct Step {
    /// Replaces the config as the attempt begins.
    reload: Option<Config>,
    progresses: bool,
    /// How often a retrying call inside the attempt fails. It waits a minute each time.
    inner_failures: u32,
    /// How long the next inner call waits for a cooldown of its own.
    inner_cooldown: u64,
    /// A third gives up on this hint.
    inner_hint: Option<u64>,
    /// Another caller gets these hints, as the attempt begins and as the hook does.
    others_hints: [Option<u64>; 2],
    /// Installed as the attempt begins. A `step` of zero writes no schedule, and it has no deadline.
    overrides: Option<Config>,
    takes: u64,
    reply: Reply,
    hint: Option<u64>,
    /// The error asks for this wait, as a `Retry::After`.
    after: Option<u64>,
    hook_takes: u64,
    hook_fails: bool,
}

impl Step {
    /// What follows the end of a script, so that a call which has lost its limit still ends.
    const LAST: Self = Self {
        reload: None,
        progresses: false,
        inner_failures: 0,
        inner_cooldown: 0,
        inner_hint: None,
        others_hints: [None; 2],
        overrides: None,
        takes: 0,
        reply: Reply::Success,
        hint: None,
        after: None,
        hook_takes: 0,
        hook_fails: false,
    };
}

#[derive(Clone, Debug)]
struct Setup {
    config: Config,
    /// Written on top of the config. Its `step` is not used.
    limits: Config,
    case: Option<Config>,
    timeout: Option<u64>,
    reset_after: Option<u64>,
    max_retry_after: Option<u64>,
    total_retries: Option<u32>,
    tokens: Option<u32>,
    /// How long the cooldown has to run when the call starts.
    cooldown: u64,
    script: Vec<Step>,
}

fn minutes(range: std::ops::Range<u64>, plus: u64) -> impl Strategy<Value = u64> {
    range.prop_map(move |minutes| minutes * MINUTE + plus)
}

prop_compose! {
    fn config()(
        step in minutes(1..4, 0),
        max_retries in maybe(0.5, 0..7_u32),
        max_elapsed in maybe(0.3, minutes(0..40, 0)),
        deadline in maybe(0.35, minutes(0..120, 30)),
    ) -> Config {
        Config { step, max_retries, max_elapsed, deadline }
    }
}

prop_compose! {
    fn step()(
        reload in maybe(0.25, config()),
        progresses in prop::bool::weighted(0.1),
        inner_failures in select(&[0, 0, 0, 0, 1, 3][..]),
        inner_cooldown in select(&[0, 0, 0, 2 * MINUTE, 6 * MINUTE][..]),
        inner_hint in maybe(0.1, minutes(0..16, 0)),
        others_hints in [maybe(0.1, minutes(0..16, 0)), maybe(0.1, minutes(0..16, 0))],
        overrides in maybe(0.06, (config(), minutes(0..4, 0))),
        takes in prop_oneof![7 => minutes(0..6, 0), 1 => Just(HANG)],
        reply in prop_oneof![
            1 => Just(Reply::Success),
            18 => Just(Reply::Dropped),
            10 => Just(Reply::Throttled),
            1 => Just(Reply::Denied),
        ],
        hint in maybe(0.2, minutes(0..12, 0)),
        after in maybe(0.15, minutes(0..12, 0)),
        hook_takes in select(&[0, 0, 0, 2 * MINUTE][..]),
        hook_fails in prop::bool::weighted(0.02),
    ) -> Step {
        let overrides = overrides.map(|(limits, step)| Config { step, deadline: None, ..limits });
        Step { reload, progresses, inner_failures, inner_cooldown, inner_hint, others_hints, overrides, takes, reply, hint, after, hook_takes, hook_fails }
    }
}

prop_compose! {
    fn setup()(
        config in config(),
        limits in maybe(0.5, config()),
        case in maybe(0.5, config()),
        timeout in maybe(0.6, minutes(2..9, 20)),
        reset_after in maybe(0.7, minutes(1..5, 30)),
        max_retry_after in maybe(0.3, minutes(5..12, 0)),
        total_retries in maybe(0.3, 0..14_u32),
        tokens in maybe(0.3, 3..24_u32),
        cooldown in prop_oneof![Just(0), minutes(0..16, 0)],
        script in prop::collection::vec(step(), 0..14),
    ) -> Setup {
        let limits = limits.unwrap_or(Config::ENDLESS);
        Setup { config, limits, case, timeout, reset_after, max_retry_after, total_retries, tokens, cooldown, script }
    }
}

impl Config {
    const ENDLESS: Self =
        Self { step: MINUTE, max_retries: None, max_elapsed: None, deadline: None };
}

impl Setup {
    fn step(&self, attempt: usize) -> Step {
        self.script.get(attempt - 1).copied().unwrap_or(Step::LAST)
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn every_form_follows_the_rules(setup in setup()) {
        for form in Form::ALL {
            let setup = form.share_of(&setup);
            // The attribute has every option, so it runs what each of the others runs.
            for form in [form, Form::Attribute] {
                prop_assert_eq!(form.run(&setup), model::run(&setup, form), "{:?}: {:#?}", form, setup);
            }
        }
    }
}
