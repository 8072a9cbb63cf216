//! The budget's arithmetic, over any atomic so that loom can check it.

use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

/// Relaxed ordering is enough: the count guards no other memory.
pub(super) trait Count {
    fn get(&self) -> usize;
    fn compare_exchange(&self, current: usize, new: usize) -> Result<usize, usize>;
}

macro_rules! count {
    ($atomic:ty) => {
        impl Count for $atomic {
            fn get(&self) -> usize {
                self.load(Relaxed)
            }

            fn compare_exchange(&self, current: usize, new: usize) -> Result<usize, usize> {
                self.compare_exchange_weak(current, new, Relaxed, Relaxed)
            }
        }
    };
}

count!(AtomicUsize);

#[derive(Debug)]
pub(super) struct Tokens<C> {
    pub(super) count: C,
    pub(super) max: usize,
    pub(super) cost: usize,
    pub(super) refund: usize,
}

impl<C: Count> Tokens<C> {
    pub(super) fn count(&self) -> usize {
        self.count.get()
    }

    pub(super) fn deposit(&self) {
        self.add(self.refund);
    }

    /// Returns the new count.
    pub(super) fn add(&self, amount: usize) -> usize {
        self.update(|count| count.saturating_add(amount).min(self.max))
    }

    /// Whether more than half is left afterwards.
    pub(super) fn withdraw(&self) -> bool {
        self.update(|count| count.saturating_sub(self.cost)) > self.max / 2
    }

    /// Writes only a change, so that threads share the cache line while the budget is full or empty.
    fn update(&self, change: impl Fn(usize) -> usize) -> usize {
        let mut current = self.count.get();
        loop {
            let new = change(current);
            if new == current {
                return new;
            }
            match self.count.compare_exchange(current, new) {
                Ok(_) => return new,
                Err(actual) => current = actual,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use loom::sync::Arc;
    use loom::thread;

    use super::*;

    type LoomCount = loom::sync::atomic::AtomicUsize;
    count!(LoomCount);

    fn tokens(count: usize, max: usize) -> Arc<Tokens<LoomCount>> {
        Arc::new(Tokens { count: LoomCount::new(count), max, cost: 10, refund: 1 })
    }

    fn spawn<T: 'static>(
        tokens: &Arc<Tokens<LoomCount>>,
        work: fn(&Tokens<LoomCount>) -> T,
    ) -> thread::JoinHandle<T> {
        let tokens = Arc::clone(tokens);
        thread::spawn(move || work(&tokens))
    }

    #[test]
    fn racing_failures_get_exactly_the_retries_that_are_left() {
        loom::model(|| {
            let tokens = tokens(60, 60);
            let threads = [spawn(&tokens, Tokens::withdraw), spawn(&tokens, Tokens::withdraw)];
            let here = tokens.withdraw();
            let allowed = threads.into_iter().map(|thread| thread.join().unwrap()).chain([here]);
            assert_eq!(allowed.filter(|&allowed| allowed).count(), 2);
            assert_eq!(tokens.count(), 30);
        });
    }

    #[test]
    fn no_update_is_lost() {
        loom::model(|| {
            let tokens = tokens(30, 60);
            let successes = [spawn(&tokens, Tokens::deposit), spawn(&tokens, Tokens::deposit)];
            tokens.withdraw();
            successes.into_iter().for_each(|thread| thread.join().unwrap());
            assert_eq!(tokens.count(), 22);
        });
    }

    #[test]
    fn races_stay_within_zero_and_the_maximum() {
        loom::model(|| {
            let (nearly_full, nearly_empty) = (tokens(59, 60), tokens(15, 60));
            let success = spawn(&nearly_full, Tokens::deposit);
            let failure = spawn(&nearly_empty, Tokens::withdraw);
            nearly_full.deposit();
            nearly_empty.withdraw();
            success.join().unwrap();
            failure.join().unwrap();
            assert_eq!((nearly_full.count(), nearly_empty.count()), (60, 0));
        });
    }

    #[test]
    fn a_success_does_not_write_while_full() {
        struct CountsWrites(usize, core::cell::Cell<u32>);

        impl Count for CountsWrites {
            fn get(&self) -> usize {
                self.0
            }

            fn compare_exchange(&self, current: usize, _: usize) -> Result<usize, usize> {
                self.1.set(self.1.get() + 1);
                Ok(current)
            }
        }

        for (count, writes) in [(60, 0), (59, 1)] {
            let tokens =
                Tokens { count: CountsWrites(count, 0.into()), max: 60, cost: 10, refund: 1 };
            tokens.deposit();
            assert_eq!(tokens.count.1.get(), writes);
        }
    }
}
