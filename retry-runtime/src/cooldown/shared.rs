//! The cooldown's state, over any atomic and any lock so that loom can check it.

use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::clock::Hint;

/// Relaxed ordering is enough: the flag is written only under the lock, which guards the rest.
pub(super) trait Flag {
    fn get(&self) -> bool;
    fn set(&self, value: bool);
}

pub(super) trait Lock {
    fn with<R>(&self, work: impl FnOnce(&mut State) -> R) -> R;
}

macro_rules! primitives {
    ($library:ident) => {
        impl Flag for $library::sync::atomic::AtomicBool {
            #[inline]
            fn get(&self) -> bool {
                self.load(Relaxed)
            }

            fn set(&self, value: bool) {
                self.store(value, Relaxed);
            }
        }

        impl Lock for $library::sync::Mutex<State> {
            fn with<R>(&self, work: impl FnOnce(&mut State) -> R) -> R {
                work(&mut self.lock().unwrap_or_else(PoisonError::into_inner))
            }
        }
    };
}

primitives!(std);

#[derive(Debug)]
pub(super) struct State {
    hint: Hint,
    extensions: u64,
}

impl State {
    pub(super) const IDLE: Self = Self { hint: Hint::NONE, extensions: 0 };
}

#[derive(Debug)]
pub(super) struct Shared<F, L> {
    /// No timer clears it. The first caller to find the hint run out does.
    pub(super) may_be_running: F,
    pub(super) state: L,
}

impl<F: Flag, L: Lock> Shared<F, L> {
    pub(super) fn extend(&self, hint: Duration) {
        self.state.with(|state| {
            if state.hint.extend(hint) {
                state.extensions += 1;
                self.may_be_running.set(true);
            }
        });
    }

    pub(super) fn running(&self) -> Option<(Duration, u64)> {
        if self.may_be_running.get() { self.look() } else { None }
    }

    #[cold]
    fn look(&self) -> Option<(Duration, u64)> {
        self.state.with(|state| {
            let left = state.hint.left();
            if left.is_none() {
                self.may_be_running.set(false);
            }
            Some((left?, state.extensions))
        })
    }
}

#[cfg(test)]
mod tests {
    use loom::sync::atomic::AtomicBool;
    use loom::sync::{Arc, Mutex};
    use loom::thread;

    use super::*;

    primitives!(loom);

    type Model = Shared<AtomicBool, Mutex<State>>;

    const HOUR: Duration = Duration::from_secs(3600);

    /// With the flag set, it has run out and nobody has noticed yet.
    fn not_running(flag: bool) -> Arc<Model> {
        Arc::new(Shared { may_be_running: AtomicBool::new(flag), state: Mutex::new(State::IDLE) })
    }

    fn spawn(shared: &Arc<Model>, work: fn(&Model)) -> thread::JoinHandle<()> {
        let shared = Arc::clone(shared);
        thread::spawn(move || work(&shared))
    }

    #[test]
    fn the_longest_of_racing_hints_holds() {
        loom::model(|| {
            let shared = not_running(false);
            let other = spawn(&shared, |shared| shared.extend(3 * HOUR));
            shared.extend(HOUR);
            assert!(shared.running().is_some());
            other.join().unwrap();
            assert!(shared.running().is_some_and(|(left, _)| left > 2 * HOUR));
        });
    }

    #[test]
    fn callers_that_find_the_old_hint_run_out_do_not_end_a_new_one() {
        loom::model(|| {
            let shared = not_running(true);
            let callers = [(); 2].map(|()| spawn(&shared, |shared| _ = shared.running()));
            shared.extend(HOUR);
            callers.into_iter().for_each(|caller| caller.join().unwrap());
            assert!(shared.running().is_some());
        });
    }

    #[test]
    fn a_caller_that_missed_an_extension_can_tell() {
        loom::model(|| {
            let shared = not_running(false);
            shared.extend(HOUR);
            let other = spawn(&shared, |shared| shared.extend(3 * HOUR));
            let (left, before) = shared.running().unwrap();
            other.join().unwrap();
            let (_, after) = shared.running().unwrap();
            assert_eq!(before != after, left < 2 * HOUR);
        });
    }

    #[test]
    fn once_it_has_run_out_only_the_first_caller_takes_the_lock() {
        struct CountsUses(core::cell::Cell<u32>);

        impl Lock for CountsUses {
            fn with<R>(&self, work: impl FnOnce(&mut State) -> R) -> R {
                self.0.set(self.0.get() + 1);
                work(&mut { State::IDLE })
            }
        }

        let may_be_running = std::sync::atomic::AtomicBool::new(true);
        let shared = Shared { may_be_running, state: CountsUses(0.into()) };
        assert_eq!([shared.running(), shared.running()], [None; 2]);
        assert_eq!(shared.state.0.get(), 1);
    }
}
