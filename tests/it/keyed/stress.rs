use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use reattempt::keyed::State;
use reattempt::{FixedBackOff, Keyed};

use crate::support::{ms, secs};

const KEYS: usize = 6;

static RUNNING: [AtomicU32; KEYS] = [const { AtomicU32::new(0) }; KEYS];
static OVERLAPPED: AtomicBool = AtomicBool::new(false);
static HEALED: AtomicBool = AtomicBool::new(false);

struct Instance(usize);

impl Instance {
    fn new(key: usize) -> Self {
        OVERLAPPED.fetch_or(RUNNING[key].fetch_add(1, SeqCst) > 0, SeqCst);
        Self(key)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        RUNNING[self.0].fetch_sub(1, SeqCst);
    }
}

fn churn(keyed: &Keyed<usize, ()>, seed: u64) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut guard = None;
    for _ in 0..10_000 {
        let key = random.random_range(0..KEYS);
        match random.random_range(0..12) {
            0..=2 => _ = keyed.insert(key),
            3 => _ = keyed.remove(&key),
            4 => _ = keyed.restart(&key),
            5 => _ = keyed.reset(&key),
            6 => _ = keyed.sync(0..key),
            7 => _ = guard.replace(keyed.acquire(key)),
            8 => keyed.pause(),
            9 | 10 => keyed.resume(),
            _ => thread::sleep(Duration::from_micros(20)),
        }
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 4)]
async fn runs_never_overlap_and_no_retry_is_lost() {
    for release_delay in [Duration::ZERO, ms(1)] {
        HEALED.store(false, SeqCst);
        let keyed = Keyed::builder(|key: usize, _| {
            let instance = Instance::new(key);
            async move {
                let _instance = instance;
                for _ in 0..key * 3 {
                    tokio::task::yield_now().await;
                }
                HEALED.load(SeqCst).then_some(()).ok_or(())
            }
        })
        .back_off(|key| FixedBackOff::new(ms(*key as u64 % 2)))
        .release_delay(release_delay)
        .grace_period(ms(1))
        .build();

        thread::scope(|scope| {
            for seed in 0..4 {
                let keyed = &keyed;
                scope.spawn(move || churn(keyed, seed));
            }
        });

        // Every key is failing, so each can finish only through a retry that was not lost.
        keyed.resume();
        keyed.sync(0..KEYS);
        HEALED.store(true, SeqCst);
        let all_finish = async {
            while (0..KEYS).any(|key| keyed.status(&key).unwrap().state() != State::Finished) {
                tokio::time::sleep(ms(1)).await;
            }
            keyed.shutdown().await;
        };
        tokio::time::timeout(secs(60), all_finish).await.expect("a key is stuck");
        assert!(!OVERLAPPED.load(SeqCst));
    }
}
