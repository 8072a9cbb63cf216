//! Random operations under paused time, against a model that steps through each millisecond.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use proptest::prelude::*;
use reattempt::keyed::{KeyGuard, State};
use reattempt::{LinearBackOff, Reason};

use super::{Error, Key, pass, watch};
use crate::support::{ms, run_local, secs, seeded};

/// Each key names how its routine behaves.
const KEYS: [Key; 3] = ["fails", "finishes", "serves"];
// Operations come at multiples of 10 ms, and these keep every timer off them and off each other.
const RUN_TIME: u128 = 10;
const STOP_TIME: u128 = 23;
const RELEASE_DELAY: u128 = 35;
const FIRST_WAIT: u128 = 20;
const HINT: u128 = 50;
const MAX_RETRIES: u32 = 3;

#[derive(Clone, Debug)]
enum Operation {
    Insert(Key),
    Remove(Key),
    Sync(Vec<Key>),
    Restart(Key),
    Reset(Key),
    Acquire(Key),
    Release(usize),
    Reload { changes: bool },
    Pause,
    Resume,
    Idle,
}

fn operation() -> impl Strategy<Value = Operation> {
    let key = || prop::sample::select(&KEYS[..]);
    prop_oneof![
        3 => key().prop_map(Operation::Insert),
        2 => key().prop_map(Operation::Remove),
        1 => prop::sample::subsequence(&KEYS[..], 0..=3).prop_map(Operation::Sync),
        2 => key().prop_map(Operation::Restart),
        1 => key().prop_map(Operation::Reset),
        2 => key().prop_map(Operation::Acquire),
        2 => any::<usize>().prop_map(Operation::Release),
        1 => any::<bool>().prop_map(|changes| Operation::Reload { changes }),
        1 => Just(Operation::Pause),
        2 => Just(Operation::Resume),
        12 => Just(Operation::Idle),
    ]
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Active,
    Waiting(u128),
    Finished,
    GaveUp,
}

struct Entry {
    phase: Phase,
    failures: u32,
    removal: Option<u128>,
    guards: Vec<usize>,
}

struct Run {
    ends: Option<u128>,
    is_stopping: bool,
}

#[derive(Default)]
struct Model {
    now: u128,
    restarts_finished: bool,
    has_hint: bool,
    is_paused: bool,
    entries: BTreeMap<Key, Entry>,
    runs: BTreeMap<Key, Run>,
    starts: Vec<(Key, u128)>,
}

impl Model {
    fn insert(&mut self, key: Key) -> &mut Entry {
        let new = Entry { phase: Phase::Active, failures: 0, removal: None, guards: Vec::new() };
        let entry = self.entries.entry(key).or_insert(new);
        entry.removal = None;
        entry
    }

    fn remove(&mut self, key: Key) {
        if let Some(entry) = self.entries.get_mut(key) {
            entry.removal.get_or_insert(self.now + RELEASE_DELAY);
        }
    }

    fn release(&mut self, key: Key, guard: usize) {
        let Some(entry) = self.entries.get_mut(key).filter(|entry| entry.guards.contains(&guard))
        else {
            return;
        };
        entry.guards.retain(|other| *other != guard);
        if entry.guards.is_empty() {
            self.remove(key);
        }
    }

    fn stop(&mut self, key: Key) {
        if let Some(run) = self.runs.get_mut(key).filter(|run| !run.is_stopping) {
            *run = Run { ends: run.ends.or(Some(self.now + STOP_TIME)), is_stopping: true };
        }
    }

    fn restart(&mut self, key: Key) {
        if let Some(entry) = self.entries.get_mut(key) {
            entry.phase = Phase::Active;
            self.stop(key);
        }
    }

    fn pause(&mut self) {
        self.is_paused = true;
        for key in KEYS {
            if matches!(self.phase(key), Some(Phase::Active | Phase::Waiting(_))) {
                self.restart(key);
            }
        }
    }

    fn phase(&self, key: Key) -> Option<Phase> {
        self.entries.get(key).map(|entry| entry.phase)
    }

    /// Does all that is due now.
    fn settle(&mut self, key: Key) {
        if self.entries.get(key).is_some_and(|entry| entry.removal == Some(self.now)) {
            self.entries.remove(key);
            self.stop(key);
        }
        let has_ended = self.runs.get(key).is_some_and(|run| run.ends == Some(self.now));
        let counts = has_ended && !self.runs.remove(key).unwrap().is_stopping;
        let Some(entry) = self.entries.get_mut(key) else { return };
        if counts {
            (entry.phase, entry.failures) = match (key, entry.failures + 1) {
                ("finishes", _) if !self.restarts_finished => (Phase::Finished, 0),
                (_, failures) if failures > MAX_RETRIES => (Phase::GaveUp, 0),
                (_, failures) => {
                    let hint = if self.has_hint && key != "finishes" { HINT } else { 0 };
                    (
                        Phase::Waiting(self.now + hint.max(FIRST_WAIT * u128::from(failures))),
                        failures,
                    )
                }
            };
        }
        if entry.phase == Phase::Waiting(self.now) {
            entry.phase = Phase::Active;
        }
        if entry.phase == Phase::Active && !self.is_paused && !self.runs.contains_key(key) {
            let ends = (key != "serves").then_some(self.now + RUN_TIME);
            self.runs.insert(key, Run { ends, is_stopping: false });
            self.starts.push((key, self.now));
        }
    }
}

/// Lets every task that is due now run, without moving the clock.
async fn settle() {
    for _ in 0..8 {
        tokio::task::yield_now().await;
    }
}

async fn compare(operations: Vec<Operation>, restarts_finished: bool, has_hint: bool) {
    let (builder, runs) = watch(|key, stop| async move {
        if key == "serves" {
            stop.cancelled().await;
        }
        pass(if key == "serves" { STOP_TIME } else { RUN_TIME } as u64).await;
        if key == "finishes" { Ok(()) } else { Err("down") }
    });
    let policy = LinearBackOff::new().initial(ms(FIRST_WAIT as u64)).max_retries(MAX_RETRIES);
    let builder = if restarts_finished { builder.restart_finished() } else { builder };
    let builder = builder.retry_after(move |_| has_hint.then_some(ms(HINT as u64)));
    // Versions differ only in a maximum that no wait reaches.
    let version = Arc::new(AtomicU64::new(1));
    let loaded = Arc::clone(&version);
    let builder = builder.back_off(move |_| policy.max(secs(loaded.load(Relaxed))));
    let keyed = builder.release_delay(ms(RELEASE_DELAY as u64)).build();
    let mut model = Model { restarts_finished, has_hint, ..Model::default() };
    let mut guards: Vec<(Key, usize, KeyGuard<Key, Error>)> = Vec::new();

    for (number, operation) in operations.into_iter().enumerate() {
        match operation {
            Operation::Insert(key) => {
                assert_eq!(keyed.insert(key), model.phase(key).is_none());
                model.insert(key);
            }
            Operation::Remove(key) => {
                keyed.remove(key);
                model.remove(key);
            }
            Operation::Sync(wanted) => {
                keyed.sync(wanted.clone());
                KEYS.into_iter().for_each(|key| {
                    if wanted.contains(&key) { _ = model.insert(key) } else { model.remove(key) }
                });
            }
            Operation::Restart(key) => {
                keyed.restart(key);
                model.restart(key);
            }
            Operation::Reset(key) => {
                keyed.reset(key);
                model.restart(key);
                model.entries.entry(key).and_modify(|entry| entry.failures = 0);
            }
            Operation::Acquire(key) => {
                guards.push((key, number, keyed.acquire(key)));
                model.insert(key).guards.push(number);
            }
            Operation::Release(index) if !guards.is_empty() => {
                let (key, guard, _) = guards.remove(index % guards.len());
                model.release(key, guard);
            }
            Operation::Reload { changes } => {
                version.fetch_add(changes.into(), Relaxed);
                keyed.reload_policies();
                model.entries.values_mut().filter(|_| changes).for_each(|entry| entry.failures = 0);
            }
            Operation::Pause => {
                keyed.pause();
                model.pause();
            }
            Operation::Resume => {
                keyed.resume();
                model.is_paused = false;
            }
            Operation::Release(_) | Operation::Idle => {}
        }

        settle().await;
        pass(10).await;
        settle().await;
        for now in model.now..=model.now + 10 {
            model.now = now;
            KEYS.into_iter().for_each(|key| model.settle(key));
        }
        assert_eq!((keyed.len(), keyed.is_paused()), (model.entries.len(), model.is_paused));
        for key in KEYS {
            let expected = model.phase(key).map(|phase| match phase {
                Phase::Active if model.is_paused => State::Paused,
                Phase::Active => State::Running,
                Phase::Waiting(time) => State::Waiting(runs.origin + ms(time as u64)),
                Phase::Finished => State::Finished,
                Phase::GaveUp => State::GaveUp(Reason::Exhausted),
            });
            assert_eq!(
                keyed.status(key).map(|status| status.state()),
                expected,
                "{key} at {}",
                model.now
            );
        }
    }
    model.starts.sort_unstable();
    assert_eq!(runs.starts(), model.starts);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn states_and_start_times_agree(operations in prop::collection::vec(operation(), 0..120), restarts_finished: bool, has_hint: bool) {
        run_local(compare(operations, restarts_finished, has_hint));
    }
}
