//! Runs a setup through each way to retry. An option that was not drawn gets a value with no effect.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::Duration;

use reattempt::keyed::{State, WeakKeyed};
use reattempt::test_util::VirtualTime;
use reattempt::{
    BackOff, Budget, Cooldown, Keyed, LinearBackOff, Overrides, Policy, PolicyExecution, Reason,
    Retrier, Retry, retry, retrying,
};
use tokio::time::{Instant, sleep};

use super::{Config, HANG, Reply, Setup, Step};
use crate::logs::events;
use crate::support::{budget_without_refill, run, secs};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Attribute,
    /// The attribute with a constant schedule in place of `policy`, in a block.
    Written,
    /// A schedule that reads the config's `step`, and `retry_if`, in a block inside a `mod`.
    Settings,
    Expression,
    /// A sync call, under virtual time.
    Sync,
    Retrier,
    Supervisor,
}

/// What can be seen of a call from outside.
#[derive(Debug, Default, PartialEq)]
pub struct Trace {
    pub starts: Vec<u64>,
    /// Only the attribute shows this.
    pub time_left: Vec<Option<u64>>,
    pub events: Vec<Event>,
    pub reason: Option<Reason>,
    pub tokens: Option<u32>,
}

/// A line of the log, with its attempt, its reason and its delay.
#[derive(Debug, PartialEq)]
pub enum Event {
    Retrying(usize, String, String),
    GaveUp(usize, String),
    Recovered(usize),
}

impl Form {
    pub const ALL: [Self; 7] = [
        Self::Attribute,
        Self::Written,
        Self::Settings,
        Self::Expression,
        Self::Sync,
        Self::Retrier,
        Self::Supervisor,
    ];

    /// `setup` without the options that this form lacks.
    pub fn share_of(self, setup: &Setup) -> Setup {
        let mut setup = setup.clone();
        if matches!(self, Self::Retrier | Self::Supervisor) {
            (setup.case, setup.timeout) = (None, None);
            for step in &mut setup.script {
                *step = Step { progresses: false, inner_failures: 0, after: None, ..*step };
                *step = Step { hook_takes: 0, hook_fails: false, ..*step };
            }
        }
        // Without a cooldown the outcome is dropped before the wait, which takes other code.
        let has_cooldown = matches!(self, Self::Attribute | Self::Settings);
        setup.cooldown *= u64::from(has_cooldown);
        for step in &mut setup.script {
            let [early, late] = step.others_hints;
            let early = early.filter(|_| has_cooldown || self == Self::Retrier);
            step.others_hints = [early, late.filter(|_| has_cooldown)];
            // Under virtual time the real clock runs too, so the rest of a hint is not exact.
            step.inner_hint.take_if(|_| matches!(self, Self::Sync | Self::Supervisor));
            // Nor is that of a cooldown. A `Retrier` cannot see into its attempts at all.
            step.inner_cooldown *= u64::from(!matches!(self, Self::Sync | Self::Retrier));
        }
        match self {
            Self::Attribute | Self::Expression => {}
            Self::Written => {
                setup.config = Config::ENDLESS;
                setup.script.iter_mut().for_each(|step| step.reload = None);
            }
            Self::Settings => {
                let reloads = setup.script.iter_mut().filter_map(|step| step.reload.as_mut());
                for config in reloads.chain([&mut setup.config]) {
                    *config = Config { step: config.step, ..Config::ENDLESS };
                }
            }
            Self::Sync => setup.timeout = None,
            Self::Retrier => {
                // Its caller tells it only of errors that are worth a retry.
                setup.script.retain(|step| step.reply != Reply::Denied);
            }
            Self::Supervisor => {
                setup.limits = Config::ENDLESS;
                (setup.max_retry_after, setup.total_retries, setup.tokens) = (None, None, None);
                // A key takes up a changed policy at once, and the attribute at its next streak.
                let healthy = setup.reset_after.unwrap_or(u64::MAX);
                for step in setup.script.iter_mut().filter(|step| step.takes < healthy) {
                    step.reload = None;
                }
            }
        }
        setup
    }

    pub fn run(self, setup: &Setup) -> Trace {
        Overrides::default().install();
        let server = Arc::new(Server::new(setup));
        // Whether `reset_after` is written changes what a deadline means, so each form has both.
        let logged = events(|| match (self, setup.reset_after.map(secs)) {
            (Self::Attribute, Some(healthy)) => server.run(long_lived(&server, healthy)),
            (Self::Attribute, None) => server.run(attribute(&server)),
            (Self::Written, Some(healthy)) => server.run(written::long_lived(&server, healthy)),
            (Self::Written, None) => server.run(written::plain(&server)),
            (Self::Settings, Some(healthy)) => server.run(server.long_lived(healthy)),
            (Self::Settings, None) => server.run(server.plain()),
            (Self::Expression, _) => server.run(expression(&server)),
            (Self::Sync, _) => sync(&server, &VirtualTime::start()),
            (Self::Retrier, _) => server.run(by_hand(&server)),
            (Self::Supervisor, _) => server.run(supervised(&server)),
        });
        let event = |line: &serde_json::Value| {
            let text = |field: &str| line[field].as_str().unwrap().to_owned();
            let attempt = line["attempt"].as_u64().unwrap() as usize;
            match &*text("message") {
                "retrying" => Event::Retrying(attempt, text("reason"), text("delay")),
                "giving up" => Event::GaveUp(attempt, text("reason")),
                _ => Event::Recovered(attempt),
            }
        };
        let seen = server.seen();
        Trace {
            starts: seen.starts.clone(),
            time_left: seen.time_left.clone(),
            events: logged.iter().filter(|line| line["name"] == NAME).map(event).collect(),
            reason: seen.reason,
            tokens: setup.tokens.map(|_| server.budget.tokens() as u32),
        }
    }
}

const NAME: &str = "subject";

#[derive(Debug)]
struct Error {
    reply: Reply,
    hint: Option<Duration>,
    after: Option<Duration>,
}

impl Error {
    fn retry(&self) -> Retry {
        match self.reply {
            Reply::Denied => Retry::No,
            _ => self.after.map_or(Retry::Yes, Retry::After),
        }
    }
}

const DROPPED: Error = Error { reply: Reply::Dropped, hint: None, after: None };

type Outcome = Result<(), Error>;

/// Plays the script.
struct Server {
    setup: Setup,
    budget: Budget,
    cooldown: Cooldown,
    origin: OnceLock<Instant>,
    seen: Mutex<Seen>,
}

struct Seen {
    config: Config,
    progress: u32,
    starts: Vec<u64>,
    time_left: Vec<Option<u64>>,
    reason: Option<Reason>,
}

impl Server {
    fn new(setup: &Setup) -> Self {
        let seen = Seen {
            config: setup.config,
            progress: 0,
            starts: Vec::new(),
            time_left: Vec::new(),
            reason: None,
        };
        let budget = budget_without_refill(setup.tokens.unwrap_or(1000), 1.0);
        Self {
            setup: setup.clone(),
            budget,
            cooldown: Cooldown::new(),
            origin: OnceLock::new(),
            seen: Mutex::new(seen),
        }
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap()
    }

    fn run(&self, call: impl Future<Output = Outcome> + Send) -> Outcome {
        run(async {
            self.origin.set(Instant::now()).unwrap();
            self.cooldown.extend(secs(self.setup.cooldown));
            call.await
        })
    }

    fn begin(&self, now: Duration) -> Step {
        let mut seen = self.seen();
        seen.starts.push(now.as_secs());
        let step = self.setup.step(seen.starts.len());
        seen.config = step.reload.unwrap_or(seen.config);
        step.overrides.inspect(|entry| entry.overrides().install());
        seen.progress += u32::from(step.progresses);
        step
    }

    async fn attempt(&self) -> Outcome {
        let step = self.begin(self.origin.get().unwrap().elapsed());
        self.cooldown.extend(secs(step.others_hints[0].unwrap_or(0)));
        let inner = async |n| (n > step.inner_failures).then_some(());
        retrying!(fixed("1m"), forever, attempt = n, async || inner(n).await).await;
        let cooldown = Cooldown::new();
        cooldown.extend(secs(step.inner_cooldown));
        retrying!(forever, cooldown = cooldown, async || Some(())).await;
        retrying!(max_attempts = 1, retry_after = |_| step.inner_hint.map(secs), || None::<()>);
        sleep(secs(step.takes)).await;
        step.outcome()
    }

    async fn attempt_within(&self, left: Option<Duration>) -> Outcome {
        self.seen().time_left.push(left.map(|left| left.as_secs()));
        self.attempt().await
    }

    async fn hook(&self, attempt: u32) -> Outcome {
        let step = self.setup.step(attempt as usize);
        self.cooldown.extend(secs(step.others_hints[1].unwrap_or(0)));
        sleep(secs(step.hook_takes)).await;
        step.hook_outcome()
    }

    fn timeout(&self) -> Option<Duration> {
        self.setup.timeout.map(secs)
    }

    fn is_throttled(&self, error: &Error) -> bool {
        error.reply == Reply::Throttled && self.setup.case.is_some()
    }
}

/// A policy of the user's, which reads the config each time that it starts.
impl BackOff for Server {
    type Execution = PolicyExecution;

    fn start(&self) -> PolicyExecution {
        self.seen().config.policy().start()
    }
}

impl Step {
    fn outcome(&self) -> Outcome {
        match self.reply {
            Reply::Success => Ok(()),
            reply => Err(Error { reply, hint: self.hint.map(secs), after: self.after.map(secs) }),
        }
    }

    fn hook_outcome(&self) -> Outcome {
        if self.hook_fails { Err(DROPPED) } else { Ok(()) }
    }
}

impl Config {
    /// No other test has a site of this name.
    fn overrides(self) -> Overrides {
        let schedule =
            (self.step > 0).then(|| format!("linear(initial = {}s, max = 1d),", self.step));
        let elapsed = self.max_elapsed.map(|total| format!("max_elapsed = {total}s,"));
        let options: String = [schedule, elapsed].into_iter().flatten().collect();
        let retries = self.max_retries.unwrap_or(u32::MAX);
        format!("{NAME} => {options} max_retries = {retries}").parse().unwrap()
    }

    fn policy(self) -> Policy {
        let schedule = LinearBackOff::new().initial(secs(self.step)).max(Duration::MAX);
        let mut policy = schedule.into_policy();
        policy = self.max_retries.into_iter().fold(policy, Policy::max_retries);
        policy = self.max_elapsed.map(secs).into_iter().fold(policy, Policy::max_elapsed);
        self.deadline.map(secs).into_iter().fold(policy, Policy::deadline)
    }
}

fn or_never(limit: Option<u64>) -> Duration {
    limit.map_or(Duration::MAX, secs)
}

/// Puts the options that all macro forms share, and `$own`, on an item or in `retrying!`.
macro_rules! with_options {
    (@ [item $($item:tt)*] $($option:tt)*) => { #[retry($($option)*)] $($item)* };
    (@ [closure $($closure:tt)*] $($option:tt)*) => { retrying!($($option)*, $($closure)*) };
    ($server:ident, [$($own:tt)*], $($target:tt)*) => {
        with_options! {
            @ [$($target)*]
            name = NAME,
            max_retries = $server.setup.limits.max_retries.unwrap_or(u32::MAX),
            max_elapsed = or_never($server.setup.limits.max_elapsed),
            deadline = $server.setup.limits.deadline.map(secs),
            on_timeout = |_| DROPPED,
            total_retries = $server.setup.total_retries.unwrap_or(u32::MAX),
            when = Error::retry,
            case(error if $server.is_throttled(error), policy = $server.setup.case.map(Config::policy)),
            retry_after = |outcome| outcome.as_ref().err()?.hint,
            max_retry_after = or_never($server.setup.max_retry_after),
            progress = $server.seen().progress,
            budget = $server.budget,
            on_finish = |end| $server.seen().reason = Some(end.reason()),
            $($own)*
        }
    };
}

with_options! {
    server,
    [
        policy = server.seen().config.policy(),
        on_retry = async |event| server.hook(event.attempt()).await,
        timeout = server.timeout(),
        cooldown = server.cooldown,
        time_left = left
    ],
    item async fn attribute(server: &Server) -> Outcome {
        server.attempt_within(left).await
    }
}

with_options! {
    server,
    [
        policy = server.seen().config.policy(),
        on_retry = async |event| server.hook(event.attempt()).await,
        reset_after = healthy,
        timeout = server.timeout(),
        cooldown = server.cooldown,
        time_left = left
    ],
    item async fn long_lived(server: &Server, healthy: Duration) -> Outcome {
        server.attempt_within(left).await
    }
}

with_options! {
    server,
    [linear(initial = "1m", max = "1d"), timeout = server.timeout(), on_retry = async |event| server.hook(event.attempt()).await],
    item mod written {
        use super::*;

        #[retry]
        pub(super) async fn plain(server: &Server) -> Outcome {
            server.attempt().await
        }

        #[retry(reset_after = healthy)]
        pub(super) async fn long_lived(server: &Server, healthy: Duration) -> Outcome {
            server.attempt().await
        }

        #[retry(
            once(server = self),
            cooldown = self.cooldown,
            linear(initial = secs(server.seen().config.step), max = "1d"),
            retry_if = |outcome| outcome.as_ref().err().map_or(Retry::No, Error::retry),
            on_retry = async |event| {
                assert_ne!(event.error().unwrap().reply, Reply::Denied);
                server.hook(event.attempt()).await
            },
        )]
        impl Server {
            #[retry]
            pub(super) async fn plain(&self) -> Outcome {
                server.attempt().await
            }

            #[retry(reset_after = healthy)]
            pub(super) async fn long_lived(&self, healthy: Duration) -> Outcome {
                server.attempt().await
            }
        }
    }
}

async fn expression(server: &Server) -> Outcome {
    macro_rules! call { ($($own:tt)*) => {
        with_options!(
            server,
            [$($own)* timeout = server.timeout(), policy = server.seen().config.policy(), on_retry = async |event| server.hook(event.attempt()).await],
            closure async || server.attempt().await
        )
    }}
    match server.setup.reset_after {
        Some(healthy) => call!(reset_after = secs(healthy),).await,
        None => call!().await,
    }
}

fn sync(server: &Server, time: &VirtualTime) -> Outcome {
    let attempt = || {
        let step = server.begin(time.elapsed());
        retrying!(fixed("1m"), forever, attempt = n, || (n > step.inner_failures).then_some(()));
        time.advance(secs(step.takes));
        step.outcome()
    };
    let hook = |attempt: u32| {
        let step = server.setup.step(attempt as usize);
        time.advance(secs(step.hook_takes));
        step.hook_outcome()
    };
    macro_rules! call { ($($own:tt)*) => {
        with_options!(
            server,
            [$($own)* policy = server.seen().config.policy(), on_retry = |event| hook(event.attempt())],
            closure || attempt()
        )
    }}
    match server.setup.reset_after {
        Some(healthy) => call!(reset_after = secs(healthy),),
        None => call!(),
    }
}

/// A `Retrier` has no `total_retries` of its own, but is bound by that of a call round it.
#[retry(max_attempts = 1, total_retries = server.setup.total_retries.unwrap_or(u32::MAX))]
async fn by_hand(server: &Server) -> Outcome {
    let mut retrier = Retrier::new(server)
        .name(NAME)
        .budget(&server.budget)
        .cooldown(&server.cooldown)
        .max_retries(server.setup.limits.max_retries.unwrap_or(u32::MAX))
        .max_elapsed(or_never(server.setup.limits.max_elapsed))
        .deadline(or_never(server.setup.limits.deadline))
        .max_retry_after(or_never(server.setup.max_retry_after));
    if let Some(healthy) = server.setup.reset_after {
        retrier = retrier.reset_after(secs(healthy));
    }
    let reason = loop {
        let Err(error) = server.attempt().await else {
            retrier.succeeded();
            break Reason::Succeeded;
        };
        match retrier.failed("down", error.hint) {
            Ok(wait) => sleep(wait).await,
            Err(reason) => break reason,
        }
    };
    server.seen().reason = Some(reason);
    Ok(())
}

/// Every run reloads the policy, whether or not it has changed.
async fn supervised(server: &Arc<Server>) -> Outcome {
    let handle = Arc::new(OnceLock::<WeakKeyed<(), Error>>::new());
    let (in_routine, in_policy, reloads) = (server.clone(), server.clone(), handle.clone());
    let keyed = Keyed::builder(move |(), _| {
        let (server, keyed) = (in_routine.clone(), reloads.get().and_then(WeakKeyed::upgrade));
        async move {
            let outcome = server.attempt().await;
            keyed.unwrap().reload_policies();
            outcome
        }
    })
    .name(NAME)
    .back_off(move |()| in_policy.seen().config.policy())
    .give_up_if(|error| error.reply == Reply::Denied)
    .retry_after(|error| error.hint)
    .reset_after(or_never(server.setup.reset_after))
    .build();
    handle.set(keyed.downgrade()).unwrap();
    keyed.insert(());
    sleep(secs(20 * HANG)).await;
    server.seen().reason = match keyed.status(&()).unwrap().state() {
        State::Finished => Some(Reason::Succeeded),
        State::GaveUp(reason) => Some(reason),
        _ => None,
    };
    Ok(())
}
